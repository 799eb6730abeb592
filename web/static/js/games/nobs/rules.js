import { showRules } from "../../parts/game-controls.js";

const RULES = [
  ["Run out first", "Everyone starts with six cards and lays one a turn, turned any way they like."],
  ["Grow a nob", "It starts from balls, runs through any number of shafts, and is capped with heads."],
  [
    "Every side counts",
    "Touching connectors share a colour, or one is wild. No connector may face a blank edge.",
  ],
  ["One nob at a time", "New balls go beside the board, and only once nothing is left open."],
  ["Stuck?", "Pick up one and press Can't play. If something fits, you have to lay it."],
  [
    "Special cards",
    "Knotted skips a player, Looped reverses, the 8-Ball makes the others pick up, and the Asshole picks on one of them.",
  ],
  ["Going out", "Your very last card has to be a head that completes its nob."],
];

export const openRules = () => showRules("How to play", RULES);
