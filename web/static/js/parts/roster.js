// People who join or leave a game in progress.
import { act } from "../commands.js";
import { setter } from "../redraw.js";
import { lineForm, listItem, selectField } from "./controls.js";
import { closeSheet, confirm, openSheet } from "./sheet.js";

const NAMING = { autocapitalize: "words", maxlength: 24 };

/** A form that closes its sheet once `send(name)` has been accepted. */
export function nameForm(label, action, send) {
  const submit = async (name) => ((await send(name)) ? closeSheet() : false);
  return lineForm(label, action, submit, NAMING);
}

function openNewcomer() {
  const seat = { after: null };
  openSheet("Who is joining?", ({ game }) => {
    const names = game?.players?.map(({ name }) => [name, name]);
    return (
      names && [
        selectField("They play after", names, seat.after ?? names.slice(-1)[0]?.[0], setter(seat)("after")),
        nameForm("Their name", "Join", (name) => act("add_player", { name, ...seat }, null)),
      ]
    );
  });
}

export const newcomerItem = ({ players, winners }) =>
  players.length > 0 && !winners && listItem("people", "Add a player", null, openNewcomer);

export function leaverItem(name, { players, winners }) {
  const text = players.length > 2 ? "The others play on." : "With one player left, the game ends unfinished.";
  async function leave() {
    if (await confirm(`Is ${name} leaving?`, text, "Yes, leaving"))
      await act("remove_player", { name }, null);
  }
  return !winners && players.length > 1 && listItem("flag", `${name} is leaving`, null, leave);
}
