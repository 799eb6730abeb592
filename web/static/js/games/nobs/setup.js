import { get } from "../../api.js";
import { h } from "../../dom.js";
import { Loading } from "../../loading.js";
import { button, choice, linkButton, note, toggle } from "../../parts/controls.js";
import { prefer, preferences } from "../../preferences.js";
import { route } from "../../router.js";
import { durations } from "../../words.js";
import { openRules } from "./rules.js";

const HOUSE_RULES = [
  ["blue-balls", "Blue balls", "Play on after the first player is out"],
  ["balls-may-join", "Balls may join", "Balls can also go on an open connector"],
  ["draw-until-head", "Draw until a head", "Stuck on your last card? Keep picking up"],
  ["penalty-card", "Penalty card", "A foul costs a card from the pile"],
];
const PLAY_OUT = "play-out-the-pile";
const SMALL_GAME = 4;
const TURN_LIMITS = durations(0, 15, 30, 60);

const deck = new Loading(() => get("/api/deck"));

export const defaults = ({ camera, demo }) => ({
  camera: !demo && ["ok", "starting"].includes(camera.state),
  [PLAY_OUT]: preferences[PLAY_OUT] === "on",
});

function playOut(options, set) {
  const why = "With few players, a game can get stuck after ten cards. This keeps it going";
  return toggle("Play out the pile", why, options[PLAY_OUT], (on) => {
    prefer(PLAY_OUT, on ? "on" : "off");
    set(PLAY_OUT)(on);
  });
}

export function draw(options, set, { camera, demo, settings, you }, startWithoutPlayers, players) {
  const small = players.length <= SMALL_GAME;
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
    small && h(".list", playOut(options, set)),
    h(
      "details.list",
      h("summary.item", h("strong.grow", "House rules")),
      !small && playOut(options, set),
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
