// Aiming the camera: what it measures, and what to do about it.
import { get } from "../api.js";
import { h } from "../dom.js";
import { note } from "../parts/controls.js";
import { redraw, sleep } from "../redraw.js";
import { route } from "../router.js";

const MEASURE_EVERY_MS = 1000;
const WHERE =
  "A shelf, a lamp or a tripod will do: up to 30° off straight down, with 45 pixels a card or more.";

const percent = (share) => `${Math.round(100 * share)}%`;
const FIGURES = [
  ["cells", "Cells in view", (cells) => cells.join(" × ")],
  ["pixels_per_card", "Pixels a card", Math.round],
  ["focus", "Focus", percent],
  ["glare", "Glare", percent],
  ["brightness", "Brightness", percent],
];

export function aimStep() {
  let aim = null;
  let measuring = null;

  async function measure(visit) {
    while (route.visit === visit) {
      if (!document.hidden) aim = await get("/api/camera/aim").catch(() => null);
      redraw();
      await sleep(MEASURE_EVERY_MS);
    }
  }

  const figure = ([key, label, show]) =>
    h("div", h("dt", label), h("dd", aim?.[key] == null ? "–" : show(aim[key])));

  return (view) => {
    measuring ??= measure(route.visit);
    // Cards of another deck cannot be measured, and the page says so above.
    const advice = !view.other_deck && aim?.advice.map((text) => note("info", text));
    return [
      h("h2", "Aim the camera", h("small", WHERE)),
      h(".stack", { "aria-live": "polite" }, advice),
      h("dl.figures", FIGURES.map(figure)),
    ];
  };
}
