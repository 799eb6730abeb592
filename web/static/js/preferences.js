// This device's own choices. Where storage is switched off, they last until the page closes.
import { redraw } from "./redraw.js";

export const preferences = { theme: "auto", sound: "off", "play-out-the-pile": "off" };

export function withStorage(use) {
  try {
    use(localStorage);
  } catch {
    // Storage is switched off.
  }
}

export function prefer(name, value) {
  preferences[name] = value;
  withStorage((storage) => storage.setItem(name, value));
  window.dispatchEvent(new CustomEvent("preference", { detail: { name, value } }));
  redraw();
}

withStorage((storage) => {
  for (const name of Object.keys(preferences)) preferences[name] = storage.getItem(name) ?? preferences[name];
});
