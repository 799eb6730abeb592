// Choosing the caller's voice, and its lines as captions.
import { h } from "../dom.js";
import { canSpeak, setVoice, voiceLevel } from "../voice.js";
import { labelled } from "../words.js";
import { button, choice, iconButton } from "./controls.js";
import { openSheet } from "./sheet.js";

const LEVELS = labelled("everything", "essentials", "off");
// Lines this close together are read as one caption.
const TOGETHER_SECONDS = 2;

export const voiceChoice = () => canSpeak && choice("The caller's voice", LEVELS, voiceLevel(), setVoice);

export function captions({ announcements, voice }) {
  const latest = announcements.slice(-1)[0];
  const lines = announcements.filter(({ time, stale }) => !stale && time > latest.time - TOGETHER_SECONDS);
  const offer = voice
    ? iconButton("sound", "The caller", () => openSheet("The caller", () => h(".list", voiceChoice())))
    : button("Call the game aloud", () => setVoice("everything"), { kind: "primary small", icon: "sound" });
  return h(".captions.row", h("p.grow", lines.map(({ text }) => text).join(" ")), canSpeak && offer);
}
