// The parts of Nobs that phones and the shared screen both show.
import { h } from "../../dom.js";
import { note } from "../../parts/controls.js";
import { result } from "../../parts/game-controls.js";
import { icon } from "../../parts/icons.js";
import { playerStrip } from "../../parts/players.js";
import { referee } from "../../parts/referee.js";

const HEADINGS = { legal: "Legal", foul: "Foul!", unsure: "Not sure", asleep: "Paused", happy: "Ready" };

function tally({ hand, out }) {
  if (out) return h("span.tally", icon("trophy"), "out");
  return h(
    "span.tally",
    { class: hand === 1 && "last-card" },
    icon("cards"),
    hand === 1 ? "last!" : [hand, h("span.unseen", " cards")],
  );
}

export const players = (view, extras) => !view.game.solo && playerStrip(view, tally, extras);

export function pile({ solo, pile: left, direction, players: everyone }) {
  if (solo) return null;
  return h(
    "p.pile",
    h("span", `Pile ${left}`),
    everyone.length > 2 && [
      icon(direction > 0 ? "next" : "back"),
      h("span.unseen", direction > 0 ? "Play goes clockwise" : "Play goes anticlockwise"),
    ],
  );
}

function call(game, refusal) {
  if (refusal) return { state: "foul", text: refusal };
  if (game.paused) return { state: "asleep", text: "Nothing on the table is judged until you resume." };
  return (
    game.verdict ?? {
      state: "happy",
      text: game.camera ? "I’m watching the table." : "Tap in each card as it is laid.",
    }
  );
}

/** The last verdict in plain words, or the result. `refusal` is why this phone's own try was a foul. */
export function verdict(game, refusal) {
  if (game.winners) {
    const order = game.finished.length > 1 ? `Out in this order: ${game.finished.join(", ")}.` : game.prompt;
    return result(game, order);
  }
  const { state, text } = call(game, refusal);
  return h(
    ".verdict",
    { class: state, role: "status" },
    referee(state),
    h("p", h("strong", HEADINGS[state]), " ", text),
  );
}

export function tasks(game) {
  return h(
    ".tasks",
    { "aria-live": "polite" },
    game.tasks.map((text) => h("p.task", { key: text }, icon("cards"), text)),
    game.near_edge &&
      note(
        "warn",
        "The board is near the edge of the camera’s view. Slide the cards along, or raise the camera.",
      ),
  );
}
