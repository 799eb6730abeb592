import { get } from "../../api.js";
import { h } from "../../dom.js";
import { Loading } from "../../loading.js";
import { button, choice, linkButton, note, toggle } from "../../parts/controls.js";
import { route } from "../../router.js";
import { openRules } from "./rules.js";

const HOUSE_RULES = [
  ["blue-balls", "Blue balls", "Play on after the first player is out"],
  ["play-out-the-pile", "Play out the pile", "No early stalemates. Best for 2 to 4 players"],
  ["balls-may-join", "Balls may join", "Balls can also go on an open connector"],
  ["draw-until-head", "Draw until a head", "Stuck on your last card? Keep picking up"],
];
const TURN_LIMITS = [
  [0, "None"],
  [15, "15 s"],
  [30, "30 s"],
  [60, "60 s"],
];

const deck = new Loading(() => get("/api/deck"));

export const defaults = ({ camera, demo }) => ({
  camera: !demo && ["ok", "starting"].includes(camera.state),
});

export function draw(options, set, { camera, demo, settings, you }, startWithoutPlayers) {
  const hasCamera = !demo && camera.state !== "none";
  return [
    h("h2", "How?"),
    h(
      ".row",
      h("strong.grow", `Deck: ${deck.for(`${route.visit} ${settings.deck}`)?.name ?? "…"}`),
      you.owner && !demo && linkButton("Change", "#/decks", { kind: "small" }),
    ),
    hasCamera
      ? h(
          ".list",
          choice(
            "Cards are played",
            [
              [true, "Under the camera"],
              [false, "By tapping"],
            ],
            options.camera,
            set("camera"),
          ),
        )
      : note("info", "There is no camera, so you tap in each card you lay."),
    h(
      "details.list",
      h("summary.item", h("strong.grow", "House rules")),
      HOUSE_RULES.map(([name, label, hint]) => toggle(label, hint, options[name], set(name))),
      choice("Time for a turn", TURN_LIMITS, options["turn-seconds"] ?? 0, set("turn-seconds")),
    ),
    h(
      ".row",
      button("How to play", openRules, { kind: "quiet", icon: "book" }),
      button(
        "Just check our cards",
        () => startWithoutPlayers({ camera: options.camera, "balls-may-join": options["balls-may-join"] }),
        { kind: "quiet", icon: "eye" },
      ),
    ),
  ];
}
