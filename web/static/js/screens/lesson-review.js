// The second step: a sheet of every card, the doubtful ones first.
import { h } from "../dom.js";
import { ACTIONS, inked, KINDS } from "../games/nobs/card-editor.js";
import { SIDES } from "../games/nobs/deck.js";
import { button, note } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { redraw } from "../redraw.js";
import { count } from "../words.js";
import { ACTION_CARDS, askForActions, askForBack } from "./lesson-ask.js";
import { editCard, editMany } from "./lesson-card.js";
import { kindCounts } from "./lesson-save.js";
import { goToStep, labelOf, pictureOf, state } from "./lesson-state.js";

const GROUPS = [
  ["balls", "Balls"],
  ["head", "Heads"],
  ["shaft", "Shafts"],
  ["asshole", "The Asshole"],
];

function spoken(card) {
  const edges = card.edges.map((edge, side) => `${SIDES[side]} ${edge}`).join(", ");
  return `, card ${card.id}: ${edges}. ${card.doubts.join(" ")}`;
}

function fewHeads() {
  const over = Object.fromEntries(
    state.lesson.tally.map(({ kind, found, expected }) => [kind, found - expected]),
  );
  return over.head < 0 && over.shaft > 0;
}

function edgeMark(card, side) {
  const edge = card.edges[side];
  const unsure = !card.checked && card.unsure_sides.includes(side);
  const letter = edge === "blank" ? "" : edge[0].toUpperCase();
  return h(
    "span.edge",
    { class: SIDES[side], style: inked(edge), "data-side": side },
    unsure ? `${letter}?` : letter,
  );
}

function next() {
  goToStep("save");
  if (!state.lesson.back) askForBack();
}

export function reviewStep() {
  let picked = null; // a set of ids, while choosing several

  function pick(ids) {
    picked = ids && new Set(ids);
    redraw();
  }

  function tap(card, event) {
    if (!picked) return editCard(card.id, event.target.dataset.side);
    if (!picked.delete(card.id)) picked.add(card.id);
    return redraw();
  }

  function tile(card) {
    const marks = { "data-card": card.id, "aria-pressed": picked?.has(card.id) };
    const picture = h("img", { src: pictureOf(card.picture), alt: "", loading: "lazy" });
    return h(
      "li",
      { key: card.id },
      h(
        "button.proof.column",
        { ...marks, class: card.doubts.length > 0 && "doubtful", onclick: (event) => tap(card, event) },
        h(
          "span.framed",
          { "aria-hidden": true },
          picture,
          SIDES.map((_, side) => edgeMark(card, side)),
        ),
        h("span.caption", card.name ?? labelOf(KINDS, card.kind), card.copies > 1 && ` ×${card.copies}`),
        card.action && h("span.badge", labelOf(ACTIONS, card.action)),
        h("span.unseen", spoken(card)),
        picked?.has(card.id) && h("span.tick", icon("check")),
      ),
    );
  }

  function group(title, cards) {
    const all = () => pick([...picked, ...cards.map(({ id }) => id)]);
    const copies = cards.reduce((sum, card) => sum + card.copies, 0);
    return (
      cards.length > 0 &&
      h(
        "section.stack",
        { key: title },
        h(
          ".row",
          h("h3.grow", title, " ", h("span.badge", copies)),
          picked && button("All", all, { kind: "small", "aria-label": `All of: ${title}` }),
        ),
        h("ul.proofs", cards.map(tile)),
      )
    );
  }

  function dock() {
    const set = () => editMany([...picked], () => pick(null));
    const buttons = picked
      ? [
          button("Cancel", () => pick(null)),
          button(`Set ${count(picked.size, "card")}`, set, { kind: "primary", disabled: !picked.size }),
        ]
      : [button("Select several", () => pick([])), button("Next", next, { kind: "primary" })];
    return h(".dock", h(".row.fill", buttons));
  }

  function draw() {
    const { cards } = state.lesson;
    const doubtful = cards.filter((card) => card.doubts.length);
    const settled = (key) =>
      cards.filter((card) => !card.doubts.length && (card.action ?? card.kind) === key);
    return [
      h("h2", { tabindex: -1 }, picked ? "Tap the cards to set together" : "Tap anything that's wrong"),
      kindCounts(),
      !picked && button("Show the action cards", () => askForActions(), { kind: "small", icon: "camera" }),
      fewHeads() && note("info", "Short of heads? One with a second connector is taken for a shaft."),
      group("Worth a look", doubtful),
      [...ACTION_CARDS, ...GROUPS].map(([key, title]) => group(title, settled(key))),
    ];
  }

  return { draw, dock };
}
