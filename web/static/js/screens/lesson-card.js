// Correcting one card, or many at once. Every tap is stored as it is made.
import { h } from "../dom.js";
import { edgeEditor, kindAndAction } from "../games/nobs/card-editor.js";
import { SIDES } from "../games/nobs/deck.js";
import { button, field, note, stepper } from "../parts/controls.js";
import { closeSheet, closing, confirmLoss, openSheet } from "../parts/sheet.js";
import { setter } from "../redraw.js";
import { count } from "../words.js";
import { askForRetake } from "./lesson-ask.js";
import { cardOf, cardPath, change, correct, pictureOf, state } from "./lesson-state.js";

const GLANCE_MS = 700;

/** A corrected card may have moved to another group, so the dialog cannot hand the focus back itself. */
function focusTile(id) {
  if (!document.querySelector("dialog").open)
    document.querySelector(`[data-card="${CSS.escape(id)}"]`)?.focus({ preventScroll: true });
}

/** Kind, action and name. A value that the cards do not share shows as none chosen. */
function meaning(cards) {
  const ids = cards.map(({ id }) => id);
  const shared = (name) =>
    cards.every((card) => card[name] === cards[0][name]) ? cards[0][name] : undefined;
  const set = (name) => (value) => correct(ids, { [name]: value });
  const rename = (event) => set("name")(event.target.value);
  return [
    kindAndAction({ kind: shared("kind"), action: shared("action") }, set),
    field("Name (optional)", { value: shared("name") ?? "", maxlength: 80, onchange: rename }),
  ];
}

async function remove(ids) {
  const what = count(ids.length, "card");
  const agreed = await confirmLoss(`Remove ${what}?`, "A card can be shown again later.", "Remove");
  return agreed && change("DELETE", "/cards", { ids });
}

function otherWays(card) {
  const retake = () => askForRetake(card.id, () => editCard(card.id));
  const separate = closing(() => change("POST", cardPath(card.id, "separate")));
  const copies = (by) => correct([card.id], { more_copies: by });
  return [
    h(".row", h("strong.grow", "Copies in the box"), stepper("Copies", card.copies, copies, { least: 1 })),
    h(
      ".row.fill",
      button("Retake", retake, { kind: "small", icon: "camera" }),
      card.shown > 1 && button("Not the same card", separate, { kind: "small" }),
      button("Remove", () => remove([card.id]), { kind: "small", icon: "trash" }),
    ),
  ];
}

async function looksRight({ id, doubts }) {
  if (!(await correct([id], { checked: true }))) return;
  const next = doubts.length > 0 && state.lesson.cards.find((card) => card.doubts.length && card.id !== id);
  if (!next) return closeSheet();
  editCard(next.id, undefined, false);
}

/** A card that comes up by itself is not `seen` at first, since a quick second tap was meant for the last one. */
export function editCard(id, tappedSide, seen = true) {
  const { unsure_sides: unsure, edges } = cardOf(id);
  const firstConnector = edges.findIndex((edge) => edge !== "blank");
  const shown = { seen, side: Number(tappedSide ?? unsure[0] ?? Math.max(0, firstConnector)) };
  if (!seen) setTimeout(setter(shown)("seen"), GLANCE_MS, true);
  const handlers = {
    chooseSide: setter(shown)("side"),
    setEdge: (edge) => correct([id], { edges: SIDES.map((_, each) => (each === shown.side ? edge : null)) }),
  };

  function draw() {
    const card = cardOf(id);
    if (!card) return null;
    const look = { kind: "primary", icon: "check", "aria-disabled": !shown.seen };
    const agree = button("Looks right", () => shown.seen && looksRight(card), look);
    return [
      card.doubts.length > 0 && note("warn", card.doubts.join(" ")),
      edgeEditor({ src: pictureOf(card.picture), alt: `Card ${id}` }, card.edges, shown.side, handlers),
      meaning([card]),
      otherWays(card),
      h(".dock", agree),
    ];
  }

  openSheet(`Card ${id}`, draw, () => setTimeout(focusTile, 0, id));
}

export function editMany(ids, onDone) {
  const finish = async (request) => {
    if (!(await request)) return;
    closeSheet();
    onDone();
  };
  openSheet(`Set ${count(ids.length, "card")}`, () => {
    const cards = ids.map(cardOf).filter(Boolean);
    return (
      cards.length > 0 && [
        meaning(cards),
        h(
          ".row.fill",
          button("They look right", () => finish(correct(ids, { checked: true })), {
            kind: "small",
            icon: "check",
          }),
          button("Remove", () => finish(remove(ids)), { kind: "small", icon: "trash" }),
        ),
        button("Done", () => finish(true), { kind: "primary" }),
      ]
    );
  });
}
