// Files to and from this device.
import { ApiError } from "../api.js";

/** Ask for files. Safari forgets an input that is not in the document, so one stays there. */
export function pickFiles(accept, multiple, onPicked) {
  document.querySelector("input[type=file]")?.remove();
  const input = document.body.appendChild(document.createElement("input"));
  Object.assign(input, { type: "file", accept, multiple, hidden: true });
  input.onchange = () => input.files.length && onPicked([...input.files]);
  input.click();
}

/** Hand a file to the browser's downloads. */
export function save(blob, name) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

const noPicture = () =>
  new ApiError({ code: "picture", message: "The picture could not be made, so nothing was saved." });

export function loadPicture(src) {
  return new Promise((resolve, reject) => {
    const image = new Image();
    Object.assign(image, { onload: () => resolve(image), onerror: () => reject(noPicture()), src });
  });
}

export const token = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

/** `paint` is given the context of a new canvas of green felt, and a way to write on it. It is saved as a PNG. */
export async function savePainting(name, width, height, paint) {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const pen = Object.assign(canvas.getContext("2d"), { fillStyle: token("felt") });
  pen.fillRect(0, 0, width, height);
  paint(pen, (text, y, size, colour) => {
    Object.assign(pen, {
      font: `bold ${size}px ${token("font")}`,
      fillStyle: token(colour),
      textAlign: "center",
    });
    pen.fillText(text, width / 2, y, width * 0.85);
  });
  const picture = await new Promise((resolve) => canvas.toBlob(resolve));
  if (!picture) throw noPicture();
  save(picture, name);
}
