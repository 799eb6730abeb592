// Nobjects on the shared screen, which never asks for the word.
import { h } from "../../dom.js";
import { SCROLLING } from "../../parts/controls.js";
import { inviteCard } from "../../parts/invite.js";
import { heading, instruments, lastRound, players, podium } from "./status.js";

export const screen = () => (view) => {
  const { game } = view;
  const round = () => [
    heading({ game, you: {} }),
    instruments(view),
    h("p.prompt", { "aria-live": "polite" }, game.prompt),
  ];
  return h(
    ".arena.shared",
    h(
      "section.spotlight",
      { class: game.level, "aria-label": "This round" },
      game.winners ? podium(game) : round(),
      lastRound(game),
    ),
    h(".side", SCROLLING, players(view), h(".card.join", inviteCard())),
  );
};
