import { showRules } from "../../parts/game-controls.js";

const RULES = [
  [
    "One finger, bare table",
    "Trace your word where everyone can see. The others shout as many guesses as they like.",
  ],
  ["Keep quiet", "Not a sound from the drawer."],
  ["No acting", "Pointing at a part of your picture is fine. Showing how it moves or is used is not."],
  ["Pictures only", "Writing is out, and so are digits. Several pictures in a row are fine."],
  ["Made a mess?", "Wipe the table with a flat hand and start over."],
  [
    "Six wins",
    "A right guess is a point each for the guesser and the drawer. The words get harder as you score.",
  ],
];

export const openRules = () => showRules("Drawing rules", RULES);
