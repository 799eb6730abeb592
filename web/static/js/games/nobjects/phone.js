// Nobjects on a phone: roll, peek, draw, and one tap for whoever guessed.
import { act } from "../../commands.js";
import { h } from "../../dom.js";
import { button, described, iconButton, listItem, toggle } from "../../parts/controls.js";
import { fingerCamera } from "../../parts/demo.js";
import { dieDoubt, typeDieButton } from "../../parts/die.js";
import {
  afterGame,
  endGameItem,
  prompt,
  questions,
  tool,
  undoItems,
  undoTools,
} from "../../parts/game-controls.js";
import { fittedName, takeSeat } from "../../parts/players.js";
import { newcomerItem } from "../../parts/roster.js";
import { closing, openSheet } from "../../parts/sheet.js";
import { tonight } from "../../parts/standings.js";
import { openTimerLength, timerButtons } from "../../parts/timer.js";
import { openGallery } from "./drawings.js";
import { openRules } from "./rules.js";
import { secretCard } from "./secret.js";
import { allDrawings, dieAndTimer, heading, lastRound, players, podium, trail } from "./status.js";

function word({ game, you }) {
  if (!game.face) return lastRound(game);
  if (game.boxed) return null;
  const passed = game.options["shared-phone"];
  if (passed || you.seat === game.next) return secretCard(game, passed);
  if (game.players.find(({ name }) => name === game.next).seated) return null;
  return h(
    ".secret",
    h("p.secret-word.middle", `Only ${game.next} may see the word`),
    button(`I'm ${game.next}`, () => takeSeat(game.next), { kind: "primary" }),
  );
}

function guessers(game, drawer, pick, kind = "primary") {
  const others = game.players.filter(({ name }) => name !== drawer);
  return h(
    ".guessers",
    { class: others.length > 3 && "many", role: "group", "aria-label": "Who guessed it?" },
    others.map(({ name }) =>
      button(fittedName("span.name", name, game.players), pick(name), {
        key: name,
        kind,
        "aria-label": name,
      }),
    ),
  );
}

const lateQuestion = ({ last_round: { drawer } }) => `Did someone get ${drawer}'s drawing just in time?`;

function openLateGuess() {
  const pick = (name) => closing(() => act("guessed_late", { name }));
  openSheet(
    "A late guess",
    ({ game }) =>
      game?.may_guess_late && [h("p", lateQuestion(game)), guessers(game, game.last_round.drawer, pick)],
  );
}

function openMore() {
  openSheet(
    "This game",
    ({ game }) =>
      game?.players &&
      h(
        ".list",
        undoItems(game),
        game.may_guess_late && listItem("star", "A late guess", lateQuestion(game), openLateGuess),
        game.drawings.length > 0 && listItem("pencil", "Gallery", "The drawings so far", openGallery),
        !game.winners && listItem("timer", "Change the timer", null, openTimerLength),
        newcomerItem(game),
        endGameItem(),
      ),
  );
}

function roundButtons(game) {
  if (game.winners) return afterGame();
  if (!game.next) return prompt(game.prompt);
  const pick = (command) => (name) => () => act(command, { name });
  if (game.face)
    return [
      guessers(game, game.next, pick("guessed")),
      h(".roll-place", prompt(game.boxed && `${game.prompt} `, "Who guessed it?")),
    ];
  const late = game.may_guess_late;
  const roll = button(late ? `Roll for ${game.next}` : "Roll", () => act("roll"), {
    kind: "primary",
    icon: "die",
  });
  return [
    prompt(late ? lateQuestion(game) : game.prompt),
    // The names stay where they were before the buzzer, under a finger that was too late.
    late && guessers(game, game.last_round.drawer, pick("guessed_late"), null),
    h(".roll-place", roll),
  ];
}

function playerCorrections({ name, score, easy }, game) {
  const step = (icon, label, to) =>
    iconButton(icon, label, () => act("set_score", { name, score: to }), { disabled: to < 0 });
  return [
    h(
      ".item",
      described(`${game.team ? "The team's score" : "Score"}: ${score}`),
      step("minus", "Take a point away", score - 1),
      step("plus", "Add a point", score + 1),
    ),
    toggle("Keep to the easy deck", "For a child", easy, (on) => act("keep_easy", { name, easy: on })),
  ];
}

function round(view) {
  const { game, die, timer } = view;
  const typed =
    (!game.face || die.source === "typed") &&
    !die.unsure &&
    typeDieButton(game.face ? "Change it" : "Real die");
  return [
    heading(view),
    (game.face && fingerCamera(view)) || word(view),
    trail(game),
    dieAndTimer(view, typed, timerButtons(timer)),
    (game.face || die.unsure) && dieDoubt(die),
  ];
}

export const phone = () => (view) => {
  const { game } = view;
  return h(
    ".arena",
    players(view, playerCorrections),
    h(
      "section.spotlight",
      { class: game.level, "aria-label": "This round" },
      game.winners ? [podium(game, allDrawings(game)), lastRound(game), tonight(view)] : round(view),
    ),
    h(".calls", questions(game.questions)),
    h(
      ".dock",
      roundButtons(game),
      h(
        ".tools",
        undoTools(game),
        game.face && !game.winners && tool("flag", "Give up", () => act("give_up")),
        tool("book", "Rules", openRules),
        tool("settings", "More", openMore),
      ),
    ),
  );
};
