// The one dialog: a sheet that rises within a thumb's reach. It is redrawn with every view.
import { act } from "../commands.js";
import { h, render } from "../dom.js";
import { link } from "../link.js";
import { onRedraw, redraw } from "../redraw.js";
import { button, iconButton, listItem } from "./controls.js";

const dialog = document.querySelector("dialog");
let sheet = null;

/** `draw(view)` returns the content, or null once the sheet no longer applies. It replaces any open sheet. */
export function openSheet(title, draw, onClose = () => {}) {
  sheet?.onClose();
  sheet = { title, draw, onClose, fresh: true };
  redraw();
}

export function closeSheet() {
  sheet?.onClose();
  sheet = null;
  dialog.close();
  redraw(); // or the tap guard would notice only at the next drawing, and drop an honest tap then
}

/** A handler that closes the sheet and then acts. */
export const closing = (work) => () => {
  closeSheet();
  return work();
};

/** Resolves to whether they agreed. */
export function confirm(title, text, yes, { danger = false } = {}) {
  return new Promise((resolve) => {
    const agree = () => {
      resolve(true);
      closeSheet();
    };
    const buttons = [
      button("Cancel", closeSheet),
      button(yes, agree, { kind: danger ? "danger" : "primary" }),
    ];
    openSheet(
      title,
      () => [h("p", text), h(".row.fill", buttons)],
      () => resolve(false),
    );
  });
}

/** For what cannot be had back. */
export const confirmLoss = (title, text, yes) => confirm(title, text, yes, { danger: true });

onRedraw(() => {
  if (!sheet) return;
  const content = link.view && sheet.draw(link.view);
  if (!content) return closeSheet();
  const heading = h("h2", { id: "sheet-title", tabindex: -1 }, sheet.title);
  render(
    dialog.querySelector(".sheet"),
    h(".sheet-head.line", heading, iconButton("cross", "Close", closeSheet)),
    h(
      ".sheet-body.stack",
      { key: sheet.title, tabindex: 0, role: "group", "aria-labelledby": "sheet-title" },
      content,
    ),
  );
  if (!dialog.open) dialog.showModal();
  if (sheet.fresh) dialog.querySelector("h2").focus();
  sheet.fresh = false;
});

// Escape and a phone's back button close it too.
dialog.addEventListener("close", () => !dialog.open && !sheet?.fresh && closeSheet());
dialog.addEventListener("cancel", closeSheet);
dialog.addEventListener("click", (event) => event.target === dialog && closeSheet());

/** A row that closes the sheet and then acts. */
export const closingItem = (icon, label, hint, work) => listItem(icon, label, hint, closing(work));

/** `order` is what `act` takes. */
export const commandItem = (icon, label, hint, ...order) =>
  closingItem(icon, label, hint, () => act(...order));
