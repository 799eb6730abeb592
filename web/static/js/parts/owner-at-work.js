// What players see while the owner has borrowed the camera.
import { sendAndForget, setMode } from "../commands.js";
import { link, onView } from "../link.js";
import { button, linkButton } from "./controls.js";
import { hero } from "./referee.js";

export const OWNER_WORK = {
  teaching: { title: "Learning a new deck", text: "Nothing is judged meanwhile.", screen: "#/lesson" },
  aiming: { title: "The camera is being set up", text: "Nothing is judged meanwhile.", screen: "#/setup" },
};

const ASK_EVERY_MS = 5000;
// The owner's page keeps asking for the camera. If it stops, play resumes after this long: it slept, or it closed.
const [ASLEEP_SECONDS, RELOAD_SECONDS] = [600, 10];

const atWork = (address, { view } = link) =>
  Boolean(view?.you.owner && OWNER_WORK[view.mode] && address.includes(OWNER_WORK[view.mode].screen));

function keepCamera(seconds) {
  if (atWork(location.hash)) sendAndForget("set_mode", { mode: link.view.mode, seconds });
}

setInterval(() => document.hidden || keepCamera(ASLEEP_SECONDS), ASK_EVERY_MS);
onView((view, before) => view.mode !== before?.mode && keepCamera(ASLEEP_SECONDS));
window.addEventListener("pagehide", () => keepCamera(RELOAD_SECONDS));
window.addEventListener("hashchange", ({ oldURL, newURL }) => {
  // The next of the owner's screens sets its own mode, and this command could overtake that one.
  const goesOn = Object.values(OWNER_WORK).some(({ screen }) => newURL.includes(screen));
  if (atWork(oldURL) && !goesOn) setMode("play");
});

export function ownerAtWork({ mode, you }) {
  const { title, text, screen } = OWNER_WORK[mode];
  return hero(
    "unsure",
    title,
    text,
    you.owner && linkButton("Carry on with it", screen, { kind: "big" }),
    button("Back to playing", () => setMode("play"), { kind: "primary big" }),
  );
}
