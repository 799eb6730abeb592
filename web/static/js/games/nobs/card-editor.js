// Saying what a card is, beside its picture: in a lesson, or in a game when teaching missed it. See workshop.css.
import { h } from "../../dom.js";
import { choice } from "../../parts/controls.js";
import { capital, labelled } from "../../words.js";
import { SIDES } from "./deck.js";
import { COLOURS } from "./symbols.js";

export const KINDS = labelled("balls", "shaft", "head", "asshole");
export const ACTIONS = [[null, "None"], ...labelled("skip", "reverse"), ["all-draw", "All draw"]];

/** The style of something that stands for an edge. */
export const inked = (edge) => ({
  background: `var(--${edge})`,
  color: edge === "blank" ? null : "var(--on-bright)",
});

/** The picture with a button at each edge, and the colours that the chosen `side` can be given. */
export function edgeEditor(picture, edges, side, { chooseSide, setEdge }) {
  const inkButton = (tag, edge, attributes) => h(tag, { style: inked(edge), ...attributes }, capital(edge));
  const edgeButton = (edge, each) =>
    inkButton("button.edge", edge, {
      class: SIDES[each],
      "aria-label": `${capital(SIDES[each])} edge: ${edge}`,
      "aria-pressed": each === side,
      onclick: () => chooseSide(each),
    });
  const swatch = (edge) =>
    inkButton("button.swatch", edge, { "aria-pressed": edges[side] === edge, onclick: () => setEdge(edge) });
  const palette = h(".palette", [...COLOURS, "blank"].map(swatch));
  return [
    h(".framed.large", h("img", picture), edges.map(edgeButton)),
    h("fieldset.choice", h("legend", `The ${SIDES[side]} edge is`), palette),
  ];
}

/** `set(name)` gives the handler for "kind" or "action". */
export const kindAndAction = ({ kind, action }, set) => [
  choice("Kind", KINDS, kind, set("kind")),
  choice("Action", ACTIONS, action, set("action")),
];
