// The drawer's word. It is fetched on each press, and is on the page only while the press lasts.
import { act } from "../../commands.js";
import { h } from "../../dom.js";
import { button } from "../../parts/controls.js";
import { icon } from "../../parts/icons.js";
import { redraw } from "../../redraw.js";
import { canSpeak, whisper } from "../../voice.js";

// Screen readers and switches click without holding, so a bare click shows the word for this long.
const GLIMPSE_MS = 4000;
const HOLD_KEYS = [" ", "Enter"];

let press = null;

async function show(round) {
  if (press) return;
  const mine = (press = { round, concept: null });
  mine.concept = (await act("reveal"))?.concept;
  redraw();
}

function hide() {
  press = null;
  redraw();
}

function glimpse(round) {
  show(round);
  const mine = press;
  setTimeout(() => press === mine && hide(), GLIMPSE_MS);
}

const onHoldKey = (react) => (event) => {
  if (!HOLD_KEYS.includes(event.key)) return;
  event.preventDefault();
  react();
};

const listen = () => whisper(act("reveal").then((answer) => answer?.concept));

export function secretCard(game, passed) {
  const round = `${game.id} ${game.round} ${game.next} ${game.face}`;
  if (press && press.round !== round) press = null;
  const concept = press?.concept;
  const invitation = passed ? `Pass the phone to ${game.next}` : "Your word is under here";
  return h(
    ".secret",
    { class: concept && "showing" },
    h("p.secret-word.middle", { "aria-live": "assertive", dir: "auto" }, concept ?? invitation),
    h(
      "button.hold.repeats.line.bright",
      {
        onpointerdown: () => show(round),
        onpointerup: hide,
        onpointercancel: hide,
        onpointerleave: hide,
        onblur: hide,
        onkeydown: onHoldKey(() => show(round)),
        onkeyup: onHoldKey(hide),
        onclick: ({ detail, pointerType }) => (detail === 0 || pointerType === "") && glimpse(round),
        oncontextmenu: (event) => event.preventDefault(),
      },
      icon("eye"),
      "Hold to peek",
    ),
    canSpeak && button("Whisper it", listen, { kind: "small", icon: "sound" }),
    button("Another word", () => act("another_word"), { kind: "small", disabled: !game.may_swap }),
  );
}

document.addEventListener("visibilitychange", hide);
window.addEventListener("hashchange", hide);
