// Choosing how long the timer runs.
import { act } from "../commands.js";
import { choice, lineForm } from "./controls.js";
import { closeSheet, openSheet } from "./sheet.js";
import { minutes } from "./timer.js";

const LENGTHS = [0, 30, 60, 90, 120, 300];

export function openTimerLength() {
  const set = async (seconds) =>
    Boolean(await act("timer_reset", { seconds: Number(seconds) }, null)) && closeSheet();
  const offered = LENGTHS.map((seconds) => [seconds, seconds ? minutes(seconds) : "Off"]);
  openSheet("Timer", ({ timer }) => [
    choice("Length", offered, timer.seconds, set),
    lineForm("Or in seconds", "Set", set, { type: "number", min: 1, step: 1, inputmode: "numeric" }),
  ]);
}
