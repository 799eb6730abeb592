// What a device sees when it is not let in: to the table, or to the owner's screens.
import { get, post } from "../api.js";
import { h } from "../dom.js";
import { onView, refresh } from "../link.js";
import { redraw, sleep } from "../redraw.js";
import { go } from "../router.js";
import { button, lineForm, note } from "./controls.js";
import { hero } from "./referee.js";
import { toast } from "./toasts.js";

const ASK_EVERY_MS = 500;
const OUTCOMES = {
  crowded: "Another device was waiting too, so the box let neither in. Try again, one at a time.",
  no: "The time ran out before the buttons were held.",
};

// The box answers a good link with a redirect, so this address means that it refused one.
const badLink = location.pathname.startsWith("/join/");
let codeProblem = badLink
  ? "That link is out of date, or has been tried too often. Scan the code again."
  : null;
let ownerProblem = null;
let secondsToWait = null;
if (badLink) history.replaceState(null, "", `/${location.hash}`);
// A device that was in already stays in, and would otherwise not be told.
onView((view, before) => {
  if (badLink && !before && codeProblem)
    toast("That link is out of date. You are still in, as you were.", "warn");
});

async function joinWith(key) {
  codeProblem = await post("/api/join", { key }).then(refresh, (error) => error.message);
  redraw();
  return !codeProblem;
}

async function waitForGesture() {
  try {
    let request = await post("/api/owner-request");
    while (request.state === "waiting") {
      secondsToWait = Math.ceil(request.seconds);
      redraw();
      await sleep(ASK_EVERY_MS);
      request = await get("/api/owner-request");
    }
    ownerProblem = OUTCOMES[request.state];
    if (request.state === "owner" && !location.hash) go("#/settings");
    refresh();
  } catch (error) {
    ownerProblem = error.message;
  }
  secondsToWait = null;
  redraw();
}

function waitingRoom() {
  const hold = ["Hold ", h("b", "Timer"), " and ", h("b", "Cannot play"), " together for three seconds."];
  return hero("unsure", "Now go to the box", null, [
    h("p", { role: "status" }, hold),
    h(".gesture.line", { "aria-hidden": true }, h("span", "Timer"), "+", h("span", "Cannot play")),
    h("p.countdown", { role: "timer" }, `${secondsToWait} s left`),
  ]);
}

const problem = (text) => h("div", { role: "alert", class: !text && "unseen" }, text && note("warn", text));

export function tableDoor() {
  if (secondsToWait !== null) return waitingRoom();
  const text = "Scan the QR code on the big screen, or on the phone of anyone who is already in.";
  return [
    hero(codeProblem ? "unsure" : "happy", "Only for people at the table", text),
    h(
      ".card.stack",
      lineForm("Or type the table's code", "Join", joinWith, {
        placeholder: "abcd-efgh",
        autocapitalize: "none",
        spellcheck: "false",
      }),
      problem(codeProblem),
    ),
    problem(ownerProblem),
    button("This box is mine", waitForGesture, { kind: "quiet", icon: "key" }),
  ];
}

export function ownerDoor() {
  if (secondsToWait !== null) return waitingRoom();
  const text =
    "Open the owner's link, which is printed when the companion starts, or prove it with the box's buttons.";
  return [
    hero("unsure", "This part is the owner's", text),
    problem(ownerProblem),
    button("This box is mine", waitForGesture, { kind: "primary big", icon: "key" }),
  ];
}
