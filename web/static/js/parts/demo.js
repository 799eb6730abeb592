// What only the demo shows: that it is one, and what its camera sees.
import { act } from "../commands.js";
import { h } from "../dom.js";
import { go } from "../router.js";
import { button, linkButton } from "./controls.js";
import { liveCamera } from "./live-camera.js";

let camera = null;
const cameraFigure = (tag) =>
  h(tag, h("figcaption", "What the camera sees"), (camera ??= liveCamera()).element);

const SIMULATED = { game: "nobjects", players: ["Ann", "Bo", "Cy", "Di"], options: { simulated: true } };
const isSimulated = (game) => game.camera || game.options?.simulated;

export function demoBanner({ game }, showsTable) {
  const own = game && !game.locked && !isSimulated(game);
  const watch = async () => (await act("new_game", SIMULATED)) && !showsTable && go("#/table");
  return h(
    ".demo.line",
    h(
      "p.grow",
      h("strong", "This is a demo. "),
      h("span", own ? "" : "The players are simulated. ", "Nothing is kept."),
    ),
    !own && game?.key !== "nobjects" && button("See Nobjects", watch, { kind: "small" }),
    showsTable && !own && linkButton("Play your own", "#/home", { kind: "small" }),
  );
}

/** In a simulated game, puts the camera's picture beside what the referee made of it. */
export function besideCamera({ demo, game }, drawn) {
  if (!demo || !game.camera) return drawn;
  return h(
    ".compared",
    cameraFigure("figure"),
    h("figure", h("figcaption", "What the referee made of it"), drawn),
  );
}

/** In a simulated game of Nobjects, the table as the players see it. */
export function fingerCamera({ demo, game, you }) {
  if (!demo || !isSimulated(game) || !(you.owner || you.adult)) return null;
  return cameraFigure("figure.finger-camera");
}
