// The first step: show the cards in a few batches, to the box's camera or in photos.
import { setMode } from "../commands.js";
import { h } from "../dom.js";
import { link } from "../link.js";
import { button, iconButton, note } from "../parts/controls.js";
import { pickFiles } from "../parts/files.js";
import { work } from "../parts/jobs.js";
import { liveCamera } from "../parts/live-camera.js";
import { confirmLoss } from "../parts/sheet.js";
import { toast } from "../parts/toasts.js";
import { count } from "../words.js";
import { askForActions, hasCamera } from "./lesson-ask.js";
import { outlinedPhoto } from "./lesson-photo.js";
import { discard } from "./lesson-save.js";
import { change, goToStep, pictureOf, reportFailure, showPhoto, state } from "./lesson-state.js";

const TILTS = [-5, 4, -2, 6, 3, -6, 5, -3];
const INKS = ["pink", "green", "orange", "cyan"];

const wholeDeck = () => state.lesson.tally.reduce((sum, { expected }) => sum + expected, 0);
const isWhole = () => state.lesson.size >= wholeDeck();

async function addBatches(files) {
  state.failures = [];
  if (link.view.mode !== "teaching") setMode("teaching");
  for (const [index, file] of files.entries()) {
    const label = files.length > 1 ? `Learning photo ${index + 1} of ${files.length}` : "Learning the cards";
    const found = await showPhoto(label, "/batches", file, files.slice(index + 1)).catch(reportFailure);
    if (found) toast(`Found ${count(found.cards, "card")}.`, "good");
  }
  if (!state.failures.length) document.querySelector(".outlined")?.scrollIntoView({ block: "center" });
}

async function drop({ number, pictures }) {
  const text = `Its ${count(pictures.length, "card")} will leave the deck, except those that another batch also showed.`;
  if (!(await confirmLoss(`Drop batch ${number}?`, text, "Drop"))) return;
  if (await change("DELETE", `/batches/${number}`)) toast(`Batch ${number} is dropped.`);
}

async function dropRepeat({ number }) {
  if (await change("DELETE", `/batches/${number}/repeat`)) toast("Each of those cards now counts once.");
}

function review() {
  goToStep("review");
  if (!state.lesson.cards.some((card) => card.action)) askForActions();
}

function batchCard(batch) {
  return h(
    "li.card.stack",
    { key: batch.number },
    h(
      ".row",
      h(
        ".grow",
        h("h3", `Batch ${batch.number}: ${count(batch.pictures.length, "card")}`),
        h("small", batch.name),
      ),
      iconButton("trash", `Drop batch ${batch.number}`, () => drop(batch)),
    ),
    batch.photo
      ? outlinedPhoto(batch)
      : h(
          ".thumbs",
          batch.pictures.map((name) => h("img", { src: pictureOf(name), alt: "", loading: "lazy" })),
        ),
    batch.warnings.map((text) => note("warn", text)),
    batch.repeat && button("Drop the repeat", () => dropRepeat(batch), { kind: "primary" }),
  );
}

function example() {
  const card = (tilt, index) => {
    const transform = `rotate(${tilt + 90 * (index % 3)}deg)`;
    const style = { transform, "--tube": `var(--${INKS[(index * 3) % 4]})` };
    return h("span", { style });
  };
  return h(".example", { "aria-hidden": true }, TILTS.map(card));
}

function advice() {
  return h(
    "ul.advice",
    h("li", "Face up and any way round, a finger's width apart."),
    h("li", "About 25 at a time, each card only once."),
    h("li", "A plain table, darker than the cards, and no glare."),
  );
}

function soFar({ size }) {
  const whole = wholeDeck();
  return h(
    ".so-far",
    h("p", h("strong", size), ` of the rulebook's ${whole} cards`),
    h("progress", { "aria-label": "Cards shown", max: whole, value: Math.min(size, whole) }),
  );
}

export function showStep() {
  let camera = null;

  function close() {
    camera?.close();
    camera = null;
  }

  function draw() {
    const { lesson } = state;
    if (hasCamera()) camera ??= liveCamera();
    else close();
    const begun = lesson.batches.length > 0;
    const enough = isWhole();
    const lead = { kind: enough ? "" : "primary big" };
    const idle = (action) => () => !work.job && action();
    const busy = { "aria-disabled": Boolean(work.job) };
    const capture = idle(() => addBatches([null]));
    const pick = idle(() => pickFiles("image/*", true, addBatches));
    return [
      h(
        "h2",
        { tabindex: -1 },
        enough ? "That may be the whole deck" : begun ? "Lay out the next batch" : "Lay out some cards",
      ),
      begun && soFar(lesson),
      camera ? camera.element : !begun && example(),
      !begun && advice(),
      camera && button("Learn these cards", capture, { ...lead, ...busy, icon: "camera" }),
      button("Add photos or scans", pick, { ...(camera ? {} : lead), ...busy, icon: "upload" }),
      begun && h("ul.stack", lesson.batches.map(batchCard).reverse()),
      (begun || lesson.back) && button("Discard this lesson", discard, { kind: "quiet" }),
    ];
  }

  function dock() {
    const kind = isWhole() ? "primary big" : "big";
    return state.lesson.cards.length > 0 && h(".dock", button("Review the cards", review, { kind }));
  }

  return { draw, dock, close };
}
