// Choosing the camera: one that is plugged in, a phone's stream, or none.
import { get, post } from "../api.js";
import { attempt } from "../commands.js";
import { h } from "../dom.js";
import { Loading } from "../loading.js";
import { button, field, listItem, note } from "../parts/controls.js";
import { closeSheet, openSheet } from "../parts/sheet.js";

const AS_TYPED = { autocapitalize: "none", autocorrect: "off", spellcheck: "false" };

export function cameraStep() {
  const list = new Loading(() => get("/api/camera"));
  const choose = (wanted) => attempt(async () => (list.value = await post("/api/camera", wanted)));
  let typed = {};

  async function connect(event) {
    event.preventDefault();
    typed = Object.fromEntries(new FormData(event.target));
    if (await choose({ camera: "stream", ...typed })) closeSheet();
  }

  const streamForm = () =>
    h(
      "form.stack",
      { onsubmit: connect },
      field("The app's address for video", {
        ...AS_TYPED,
        name: "address",
        value: typed.address,
        inputmode: "url",
        placeholder: "http://192.168.1.20:8080/video",
        ref: (input) => setTimeout(() => input.focus()),
      }),
      field("User name, if it has one", { ...AS_TYPED, name: "user", value: typed.user }),
      field("Password", { name: "password", type: "password", value: typed.password }),
      button("Connect", null, { type: "submit", kind: "primary big" }),
    );

  function choices({ cameras, chosen, given }) {
    const item = (name, label, hint, pick = () => choose({ camera: name })) =>
      listItem(name === chosen ? "check" : "camera", label, name === chosen ? "In use" : hint, pick);
    return [
      h(
        ".list",
        cameras.map(({ name, label }) => item(name, label)),
        item("stream", "A phone", "With an IP camera app, on this Wi-Fi", () =>
          openSheet("A phone", streamForm),
        ),
        item("none", "No camera", "Every game can be played by tapping"),
      ),
      given && note("info", "It was started with --camera, which comes first at every such start."),
      button("Look for cameras again", () => list.reload(), { kind: "quiet", icon: "turn" }),
    ];
  }

  return () => [h("h2", "Which camera?"), list.draw("cameras", choices)];
}
