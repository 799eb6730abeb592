// Slow work on the box, as the deck and lesson screens follow it: its progress and its outcome.
import { ApiError, get } from "../api.js";
import { h } from "../dom.js";
import { redraw, sleep } from "../redraw.js";

const POLL_MS = 200;
const RETRY_MS = 1000;
const PLAN = "job-plan";
const LATEST = "/api/lesson/job";

/** The job that this page is waiting on, if any, and how many it has seen end. */
export const work = { job: null, ended: 0 };

/** The box works on through a cut in the network, so wait until it can say how things went. */
async function patiently(path, pause) {
  await sleep(pause);
  return get(path).catch((error) => {
    if (error.code !== "offline") throw error;
    return patiently(path, RETRY_MS);
  });
}

/** The job that the box began after the one with this id, if any. */
async function jobAfter(id, pause) {
  const { job } = await patiently(LATEST, pause);
  return job?.id !== id && job;
}

async function begin(start, plan) {
  const after = (await get(LATEST)).job?.id;
  if (plan) sessionStorage.setItem(PLAN, JSON.stringify({ after, ...plan }));
  return start().catch(async (error) => {
    const job = error.code === "offline" && (await jobAfter(after, RETRY_MS)); // perhaps only the answer was lost
    if (!job) throw error;
    return job;
  });
}

/**
 * `start` resolves to a job. This resolves to the finished job, or throws an ApiError.
 * If the page is reloaded meanwhile, `cutShort` gives the `plan` back.
 */
export async function runJob(label, start, plan) {
  if (work.job) throw new ApiError({ code: "busy", message: `Still busy: ${work.job.label.toLowerCase()}.` });
  const show = (job) => {
    work.job = job && { ...job, label };
    redraw();
  };
  try {
    show({ progress: 0, step: "Sending" });
    let job = await begin(start, plan);
    while (job.state === "running") {
      show(job);
      job = await patiently(`/api/jobs/${job.id}`, POLL_MS);
    }
    if (job.state === "failed")
      throw new ApiError({ code: "bad-input", message: job.error, details: job.result });
    return job;
  } finally {
    sessionStorage.removeItem(PLAN);
    work.ended++;
    show(null);
  }
}

/** The plan that a reload cut short, if any, with the job that the box had begun for it. */
export async function cutShort() {
  const plan = JSON.parse(sessionStorage.getItem(PLAN));
  sessionStorage.removeItem(PLAN);
  return plan && { ...plan, job: await jobAfter(plan.after, 0) };
}

export function jobProgress() {
  const { job } = work;
  return h(
    ".job",
    { class: job && "running" },
    h("strong", { role: "status" }, job && `${job.label}…`),
    job && [h("progress", { "aria-label": job.label, max: 1, value: job.progress }), h("small", job.step)],
  );
}
