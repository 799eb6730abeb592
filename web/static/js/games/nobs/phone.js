// Nobs on a phone: the board, the referee's call, and the buttons that matter now.
import { secondsLeft } from "../../clock.js";
import { act } from "../../commands.js";
import { h } from "../../dom.js";
import { button, SCROLLING } from "../../parts/controls.js";
import { besideCamera } from "../../parts/demo.js";
import { actInTurn, afterGame, prompt, tool, undoTools } from "../../parts/game-controls.js";
import { lamps, wholePanel } from "../../parts/panel.js";
import { tonight } from "../../parts/standings.js";
import { minutes } from "../../parts/timer.js";
import { Board } from "./board.js";
import { at } from "./cells.js";
import { openCard, openCorrections, playerCorrections } from "./corrections.js";
import { currentDeck } from "./deck.js";
import { ending } from "./ending.js";
import { Hand } from "./hand.js";
import { calls, earlierMoves, isPressing, pile, players } from "./status.js";

function blueBalls({ may_vote_blue_balls: possible }) {
  return possible && button("Blue balls? The rest play on", () => act("blue_balls"), { kind: "small" });
}

function mainButtons(game, hand) {
  if (game.winners) return [blueBalls(game), afterGame()];
  if (game.paused)
    return button("Resume", () => act("pause", { paused: false }), { kind: "primary big", icon: "play" });
  const passing = {
    key: "pass",
    kind: game.camera && !game.follows_turns && game.pending.length === 0 ? "primary big" : "big",
  };
  return h(
    ".row.fill",
    game.next && button("Can't play", () => actInTurn("cannot_play"), passing),
    !game.camera && button("Play a card", () => hand.pickCard(), { key: "play", kind: "primary big" }),
  );
}

function dock({ game, you, timer }, hand) {
  const yours = you.seat !== null && game.next === you.seat;
  const playing = !game.winners;
  return [
    playing &&
      prompt(
        yours && h("span.badge.yours", "Your turn"),
        game.prompt,
        timer.state === "running" &&
          h("span.badge", { role: "timer", "aria-live": "off" }, minutes(Math.ceil(secondsLeft(timer)))),
      ),
    mainButtons(game, hand),
    h(
      ".tools",
      undoTools(game),
      playing && tool("bulb", "Hint", () => hand.askForHints()),
      playing && game.camera && !game.paused && tool("pause", "Pause", () => act("pause", { paused: true })),
      tool("pencil", "Fix", () => openCorrections(() => hand.pickCard())),
    ),
  ];
}

export function phone() {
  const board = new Board("action");
  const hand = new Hand();
  return (view) => {
    const { game, panel } = view;
    const deck = currentDeck(game);
    hand.follow(view);
    const onCell = (cell) => {
      if ([...game.board, ...game.pending].some(at(cell))) openCard(cell);
      else if (!game.winners) hand.tapCell(cell);
    };
    // A real box has lights of its own, for all to see.
    const standIn = game.camera && panel.mock;
    const overlay = [pile(game), standIn && h("a.mini-panel.line", { href: "#/panel" }, lamps(panel))];
    const pressed = !hand.busy && !game.paused && game.questions.some(isPressing);
    return h(
      ".arena",
      { class: [game.questions.length > 0 && "asking", pressed && "pressed"] },
      players(view, playerCorrections),
      besideCamera(view, board.draw(game, deck, { ...hand.onBoard, onCell, overlay })),
      h(
        ".calls",
        SCROLLING,
        calls(game, deck, hand.refusal),
        game.winners && [ending(game, deck), tonight(view)],
        earlierMoves(game),
        standIn && wholePanel(panel),
      ),
      h(".dock", hand.busy ? hand.dock(deck) : dock(view, hand)),
    );
  };
}
