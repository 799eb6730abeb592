// The caller's voice, through the browser's own speech. The box lets one page have it at a time,
// and speaks itself while none does.
import { serverNow } from "./clock.js";
import { attempt, command, newId, sendAndForget } from "./commands.js";
import { link, onView } from "./link.js";
import { toast } from "./parts/toasts.js";
import { withStorage } from "./preferences.js";
import { redraw } from "./redraw.js";

// A line that has waited longer than this is dropped.
const PATIENCE_SECONDS = { essential: 15, other: 8 };
// Browsers sometimes lose the end of a line.
const LONGEST_LINE_MS = 15_000;
// Until it has had a tap, an iPhone drops a line without a word. One that has not begun by now never will.
const START_MS = 3000;
// Chromium on Linux drops a line that comes straight after cancel().
const AFTER_CANCEL_MS = 250;
const GREETING = { text: "Ready when you are." };

export const canSpeak = "speechSynthesis" in window;

// New at each load, so that a copied tab is not a second voice.
const page = newId();
/** Kept over a reload: the level wanted here, this tab's former name, and the last line that was dealt with. */
const kept = { level: "off", page, past: { time: 0, id: 0 } };
withStorage(() => Object.assign(kept, JSON.parse(sessionStorage.getItem("voice"))));
const formerPage = kept.page;
let claiming = false;
let speaking = null;
let nextLook = null;
let quietUntil = 0;
// After a reload, a greeting shows whether the browser lets this page speak.
let untried = kept.level !== "off";

export const voiceLevel = () => kept.level;
const isVoice = () => kept.level !== "off" && link.view?.voice?.page === page;

function keep(changes) {
  Object.assign(kept, changes, { page });
  link.heardWhenHidden = kept.level !== "off";
  withStorage(() => sessionStorage.setItem("voice", JSON.stringify(kept)));
}

function cancel() {
  if (speaking) quietUntil = performance.now() + AFTER_CANCEL_MS;
  speaking = null;
  speechSynthesis.cancel();
}

function fallSilent() {
  keep({ level: "off" });
  cancel();
  redraw();
}

/** Give the voice up, so that the box can have it, and take it back at the next tap if nobody else has. */
function waitForTap() {
  const { level } = kept;
  setVoice("off");
  toast("Tap anywhere to hear the caller on this device again.", "warn");
  const again = () => kept.level === "off" && !link.view?.voice && setVoice(level);
  window.addEventListener("click", again, { once: true });
}

/** For the drawer's ear alone. Call it from a tap, with a promise of the word. */
export async function whisper(word) {
  const say = (text) =>
    speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(text), { volume: 0.25 }));
  say("Your word is:"); // an iPhone allows the rest only if this came in the tap
  const text = await word;
  if (text) say(`${text}. ${text}.`);
}

async function claim(level) {
  claiming = true;
  try {
    await command("set_voice", { page, level }, null);
  } catch (error) {
    if (error.code !== "offline") fallSilent();
    throw error;
  } finally {
    claiming = false;
  }
}

/** `level` is "everything", "essentials" or "off". Call it from a tap, which is what allows speech. */
export function setVoice(level) {
  const starting = kept.level === "off" && level !== "off";
  if (level === "off") fallSilent();
  else keep({ level });
  if (starting) {
    const last = link.view.announcements.slice(-1)[0];
    speak(last && !last.stale ? last : GREETING);
  }
  return attempt(() => claim(level));
}

function speak({ id, text }) {
  const utterance = Object.assign(new SpeechSynthesisUtterance(text), { lang: "en" });
  // Holding on to the utterance keeps the browser from dropping it before its end.
  const line = (speaking = { id, utterance, since: performance.now() });
  setTimeout(() => speaking === line && !line.begun && waitForTap(), START_MS);
  untried = false;
  utterance.onstart = () => (line.begun = true);
  utterance.onend = () => {
    if (speaking === line) speaking = null;
    sayNext();
  };
  utterance.onerror = ({ error }) => {
    if (speaking !== line || ["canceled", "interrupted"].includes(error)) return;
    if (error === "not-allowed") waitForTap();
    else {
      toast("This browser could not speak. Make another device the caller.", "warn");
      setVoice("off");
    }
  };
  speechSynthesis.speak(utterance);
}

const isAfter = (line, other) => line.time > other.time || (line.time === other.time && line.id > other.id);

function isWorthSaying(line, latest) {
  const waited = serverNow() - line.time;
  if (line.stale) return false;
  if (line.essential) return waited < PATIENCE_SECONDS.essential;
  return kept.level === "everything" && line.time === latest.time && waited < PATIENCE_SECONDS.other;
}

/** One line at a time, so that the browser has no queue of its own to grow stale. */
function sayNext() {
  clearTimeout(nextLook);
  if (!isVoice()) return;
  const lines = link.view.announcements;
  if (untried) speak(GREETING);
  if (speaking && (speechSynthesis.speaking || speechSynthesis.pending || !speaking.begun)) {
    const holds = !speaking.id || lines.some(({ id, stale }) => id === speaking.id && !stale);
    if ((!holds && speaking.begun) || performance.now() - speaking.since > LONGEST_LINE_MS) cancel();
  } else speaking = null;
  if (speaking || performance.now() < quietUntil) {
    nextLook = setTimeout(sayNext, AFTER_CANCEL_MS);
    return;
  }
  const line = lines.find((each) => isAfter(each, kept.past) && isWorthSaying(each, lines.slice(-1)[0]));
  if (!line) return;
  keep({ past: { time: line.time, id: line.id } });
  nextLook = setTimeout(sayNext, 500);
  speak(line);
}

onView(({ voice, announcements, now }) => {
  // The box's clock starts again when it boots.
  if (now < kept.past.time) keep({ past: { time: 0, id: 0 } });
  if (kept.level === "off") {
    const { time, id } = announcements.slice(-1)[0] ?? kept.past;
    kept.past = { time, id };
  } else if (isVoice()) sayNext();
  else if (claiming) return;
  else if (!voice || voice.page === formerPage) attempt(() => claim(kept.level));
  else {
    fallSilent();
    toast("Another device is the caller now.");
  }
});

keep({});
window.addEventListener("pagehide", () => {
  if (!isVoice()) return;
  speechSynthesis.cancel();
  sendAndForget("set_voice", { page, level: "off" });
});
