// The parts of Nobs that phones and the shared screen both show.
import { h } from "../../dom.js";
import { link } from "../../link.js";
import { button, note } from "../../parts/controls.js";
import { answers, cardsLeft, questions, result } from "../../parts/game-controls.js";
import { icon } from "../../parts/icons.js";
import { playerStrip } from "../../parts/players.js";
import { referee } from "../../parts/referee.js";
import { openSheet } from "../../parts/sheet.js";
import { victory } from "../../words.js";
import { at } from "./cells.js";
import { giveFirstCard, nameCard } from "./corrections.js";
import { countsDecide, openCounts } from "./counts.js";
import { describeNewCard } from "./new-card.js";

const MOST_NAMES = 4;
const HEADINGS = { legal: "Legal!", foul: "Foul!", unsure: "Not sure.", asleep: "Paused.", happy: "" };

function tally({ hand, out, sure }) {
  if (out) return h("span.tally", icon("trophy"), "out");
  return h(
    "span.tally",
    { class: hand === 1 && "last-card" },
    icon("cards"),
    hand === 1 ? "last!" : [hand, !sure && "?", h("span.unseen", " cards")],
  );
}

export const players = (view, extras) => !view.game.solo && playerStrip(view, tally, extras);

export function pile({ solo, pile: left, direction, players: everyone }) {
  if (solo) return null;
  return h(
    "p.pile.line",
    h("span", `Pile ${left}`),
    everyone.length > 2 && [
      icon(direction > 0 ? "turn" : "turnBack"),
      h("span.unseen", direction > 0 ? "Play goes clockwise" : "Play goes anticlockwise"),
    ],
  );
}

function call(game, refusal) {
  if (refusal) return { state: "foul", text: refusal };
  if (game.paused) return { state: "asleep", text: "Nothing on the table is judged until you resume." };
  if (game.foul_replay && game.verdict?.state === "legal") {
    return { state: "happy", text: `Taken back: ${game.foul_replay.text}` };
  }
  if (game.verdict) return game.verdict;
  if (game.moves.length) return { state: "happy", text: `${game.moves.slice(-1)[0].text}.` };
  return {
    state: "happy",
    text: game.camera ? "I'm watching the table." : "Tap in each card as it is laid.",
  };
}

function outcome(game) {
  const why = game.prompt.replace(victory(game.winners), "");
  return result(game, game.finished.length > 1 ? `Out in this order: ${game.finished.join(", ")}.` : why);
}

export const foulPicture = ({ jpeg }) =>
  h("img.foul-picture", { src: `data:image/jpeg;base64,${jpeg}`, alt: "The foul, as the camera saw it" });

/** The last foul's picture, which a tap enlarges. It stays until the next move. */
function foulReplay({ foul_replay: small }) {
  const large = ({ game }) =>
    game?.foul_replay && [foulPicture(game.foul_replay), h("p", game.foul_replay.text)];
  const open = () => openSheet("The foul, replayed", large);
  return small && h("button.foul-replay", { onclick: open }, foulPicture(small));
}

/** A card in doubt may be none of the readings on offer. */
function otherCard({ cell, choices, not_in_deck: unknown }, game) {
  // Beside a question of how many cards are left, "Another card" would read as an answer to it.
  const doubted = cell && game.pending.find(at(cell))?.state === "unsure" && !choices.some(cardsLeft);
  const mayAdd = unknown && game.deck_can_grow && link.view.you.owner;
  return (
    doubted && [
      button("Another card", () => nameCard(cell), { kind: "small" }),
      mayAdd && button("Add it to the deck", () => describeNewCard(cell), { kind: "small" }),
    ]
  );
}

/** Whether a question should have the page's room before anything else does. */
export const isPressing = ({ id, optional }) =>
  id === "victim" || (["result", "seats"].includes(id) && !optional);

/** The box's two buttons step through names and numbers. A page has room to list them. */
function onPage(asked) {
  const choices = asked.choices.filter(
    ({ command, arguments: given }) => command !== "recount" && given.sure !== false,
  );
  const opening = (label, open) => button(label, open, { kind: "small" });
  if (countsDecide(asked)) return { ...asked, choices, more: opening("No, count again", openCounts) };
  const brief = asked.id === "seats" && (asked.optional || choices.length > MOST_NAMES);
  if (!brief) return { ...asked, choices };
  return { ...asked, choices: choices.slice(0, 1), more: opening("Somebody else", giveFirstCard) };
}

/**
 * The last verdict in plain words, with the answers to any question about that card, and then the other
 * questions. `refusal` is why this phone's own try was a foul.
 */
export function calls(game, deck, refusal) {
  const { state, text, cell } = call(game, refusal);
  const aboutCard = (asked) => asked.id.startsWith("card") && at(cell)(asked);
  // If the card is already a move, the only doubt left is whether the right player laid it.
  const aboutTurn = ({ id }) => id === "turn" && state === "unsure" && !game.pending.some(at(cell));
  const about = cell && (game.questions.find(aboutCard) ?? game.questions.find(aboutTurn));
  const others = game.questions.filter((asked) => asked !== about).map(onPage);
  // A small phone has no room for good news as well as a question with many answers.
  const ending = game.questions.some(({ id }) => id === "result" || id === "victim");
  const worthSaying = state === "happy" ? game.questions.length === 0 : state !== "legal" || !ending;
  const options = {
    picture: (card) => deck.picture(card),
    more: (asked) => asked.more ?? otherCard(asked, game),
  };
  const words = h(
    "p.grow",
    { role: "status" },
    h("strong", about?.id === "turn" ? "Out of turn?" : HEADINGS[state]),
    " ",
    state === "unsure" && about ? about.text : text,
  );
  return [
    game.winners
      ? outcome(game)
      : worthSaying &&
        h(
          ".verdict.row",
          { class: state },
          foulReplay(game) || referee(state),
          words,
          about && answers(about, options),
        ),
    questions(others, options),
    tasks(game),
  ];
}

function tasks(game) {
  return h(
    ".tasks",
    { "aria-live": "polite" },
    game.tasks.map((text) => h("p.task.line", { key: text }, icon("cards"), text)),
    game.near_edge &&
      note(
        "warn",
        "The board is near the edge of the camera's view. Slide the cards along, or raise the camera.",
      ),
  );
}

/** The moves before the one that the verdict tells of, latest first. It takes whatever room is left. */
export function earlierMoves({ moves, verdict, winners, questions: asked }) {
  const told = !winners && (verdict ? verdict.state === "legal" : asked.length === 0);
  const lines = moves.slice(0, told ? -1 : undefined).map(({ index, text }) => h("li", { key: index }, text));
  return h(".recent", h("ol", { "aria-label": "Earlier moves" }, lines.reverse()));
}
