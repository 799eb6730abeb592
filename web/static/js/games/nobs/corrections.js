// Putting the record right: every correction is a tap or two away.
import { act } from "../../commands.js";
import { h } from "../../dom.js";
import { link } from "../../link.js";
import { saveBundle } from "../../parts/bundle.js";
import { button, listItem, note, toggle } from "../../parts/controls.js";
import { actIfSure, endGameItem, undoItems } from "../../parts/game-controls.js";
import { nameForm, newcomerItem } from "../../parts/roster.js";
import { closeSheet, closing, commandItem, openSheet } from "../../parts/sheet.js";
import { setter } from "../../redraw.js";
import { at } from "./cells.js";
import { openCounts } from "./counts.js";
import { currentDeck } from "./deck.js";
import { describeNewCard } from "./new-card.js";
import { openPicker } from "./picker.js";
import { openRules } from "./rules.js";
import { pickPlayer } from "./seats.js";

const ROTATIONS = [0, 90, 180, 270];

/** The ways round that a card can lie, leaving out those with the same edges as an earlier one. */
function waysRound(deck, id, cell, remember) {
  const edges = (rotation) => deck.edges({ id, rotation }).join();
  // A picture to be remembered must be the right way up, even where the rules could not tell.
  const distinct = ROTATIONS.filter(
    (rotation) => remember || ROTATIONS.find((other) => edges(other) === edges(rotation)) === rotation,
  );
  const way = (rotation) =>
    h(
      "button.pick",
      {
        "aria-label": deck.describe({ id, rotation }),
        onclick: closing(() => act("correct_card", { cell, id, rotation, remember })),
      },
      deck.picture({ id, rotation }),
    );
  return h(".picks.ways", distinct.map(way));
}

function askWayRound(id, cell) {
  const chosen = { remember: false };
  const hint = "For good, however unlike its picture it is";
  const remembering = () =>
    toggle("Remember how it looks", hint, chosen.remember, setter(chosen)("remember"));
  openSheet(
    "Which way round does it lie?",
    ({ game, you }) =>
      game?.deck && [
        you.owner && game.camera && h(".list", remembering()),
        waysRound(currentDeck(game), id, cell, chosen.remember),
      ],
  );
}

export function nameCard(cell) {
  openPicker("Which card is it really?", (id) => askWayRound(id, cell), { played: true });
}

function pendingItems({ cell, state }) {
  return [
    state === "foul" &&
      commandItem("people", "Let it stand", "The table votes to allow it", "accept_foul", { cell }),
    commandItem("eye", "It isn't a move", "Ignore whatever lies there", "ignore_card", { cell }),
  ];
}

function dispute({ seen }, deck) {
  const text = seen ? `The camera now sees: ${deck.describe(seen)}.` : "The camera no longer sees this card.";
  const accept = closing(() => act("take_table"));
  return [
    note("warn", text),
    h(".row.fill", button("I'll put it back", closeSheet), button("Take the table as it is", accept)),
  ];
}

export function openCard(cell) {
  openSheet("This card", ({ game, you }) => {
    const pending = game?.pending?.find(at(cell));
    const disputed = game?.disputed?.find(at(cell));
    const card = pending ?? game?.board?.find(at(cell));
    if (!card) return null;
    const deck = currentDeck(game);
    return [
      h(".close-up.line", deck.picture(card), h("strong", deck.describe(card))),
      pending?.faults.map(({ text }) => note("foul", text)),
      disputed && dispute(disputed, deck),
      h(
        ".list",
        listItem("pencil", card.id ? "It's a different card" : "Say which card it is", null, () =>
          nameCard(cell),
        ),
        card.id && listItem("turn", "It lies another way round", null, () => askWayRound(card.id, cell)),
        pending &&
          game.deck_can_grow &&
          you.owner &&
          listItem("plus", "Add it to the deck", "If teaching missed it", () => describeNewCard(cell)),
        pending && pendingItems(pending),
      ),
    ];
  });
}

function openRenaming(name) {
  const rename = (to) => act("rename_player", { name, to }, null);
  openSheet(`Who is ${name}?`, ({ game }) => game?.board && nameForm("Their name", "Save", rename));
}

export function playerCorrections({ name, out }, game) {
  return [
    !out &&
      game.next &&
      game.next !== name &&
      commandItem("play", `It's ${name}'s turn`, null, "set_turn", { name }),
    listItem("cards", "Cards in hand", null, openCounts),
    listItem("pencil", "Change the name", null, () => openRenaming(name)),
  ];
}

function openEarlierDraw() {
  const before = ({ index, text }) =>
    commandItem("plus", `Before: ${text}`, null, "missed_draw", { before: index });
  openSheet(
    "When was the draw missed?",
    ({ game }) => game?.moves && h(".list", game.moves.map(before).reverse()),
  );
}

async function openMissedDraw() {
  const { revision } = link.view;
  const asked = await act("missed_draws");
  if (!asked) return;
  const item = ({ name, hands, next }, { players }) => {
    const counts = players.map((player, place) => `${player.name} ${hands[place]}`).join(", ");
    const result = `That makes ${counts}.${next ? ` ${next} to play.` : ""}`;
    return commandItem("cards", `${name} forgot`, result, "missed_draw", { name }, revision);
  };
  openSheet(
    "Who picked up without pressing?",
    ({ game }) =>
      game?.board &&
      h(
        ".list",
        asked.outcomes.map((outcome) => item(outcome, game)),
        listItem("history", "It was longer ago", null, openEarlierDraw),
      ),
  );
}

const giveCard = () => pickPlayer("Who laid the last card?", (name) => act("played_by", { name }));

export const giveFirstCard = () =>
  pickPlayer("Who laid the first card?", (name) => act("played_by", { name, first: true }, null));

const callStalemate = () =>
  actIfSure(
    "call_stalemate",
    "Call a stalemate?",
    "Only if nobody holds a card that fits. The fewest cards win.",
    "Call it",
  );

export function openCorrections(playByTap) {
  openSheet("Put it right", ({ game, you }) => {
    if (!game?.board) return null;
    const counting = !game.solo && game.moves.length > 0;
    return [
      h(
        "p.muted",
        game.solo
          ? "Tap a card on the board to change it."
          : "Tap a card on the board to change it, or a player to set their turn or name.",
      ),
      h(
        ".list",
        counting && listItem("cards", "Cards in hand", "Everyone's counts together", openCounts),
        counting && listItem("cards", "Someone forgot “Can't play”", "Adds their draw", openMissedDraw),
        game.follows_turns &&
          !game.solo &&
          game.board.length > 0 && [
            listItem("people", "Someone else laid that card", null, giveCard),
            listItem("people", "Someone else began", "Moves every name round", giveFirstCard),
          ],
        newcomerItem(game),
        undoItems(game),
        game.camera && listItem("plus", "Tap in a card", "One that the camera can't see", playByTap),
        (game.disputed.length > 0 || (game.camera && !game.board.length)) &&
          commandItem("camera", "Take the table as it is", null, "take_table"),
        game.may_call_stalemate && listItem("pause", "Call a stalemate", null, callStalemate),
        game.camera &&
          you.owner &&
          listItem("alert", "This was wrong", "Save pictures for a bug report", saveBundle),
        listItem("book", "How to play", null, openRules),
        endGameItem(),
      ),
    ];
  });
}
