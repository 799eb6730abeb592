// One tap means one thing. A finger that is already on its way down was aimed at the screen as it was, so for a
// moment after a tap, or after the controls or the game change, the page takes no other. Each such hold is a class
// on the root, and base.css says which controls it holds back.

const REACTION_MS = 400;
const CONTROLS = "button, a[href]";
// These are held for longer when they change, since somebody else may be about to do what has just been done.
const SLOW_HOLDS = [
  ["just-rolled", ".dock .guessers button", 1500],
  ["just-timed", ".timer-buttons .button", 1000],
];

const { classList } = document.documentElement;
const holds = {};
const offers = {};
let lastControl = null;

function hold(cause, until) {
  classList.add(cause);
  clearTimeout(holds[cause]?.timer);
  holds[cause] = { until, timer: setTimeout(() => classList.remove(cause), until - performance.now()) };
}

function holdIfChanged(cause, controls, ms, meaning) {
  // A link means where it leads. Its words may be those of a blinking lamp.
  const offer = JSON.stringify([
    meaning,
    [...controls].map((control) => control.href ?? control.textContent),
  ]);
  if (offer === offers[cause]) return;
  offers[cause] = offer;
  const fromNow = () => hold(cause, performance.now() + ms);
  fromNow();
  requestAnimationFrame(fromNow); // a slow page shows the change much later
}

/** Call after each drawing, with whatever else changes the meaning of the same controls. */
export function guardChanges(meaning) {
  const front = document.querySelector("dialog[open]") ?? document.querySelector("main");
  holdIfChanged("just-changed", front.querySelectorAll(CONTROLS), REACTION_MS, meaning);
  for (const [cause, controls, ms] of SLOW_HOLDS)
    holdIfChanged(cause, document.querySelectorAll(controls), ms);
}

/** Goes by when the tap was made, since a slow page hears of it only after the hold has ended. */
function wasHeld({ target, timeStamp, detail }) {
  const causes = Object.keys(holds).filter((cause) => timeStamp < holds[cause].until);
  const again = causes.includes("just-tapped");
  // A key goes to the focus, wherever things have moved.
  if (detail === 0) return again && !target.closest(".repeats, label, [type=submit]");
  for (const cause of causes) hold(cause, holds[cause].until);
  const style = getComputedStyle(target, target.matches("dialog") ? "::backdrop" : null);
  return (
    (again && target.closest(CONTROLS) === lastControl) ||
    (causes.length > 0 && style.pointerEvents === "none")
  );
}

document.addEventListener(
  "click",
  (event) => {
    const { target, timeStamp } = event;
    if (!event.isTrusted) return;
    if (wasHeld(event)) {
      event.stopPropagation();
      event.preventDefault();
      return;
    }
    const control = target.closest(`${CONTROLS}, dialog, .felt`);
    // A label passes its tap on to its switch, so the hold waits for that.
    if (target.matches("[role=switch]") || (control && !target.closest(".repeats, label, [type=submit]"))) {
      lastControl = control ?? target;
      hold("just-tapped", timeStamp + REACTION_MS);
      hold("just-picked", lastControl.matches("[aria-pressed]") ? timeStamp + 2 * REACTION_MS : 0);
    }
  },
  true,
);
