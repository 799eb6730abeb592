// Short messages that come and go, and are read out.
import { h, render } from "../dom.js";
import { onRedraw } from "../redraw.js";
import { icon } from "./icons.js";

const SHOWN_MS = 4500;
const MOST_SHOWN = 2;
// What people look at after a move: the counts, who draws, their word and the last one.
const KEPT_CLEAR = ".arena .players, .round-heading, .secret, .last-round";
const ICONS = { info: "info", good: "check", party: "star", foul: "cross", warn: "alert" };

let toasts = [];
let count = 0;

const drawToast = ({ key, text, tone }) =>
  h("p.toast.line", { key, class: tone }, icon(ICONS[tone] ?? "info"), text);

function draw() {
  // An open dialog covers the page and silences it, so it has a place of its own for these.
  const inDialog = document.querySelector("dialog[open] .toasts");
  for (const place of document.querySelectorAll(".toasts")) {
    const shown = inDialog && place !== inDialog ? [] : toasts;
    const clear = inDialog || !toasts.length ? [] : [...document.querySelectorAll(KEPT_CLEAR)];
    const lowest = Math.max(0, ...clear.map((part) => part.getBoundingClientRect().bottom));
    place.style.marginTop = `${Math.min(lowest, innerHeight * 0.7)}px`;
    render(place, shown.map(drawToast));
  }
}

export function clearToasts() {
  toasts = [];
  draw();
}

/** `tone` is "info", "good", "party", "foul" or "warn". */
export function toast(text, tone = "info") {
  const key = count++;
  toasts = [...toasts.filter((old) => old.text !== text), { key, text, tone }].slice(-MOST_SHOWN);
  draw();
  setTimeout(() => {
    toasts = toasts.filter((old) => old.key !== key);
    draw();
  }, SHOWN_MS);
}

// After every other painter, so that it measures the page as it now is.
onRedraw(() => toasts.length > 0 && queueMicrotask(draw));

// A toast that was shown in the dialog, such as why a tap there was refused, outlasts it.
document.querySelector("dialog").addEventListener("close", draw);
