// People who join or leave a game in progress.
import { act } from "../commands.js";
import { h } from "../dom.js";
import { redraw } from "../redraw.js";
import { lineForm, listItem } from "./controls.js";
import { closeSheet, confirm, openSheet } from "./sheet.js";

const NAMING = { autocapitalize: "words", maxlength: 24 };

/** A form that closes its sheet once `send(name)` has been accepted. */
export function nameForm(label, action, send) {
  const submit = async (name) => ((await send(name)) ? closeSheet() : false);
  return lineForm(label, action, submit, NAMING);
}

function openNewcomer() {
  let after = null;
  const choose = ({ target }) => {
    after = target.value;
    redraw();
  };
  openSheet("Who is joining?", ({ game }) => {
    const names = game?.players?.map(({ name }) => name);
    const seat = (name) => h("option", { key: name, selected: name === (after ?? names.slice(-1)[0]) }, name);
    return (
      names && [
        h("label.field", h("span", "They play after"), h("select", { onchange: choose }, names.map(seat))),
        nameForm("Their name", "Join", (name) => act("add_player", { name, after }, null)),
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
