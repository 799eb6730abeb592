// Everybody's cards on one sheet. Nothing is sent until it is saved, so a slip of the finger costs nothing.
import { act } from "../../commands.js";
import { h } from "../../dom.js";
import { button, described, stepper } from "../../parts/controls.js";
import { closeSheet, openSheet } from "../../parts/sheet.js";
import { redraw } from "../../redraw.js";

/** Whether the table is being asked for the counts that decide a stalemate. */
export const countsDecide = ({ choices }) =>
  choices.some(({ command }) => ["recount", "set_hands"].includes(command));

export function openCounts() {
  const typed = new Map();
  openSheet("Cards in hand", ({ game }) => {
    if (!game?.board) return null;
    const confirm = game.questions.some(countsDecide);
    const row = ({ name, hand, sure }) => {
      const size = typed.get(name) ?? hand;
      const change = (by) => {
        typed.set(name, (typed.get(name) ?? hand) + by);
        redraw();
      };
      const label = described(h("bdi", name), !sure && !typed.has(name) && "I am not sure of this one");
      return h(".item", { key: name }, label, stepper(`${name}'s cards`, size, change, { least: 0 }));
    };
    async function save() {
      const shown = game.players.map(({ name, hand }) => [name, typed.get(name) ?? hand]);
      if (await act("set_hands", { hands: Object.fromEntries(shown), confirm })) closeSheet();
    }
    const out = game.players.find(({ name, hand }) => hand > 0 && typed.get(name) === 0);
    const saving = out ? `Save: ${out.name} is out` : confirm ? "These are right" : "Save";
    return [h(".list", game.players.map(row)), button(saving, save, { kind: "primary big" })];
  });
}
