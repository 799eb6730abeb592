// Optional sound and vibration on this device. Browsers allow either only after a tap.
import { preferences } from "./preferences.js";

// Notes as [hertz, seconds], played in turn.
const TUNES = {
  legal: [[880, 0.06]],
  foul: [[150, 0.35]],
  unsure: [
    [520, 0.1],
    [620, 0.14],
  ],
  turn: [
    [660, 0.1],
    [990, 0.16],
  ],
  roll: [
    [300, 0.04],
    [420, 0.04],
    [340, 0.05],
    [500, 0.08],
  ],
  tick: [[1200, 0.03]],
  timeUp: [[200, 0.7]],
  party: [
    [523, 0.1],
    [659, 0.1],
    [784, 0.1],
    [1047, 0.3],
  ],
};
const VIBRATIONS = { foul: 200, timeUp: 400, turn: [60, 60, 60] };

let audio = null;

function unlock() {
  if (preferences.sound !== "on") return;
  audio ??= new AudioContext();
  audio.resume();
}

export function play(name) {
  if (preferences.sound !== "on" || !audio || !TUNES[name]) return;
  if (VIBRATIONS[name]) navigator.vibrate?.(VIBRATIONS[name]);
  let start = audio.currentTime;
  for (const [frequency, seconds] of TUNES[name]) {
    const voice = new OscillatorNode(audio, { frequency, type: frequency <= 200 ? "sawtooth" : "triangle" });
    const volume = new GainNode(audio);
    volume.gain.setValueAtTime(0.25, start);
    volume.gain.exponentialRampToValueAtTime(0.02, start + seconds);
    voice.connect(volume).connect(audio.destination);
    voice.start(start);
    voice.stop((start += seconds));
  }
}

window.addEventListener("click", unlock);
window.addEventListener("preference", ({ detail }) => {
  unlock();
  if (detail.name === "sound") play("turn");
});
