// The owner's first run: camera, deck, aim, and a foul to try. Settings leads back to each step.
import { get } from "../api.js";
import { act, changeSettings, setMode } from "../commands.js";
import { h } from "../dom.js";
import { link, onView } from "../link.js";
import { Loading } from "../loading.js";
import { button, linkButton, listItem, note, stepBar } from "../parts/controls.js";
import { adultGate } from "../parts/gate.js";
import { liveCamera } from "../parts/live-camera.js";
import { go, route } from "../router.js";
import { loadStyles } from "../styles.js";
import { aimStep } from "./setup-aim.js";
import { cameraStep } from "./setup-camera.js";

loadStyles("workshop");

const adultGame = ({ games }) => games.find((game) => game.adult);
const hasCamera = ({ camera }) => camera.state !== "none";
const STEPS = {
  camera: { label: "Camera", make: cameraStep, applies: () => true },
  deck: { label: "Deck", make: deckStep, applies: adultGame },
  aim: { label: "Aim", make: aimStep, applies: hasCamera },
  foul: { label: "Try it", make: foulStep, applies: (view) => hasCamera(view) && adultGame(view) },
};

// A deck that was taught during the first run leads on to aiming.
let teaching = false;
onView(({ settings }, before) => {
  if (teaching && route.name === "lesson" && settings.deck !== before?.settings.deck) go("#/setup/aim");
});

function deckStep(next) {
  const shelf = new Loading(() => get("/api/decks"));
  const use = (key) => async () => (await changeSettings({ deck: key })) && next();
  const choices = ({ decks: [builtIn, ...owned] }) =>
    h(
      ".list",
      listItem("cards", "I printed them", "This program's own deck", use(builtIn.key)),
      listItem("camera", "I bought them", "Show them to the camera, once", "#/lesson"),
      owned.map((deck) => !deck.problem && listItem("star", deck.name, "Taught before", use(deck.key))),
      listItem("download", "I have none yet", "Print a deck", "#/decks"),
    );
  return () => [h("h2", "Which cards do you have?"), shelf.draw("decks", choices)];
}

const gameWaits = ({ game, game_over: over }) => !over && !game.solo;

function foulStep() {
  const options = { camera: true };
  const start = () => act("new_game", { game: adultGame(link.view).key, players: [], options }, null);
  let started = null;
  return (view) => {
    if (gameWaits(view)) return note("info", "A game is under way. Try a foul once it is over.");
    started ??= start();
    const { verdict, board = [] } = view.game ?? {};
    const task = board.length
      ? "Now lay a card of another colour against its connector."
      : "Clear the table. Lay balls of one colour in the middle, and take your hand away.";
    return [
      h("h2", "Try a foul"),
      h(
        ".stack",
        { role: "status" },
        verdict && note({ legal: "good", foul: "foul" }[verdict.state] ?? "warn", verdict.text),
        h("p", verdict?.state === "foul" ? "That is a foul, so it all works. Take the card back." : task),
      ),
      view.mode !== "game" && button("Start again", start),
    ];
  };
}

async function finish() {
  if (route.screen.step === "foul" && link.view.game?.solo) await act("end_game", {}, null);
  if (await changeSettings({ set_up: true })) go("#/");
}

export default function open(wanted) {
  const step = Object.keys(STEPS).includes(wanted) ? wanted : "camera";
  const steps = () => Object.keys(STEPS).filter((name) => name === step || STEPS[name].applies(link.view));
  const following = () => !link.view.settings.set_up && steps()[steps().indexOf(step) + 1];
  const next = () => (following() ? go(`#/setup/${following()}`) : finish());
  const content = STEPS[step].make(next);
  let camera = null;

  function draw(view) {
    if (!view.you.adult) return adultGate();
    // The table is paused meanwhile, or a card laid for aiming would start a game.
    if (!camera && step !== "foul") setMode("aiming");
    camera ??= liveCamera();
    const problem = view.camera.state === "failed" && note("warn", `No picture: ${view.camera.message}.`);
    const tabs = steps().map((name) => [name, STEPS[name].label]);
    return [
      stepBar(tabs, step, (name) => go(`#/setup/${name}`)),
      h(
        ".columns",
        h(".stack", h("div", { role: "alert" }, problem), hasCamera(view) && !problem && camera.element),
        h(".stack", STEPS[step].applies(view) ? content(view) : linkButton("Choose a camera", "#/setup")),
      ),
      step !== "deck" && h(".dock", button(following() ? "Next" : "Done", next, { kind: "primary big" })),
    ];
  }

  function close() {
    teaching = location.hash === "#/lesson" && !link.view?.settings.set_up;
    camera?.close();
  }

  return { title: "Set up", owner: true, layout: "wide", step, draw, close };
}
