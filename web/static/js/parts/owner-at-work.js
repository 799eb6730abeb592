// What players see while the owner has borrowed the camera.
import { act } from "../commands.js";
import { h } from "../dom.js";
import { button, linkButton } from "./controls.js";
import { referee } from "./referee.js";

export const OWNER_WORK = {
  teaching: { title: "Learning a new deck", text: "Nothing is judged meanwhile.", screen: "#/lesson" },
  aiming: { title: "The camera is being aimed", text: "Nothing is judged meanwhile.", screen: "#/aim" },
};

export function ownerAtWork({ mode, you }) {
  const { title, text, screen } = OWNER_WORK[mode];
  return h(
    ".hero",
    referee("unsure"),
    h("h2", title),
    h("p.muted", text),
    you.owner && linkButton("Carry on with it", screen, { kind: "big" }),
    button("Back to playing", () => act("set_mode", { mode: "play" }, null), { kind: "primary big" }),
  );
}
