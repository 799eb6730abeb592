// Past results and standings, across both games.
import { get } from "../api.js";
import { act, attempt } from "../commands.js";
import { h } from "../dom.js";
import { Loading } from "../loading.js";
import { button, emptyState, linkButton, listItem } from "../parts/controls.js";
import { confirmLoss } from "../parts/sheet.js";
import { standingsTable, tonight } from "../parts/standings.js";
import { loadStyles } from "../styles.js";
import { count, victory } from "../words.js";

loadStyles("history");

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

function gameItem({ id, title, started, players, options, winners, moves, finished }) {
  const outcome = finished && winners ? victory(winners, options) : "Not finished";
  const when = WHEN.format(new Date(started));
  const facts = [h("span.names", players.join(", ") || "Cards only"), `${when} · ${count(moves, "move")}`];
  return listItem(finished ? "trophy" : "pause", `${title}: ${outcome}`, facts, `#/replay/${id}`, {
    key: id,
  });
}

export default function open() {
  const past = new Loading(async () => {
    const [page, standings] = await Promise.all([get("/api/history"), get("/api/history/standings")]);
    return { ...page, standings };
  });

  const older = (shown) =>
    attempt(async () => {
      const before = shown.games.slice(-1)[0];
      const { games, more } = await get(`/api/history?before=${before.id}`);
      if (shown.games.slice(-1)[0] === before)
        Object.assign(shown, { games: [...shown.games, ...games], more });
    });

  async function deleteAll() {
    const sure = await confirmLoss(
      "Delete all history?",
      "Every game in this list goes, for good.",
      "Delete everything",
    );
    if (sure && (await act("delete_history", { all: true }, null))) past.reload();
  }

  function content(shown, view) {
    if (!shown.games.length) {
      const play = linkButton("Pick a game", "#/home", { kind: "primary" });
      return emptyState("trophy", "No games yet", "Results, standings and replays will gather here.", play);
    }
    return h(
      ".columns",
      shown.standings.games.length > 0 &&
        h(
          "section.stack",
          h("h2", "Standings"),
          tonight(view),
          shown.standings.games.map(({ title, players }) => h(".card", standingsTable(players, title))),
        ),
      h(
        "section.stack",
        h("h2", "Games"),
        h(".list", shown.games.map(gameItem)),
        shown.more && button("Older games", () => older(shown)),
        h(
          ".row",
          linkButton("All results (CSV)", "/api/history/results.csv", {
            kind: "quiet",
            icon: "download",
            download: true,
          }),
          view.you.owner && button("Delete all", deleteAll, { kind: "quiet", icon: "trash" }),
        ),
      ),
    );
  }

  // What may be shown changes with the 18+ confirmation, with hiding a game, and when a game ends.
  const seen = ({ you, games, game }) => `${you.adult} ${games.length} ${game?.winners}`;
  return {
    title: "History",
    layout: "wide",
    draw: (view) => past.draw(seen(view), (shown) => content(shown, view)),
  };
}
