// The last step: the tally, the optional card back, and a name.
import { post } from "../api.js";
import { act, attempt } from "../commands.js";
import { h } from "../dom.js";
import { button, emptyState, field, iconButton, linkButton, note } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { confirm } from "../parts/sheet.js";
import { toast } from "../parts/toasts.js";
import { redraw } from "../redraw.js";
import { go } from "../router.js";
import { count } from "../words.js";
import { runJob } from "./lesson-jobs.js";
import { askForPhoto } from "./lesson-show.js";
import { KINDS, change, goToStep, labelOf, load, pictureOf, state } from "./lesson-state.js";

export function tally() {
  const score = ({ kind, found, expected }) =>
    h(
      "li",
      { class: found === expected ? "good" : "warn" },
      h("strong", found, icon(found === expected ? "check" : "alert")),
      h("span", ` of ${expected} `),
      h("span", labelOf(KINDS, kind)),
    );
  return h(
    "ul.kind-count.plain",
    { "aria-label": "Tally against the rulebook" },
    state.lesson.tally.map(score),
  );
}

export async function discard() {
  const text = "Every photo and correction in it is thrown away. Saved decks are not touched.";
  if (!(await confirm("Discard this lesson?", text, "Discard", { danger: true }))) return;
  if (await change("DELETE", "")) await load();
}

function back(picture) {
  const advice = "Lay one card face down, by itself.";
  const ask = () => askForPhoto("The card back", advice, "/back", () => toast("The back is learnt.", "good"));
  return h(
    ".card.row",
    picture && h("img.back", { src: pictureOf(picture), alt: "The card back" }),
    h(".grow", h("h3", "Card back (optional)"), h("small", "With it, the draw pile is ignored for certain.")),
    picture
      ? iconButton("trash", "Forget the back", () => change("DELETE", "/back"))
      : button("Show it", ask, { kind: "small", icon: "camera" }),
  );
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
  await act("set_mode", { mode: "play" }, null);
  go(address);
}

function ready({ name, size }, { game }) {
  const waiting = game && !game.winners;
  return emptyState(
    "star",
    `${name} is ready`,
    `New games now use its ${count(size, "card")}. Clear the table before you play.`,
    button("Start a game", () => play("#/new/nobs"), { kind: "primary big", icon: "play", ref: focusSoon }),
    waiting && button("Back to the waiting game", () => play("#/")),
    linkButton("All decks", "#/decks", { kind: "quiet" }),
  );
}

const focusSoon = (element) => setTimeout(() => element.focus());

export function saveStep() {
  let saved = null;
  const rename = (name) => change("PATCH", "", { name });

  async function save(event) {
    event.preventDefault();
    const lesson = await rename(event.target.querySelector("input").value);
    const job = lesson && (await attempt(() => runJob("Saving the deck", () => post("/api/lesson/finish"))));
    if (!job) return;
    await act("change_settings", { deck: job.result.key }, null);
    saved = lesson;
    redraw();
  }

  function draw(view) {
    if (saved) return ready(saved, view);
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
      tally(),
      warnings(lesson),
      back(lesson.back),
      button("Discard this lesson", discard, { kind: "quiet" }),
    );
  }

  const submit = { type: "submit", form: "lesson-form", kind: "primary big" };
  const dock = () => h(".dock", button("Save and use this deck", null, submit));

  return { draw, dock, saved: () => saved };
}
