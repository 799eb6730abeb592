// What every game has: questions, undo and redo, the result, and a way out.
import { act } from "../commands.js";
import { h } from "../dom.js";
import { link } from "../link.js";
import { together, victory } from "../words.js";
import { button, linkButton, listItem } from "./controls.js";
import { icon } from "./icons.js";
import { commandItem, confirm, openSheet } from "./sheet.js";

/** The number in a choice that says how many cards a player still holds. */
export const cardsLeft = ({ arguments: given }) => given.left ?? given.size;

/** `picture(card)` draws the card that a choice stands for. `more(question)` adds choices of the page's own. */
export function answers(question, { picture, more } = {}) {
  const option = (choice) => {
    const { label, card, command, arguments: given } = choice;
    const answer = () => act(command, given);
    if (cardsLeft(choice))
      return button(`${cardsLeft(choice)}`, answer, { kind: "small", "aria-label": label });
    if (!card || !picture) return button(label, answer, { kind: "small" });
    return button(picture(card), answer, { kind: "small pictured", "aria-label": label, title: label });
  };
  const sortOf = (choice) => (choice.card ? "pictured" : cardsLeft(choice) ? "counts" : "worded");
  const [pictured, counts, worded] = ["pictured", "counts", "worded"].map((wanted) =>
    question.choices.filter((choice) => sortOf(choice) === wanted).map(option),
  );
  return h(
    ".answers",
    { role: "group", "aria-label": question.text },
    pictured,
    h(
      ".row.fill",
      more?.(question),
      worded,
      counts.length > 0 && h(".counts.line", "No, cards left:", counts),
    ),
  );
}

export function questions(asked, options) {
  const one = (question) =>
    h(".question", { key: question.id }, h("p", icon("question"), question.text), answers(question, options));
  return h(".questions", { "aria-live": "polite" }, asked.map(one));
}

/** What to do next, which a screen reader says whenever it changes. */
export const prompt = (...words) => h("p.prompt", { "aria-live": "polite" }, words);

export function tool(name, label, onclick, attributes = {}) {
  return h("button.tool.column", { key: label, onclick, ...attributes }, icon(name), label);
}

export const undoTools = ({ undo, redo }) => [
  tool("undo", "Undo", () => act("undo"), { disabled: !undo, title: undo }),
  redo && tool("redo", "Redo", () => act("redo"), { title: redo }),
];

/** The table can move on while someone reads the question, and their answer is then refused as stale. */
export async function actIfSure(name, ...question) {
  const { revision } = link.view;
  if (await confirm(...question)) await act(name, {}, revision);
}

/** A seated phone asks before it moves for somebody else. */
export async function mayMove() {
  const { game, you } = link.view;
  if (!you.seat || !game?.next || game.next === you.seat) return true;
  const text = `This phone is ${you.seat}'s, and the move would count as ${game.next}'s.`;
  return confirm(`It is ${game.next}'s turn`, text, `Move for ${game.next}`);
}

export async function actInTurn(name, args = {}) {
  const { revision } = link.view;
  if (await mayMove()) await act(name, args, revision);
}

/** What ending a game now makes of its result. */
export function endsWith(game) {
  const winners = game.winners ?? game.won_already;
  return winners?.length && !game.team ? `and the win stays with ${together(winners)}` : "with no winner";
}

export const undoItems = ({ undo, redo }) => [
  undo && commandItem("undo", "Undo", undo, "undo"),
  redo && commandItem("redo", "Redo", redo, "redo"),
];

function endGame() {
  const text = `It stops for everyone, ${endsWith(link.view.game)}.`;
  actIfSure("end_game", "End this game?", text, "End game", { danger: true });
}

export const endGameItem = () => listItem("flag", "End the game", null, endGame);

export function result({ winners, options }, detail) {
  return h(
    ".result.line.bright",
    { role: "status" },
    icon("trophy"),
    h(".grow", h("h2", victory(winners, options)), detail && h("p", detail)),
  );
}

export function afterGame() {
  return h(
    ".row.fill",
    linkButton("Games", "#/home", { kind: "big" }),
    button("Rematch", () => act("rematch"), { kind: "primary big", icon: "turn" }),
  );
}

/** `rules` is a list of [heading, sentence]. */
export function showRules(title, rules) {
  const rule = ([heading, text]) => h("li", h("strong", heading), text);
  openSheet(title, () => h("ol.rules", rules.map(rule)));
}
