// The players round the board, where the camera has seen their arms come from. A tap puts a name right.
import { act } from "../../commands.js";
import { h } from "../../dom.js";
import { avatar, playerList } from "../../parts/players.js";
import { openSheet } from "../../parts/sheet.js";

// In percent of the board's width, on each side of its middle.
const BETWEEN_CORNERS = 4;
const LETTERS = 3;

export const pickPlayer = (title, pick) =>
  openSheet(title, ({ game }) => game?.players && playerList(game, pick));

/** Where a ray from the board's middle meets its frame, keeping clear of the lamps and buttons in the corners. */
function onFrame(angle) {
  const [x, y] = [Math.sin((angle * Math.PI) / 180), -Math.cos((angle * Math.PI) / 180)];
  const reach = 50 / Math.max(Math.abs(x), Math.abs(y));
  const [left, top] = [`${50 + x * reach}%`, `${50 + y * reach}%`];
  const between = Math.abs(x * reach) < BETWEEN_CORNERS;
  return { left, top: between ? top : `clamp(var(--corner), ${top}, 100% - var(--corner))` };
}

/** People who tap by voice say the letters that they see. */
function label(name) {
  const shown = [...name].slice(0, LETTERS).join("");
  return `${shown === name ? name : `${shown} (${name})`} sits here. Change that`;
}

export function seats({ seats: known, players, next }) {
  const seat = ({ name, angle }) =>
    h(
      "button.seat",
      {
        key: name,
        style: onFrame(angle),
        "aria-current": name === next,
        "aria-label": label(name),
        onclick: () => pickPlayer("Who sits there?", (sitter) => act("set_seat", { name: sitter, angle })),
      },
      avatar(name, players.find((player) => player.name === name)?.colour, LETTERS),
    );
  return h(".seats", known.map(seat));
}
