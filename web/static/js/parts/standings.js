// Tables of games and wins: history's, and this evening's with its picture to share.
import { attempt } from "../commands.js";
import { h } from "../dom.js";
import { count, together } from "../words.js";
import { button } from "./controls.js";
import { savePainting, token } from "./files.js";

const WINS = { games: "Played", wins: "Wins" };
const FEATS = { fouls: "Fouls", longest_nob: "Longest nob" };
const HONOURS = [
  ["wins", "Champion", "win"],
  ["longest_nob", "Longest nob", "card"],
  ["chodes", "Most chodes"],
  ["fouls", "Most fouls"],
];
const COLOURS = ["primary", "pink", "cyan", "orange"];
// In the picture's pixels.
const [WIDTH, MARGIN, LINE] = [1080, 60, 64];

export function standingsTable(players, title, labels = { ...WINS, ...FEATS }) {
  const columns = Object.keys(labels).filter((key) => key in players[0]);
  const heading = (label) => h("th", { scope: "col" }, label);
  const row = (player) =>
    h(
      "tr",
      h("th.name", { scope: "row" }, player.name),
      columns.map((key) => h("td", player[key])),
    );
  return h(
    "table.standings",
    h(
      "thead",
      h(
        "tr",
        heading(title),
        columns.map((key) => heading(labels[key])),
      ),
    ),
    h("tbody", players.map(row)),
  );
}

/** [title, names, amount] for each honour that somebody has earned. Ties share it. */
function honours(players) {
  return HONOURS.flatMap(([key, title, thing]) => {
    const most = Math.max(...players.map((player) => player[key] ?? 0));
    const names = players.filter((player) => player[key] === most).map(({ name }) => name);
    return most > 0 ? [[title, together(names), thing ? count(most, thing) : most]] : [];
  });
}

function saveEvening(players) {
  const earned = honours(players);
  const tableTop = (4.5 + 3 * earned.length) * LINE;
  const height = tableTop + players.length * LINE + MARGIN / 2;
  return savePainting("tonight.png", WIDTH, height, (pen, write) => {
    write("Tonight", 2 * LINE, 96, "primary");
    write(new Date().toLocaleDateString(undefined, { dateStyle: "full" }), 3 * LINE, 36, "on-felt");
    earned.forEach(([title, names, amount], at) => {
      const top = (3.6 + 3 * at) * LINE;
      pen.fillStyle = token(COLOURS[at]);
      pen.fillRect(MARGIN, top, WIDTH - 2 * MARGIN, 2.7 * LINE);
      write(`${title}: ${amount}`, top + 0.85 * LINE, 36, "on-bright");
      write(names, top + 2.1 * LINE, 76, "on-bright");
    });
    players.forEach(({ name, games, wins }, at) =>
      write(`${name} won ${wins} of ${games}`, tableTop + at * LINE, 40, "on-felt"),
    );
  });
}

export function tonight({ tonight: players }) {
  const save = () => attempt(() => saveEvening(players));
  return (
    players.length > 0 &&
    h(
      ".card.stack.tonight",
      standingsTable(players, "Tonight", WINS),
      button("Save tonight's picture", save, { kind: "small", icon: "download" }),
    )
  );
}
