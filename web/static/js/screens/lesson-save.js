// The last step: the tally, the card back, and a name.
import { post } from "../api.js";
import { setMode } from "../commands.js";
import { h } from "../dom.js";
import { addressOf } from "../games/covers.js";
import { KINDS } from "../games/nobs/card-editor.js";
import { button, emptyState, field, iconButton, linkButton, note } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { runJob } from "../parts/jobs.js";
import { confirmLoss } from "../parts/sheet.js";
import { redraw } from "../redraw.js";
import { go } from "../router.js";
import { count } from "../words.js";
import { askForBack } from "./lesson-ask.js";
import { change, goToStep, labelOf, load, pictureOf, reportFailure, state } from "./lesson-state.js";

export function kindCounts() {
  const score = ({ kind, found, expected }) =>
    h(
      "li",
      { class: found === expected ? "good" : "warn" },
      h("strong", found, icon(found === expected ? "check" : "alert")),
      h("span", ` of ${expected} `),
      h("span", labelOf(KINDS, kind)),
    );
  return h("ul.kind-count", { "aria-label": "Tally against the rulebook" }, state.lesson.tally.map(score));
}

export async function discard() {
  const text = "Every photo and correction in it is thrown away. Saved decks are not touched.";
  if (!(await confirmLoss("Discard this lesson?", text, "Discard"))) return;
  if (await change("DELETE", "")) await load();
}

function back({ back: picture, back_doubt: doubt }) {
  const text = picture ? "The draw pile will be ignored." : "Not shown yet. The deck plays without it.";
  return [
    h(
      ".card.row",
      picture && h("img.back", { src: pictureOf(picture), alt: "The card back" }),
      h(".grow", h("h3", "Card back"), h("small", text)),
      picture
        ? iconButton("trash", "Forget the back", () => change("DELETE", "/back"))
        : button("Show it", askForBack, { kind: "small", icon: "camera" }),
    ),
    doubt && note("warn", doubt),
  ];
}

function warnings({ cards, warnings: off }) {
  const doubtful = cards.filter((card) => card.doubts.length).length;
  const review = button("Review", () => goToStep("review"), { kind: "small" });
  const differs = [
    h("p", "It differs from the rulebook. You can save it anyway."),
    h(
      "ul.advice",
      off.map((text) => h("li", text)),
    ),
  ];
  return [
    off.length ? note("warn", differs) : note("good", "It matches the rulebook, special cards and all."),
    doubtful > 0 &&
      note("warn", h(".row", h("span.grow", `Still worth a look: ${count(doubtful, "card")}.`), review)),
  ];
}

async function play(address) {
  await setMode("play");
  go(address);
}

export function ready({ name, asked, size, warning }, { game }) {
  const waiting = game && !game.winners;
  return emptyState(
    "star",
    `${name} is ready`,
    warning ?? `New games now use its ${count(size, "card")}. Clear the table before you play.`,
    name !== asked && note("info", `Another deck is called ${asked}, so this one has a number.`),
    button("Start a game", () => play(`#/new/${addressOf({ adult: true })}`), {
      kind: "primary big",
      icon: "play",
      ref: focusSoon,
    }),
    waiting && button("Back to the waiting game", () => play("#/")),
    linkButton("All decks", "#/decks", { kind: "quiet" }),
  );
}

const focusSoon = (element) => setTimeout(() => element.focus());

/** The box saves the deck and chooses it, whatever becomes of this page. */
export async function finish(start, asked, plan = {}) {
  try {
    const { result } = await runJob("Saving the deck", start, { saving: asked, ...plan });
    state.saved = { ...result, asked };
  } catch (error) {
    await load();
    // The box has restarted, or run another job, since it took the lesson.
    if (error.code === "not-found" && !state.lesson.cards.length) go("#/decks");
    else reportFailure(error);
  }
  redraw();
}

export function saveStep() {
  let saving = false;
  const rename = (name) => change("PATCH", "", { name });

  async function save(event) {
    event.preventDefault();
    if (saving) return;
    saving = true;
    const lesson = await rename(event.target.querySelector("input").value);
    if (lesson) await finish(() => post("/api/lesson/finish?choose"), lesson.name);
    saving = false;
  }

  function draw() {
    const { lesson } = state;
    return h(
      "form.stack",
      { id: "lesson-form", onsubmit: save },
      h("h2", { tabindex: -1 }, "Name it and save"),
      field("Deck name", {
        value: lesson.name,
        maxlength: 80,
        onchange: (event) => rename(event.target.value),
      }),
      back(lesson),
      kindCounts(),
      warnings(lesson),
      button("Discard this lesson", discard, { kind: "quiet" }),
    );
  }

  const submit = { type: "submit", form: "lesson-form", kind: "primary big" };
  const dock = () => h(".dock", button("Save and use this deck", null, submit));

  return { draw, dock };
}
