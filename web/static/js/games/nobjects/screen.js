// Nobjects on the shared screen, which never asks for the word.
import { h } from "../../dom.js";
import { fingerCamera } from "../../parts/demo.js";
import { prompt } from "../../parts/game-controls.js";
import { sideColumn } from "../../parts/invite.js";
import { tonight } from "../../parts/standings.js";
import { allDrawings, dieAndTimer, heading, lastRound, players, podium, trail } from "./status.js";

export const screen = () => (view) => {
  const { game } = view;
  const live = trail(game);
  const shown = live || game.drawings.some(({ round }) => game.winners || round === game.round - 1);
  const round = () => [heading({ game, you: {} }), dieAndTimer(view), prompt(game.prompt)];
  return h(
    ".arena.shared",
    h(
      "section.spotlight",
      { class: [game.level, shown && "drawn", game.face && !live && "moved-on"], "aria-label": "This round" },
      h(".happening", game.winners ? podium(game) : round()),
      live || lastRound(game),
      game.winners && allDrawings(game),
    ),
    sideColumn(players(view), game.winners ? tonight(view) : fingerCamera(view)),
  );
};
