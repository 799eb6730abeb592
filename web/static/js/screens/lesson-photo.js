// A batch's photo with its cards outlined. A tap adds a card that was missed, or offers to remove a false one.
import { post } from "../api.js";
import { attempt } from "../commands.js";
import { h } from "../dom.js";
import { button } from "../parts/controls.js";
import { work } from "../parts/jobs.js";
import { closeSheet, closing, openSheet } from "../parts/sheet.js";
import { toast } from "../parts/toasts.js";
import { change, follow, pictureOf } from "./lesson-state.js";

function offerRemoval(number, outline, picture) {
  const middle = (axis) => outline.reduce((sum, corner) => sum + corner[axis], 0) / outline.length;
  const remove = closing(() => change("DELETE", `/batches/${number}/cards`, { x: middle(0), y: middle(1) }));
  openSheet("Is this a whole card?", () => [
    h("img.cut-out", { src: pictureOf(picture), alt: "What was cut out" }),
    h(".row.fill", button("Keep it", closeSheet), button("Remove it", remove, { kind: "danger" })),
  ]);
}

async function addMissed(number, event) {
  if (work.job) return;
  const { left, top, width, height } = event.target.getBoundingClientRect();
  const spot = { x: (event.clientX - left) / width, y: (event.clientY - top) / height };
  const start = () => post(`/api/lesson/batches/${number}/cards`, spot);
  if (await attempt(() => follow("Adding the card", start))) toast("The card is added.", "good");
}

export function outlinedPhoto({ number, photo, outlines, pictures }) {
  const shape = (outline, index) => {
    const open = () => offerRemoval(number, outline, pictures[index]);
    const marks = { role: "button", tabindex: 0, "aria-label": `Outline ${index + 1}` };
    const onkeyup = ({ key }) => [" ", "Enter"].includes(key) && open();
    return h("polygon", { ...marks, points: outline.join(" "), onclick: open, onkeyup });
  };
  const alt = `The photo of batch ${number}`;
  return [
    h(
      ".outlined",
      h("img", { src: pictureOf(photo), alt, onclick: (event) => addMissed(number, event) }),
      h(
        "svg",
        { viewBox: "0 0 1 1", preserveAspectRatio: "none" },
        outlines.map((outline, index) => outline.length > 0 && shape(outline, index)),
      ),
    ),
    h("small", "Tap the middle of a card that has no outline, or any outline that is wrong."),
  ];
}
