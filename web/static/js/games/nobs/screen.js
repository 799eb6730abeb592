// Nobs on the shared screen.
import { h } from "../../dom.js";
import { besideCamera } from "../../parts/demo.js";
import { sideColumn } from "../../parts/invite.js";
import { lamps } from "../../parts/panel.js";
import { tonight } from "../../parts/standings.js";
import { timerDial } from "../../parts/timer.js";
import { Board } from "./board.js";
import { currentDeck } from "./deck.js";
import { ending } from "./ending.js";
import { calls, earlierMoves, foulPicture, pile, players } from "./status.js";

/** The card that the table is looking at: one that is not a move yet, or else the last one played. */
function latestCard({ pending, board }, deck) {
  const card = pending.slice(-1)[0] ?? board.find(({ last }) => last);
  const described = card && {
    class: card.state,
    role: "img",
    "aria-label": `Latest card: ${deck.describe(card)}`,
  };
  return card && h(".latest-card", described, deck.picture(card));
}

export function screen() {
  const board = new Board("whole");
  return (view) => {
    const { panel, timer } = view;
    // What the camera has before it matters more than what somebody tapped.
    const tried = view.game.pending.length === 0 && view.game.tried;
    const game = tried ? { ...view.game, pending: [{ ...tried, state: "foul" }] } : view.game;
    const deck = currentDeck(game);
    const overlay = [pile(game), game.camera && h(".mini-panel.line", lamps(panel))];
    return h(
      ".arena.shared",
      h(".wall.stack", players(view), besideCamera(view, board.draw(game, deck, { overlay }))),
      sideColumn(
        !game.winners &&
          h(
            ".up-next.line",
            !game.foul_replay && latestCard(game, deck),
            h("p.prompt.grow", { "aria-live": "polite" }, game.prompt),
            timer.state !== "idle" && timerDial(timer),
          ),
        game.foul_replay && h("div", foulPicture(game.foul_replay)),
        calls({ ...game, foul_replay: null }, deck, tried?.text),
        game.winners && [tonight(view), ending(game, deck)],
        earlierMoves(game),
      ),
    );
  };
}
