// Playing by tap: pick a card and a cell, in either order. Also hints and the must-play challenge.
// Which cards fit where is always the box's answer: the page knows no rules.
import { act, attempt, command } from "../../commands.js";
import { h } from "../../dom.js";
import { link } from "../../link.js";
import { button, iconButton } from "../../parts/controls.js";
import { mayMove } from "../../parts/game-controls.js";
import { closeSheet } from "../../parts/sheet.js";
import { redraw } from "../../redraw.js";
import { count } from "../../words.js";
import { at } from "./cells.js";
import { idsInDeck } from "./deck.js";
import { openPicker } from "./picker.js";

// The most cards that the box takes in one question.
const HANDFUL = 80;

/** Only to sort the picker, so a failure costs nothing. */
async function cardsThatFit(cell) {
  const [ids, fitting] = [await idsInDeck(), new Set()];
  for (let from = 0; from < ids.length; from += HANDFUL) {
    const cards = ids.slice(from, from + HANDFUL);
    const { plays = [] } = await command("hints", { cards }).catch(() => ({}));
    for (const { id } of cell ? plays.filter(at(cell)) : plays) fitting.add(id);
  }
  return fitting;
}

export class Hand {
  /** What is being shown or tried: { id?, plays, barred?, text?, preview?, faults?, why?, refusal? }, or null. */
  #held = null;
  #revision = null;

  /** Whatever was held was for the board as it was. */
  follow({ revision }) {
    if (revision !== this.#revision) [this.#held, this.#revision] = [null, revision];
  }

  get busy() {
    return this.#held !== null;
  }

  get onBoard() {
    const { id, plays = [], preview, faults } = this.#held ?? {};
    return { spots: plays, preview, faults, free: Boolean(id) };
  }

  /** Why the card that is being tried was refused. */
  get refusal() {
    return this.#held?.refusal;
  }

  #hold(held) {
    this.#held = held;
    redraw();
  }

  pickCard(cell = null) {
    const { revision } = link.view;
    let fitting = null;
    cardsThatFit(cell).then((ids) => {
      fitting = ids;
      redraw();
    });
    const pick = async (id) => {
      const hint = await act("hints", { cards: [id], name: link.view.game.next });
      closeSheet();
      if (!hint) return;
      this.#hold({ ...hint, id });
      // If the board has changed meanwhile, the cell that they tapped may no longer be the one they want.
      if (cell && revision === link.view.revision) this.tapCell(cell);
    };
    openPicker("Which card?", pick, { likely: () => fitting });
  }

  askForHints() {
    const chosen = new Set();
    const flip = (id) => {
      if (!chosen.delete(id)) chosen.add(id);
      redraw();
    };
    const check = async () => {
      const hint = await act("hints", { cards: [...chosen] });
      if (!hint) return;
      closeSheet();
      this.#hold(hint);
    };
    const footer = () =>
      button(chosen.size ? `Check ${count(chosen.size, "card")}` : "Pick some cards", check, {
        kind: "primary big",
        disabled: !chosen.size,
      });
    const intro =
      "Pick your own cards for a hint, or challenge someone who says they can't play. Only this phone sees the answer.";
    openPicker("Does anything fit?", flip, { chosen, footer, intro });
  }

  /** A card that fits a cell in only one way is played at once. Otherwise it is laid there to be turned. */
  tapCell(cell) {
    const here = this.#held?.plays.filter(at(cell)) ?? [];
    const id = this.#held?.id ?? here[0]?.id;
    if (!id) return this.pickCard(cell);
    // A last card that fits in every other way is tried that way round, so that it gets the true reason.
    const preview = here[0] ?? this.#held.barred?.find(at(cell)) ?? { id, cell, rotation: 0 };
    const meant = Boolean(this.#held.id);
    this.#try({ id, plays: this.#held.plays.filter((play) => play.id === id), preview });
    if (meant && here.length === 1) this.#place();
  }

  #turn() {
    const { id, plays, preview } = this.#held;
    const ways = plays.filter(at(preview.cell));
    const next =
      ways.length > 1
        ? ways[(ways.indexOf(preview) + 1) % ways.length]
        : { ...preview, rotation: (preview.rotation + 90) % 360 };
    this.#try({ id, plays, preview: next });
  }

  /** Where the card does not fit, the box says why, and no foul is counted until it is laid. */
  async #try(held) {
    this.#hold(held);
    if (held.plays.includes(held.preview)) return;
    const tried = await act("try_card", held.preview);
    if (tried && this.#held === held) this.#hold({ ...held, faults: tried.faults, why: tried.text });
  }

  async #place(accepted = false) {
    const [held, revision] = [this.#held, this.#revision];
    if (!accepted && !(await mayMove())) return;
    const { id, cell, rotation } = held.preview;
    await attempt(() =>
      command("place", { id, cell, rotation, accepted }, revision).catch((error) => {
        if (error.code !== "foul") throw error;
        // The card may have been put back or turned while the answer was on its way.
        if (this.#held?.preview === held.preview)
          this.#hold({ ...held, faults: error.details.faults, refusal: error.message });
      }),
    );
  }

  dock(deck) {
    const { id, plays, preview, text, refusal, why } = this.#held;
    const drop = () => this.#hold(null);
    if (!id) return [h("p.prompt", { role: "status" }, text), button("Done", drop, { kind: "primary big" })];
    const cancel = iconButton("cross", "Put the card back", drop);
    if (preview) {
      const turn = button("Turn", () => this.#turn(), { kind: "big repeats", icon: "turn" });
      const lay = refusal
        ? button("Let it stand", () => this.#place(true), { key: "vote", kind: "big" })
        : button("Lay it", () => this.#place(), { kind: "primary big", icon: "check" });
      const reason = why && !refusal && h("p.prompt", { role: "status" }, `That would be a foul. ${why}`);
      return [reason, h(".row.fill", cancel, turn, lay)];
    }
    const nowhere = this.#held.barred ? text : "It fits nowhere. Tap a cell to see why.";
    const advice = plays.length ? "Tap where it goes." : nowhere;
    return h(".holding.line", deck.picture({ id }), h("p.prompt.grow", { role: "status" }, advice), cancel);
  }
}
