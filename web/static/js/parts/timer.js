// The round timer. The box keeps it; this shows it and sets its length.
import { secondsLeft } from "../clock.js";
import { act } from "../commands.js";
import { h } from "../dom.js";
import { button, choice, iconButton, lineForm } from "./controls.js";
import { closeSheet, openSheet } from "./sheet.js";

const HURRY_SECONDS = 10;
const LENGTHS = [0, 30, 60, 90, 120, 300];
const CAPTIONS = { idle: "ready", running: "to go", paused: "paused", done: "time's up" };

export const minutes = (seconds) => `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;

export function timerDial(timer) {
  const left = Math.ceil(timer.state === "idle" ? timer.seconds : secondsLeft(timer));
  const hurry = timer.state === "done" || (timer.state === "running" && left <= HURRY_SECONDS);
  const ring = { cx: 50, cy: 50, r: 44, pathLength: 100 };
  return h(
    ".dial",
    { role: "timer", class: hurry && "hurry" },
    h(
      "svg",
      { viewBox: "0 0 100 100", "aria-hidden": true },
      h("circle.dial-track", ring),
      left > 0 &&
        h("circle.dial-left", {
          ...ring,
          style: { "stroke-dashoffset": 100 - (100 * left) / timer.seconds },
        }),
    ),
    h("strong", minutes(left)),
    h("span", CAPTIONS[timer.state]),
  );
}

export function timerButtons({ state }) {
  const main =
    state === "running"
      ? button("Pause", () => act("timer_pause"), { kind: "small", icon: "pause" })
      : button(state === "paused" ? "Resume" : "Start timer", () => act("timer_start"), {
          kind: "small",
          icon: "play",
        });
  return h(
    ".row.centred.timer-buttons",
    main,
    state !== "idle" && iconButton("undo", "Reset the timer", () => act("timer_reset")),
  );
}

export function openTimerLength() {
  const set = async (seconds) =>
    Boolean(await act("timer_reset", { seconds: Number(seconds) }, null)) && closeSheet();
  const offered = LENGTHS.map((seconds) => [seconds, seconds ? minutes(seconds) : "Off"]);
  openSheet("Timer", ({ timer }) => [
    choice("Length", offered, timer.seconds, set),
    lineForm("Or in seconds", "Set", set, { type: "number", min: 1, step: 1, inputmode: "numeric" }),
  ]);
}
