// The lesson as the box last told it. The box stores every change, so a reload loses nothing.
import { post, request } from "../api.js";
import { attempt } from "../commands.js";
import { redraw } from "../redraw.js";
import { named, runJob } from "./lesson-jobs.js";

export const KINDS = [
  ["balls", "Balls"],
  ["shaft", "Shaft"],
  ["head", "Head"],
  ["asshole", "Asshole"],
];
export const ACTIONS = [
  [null, "None"],
  ["skip", "Skip"],
  ["reverse", "Reverse"],
  ["all-draw", "All draw"],
];

/** `problem` is why the lesson could not be loaded; `failures` are the last photos that taught nothing. */
export const state = { lesson: null, step: "show", problem: null, failures: [] };
let queue = Promise.resolve();

export const labelOf = (options, value) => options.find(([each]) => each === value)[1];
export const pictureOf = (name) => `/api/lesson/pictures/${name}`;
export const cardOf = (id) => state.lesson?.cards.find((card) => card.id === id);

/** One at a time, so that quick taps cannot overtake each other. Resolves to the lesson, unless refused. */
export function change(method, path, body) {
  const send = async () => (state.lesson = await request(method, `/api/lesson${path}`, body));
  queue = queue.then(() => attempt(send));
  return queue;
}

export const correct = (ids, changes) => change("PATCH", "/cards", { ids, ...changes });

export async function load() {
  try {
    Object.assign(state, { lesson: await request("GET", "/api/lesson"), problem: null });
  } catch (error) {
    state.problem = error;
  }
  redraw();
}

/** Show the box a photo, or with no file its own camera's picture. Resolves to the job's result. */
export async function showPhoto(label, path, file) {
  const address = `/api/lesson${path}`;
  const job = await runJob(label, () =>
    file ? post(named(address, file), file) : post(`${address}?camera`),
  );
  await load();
  return job.result;
}

/** The address keeps the step for a reload, without the router opening the screen afresh. */
export function goToStep(step) {
  state.step = step;
  history.replaceState(null, "", `#/lesson/${step}`);
  redraw();
  queueMicrotask(() => {
    window.scrollTo(0, 0);
    document.querySelector(".lesson h2")?.focus({ preventScroll: true });
  });
}
