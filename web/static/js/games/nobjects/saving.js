// A gallery as one file, made here since the browser has fonts for every name.
import { attempt } from "../../commands.js";
import { h, render } from "../../dom.js";
import { loadPicture, save, savePainting } from "../../parts/files.js";
import { caption, INK, laidOut, PAPER, SHEET } from "./easel.js";

const NAME = "nobjects-gallery";
const CAPTION = 160;
const LETTERS = 22; // a longer caption is set smaller
const PIXELS = 480; // for each drawing
const MOST_PIXELS = 3000; // across: phones refuse a much larger canvas
// One such character would make the whole file unreadable.
const NOT_XML = /[\p{Cc}\p{Cs}\ufffe\uffff]/gu;

function frame(drawing, x, y) {
  const { columns, rows, content } = laidOut(drawing);
  const words = caption(drawing).replace(NOT_XML, "");
  const size = 80 * Math.min(1, LETTERS / [...words].length);
  return [
    h(
      "svg",
      { x, y, width: SHEET, height: SHEET, viewBox: `0 0 ${columns * SHEET} ${rows * SHEET}` },
      content,
    ),
    h("text", { x: x + SHEET / 2, y: y + SHEET + CAPTION / 2, "font-size": size }, words),
  ];
}

function asSvg(drawings) {
  const columns = Math.ceil(Math.sqrt(drawings.length));
  const [across, down] = [columns * SHEET, Math.ceil(drawings.length / columns) * (SHEET + CAPTION)];
  const width = Math.min(columns * PIXELS, MOST_PIXELS);
  const frames = drawings.map((drawing, index) =>
    frame(drawing, (index % columns) * SHEET, Math.floor(index / columns) * (SHEET + CAPTION)),
  );
  const holder = document.createElement("div");
  render(
    holder,
    h(
      "svg",
      { width, height: Math.round((width * down) / across), viewBox: `0 0 ${across} ${down}` },
      h("rect", { width: across, height: down, fill: PAPER }),
      h("g", { fill: INK, "font-family": "sans-serif", "text-anchor": "middle" }, frames),
    ),
  );
  return new Blob([new XMLSerializer().serializeToString(holder.firstChild)], { type: "image/svg+xml" });
}

export const saveSvg = (drawings) => save(asSvg(drawings), `${NAME}.svg`);

export async function savePicture(drawings) {
  const address = URL.createObjectURL(asSvg(drawings));
  await attempt(async () => {
    const image = await loadPicture(address);
    await savePainting(`${NAME}.png`, image.width, image.height, (pen) => pen.drawImage(image, 0, 0));
  });
  URL.revokeObjectURL(address);
}
