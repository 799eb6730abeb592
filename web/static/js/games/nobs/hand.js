// Playing by tap: pick a card and a cell, in either order. Also hints and the must-play challenge.
// Which cards fit where is always the box's answer: the page knows no rules.
import { act, attempt, command } from "../../commands.js";
import { h } from "../../dom.js";
import { link } from "../../link.js";
import { button, iconButton } from "../../parts/controls.js";
import { closeSheet } from "../../parts/sheet.js";
import { redraw } from "../../redraw.js";
import { count } from "../../words.js";
import { at } from "./cells.js";
import { currentDeck } from "./deck.js";
import { openPicker } from "./picker.js";

export class Hand {
  /** What is being shown or tried: { id?, plays, text?, preview?, faults? }, or null. */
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
    const { revision, game } = link.view;
    const cards = Object.keys(currentDeck(game).cards);
    let fitting = null;
    command("hints", { cards })
      .then(({ plays }) => (fitting = new Set((cell ? plays.filter(at(cell)) : plays).map(({ id }) => id))))
      .catch(() => {})
      .then(redraw);
    const pick = async (id) => {
      const hint = await act("hints", { cards: [id] });
      closeSheet();
      if (!hint) return;
      this.#hold({ id, plays: hint.plays });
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
      "Pick your own cards for a hint, or challenge someone who says they can’t play. Only this phone sees the answer.";
    openPicker("Does anything fit?", flip, { chosen, footer, intro });
  }

  /** A card that fits a cell in only one way is played at once. Otherwise it is laid there to be turned. */
  tapCell(cell) {
    const here = this.#held?.plays.filter(at(cell)) ?? [];
    const id = this.#held?.id ?? here[0]?.id;
    if (!id) return this.pickCard(cell);
    const preview = here[0] ?? { id, cell, rotation: 0 };
    const meant = Boolean(this.#held.id);
    this.#hold({ id, plays: this.#held.plays.filter((play) => play.id === id), preview });
    if (meant && here.length === 1) this.#place();
  }

  #turn() {
    const { id, plays, preview } = this.#held;
    const ways = plays.filter(at(preview.cell));
    const next =
      ways.length > 1
        ? ways[(ways.indexOf(preview) + 1) % ways.length]
        : { ...preview, rotation: (preview.rotation + 90) % 360 };
    this.#hold({ id, plays, preview: next });
  }

  #place() {
    const held = this.#held;
    const { id, cell, rotation } = held.preview;
    return attempt(() =>
      command("place", { id, cell, rotation }, this.#revision).catch((error) => {
        if (error.code !== "foul") throw error;
        this.#hold({ ...held, faults: error.details.faults, refusal: error.message });
      }),
    );
  }

  dock(deck) {
    const { id, plays, preview, text } = this.#held;
    const drop = () => this.#hold(null);
    if (!id) return [h("p.prompt", { role: "status" }, text), button("Done", drop, { kind: "primary big" })];
    const cancel = iconButton("cross", "Put the card back", drop);
    if (preview) {
      const turn = button("Turn", () => this.#turn(), { kind: "big", icon: "turn" });
      return h(
        ".row.fill",
        cancel,
        turn,
        button("Lay it", () => this.#place(), { kind: "primary big", icon: "check" }),
      );
    }
    const advice = plays.length ? "Tap where it goes." : "It fits nowhere. Tap a cell to see why.";
    return h(".holding", deck.picture({ id }), h("p.prompt.grow", { role: "status" }, advice), cancel);
  }
}
