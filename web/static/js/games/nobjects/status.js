// The parts of Nobjects that phones and the shared screen both show.
import { h } from "../../dom.js";
import { button, pair } from "../../parts/controls.js";
import { thrownDice } from "../../parts/die.js";
import { result } from "../../parts/game-controls.js";
import { icon } from "../../parts/icons.js";
import { playerStrip, scoreLine } from "../../parts/players.js";
import { timerDial } from "../../parts/timer.js";
import { capital } from "../../words.js";
import { drawingOf, galleryOf, openGallery } from "./drawings.js";
import { captioned, easel } from "./easel.js";

const WINNING_SCORE = 6;
const DOTS = { easy: 1, hard: 2, challenging: 3 };

const dots = (total, filled) =>
  Array.from({ length: total }, (_, index) => h("i", { class: index < filled && "filled" }));

function tally({ score }, { team }) {
  return h(
    "span.tally",
    icon("star"),
    h("b", score),
    h("span.unseen", score === 1 ? " point" : " points"),
    !team && h("span.dots", dots(WINNING_SCORE, score)),
  );
}

export const players = (view, extras) => playerStrip(view, (player) => tally(player, view.game), extras);

export function heading({ game, you }) {
  if (!game.next) return null;
  return h(
    ".round-heading.row",
    h("h2", game.next === you.seat ? "You draw" : `${game.next} draws`),
    h(
      "span.level.line.bright",
      { class: game.level },
      h("span.dots", dots(DOTS[game.level], 3)),
      `${capital(game.level)} deck`,
    ),
    game.team && h("small", `Round ${game.round} of ${game.team.rounds}. Best: ${game.team.best}`),
  );
}

export function dieAndTimer({ game, die, timer }, underDie, underTimer) {
  const dice = thrownDice(game.face ? [game.face] : [], die.roll);
  return pair([dice, underDie], timer.seconds > 0 && [timerDial(timer), underTimer]);
}

export function lastRound(game) {
  const last = game.last_round;
  if (!last) return null;
  const unguessed = last.timed_out ? "Time ran out" : "Nobody got it";
  const outcome = last.guesser ? `${last.guesser} guessed it` : unguessed;
  const drawing = last.concept
    ? [`${last.drawer} drew `, h("b", h("bdi", last.concept)), "."]
    : `${last.drawer} drew.`;
  const words = h("p.last-round", { role: "status" }, drawing, ` ${outcome}.`);
  const seen = !game.winners && drawingOf(game, game.round - 1);
  if (!seen) return words;
  return h(".reveal", easel(seen, { moving: true }), words);
}

/** Under the house rule, what the drawer has drawn so far. */
export function trail(game) {
  const seen = game.face && drawingOf(game, game.round);
  return seen && h(".reveal.live", easel({ ...seen, pictures: seen.pictures.slice(-1) }));
}

/** The ending's drawings. The last round's is replayed, as any other was. */
export function allDrawings(game) {
  const all = galleryOf(game);
  if (!all.length) return null;
  const style = { "--columns": Math.ceil(Math.sqrt(all.length + 3) * 1.1) };
  const frame = (drawing) =>
    h("li", { key: drawing.round }, captioned(drawing, { moving: drawing.round === game.round }));
  return h(
    ".all-drawings.column",
    h("ul.frames", { tabindex: 0, "aria-label": "The drawings", style }, [...all].reverse().map(frame)),
    button("Gallery", openGallery, { kind: "small", icon: "pencil" }),
  );
}

/** `between` goes under the result. */
export function podium(game, between) {
  if (game.team) return [result(game, game.prompt), between];
  const ranked = [...game.players].sort((one, other) => other.score - one.score);
  const lines = ranked.map((player) => scoreLine(player, player.colour));
  return [
    result(game),
    between,
    h("ol.podium", { "aria-label": "Final scores", class: lines.length > 4 && "many" }, lines),
  ];
}
