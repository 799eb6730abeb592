// Nobs on the shared screen.
import { h } from "../../dom.js";
import { SCROLLING } from "../../parts/controls.js";
import { inviteCard } from "../../parts/invite.js";
import { lamps } from "../../parts/panel.js";
import { timerDial } from "../../parts/timer.js";
import { Board } from "./board.js";
import { currentDeck } from "./deck.js";
import { calls, earlierMoves, pile, players } from "./status.js";

export function screen() {
  const board = new Board("whole");
  return (view) => {
    const { game, panel, timer } = view;
    const deck = currentDeck(game);
    const overlay = [pile(game), game.camera && h(".mini-panel", lamps(panel))];
    return h(
      ".arena.shared",
      h(".wall", players(view), board.draw(game, deck, { overlay })),
      h(
        ".side",
        SCROLLING,
        !game.winners &&
          h(
            ".up-next",
            h("p.prompt.grow", { "aria-live": "polite" }, game.prompt),
            timer.state !== "idle" && timerDial(timer),
          ),
        calls(game, deck),
        earlierMoves(game),
        h(".card.join", inviteCard()),
      ),
    );
  };
}
