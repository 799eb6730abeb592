// The owner's settings.
import { post } from "../api.js";
import { act, attempt, changeSettings } from "../commands.js";
import { h } from "../dom.js";
import { saveBundle } from "../parts/bundle.js";
import { choice, listItem, toggle } from "../parts/controls.js";
import { loadInvite } from "../parts/invite.js";
import { confirmLoss, openSheet } from "../parts/sheet.js";
import { toast } from "../parts/toasts.js";

const SOUNDS = [
  ["all", "All"],
  ["fouls", "Fouls only"],
  ["off", "Off"],
];
const MAINS = [
  [50, "50 Hz"],
  [60, "60 Hz"],
];
const DELAYS = [0, 0.5, 1, 2, 3];

const change = (name) => (value) => changeSettings({ [name]: value });
const group = (title, ...items) => h("section.stack", h("h2.eyebrow", title), h(".list", items));

async function revoke() {
  const text = "Every other phone and screen is signed out, and both links change. The game is not touched.";
  if (!(await confirmLoss("Revoke all devices?", text, "Revoke"))) return;
  if (await attempt(() => post("/api/revoke"))) toast("Everyone else is out. The QR code is new.", "good");
}

async function shutDown() {
  const text =
    "The game is saved, and carries on at the next start. The panel goes dark first: wait 20 seconds more before unplugging.";
  if (await confirmLoss("Shut down the box?", text, "Shut down")) act("shut_down", {}, null);
}

async function showOwnerLink() {
  const invite = await attempt(loadInvite);
  if (!invite) return;
  openSheet("The owner's link", () => [
    h("p", "Any device that opens this link becomes an owner, so keep it to yourself."),
    h("p.address", invite.owner),
    h("p.muted", `Devices let in so far: ${invite.devices}.`),
  ]);
}

function draw({ settings }) {
  const delays = [...new Set([...DELAYS, settings.foul_delay])]
    .sort((a, b) => a - b)
    .map((s) => [s, `${s} s`]);
  const switchFor = (name, label, hint) => toggle(label, hint, settings[name], change(name));
  const choiceFor = (name, legend, options) => choice(legend, options, settings[name], change(name));
  return h(
    ".columns",
    group(
      "Games",
      listItem("cards", "Decks", "Choose, print or teach a deck", "#/decks"),
      listItem("book", "Word packs", "Your own things to draw", "#/packs"),
      switchFor("hide_adult_games", "Hide the adult game", "On every device, history included"),
    ),
    group(
      "Buzzer",
      choiceFor("sounds", "Sounds from the box", SOUNDS),
      choiceFor("foul_delay", "Time to fix a foul before the buzz", delays),
    ),
    group(
      "Camera",
      listItem("camera", "Choose the camera", "A webcam, a phone or none", "#/setup/camera"),
      listItem("eye", "Aim the camera", "Live picture and advice", "#/setup/aim"),
      switchFor(
        "follow_turns",
        "Follow turns by camera",
        "Sees who lays and who draws, so nobody presses anything",
      ),
      switchFor("read_dice", "Read real dice", "A die thrown under the camera is the roll"),
      switchFor("replay_drawings", "Replay drawings", "Shows each Nobjects picture once its round is over"),
      choiceFor("mains_hz", "Mains frequency, against lamp flicker", MAINS),
      listItem("flag", "This was wrong", "Save recent pictures for a bug report", saveBundle),
    ),
    group(
      "The box",
      listItem("key", "The owner's link", "Make another device an owner", showOwnerLink),
      listItem("people", "Revoke all devices", "Sign everyone else out", revoke),
      listItem("power", "Shut down", "Before you pull the plug", shutDown),
    ),
  );
}

export default () => ({ title: "Settings", owner: true, layout: "wide", draw });
