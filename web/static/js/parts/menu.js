import { h } from "../dom.js";
import { link } from "../link.js";
import { prefer, preferences } from "../preferences.js";
import { go } from "../router.js";
import { labelled } from "../words.js";
import { voiceChoice } from "./caller.js";
import { choice, listItem, note, toggle } from "./controls.js";
import { setAdult } from "./gate.js";
import { openInvite } from "./invite.js";
import { closingItem, openSheet } from "./sheet.js";

const THEMES = [["auto", "Automatic"], ...labelled("light", "dark")];

const screenItem = (name, label, hint, address) => closingItem(name, label, hint, () => go(address));

export function openMenu() {
  openSheet("Menu", ({ you, games }) => [
    link.slow && note("info", "Many pages are open, so this one may lag by a second."),
    h(
      "nav.list",
      { "aria-label": "Screens" },
      screenItem("home", "Games", null, "#/home"),
      listItem("qr", "Invite", null, openInvite),
      screenItem("screen", "Big screen", "For a TV or tablet that everyone can see", "#/screen"),
      screenItem("history", "History", null, "#/history"),
      screenItem("chip", "The box's lights and buttons", null, "#/panel"),
      screenItem("settings", "Settings", you.owner ? null : "For the owner", "#/settings"),
    ),
    h("h3.eyebrow", "On this device"),
    h(
      ".list",
      choice("Look", THEMES, preferences.theme, (theme) => prefer("theme", theme)),
      voiceChoice(),
      toggle("Sound", null, preferences.sound === "on", (on) => prefer("sound", on ? "on" : "off")),
      you.adult && games.some((game) => game.adult) && toggle("Show the adult game", null, true, setAdult),
    ),
  ]);
}
