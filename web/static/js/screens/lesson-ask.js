// Asking for one photo of a few cards: the action cards, the back, or a card to retake.
import { h } from "../dom.js";
import { link } from "../link.js";
import { button, note } from "../parts/controls.js";
import { pickFiles } from "../parts/files.js";
import { liveCamera } from "../parts/live-camera.js";
import { closing, openSheet } from "../parts/sheet.js";
import { toast } from "../parts/toasts.js";
import { route } from "../router.js";
import { count } from "../words.js";
import { cardOf, cardPath, change, pictureOf, reportFailure, showPhoto, state } from "./lesson-state.js";

/** Each action, what its cards are called, and how to know them. */
export const ACTION_CARDS = [
  ["skip", "Skips", "They are the Knotted Shafts."],
  ["reverse", "Reverses", "They are the Looped Shafts."],
  ["all-draw", "Magic 8-Ball", "It makes everyone else draw."],
];

export const hasCamera = () => link.view.camera.state === "ok";

/**
 * Send a photo from the camera or the phone to `path`, and ask again with the reason if it is refused.
 * `skip` is a button's label and what it does. `onRefused` returns true if it has dealt with the error.
 */
function askForPhoto(question, problem) {
  const { title, advice, path, skip, onDone, onRefused } = question;
  const camera = hasCamera() && liveCamera();
  async function send(file) {
    try {
      const result = await showPhoto("Looking at the photo", path, file);
      if (route.name === "lesson") onDone(result);
    } catch (error) {
      if (!error.code || route.name !== "lesson") reportFailure(error);
      else if (!onRefused?.(error)) askForPhoto(question, error.message);
    }
  }
  const fromCamera = closing(() => send(null));
  const fromPhone = () => pickFiles("image/*", false, ([file]) => closing(() => send(file))());
  const draw = () => [
    problem ? note("warn", problem) : h("p", advice),
    camera && [
      camera.element,
      button("Use this picture", fromCamera, { kind: "primary big", icon: "camera" }),
    ],
    button("Take or choose a photo", fromPhone, { kind: camera ? "" : "primary big", icon: "upload" }),
    skip && button(skip[0], closing(skip[1]), { kind: "quiet" }),
  ];
  openSheet(title, draw, () => camera && camera.close());
}

/** Ask for each action's cards in turn. */
export function askForActions(index = 0, problem = null) {
  if (index === ACTION_CARDS.length) return;
  const [action, name, advice] = ACTION_CARDS[index];
  const next = () => askForActions(index + 1);
  const onDone = ({ cards, warning }) => {
    if (warning) return askForActions(index, warning);
    toast(`${name}: ${count(cards, "card")}.`, "good");
    return next();
  };
  const path = `/actions/${action}`;
  const question = { title: `Now lay out only the ${name}`, advice, path, onDone };
  askForPhoto({ ...question, skip: ["Go on to the next", next] }, problem);
}

/** Either the card lay face down in its batch, or it was not turned over just now. */
function askIfBack({ details: { card: id } }) {
  if (!cardOf(id)) return false;
  const agree = closing(() => change("POST", cardPath(id, "back")));
  openSheet("Is this the back?", () => [
    h("img.cut-out", { src: pictureOf(cardOf(id).picture), alt: `Card ${id}` }),
    h("p", "A batch showed it too. If it lay face down there, it stops counting as a card."),
    h(".row.fill", button("It's a face", askForBack), button("It's the back", agree, { kind: "primary" })),
  ]);
  return true;
}

export function askForBack() {
  askForPhoto({
    title: "Now show the card back",
    advice: "Lay one card face down, by itself. The referee then ignores the draw pile for certain.",
    path: "/back",
    skip: ["Go on without it", () => {}],
    onDone: () => state.lesson.back_doubt || toast("The back is learnt.", "good"),
    onRefused: askIfBack,
  });
}

export function askForRetake(id, onDone) {
  const advice = "Lay this card by itself, face up, out of any glare. It keeps your corrections.";
  askForPhoto({ title: "Retake the card", advice, path: cardPath(id, "retake"), onDone });
}
