import { h } from "../../dom.js";
import { button, choice, toggle } from "../../parts/controls.js";
import { durations } from "../../words.js";
import { openRules } from "./rules.js";

const LENGTHS = durations(0, 30, 45, 60, 90, 120);

export const defaults = () => ({ boxed: false, seconds: 60, "shared-phone": false });

export const fewestPlayers = ({ together }) => together && 2;

export function draw(options, set, { camera, settings }) {
  return [
    h("h2", "How?"),
    h(
      ".list",
      choice(
        "The words come from",
        [
          [false, "The companion"],
          [true, "Our boxed cards"],
        ],
        options.boxed,
        set("boxed"),
      ),
      !options.boxed &&
        choice(
          "The drawer reads theirs on",
          [
            [false, "Their own phone"],
            [true, "One shared phone"],
          ],
          options["shared-phone"],
          set("shared-phone"),
        ),
      toggle(
        "Play as one team",
        "Two or more: twelve rounds, to beat your best.",
        options.together,
        set("together"),
      ),
      choice("Timer", LENGTHS, options.seconds, set("seconds")),
      camera.state !== "none" &&
        settings.replay_drawings &&
        toggle(
          "Show the drawing as it is made",
          "For small children. Otherwise it is shown after the round.",
          options["live-trail"],
          set("live-trail"),
        ),
    ),
    h("p.muted", "In the game, tap a name to correct a score, or to keep a child on the easy deck."),
    h(".row", button("Drawing rules", openRules, { kind: "quiet", icon: "book" })),
  ];
}
