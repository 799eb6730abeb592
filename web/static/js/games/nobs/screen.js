// Nobs on the shared screen.
import { h } from "../../dom.js";
import { inviteCard } from "../../parts/invite.js";
import { lamps } from "../../parts/panel.js";
import { timerDial } from "../../parts/timer.js";
import { Board } from "./board.js";
import { currentDeck } from "./deck.js";
import { calls, pile, players } from "./status.js";

export function screen() {
  const board = new Board("whole");
  return (view) => {
    const { game, panel, timer } = view;
    const deck = currentDeck(game);
    const overlay = [pile(game), game.camera && h(".mini-panel", lamps(panel))];
    const recent = game.moves
      .slice(0, game.verdict?.state === "legal" || !game.verdict ? -1 : undefined)
      .reverse();
    return h(
      ".arena.shared",
      h(".wall", players(view), board.draw(game, deck, { overlay })),
      h(
        ".side",
        !game.winners &&
          h(
            ".up-next",
            h("p.prompt.grow", { "aria-live": "polite" }, game.prompt),
            timer.state !== "idle" && timerDial(timer),
          ),
        calls(game, deck),
        h(
          ".recent",
          h(
            "ol.plain",
            { "aria-label": "Earlier moves" },
            recent.map(({ index, text }) => h("li", { key: index }, text)),
          ),
        ),
        h(".card.join", inviteCard()),
      ),
    );
  };
}
