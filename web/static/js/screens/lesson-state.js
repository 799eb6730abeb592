// The lesson as the box last told it. The box stores every change, so a reload loses nothing.
import { get, post, request, upload } from "../api.js";
import { attempt } from "../commands.js";
import { runJob } from "../parts/jobs.js";
import { toast } from "../parts/toasts.js";
import { redraw } from "../redraw.js";
import { route } from "../router.js";

/** `problem` is why the lesson could not be loaded; `failures` say which of the last steps came to nothing. */
export const state = { lesson: null, step: "show", problem: null, failures: [], saved: null };
let queue = Promise.resolve();

export const labelOf = (options, value) => options.find(([each]) => each === value)[1];
export const pictureOf = (name) => `/api/lesson/pictures/${name}`;
export const cardPath = (id, step) => `/cards/${encodeURIComponent(id)}/${step}`;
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
    Object.assign(state, { lesson: await get("/api/lesson"), problem: null });
  } catch (error) {
    state.problem = error;
  }
  redraw();
}

export function reportFailure(error) {
  if (!error.code) throw error;
  if (route.name !== "lesson") return void toast(error.message, "warn");
  state.failures.push(error.message);
  redraw();
  window.scrollTo(0, 0);
}

/** Follow a job that changes the lesson. Resolves to its result. */
export async function follow(label, start, plan) {
  const { result } = await runJob(label, start, plan);
  await load();
  return result;
}

/** Show the box a photo, or with no file its own camera's picture. `later` are the files still to come. */
export function showPhoto(label, path, file, later = []) {
  const address = `/api/lesson${path}`;
  const send = () => (file ? upload(address, file) : post(`${address}?camera`));
  return follow(label, send, { names: [file, ...later].map((each) => each?.name ?? "the camera's picture") });
}

/** The address keeps the step for a reload, without the router opening the screen afresh. */
export function goToStep(step) {
  Object.assign(state, { step, failures: [] });
  history.replaceState(null, "", `#/lesson/${step}`);
  redraw();
  queueMicrotask(() => {
    window.scrollTo(0, 0);
    document.querySelector(".lesson h2")?.focus({ preventScroll: true });
  });
}
