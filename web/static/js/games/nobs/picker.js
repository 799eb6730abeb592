// Choosing cards from the deck's pictures.
import { h } from "../../dom.js";
import { choice } from "../../parts/controls.js";
import { icon } from "../../parts/icons.js";
import { openSheet } from "../../parts/sheet.js";
import { setter } from "../../redraw.js";
import { capital } from "../../words.js";
import { currentDeck, recount } from "./deck.js";
import { COLOURS, symbol } from "./symbols.js";

const KINDS = [
  ["all", "All"],
  ["balls", "Balls"],
  ["shaft", "Shafts"],
  ["head", "Heads"],
];

/**
 * `onPick(id)` is called on a tap. `chosen` (a Set) marks several, `footer()` goes under them,
 * `likely()` gives a Set of ids to list first, and `played` also offers cards with no copy left.
 */
export function openPicker(title, onPick, { chosen, footer, likely, played = false, intro } = {}) {
  const filter = { kind: "all", colour: "all" };
  const narrow = setter(filter);
  const wanted = ({ kind, edges, left }) =>
    (played || left > 0) && ["all", kind].includes(filter.kind) && ["all", ...edges].includes(filter.colour);
  const colours = [
    ["all", "Any"],
    ...COLOURS.map((edge) => [edge, [symbol(edge), h("span.unseen", capital(edge))]]),
  ];

  function grid(heading, ids, deck) {
    const option = (id) =>
      h(
        "button.pick",
        {
          key: id,
          "data-card": id,
          "aria-label": deck.describe({ id }),
          "aria-pressed": chosen?.has(id),
          onclick: () => onPick(id),
        },
        deck.picture({ id }),
        chosen?.has(id) && h("span.flag.middle", icon("check")),
      );
    return (
      ids.length > 0 && [heading && h("h3.eyebrow", heading), h(".picks", { key: heading }, ids.map(option))]
    );
  }

  recount();
  openSheet(title, ({ game }) => {
    if (!game?.deck) return null;
    const deck = currentDeck(game);
    const ids = Object.keys(deck.cards).filter((id) => wanted(deck.cards[id]));
    const first = ids.filter((id) => likely?.()?.has(id));
    const rest = ids.filter((id) => !first.includes(id));
    return h(
      ".picker.stack",
      intro && h("p.muted", intro),
      choice("Kind", KINDS, filter.kind, narrow("kind")),
      choice("Colour", colours, filter.colour, narrow("colour")),
      grid("These fit", first, deck),
      grid(first.length > 0 && "The rest", rest, deck),
      ids.length === 0 && h("p.muted.centred", "No card like that is left."),
      footer && h(".dock", footer()),
    );
  });
}
