// The die, timer and score sheet on their own, for any other game.
import { act, actEachTime, setMode } from "../commands.js";
import { h } from "../dom.js";
import { button, iconButton, lineForm, pair, stepper } from "./controls.js";
import { dieDoubt, thrownDice, typeDieButton } from "./die.js";
import { actIfSure } from "./game-controls.js";
import { sideColumn } from "./invite.js";
import { scoreLine } from "./players.js";
import { closeSheet, confirmLoss, openSheet } from "./sheet.js";
import { openTimerLength, timerButtons, timerDial } from "./timer.js";

const total = ({ faces }) =>
  faces.length > 1 && h("p.total", `Total ${faces.reduce((sum, face) => sum + face)}`);

function editScore(name, score) {
  const add = async (text) => Boolean(await act("sheet_score", { name, by: Number(text) })) && closeSheet();
  async function remove() {
    if (await confirmLoss(`Remove ${name}?`, `Their score of ${score} goes too.`, "Remove"))
      act("sheet_remove", { name });
  }
  openSheet(name, () => [
    lineForm("Points to add (or, with a minus, to take away)", "Add", add, { type: "number", step: 1 }),
    button("Remove from the sheet", remove, { icon: "trash" }),
  ]);
}

function scoreSheet({ sheet }) {
  const line = ({ name, score }, place) =>
    scoreLine({ name }, place, [
      stepper(`${name}'s score`, score, (by) => actEachTime("sheet_score", { name, by })),
      iconButton("pencil", `More for ${name}`, () => editScore(name, score)),
    ]);
  const clear = () =>
    actIfSure("sheet_clear", "Clear the score sheet?", "This cannot be undone.", "Clear", { danger: true });
  return [
    sheet.length > 0 && h("ul", sheet.map(line)),
    lineForm("Add a name", "Add", async (name) => Boolean(await act("sheet_add", { name }, null))),
    sheet.length > 0 && button("Clear the sheet", clear, { kind: "quiet", icon: "trash" }),
  ];
}

/** A roll or a countdown that was made with no game to show it, as with the box's buttons. */
export function dieOrTimerInUse({ mode, game_over: over, die_or_timer_in_use: used, die, timer }) {
  if (!over || !used || mode === "tools") return null;
  const dice = die.faces.length > 0 && thrownDice(die.faces, die.roll);
  return pair(dice, timer.state !== "idle" && timerDial(timer), "in-use");
}

export function toolsOnPhone(view) {
  const { die, timer, game } = view;
  return [
    h(
      ".columns",
      h(
        "section.spotlight",
        { "aria-label": "Die and timer" },
        pair(
          [
            thrownDice(die.faces, die.roll),
            button("Roll", () => act("roll"), { kind: "primary small", icon: "die" }),
            typeDieButton("Real die"),
          ],
          [
            timerDial(timer),
            timerButtons(timer),
            button("Length", openTimerLength, { kind: "quiet", icon: "pencil" }),
          ],
        ),
        total(die),
        dieDoubt(die),
      ),
      h("section.card.stack", h("h2", "Scores"), scoreSheet(view)),
    ),
    h(
      ".dock",
      button(game ? "Back to the game" : "Put these away", () => setMode("play"), { icon: "back" }),
    ),
  ];
}

export function toolsOnScreen({ die, timer, sheet }) {
  const lines = sheet.map((player, place) => scoreLine(player, place));
  return h(
    ".arena.shared",
    h(".spotlight", pair([thrownDice(die.faces, die.roll), total(die)], timerDial(timer))),
    sideColumn(sheet.length > 0 && h("ul.card", { "aria-label": "Scores" }, lines)),
  );
}
