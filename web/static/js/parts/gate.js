// The 18+ confirmation. Until it is given, the box sends this device nothing of an adult game.
import { post } from "../api.js";
import { attempt } from "../commands.js";
import { h } from "../dom.js";
import { refresh } from "../link.js";
import { button, linkButton } from "./controls.js";

export const setAdult = (adult) => attempt(() => post("/api/adult", { adult }).then(refresh));

export function adultGate() {
  return h(
    ".hero.gate",
    h("span.age", { "aria-hidden": true }, "18+"),
    h("h2", "Grown-ups only"),
    h("p.muted", "This game has rude words and cheeky cartoons. They stay off this device until you say so."),
    button("I'm 18 or over", () => setAdult(true), { kind: "primary big" }),
    linkButton("Not for me", "#/home", { kind: "quiet" }),
  );
}
