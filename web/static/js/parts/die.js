// The die, the same on every page.
import { act } from "../commands.js";
import { h } from "../dom.js";
import { onView } from "../link.js";
import { button, note } from "./controls.js";
import { closing, openSheet } from "./sheet.js";

const FACES = [1, 2, 3, 4, 5, 6];
// Pips in reading order, as on the box: two on top, three across the middle, two below.
const PIP_PLACES = [
  [28, 28],
  [72, 28],
  [28, 50],
  [50, 50],
  [72, 50],
  [28, 72],
  [72, 72],
];
const PIPS_OF = [[], [3], [1, 5], [1, 3, 5], [0, 1, 5, 6], [0, 1, 3, 5, 6], [0, 1, 2, 4, 5, 6]];
const TUMBLE_MS = 900;

let rolledAt = -Infinity;
onView((view, before) => {
  if (before && view.die.roll !== before.die.roll && view.die.source === "random")
    rolledAt = performance.now();
});

/** `lit` says which of the seven pips show. */
export function pips(lit, label, attributes = {}) {
  return h(
    "svg.die",
    { viewBox: "0 0 100 100", role: "img", "aria-label": label, ...attributes },
    h("rect", { x: 3, y: 3, width: 94, height: 94, rx: 22 }),
    PIP_PLACES.map(([cx, cy], index) => h("circle", { class: lit[index] && "lit", cx, cy, r: 8.5 })),
  );
}

function dieFace(face, attributes) {
  const lit = PIP_PLACES.map((_, index) => PIPS_OF[face ?? 0].includes(index));
  return pips(lit, face ? `Die showing ${face}` : "Die, not rolled yet", attributes);
}

export function thrownDice(faces, roll) {
  const tumbling = performance.now() - rolledAt < TUMBLE_MS;
  const one = (face, index) =>
    dieFace(face, { key: `${roll}-${index}`, class: [tumbling && "tumbling", !face && "blank"] });
  return h(
    ".dice.row",
    { role: "status", class: faces.length > 1 && "handful" },
    (faces.length ? faces : [null]).map(one),
  );
}

function facePicker(pick) {
  const option = (face) =>
    h("button", { onclick: pick(face) }, dieFace(face, { "aria-label": String(face) }));
  return h(".face-picker", FACES.map(option));
}

const setFace = (face, more) => () => act("set_die", { face, ...more });

const askFace = (title, more) => () =>
  openSheet(title, () => facePicker((face) => closing(setFace(face, more))));

export const typeDieButton = (label) =>
  button(label, askFace("What does the real die show?"), { kind: "quiet", icon: "pencil" });

function misreadOf(faces) {
  if (faces.length === 1)
    return h(".misread", h("small", "Misread? Tap the right face."), facePicker(setFace));
  const correct = (index) => askFace("What does that die show?", { index });
  const one = (face, index) =>
    button(String(face), correct(index), { kind: "small", "aria-label": `Correct the ${face}` });
  return h(".misread", h("small", "Misread? Tap the wrong one."), h(".row.centred", faces.map(one)));
}

/** A tap settles a throw that the camera was unsure of, or misread. */
export function dieDoubt({ unsure, source, faces }) {
  if (unsure)
    return [note("warn", "The camera isn't sure of that throw. Tap what it shows."), facePicker(setFace)];
  return (faces.length > 1 || (source === "camera" && faces.length === 1)) && misreadOf(faces);
}
