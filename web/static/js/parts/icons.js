// Line icons on a 24-unit grid. They are decoration: the words beside them carry the meaning.
import { h } from "../dom.js";

const RING = "M12 3a9 9 0 1 0 0 18a9 9 0 0 0 0-18";
const PATHS = {
  alert: "M12 4 2.5 20h19zM12 10v4m0 3v.01",
  back: "m14 5-7 7 7 7",
  book: "M12 7c-2-2-5-2-9-2v13c4 0 7 0 9 2 2-2 5-2 9-2V5c-4 0-7 0-9 2v13",
  bulb: "M9 17c0-3-3-4-3-8a6 6 0 0 1 12 0c0 4-3 5-3 8zm1 4h4",
  camera: "M3 8h4l2-3h6l2 3h4v11H3zm9 2a3 3 0 1 0 0 6a3 3 0 0 0 0-6",
  cards: "M4 8h12v12H4zm4-4h12v12",
  check: "m5 13 5 5 9-11",
  chip: "M3 7h18v10H3zm4 5h.01M12 12h.01M17 12h.01",
  cross: "m6 6 12 12M18 6 6 18",
  die: "M7 4h10a3 3 0 0 1 3 3v10a3 3 0 0 1-3 3H7a3 3 0 0 1-3-3V7a3 3 0 0 1 3-3m1.5 4.5h.01M12 12h.01m3.5 3.5h.01",
  download: "M12 4v11m-5-4 5 5 5-5M5 20h14",
  eye: "M2 12q10-14 20 0-10 14-20 0m10-2a2 2 0 1 0 0 4a2 2 0 0 0 0-4",
  first: "M6 5v14M18 5l-7 7 7 7",
  fit: "M4 9V4h5m6 0h5v5m0 6v5h-5m-6 0H4v-5",
  flag: "M5 21V4h14l-3 4.5 3 4.5H5",
  history: "M4 12a8 8 0 1 0 3-6L4 9m0-5v5h5m3-1v5l3 2",
  home: "m3 11 9-8 9 8M6 9v11h12V9",
  info: `${RING}m0 8v5m0-8.5v.01`,
  key: "M8 11a4.5 4.5 0 1 0 0 9a4.5 4.5 0 0 0 0-9m3 1 8-8m-3 3 3 3",
  last: "M18 5v14M6 5l7 7-7 7",
  menu: "M4 6h16M4 12h16M4 18h16",
  minus: "M5 12h14",
  next: "m10 5 7 7-7 7",
  pause: "M8 5v14m8-14v14",
  pencil: "m4 20 1-5L16 4l4 4L9 19zM13 7l4 4",
  people: "M9 4a3.5 3.5 0 1 0 0 7a3.5 3.5 0 0 0 0-7M2 20c0-7 14-7 14 0m1-15a3 3 0 0 1 0 6m2 4q3 1 3 5",
  play: "M7 4v16l13-8z",
  plus: "M5 12h14M12 5v14",
  power: "M12 3v8M7 6a8 8 0 1 0 10 0",
  qr: "M4 4h6v6H4zm10 0h6v6h-6zM4 14h6v6H4zm10 0h2v2m4-2v.01M14 20h.01M19 19h1v1",
  question: "M8 8a4 4 0 1 1 6 3.5q-2 1-2 3.5m0 4.5v.01",
  redo: "m15 4 5 5-5 5m5-5H10a5.5 5.5 0 0 0 0 11h3",
  screen: "M3 5h18v12H3zm5 16h8",
  settings: "M4 7h8m4 0h4M4 17h4m4 0h8M16 4v6M8 14v6",
  sound: "M4 9v6h4l5 4V5L8 9zm13-1q3 4 0 8",
  star: "m12 3 2.7 6 6.3.6-4.8 4.3 1.4 6.4-5.6-3.3-5.6 3.3 1.4-6.4L3 9.6 9.3 9z",
  timer: "M12 6a7.5 7.5 0 1 0 0 15a7.5 7.5 0 0 0 0-15m0 4v4M9 2.5h6",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  trophy: "M7 4h10v6a5 5 0 0 1-10 0zm0 2H3q0 6 5 6m9-6h4q0 6-5 6m-4 3v5m-4 0h8",
  turn: "M20 12a8 8 0 1 1-3-6l3 3m0-5v5h-5",
  turnBack: "M4 12a8 8 0 1 0 3-6L4 9m0-5v5h5",
  undo: "M9 4 4 9l5 5M4 9h10a5.5 5.5 0 0 1 0 11h-3",
  upload: "M12 16V5M7 9l5-5 5 5M5 20h14",
};

const made = {};

export function icon(name) {
  return (made[name] ??= h(
    "svg.icon",
    { viewBox: "0 0 24 24", "aria-hidden": true },
    h("path", { d: PATHS[name] }),
  ));
}
