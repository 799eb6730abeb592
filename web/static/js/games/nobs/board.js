// The board, drawn from the deck's pictures, with open connectors and faulty edges marked.
import { h } from "../../dom.js";
import { iconButton } from "../../parts/controls.js";
import { icon } from "../../parts/icons.js";
import { redraw } from "../../redraw.js";
import { count } from "../../words.js";
import { at, keyOf, layOut, nameOf, nextAlong, STEPS, TROUBLE } from "./cells.js";
import { SIDES } from "./deck.js";
import { seats } from "./seats.js";
import { symbol } from "./symbols.js";
import { Viewport } from "./viewport.js";

// A cell's width in board.css, before zooming.
const UNIT = 100;
const ZOOM_STEP = 1.35;
const ARROWS = ["ArrowUp", "ArrowRight", "ArrowDown", "ArrowLeft"];

const position = ([column, row]) => ({ left: `${column * UNIT}px`, top: `${row * UNIT}px` });

function contents({ card, state, edges }, deck) {
  if (state === "covered") return icon("alert");
  if (!card) return edges?.map(symbol) ?? icon("plus");
  const markedOnEdge = card.faults?.some((fault) => fault.side !== null && at(card.cell)(fault));
  return [
    deck.picture(card),
    TROUBLE[state] && !markedOnEdge && h("span.flag.middle", icon(TROUBLE[state].icon)),
  ];
}

function faultMark({ cell, side }) {
  if (!cell || side === null) return null;
  const style = { ...position(cell), transform: `rotate(${90 * side}deg)` };
  return h(
    ".fault",
    { key: `${cell} ${side}`, style, role: "img", "aria-label": `Fault at the ${SIDES[side]} edge` },
    h("span.fault-bar", h("span", icon("cross"))),
  );
}

export class Board {
  #viewport;
  #restingMode;
  #focus = null;
  #action = null;
  #described = new Map();

  /** `mode` is how it frames the game until someone moves it: "action" or "whole". */
  constructor(mode) {
    this.#viewport = new Viewport(mode);
    this.#restingMode = mode;
  }

  /** `extras` are `layOut`'s options, more `faults` to mark, `onCell(cell)`, and an `overlay`. */
  draw(game, deck, extras = {}) {
    const entries = layOut(game, extras);
    const faults = [...(game.pending ?? []), game.verdict, extras].flatMap((source) => source?.faults ?? []);
    const distinct = new Map(faults.map((fault) => [`${fault.cell} ${fault.side}`, fault]));
    const seated = !game.winners && game.seats?.length > 0 && this.#viewport.hasRoomForSeats;
    this.#frame(entries, game.camera, seated);
    const tabStop =
      entries.find(at(this.#focus ?? [])) ?? entries.find(({ state }) => state === "last") ?? entries[0];
    const viewport = this.#viewport;
    const label = `Board: ${count(game.board.length, "card")}`;
    return h(
      "section.board",
      { key: this, "aria-label": label },
      h(
        ".felt",
        {
          ref: (element) => viewport.attach(element),
          onclick: (event) => this.#click(event, entries, extras.onCell),
          onkeydown: (event) => this.#key(event, entries),
          // Focusing a cell that is out of view must move the camera, not scroll the felt.
          onscroll: ({ target }) => target.scrollTo(0, 0),
        },
        viewport.width > 0 &&
          h(
            ".world",
            { class: !viewport.moving && "gliding", style: { transform: viewport.transform(UNIT) } },
            this.#cells(entries, deck, Boolean(extras.onCell), tabStop),
            [...distinct.values()].map(faultMark),
          ),
      ),
      seated && seats(game),
      extras.overlay,
      this.#zoomButtons(),
    );
  }

  #frame(entries, underLamps, seated) {
    const urgent = ["preview", "foul", "disputed", "unsure", "askew", "covered", "spot"];
    const find = (states) =>
      states.map((wanted) => entries.find(({ state }) => state === wanted)).find(Boolean);
    const action = find(urgent);
    // Something new that needs looking at takes the view back from whoever moved it.
    const news = action && action.state !== "preview" ? `${action.state} ${action.cell}` : null;
    if (news && news !== this.#action && this.#viewport.mode === "manual")
      this.#viewport.mode = this.#restingMode;
    this.#action = news;
    const cells = entries.filter(({ state }) => state !== "free").map(({ cell }) => cell);
    this.#viewport.frame(cells, (action ?? find(["last"]) ?? entries[0]).cell, underLamps, seated);
  }

  /** Most views change one cell or none, so the rest are not described again. */
  #cells(entries, deck, tappable, tabStop) {
    const before = this.#described;
    this.#described = new Map();
    return entries.map((entry) => {
      const look = JSON.stringify([entry, entry === tabStop, entry.card?.id in deck.cards]);
      this.#described.set(look, before.get(look) ?? this.#cell(entry, deck, tappable, entry === tabStop));
      return this.#described.get(look);
    });
  }

  #cell(entry, deck, tappable, isTabStop) {
    const key = keyOf(entry.cell);
    const shared = {
      key,
      class: [entry.state, (TROUBLE[entry.state] || entry.state === "covered") && "trouble"],
      style: position(entry.cell),
      "data-cell": key,
      "aria-label": nameOf(entry, deck),
    };
    if (!tappable) return h("div.cell", { ...shared, role: "img" }, contents(entry, deck));
    const onfocus = ({ target }) => {
      this.#focus = entry.cell;
      if (target.matches(":focus-visible")) this.#viewport.show(entry.cell);
      redraw();
    };
    return h("button.cell", { ...shared, tabindex: isTabStop ? 0 : -1, onfocus }, contents(entry, deck));
  }

  #click(event, entries, onCell) {
    if (this.#viewport.wasDrag(event)) return;
    const key = event.target.closest(".cell")?.dataset.cell;
    onCell?.(entries.find(({ cell }) => keyOf(cell) === key)?.cell ?? this.#viewport.cellAt(event));
  }

  #key(event, entries) {
    const zoom = { "+": ZOOM_STEP, "=": ZOOM_STEP, "-": 1 / ZOOM_STEP }[event.key];
    if (zoom && !event.ctrlKey && !event.metaKey) this.#viewport.zoom(zoom);
    const step = STEPS[ARROWS.indexOf(event.key)];
    if (!step || !this.#focus) return;
    event.preventDefault();
    const next = nextAlong(entries, this.#focus, step);
    if (next)
      event.currentTarget.querySelector(`[data-cell="${keyOf(next.cell)}"]`).focus({ preventScroll: true });
  }

  #zoomButtons() {
    const viewport = this.#viewport;
    const fit = () => {
      viewport.mode = viewport.mode === "whole" ? this.#restingMode : "whole";
      redraw();
    };
    return h(
      ".zoom.repeats.line",
      iconButton("minus", "Zoom out", () => viewport.zoom(1 / ZOOM_STEP)),
      iconButton("plus", "Zoom in", () => viewport.zoom(ZOOM_STEP)),
      iconButton("fit", "Show the whole board", fit),
    );
  }
}
