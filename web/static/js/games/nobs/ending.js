// What is worth keeping of a finished game: its facts, and its board as a picture.
import { attempt } from "../../commands.js";
import { h } from "../../dom.js";
import { button } from "../../parts/controls.js";
import { loadPicture, savePainting } from "../../parts/files.js";
import { count, victory } from "../../words.js";

// In the picture's pixels. An iPhone refuses a canvas much larger than LONGEST_SIDE squared.
const [CARD, LONGEST_SIDE, NARROWEST, MARGIN, LINE] = [200, 3200, 1200, 60, 52];
const PLACES = ["1st", "2nd", "3rd", "4th", "5th", "6th", "7th", "8th"];

function tallied(names) {
  const times = (name) => names.filter((other) => other === name).length;
  return [...new Set(names)].map((name) => `${name} ${times(name)}`).join(", ") || "None";
}

function facts({ longest_nob: longest, chodes, order }) {
  const placed = ({ name, place, hand }) => `${PLACES[place - 1]} ${name}${hand ? ` (${hand} left)` : ""}`;
  return [
    ["Order", order.map(placed).join(", ")],
    ["Longest nob", longest ? `${count(longest.cards, "card")}, finished by ${longest.by}` : "None finished"],
    ["Chodes", tallied(chodes)],
    ["Fouls", tallied(order.flatMap(({ name, fouls }) => Array(fouls).fill(name)))],
  ];
}

async function saveBoard({ board, winners, summary }, deck) {
  const pictures = await Promise.all(board.map(({ id }) => id && loadPicture(deck.address(id))));
  const [[left, columns], [top, rows]] = [0, 1].map((axis) => {
    const along = board.map(({ cell }) => cell[axis]);
    return [Math.min(...along), Math.max(...along) - Math.min(...along) + 1];
  });
  const side = Math.min(CARD, LONGEST_SIDE / Math.max(columns, rows));
  const lines = facts(summary);
  const width = Math.max(NARROWEST, columns * side + 2 * MARGIN);
  const boardTop = 2 * MARGIN + LINE;
  const factsTop = boardTop + rows * side + MARGIN;
  const height = factsTop + lines.length * LINE + MARGIN;
  await savePainting("finished-board.png", width, height, (pen, write) => {
    Object.assign(pen, { textBaseline: "top", imageSmoothingQuality: "high" });
    write(victory(winners), MARGIN, 72, "primary");
    lines.forEach(([label, text], at) => write(`${label}: ${text}`, factsTop + at * LINE, 36, "on-felt"));
    board.forEach(({ cell, rotation }, at) => {
      pen.resetTransform();
      pen.translate(
        width / 2 + (cell[0] - left + (1 - columns) / 2) * side,
        boardTop + (cell[1] - top + 0.5) * side,
      );
      pen.rotate((rotation * Math.PI) / 180);
      if (pictures[at]) pen.drawImage(pictures[at], 1 - side / 2, 1 - side / 2, side - 2, side - 2);
    });
  });
}

/** `finished` has the `board`, the `winners` and the `summary`. */
export function ending(finished, deck) {
  const keep = () => attempt(() => saveBoard(finished, deck));
  return h(
    ".ending",
    finished.board.length > 0 && button("Save the picture", keep, { kind: "small", icon: "download" }),
    h(
      "dl",
      facts(finished.summary).map(([label, text]) => [h("dt", label), h("dd", text)]),
    ),
  );
}
