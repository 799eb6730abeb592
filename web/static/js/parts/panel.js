// The box's own lights and buttons, as read back from its pins.
import { act } from "../commands.js";
import { h } from "../dom.js";
import { pips } from "./die.js";
import { actInTurn } from "./game-controls.js";
import { icon } from "./icons.js";

const LAMPS = [
  ["green", "Legal", "check"],
  ["amber", "Unsure", "question"],
  ["red", "Foul", "cross"],
  ["buzzer", "Buzzer", "sound"],
];
const BUTTONS = [
  ["roll", "Roll", "cyan"],
  ["timer", "Timer", "primary"],
  ["cannot_play", "Cannot play", "pink"],
  ["undo", "Undo", "violet"],
];

export function lamps(panel) {
  const lamp = ([name, label, symbol]) =>
    h(
      "li.lamp.column",
      { class: [name, panel[name] && "on"] },
      h("span.bulb.middle", icon(symbol)),
      h("span.lamp-label", label),
      h("span.unseen", panel[name] ? " on" : " off"),
    );
  return h("ul.lamps", { "aria-label": "The box's lights" }, LAMPS.map(lamp));
}

export function wholePanel(panel) {
  const key = ([name, label, colour]) =>
    h(
      "button.box-key.column",
      {
        onclick: () => (name === "cannot_play" ? actInTurn : act)("press", { button: name }),
      },
      h("i", { style: { background: `var(--${colour})` } }),
      label,
    );
  return h(
    ".box.column",
    lamps(panel),
    pips(panel.pips, `Die lights: ${panel.pips.filter(Boolean).length} lit`),
    h(".box-keys", BUTTONS.map(key)),
  );
}
