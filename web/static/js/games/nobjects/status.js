// The parts of Nobjects that phones and the shared screen both show.
import { h } from "../../dom.js";
import { thrownDice } from "../../parts/die.js";
import { result } from "../../parts/game-controls.js";
import { icon } from "../../parts/icons.js";
import { avatar, playerStrip } from "../../parts/players.js";
import { timerDial } from "../../parts/timer.js";
import { capital } from "../../words.js";

const WINNING_SCORE = 6;
const DOTS = { easy: 1, hard: 2, challenging: 3 };

const dots = (total, filled) =>
  Array.from({ length: total }, (_, index) => h("i", { class: index < filled && "filled" }));

function tally({ score }) {
  return h(
    "span.tally",
    icon("star"),
    h("b", score),
    h("span.unseen", score === 1 ? " point" : " points"),
    h("span.dots", dots(WINNING_SCORE, score)),
  );
}

export const players = (view) => playerStrip(view, tally);

export function heading({ game, you }) {
  return h(
    ".round-heading",
    h("h2", game.next === you.seat ? "You draw" : `${game.next} draws`),
    h(
      "span.level",
      { class: game.level },
      h("span.dots", dots(DOTS[game.level], 3)),
      `${capital(game.level)} deck`,
    ),
  );
}

export function instruments({ game, die, timer }, underDie, underTimer) {
  return h(
    ".pair",
    h("div", thrownDice(game.face ? [game.face] : [], die.roll), underDie),
    timer.seconds > 0 && h("div", timerDial(timer), underTimer),
  );
}

export function lastRound({ last_round: last }) {
  if (!last) return null;
  const outcome = last.guesser
    ? `${last.guesser} guessed it`
    : last.timed_out
      ? "Time ran out"
      : "Nobody got it";
  const drawing = last.concept
    ? [`${last.drawer} drew `, h("b", h("bdi", last.concept)), "."]
    : `${last.drawer} drew.`;
  return h("p.last-round", { role: "status" }, drawing, ` ${outcome}.`);
}

export function podium(game) {
  const ranked = game.players
    .map((player, place) => ({ ...player, place }))
    .sort((one, other) => other.score - one.score);
  const line = ({ name, score, place }) =>
    h("li.score-line", avatar(name, place), h("strong.grow.name", name), h("b", score));
  return [result(game), h("ol.plain.podium", { "aria-label": "Final scores" }, ranked.map(line))];
}
