// #/name/part/part opens screens/name.js, which is fetched only then.
//
// A screen's default export is called with the parts when it opens, and returns
//   { title, draw(view), close?(), back?: "#/address", owner?: true, layout?: "wide" | "fill", tools? }
// `title`, `layout` and `tools` (for the top bar) may be functions of the view. `draw` runs on every view and every redraw().
import { closeSheet } from "./parts/sheet.js";
import { redraw } from "./redraw.js";
import { importStyled } from "./styles.js";

const SCREENS = "decks history home lesson new packs panel replay screen settings setup table".split(" ");

export const route = { name: null, screen: null, visit: 0, failed: false };
let asked = 0;

export function go(address, { replace = false } = {}) {
  if (replace) location.replace(address);
  else location.hash = address;
}

export async function openRoute() {
  const [wanted, ...parts] = location.hash.replace(/^#\/?/, "").split("/");
  const name = SCREENS.includes(wanted) ? wanted : "table";
  const visit = ++asked;
  const module = await importStyled(`screens/${name}.js`).catch(() => null);
  if (visit !== asked) return;
  closeSheet();
  route.screen?.close?.();
  Object.assign(route, {
    name,
    visit,
    failed: !module,
    screen: module?.default(...parts),
  });
  redraw();
}

window.addEventListener("hashchange", openRoute);
