// One past game, a move at a time.
import { get } from "../api.js";
import { act } from "../commands.js";
import { h } from "../dom.js";
import { gameModule } from "../games/stage.js";
import { Loading } from "../loading.js";
import { iconButton, listItem } from "../parts/controls.js";
import { result } from "../parts/game-controls.js";
import { avatar } from "../parts/players.js";
import { confirmLoss, openSheet } from "../parts/sheet.js";
import { redraw } from "../redraw.js";
import { go } from "../router.js";
import { loadStyles } from "../styles.js";

loadStyles("history");

// How many moves are listed, where a game has no board to show.
const LISTED = 6;

function openExports(id) {
  async function remove() {
    const sure = await confirmLoss("Delete this game?", "It goes for good.", "Delete");
    if (sure && (await act("delete_history", { id }, null))) go("#/history");
  }
  openSheet("This game", ({ you }) =>
    h(
      ".list",
      listItem(
        "download",
        "Game log",
        "JSON Lines, which companion replay reads",
        `/api/history/${id}.jsonl`,
        { download: true },
      ),
      listItem("download", "Spreadsheet", "CSV, a row a move", `/api/history/${id}.csv`, { download: true }),
      you.owner && listItem("trash", "Delete", null, remove),
    ),
  );
}

function playersAt(record, step, tally) {
  const chip = (name, place) =>
    (step ?? record.steps[0])?.seated.includes(name) &&
    h(
      "li",
      h(
        ".player.line",
        { "aria-current": name === step?.next },
        avatar(name, place),
        h("span.player-words", h("strong.name", name), h("span.tally", step && tally(step, place))),
      ),
    );
  return (
    record.players.length > 0 &&
    h(
      "ul.players",
      { tabindex: 0, "aria-label": "Players", class: record.players.length > 4 && "many" },
      record.players.map(chip),
    )
  );
}

function scrubber(shown, steps, goTo) {
  const total = steps.length;
  // A roll or a foul is a step, but no move.
  const movesAt = (count) => steps[count - 1]?.move ?? 0;
  const step = (name, label, to) =>
    iconButton(name, label, () => goTo(to), { class: "repeats", "aria-disabled": to === shown });
  const slider = {
    type: "range",
    min: 0,
    max: total,
    value: shown,
    "aria-label": "Move",
    oninput: ({ target }) => goTo(target.valueAsNumber),
  };
  return [
    h("input.slider", slider),
    h(
      ".scrubber.line",
      step("first", "First move", Math.min(1, total)),
      step("back", "Previous move", Math.max(0, shown - 1)),
      h("span", `${movesAt(shown)} of ${movesAt(total)}`),
      step("next", "Next move", Math.min(total, shown + 1)),
      step("last", "Last move", total),
    ),
  ];
}

export default function open(number) {
  const id = Number(number);
  const past = new Loading(() => get(`/api/history/${id}`));
  let game = null;
  let shown = null;

  function goTo(move) {
    shown = move;
    redraw();
  }

  function content(record, { replay }) {
    game ??= replay(record, id);
    shown ??= record.steps.length;
    const steps = record.steps.slice(0, shown);
    const step = steps.slice(-1)[0];
    const story = () =>
      h(
        ".spotlight",
        h(
          "ol.story",
          steps.slice(-LISTED).map(({ text }) => h("li", text)),
        ),
      );
    return h(
      ".arena",
      playersAt(record, step, game.tally),
      game.picture?.(steps) ?? story(),
      h(
        ".calls",
        shown === record.steps.length && record.winners && [result(record), game.ending?.()],
        game.extras?.(),
      ),
      h(
        ".dock",
        h(
          "p.prompt",
          { role: "status" },
          step && !step.legal && h("span.badge.foul", "Foul"),
          step?.text ?? "Before the first move",
        ),
        scrubber(shown, record.steps, goTo),
      ),
    );
  }

  return {
    title: () => (past.value ? `${past.value.title} replay` : "Replay"),
    back: "#/history",
    layout: "fill",
    tools: () => past.value && iconButton("download", "Export or delete", () => openExports(id)),
    draw: ({ you, games }) =>
      past.draw(`${you.adult} ${games.length}`, (record) =>
        gameModule(record.key, (module) => content(record, module)),
      ),
  };
}
