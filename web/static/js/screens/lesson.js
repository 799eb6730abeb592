// Teaching a deck, in three steps: show the cards, review them, save.
import { setMode } from "../commands.js";
import { h } from "../dom.js";
import { button, emptyState, loadingLine, note, stepBar } from "../parts/controls.js";
import { deckGate } from "../parts/gate.js";
import { cutShort, jobProgress, work } from "../parts/jobs.js";
import { toast } from "../parts/toasts.js";
import { loadStyles } from "../styles.js";
import { capital } from "../words.js";
import { reviewStep } from "./lesson-review.js";
import { discard, finish, ready, saveStep } from "./lesson-save.js";
import { showStep } from "./lesson-show.js";
import { follow, goToStep, load, reportFailure, state } from "./lesson-state.js";

loadStyles("workshop");

const STEPS = ["show", "review", "save"];

async function begin() {
  setMode("teaching");
  await load();
  if (!state.lesson || work.job) return; // this very page is still at it
  const { names = [], saving, job } = (await cutShort()) ?? { job: state.lesson.job };
  if (saving && job) return finish(async () => job, saving, { after: null });
  const followed = job && (await follow(job.label, async () => job).catch(reportFailure));
  if (followed?.warning) toast(followed.warning, "warn");
  if (saving) reportFailure({ code: "reloaded", message: "The deck was not saved. Save it again." });
  const unsent = names.slice(job ? 1 : 0).join(", ");
  if (unsent) reportFailure({ code: "reloaded", message: `The page was reloaded before it sent ${unsent}.` });
}

function steps() {
  const step = (name, at) => [
    name,
    [h("span", at + 1), " ", capital(name)],
    at > 0 && !state.lesson.cards.length,
  ];
  return stepBar(STEPS.map(step), state.step, goToStep);
}

function trouble({ code, message }) {
  const startAgain = code === "bad-input" && button("Discard it", discard, { kind: "danger" });
  return emptyState("alert", "The lesson can't be opened", message, button("Try again", load), startAgain);
}

export default (wanted) => {
  const step = STEPS.includes(wanted) ? wanted : "show";
  Object.assign(state, { lesson: null, problem: null, failures: [], saved: null, step });
  const parts = { show: showStep(), review: reviewStep(), save: saveStep() };
  let begun = false;

  function draw(view) {
    const gate = deckGate(view);
    if (gate) return gate;
    if (!begun) begin();
    begun = true;
    if (state.saved) return ready(state.saved, view);
    if (state.problem) return trouble(state.problem);
    if (!state.lesson) return loadingLine();
    if (!state.lesson.cards.length) state.step = "show";
    if (state.step !== "show") parts.show.close();
    const part = parts[state.step];
    const failures = h(
      ".failures.stack",
      { role: "alert" },
      state.failures.map((text) => note("foul", text)),
    );
    const content = h(".lesson.stack", { key: state.step }, steps(), failures, part.draw(view));
    return [content, part.dock(), jobProgress()];
  }

  const layout = () => (state.step === "review" ? "wide" : "narrow");
  return { title: "Teach a deck", owner: true, back: "#/decks", layout, draw, close: parts.show.close };
};
