// The 18+ confirmation. Until it is given, the box sends this device nothing of an adult game.
import { post } from "../api.js";
import { attempt } from "../commands.js";
import { h } from "../dom.js";
import { refresh } from "../link.js";
import { button, emptyState, linkButton } from "./controls.js";

export const setAdult = (adult) => attempt(() => post("/api/adult", { adult }).then(refresh));

/** What the deck and lesson screens show instead, if this device may not see the cards. */
export function deckGate({ you, settings }) {
  if (!settings.hide_adult_games) return !you.adult && adultGate();
  const text = "Decks belong to the adult game. Show it again to choose, print or teach one.";
  return emptyState("cards", "The adult game is hidden", text, linkButton("Settings", "#/settings"));
}

export function adultGate() {
  return h(
    ".hero.gate",
    h("span.age.middle.bright", { "aria-hidden": true }, "18+"),
    h("h2", "Grown-ups only"),
    h("p.muted", "This game has rude words and cheeky cartoons. They stay off this device until you say so."),
    button("I'm 18 or over", () => setAdult(true), { kind: "primary big" }),
    linkButton("Not for me", "#/home", { kind: "quiet" }),
  );
}
