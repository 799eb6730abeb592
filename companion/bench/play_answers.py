"""Players who tap only when they are asked, and then truthfully, and the score of how they were followed."""

import itertools
import random
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from companion.bench.play_score import Score
from companion.games.nobs.describing import SURE_OF_COUNT
from companion.games.nobs.watching import WatchedGame
from companion.rules.nobs.board import Cell, Placement
from companion.rules.nobs.cards import Card
from companion.rules.nobs.game import Ending, Nobs
from companion.rules.nobs.house_rules import HouseRules
from companion.rules.nobs.moves import FEWEST_PLAYERS, MOST_PLAYERS, Place
from companion.rules.roster import Join, Leave
from companion.simulator.players import Turn, play_game
from companion.table.commands import BOX, Question, RefusedError, Request

Tap = tuple[str, dict[str, Any]]  # a command and its arguments
COMINGS_SHARE = 0.04  # of turns, before which somebody joins or leaves
UNANNOUNCED_SHARE = 0.3  # of leavers


class GivenUpError(Exception):
    """The record and the table differ, and the players can find no way to put that right."""


def deal(cards: Iterable[Card], seed: int, players: int = 0, *, comings: bool = False) -> list[Turn]:
    """Every turn of a game. An even seed and the next have as many players, for a rematch."""
    players = players or random.Random(seed // 2).randint(FEWEST_PLAYERS, MOST_PLAYERS)
    rules = HouseRules(play_out_the_pile=random.Random(f"rules {seed}").random() < 0.5)
    return list(play_game(cards, players, seed, rules, COMINGS_SHARE * comings))


class HonestPlayers(ABC):
    def __init__(self, game: WatchedGame, turns: Sequence[Turn], seed: int) -> None:
        self.game, self.turns, self._seed, self._chance = game, turns, seed, random.Random(seed)
        self._played: list[Turn] = []
        self._lying: dict[Cell, Placement] = {}  # what is really on the board, a foul included
        self._answered: list[Question] = []
        self._told: Counter[str] = Counter()  # each player's draws, as they were reported
        self._score = Score()

    @property
    @abstractmethod
    def _time(self) -> float: ...

    @abstractmethod
    def _act(self, turn: Turn) -> None:
        """Do what the camera sees of one turn."""

    @abstractmethod
    def _wait(self, seconds: float) -> None: ...

    def play(self) -> Score:
        dealt, counts = self.turns[0].before, self._score.counts
        rematch = bool(self.game.engine.room.seats.recent_angles(self._time))
        options = {"camera": True, "play-out-the-pile": dealt.house_rules.play_out_the_pile}
        self._tap("new_game", {"game": "nobs", "players": list(dealt.players), "options": options}, "habit")
        try:
            self._arrive()
            for turn in self.turns:
                self._played.append(turn)
                self._come_or_go(turn)
                self._act(turn)
                self._answer()
                self._score_counts(turn)
            self._finish()
        except GivenUpError as error:
            self._fault("given up", str(error))
        taps = sum(
            count for name, count in counts.items() if name.startswith("tap: ") and name != "tap: habit"
        )
        kind = "rematches" if rematch else "first games"
        counts.update({"games": 1, kind: 1, f"taps in {kind}": taps})
        self._score_turns()
        return self._score

    def _arrive(self) -> None:
        self._wait(1)

    @property
    def _record(self) -> Nobs:
        return self.game.host.game

    @property
    def _truth(self) -> Nobs:
        return self._played[-1].after

    def _come_or_go(self, turn: Turn) -> None:
        move, names = turn.move, turn.after.players
        if isinstance(move, Join):
            if not self._record.pile:  # it would be refused, with a word about who has left and the counts
                self._remove_leavers(turn.before)
            if not self._record.pile:
                self._recount(turn.before, confirm=False)
            self._tap("add_player", {"name": move.name, "after": names[move.after or 0]}, "habit")
        elif isinstance(move, Leave) and self._chance.random() > UNANNOUNCED_SHARE:
            self._tap("remove_player", {"name": names[move.player]}, "habit")

    def _questions(self) -> list[Question]:
        """Those that are asked aloud, and any about a card that has been called a foul wrongly."""
        played = self._truth.board.cards
        fouls = played.keys() & {card.seen.cell for card in self.game.host.ledger.fouls}
        wronged = [f"card:{c},{r}" for c, r in fouls if played[c, r] == self._lying.get((c, r))]
        return [it for it in self.game.host.questions() if not it.get("optional") or it["id"] in wronged]

    def _answer(self) -> None:
        while question := next((each for each in self._questions() if each not in self._answered), None):
            self._answered.append(question)
            if tap := self._answer_to(question):
                self._tap(*tap, question["about"])
            elif question["id"] != "result":
                self._fault("unanswered", str(question))
        self._answered = [question for question in self._questions() if question in self._answered]

    def _answer_to(self, question: Question) -> Tap | None:
        """None if no choice is true, and for a result that `_finish` will see to."""
        offered, truth = {each["command"]: each["arguments"] for each in question["choices"]}, self._truth
        cards = [turn for turn in self._played if isinstance(turn.move, Place)]
        if question["id"] == "seats":
            return "played_by", {"name": cards[0].before.next, "first": True}
        if question["id"] == "result":
            return self._about_last_card(cards[-1]) if self._record.ending is Ending.WENT_OUT else None
        if question["id"] == "absent":
            gone = offered["add_player"]["name"] not in truth.seated
            return ("remove_player" if gone else "add_player"), offered["add_player"]
        if question["id"] == "victim":
            targets = [
                it.move.target for it in cards if isinstance(it.move, Place) and it.move.target is not None
            ]
            named = {"name": truth.players[targets[-1]]} if targets else None
            if named and named in (each["arguments"] for each in question["choices"]):
                return "name_victim", named
            return "played_by", {"name": cards[-1].before.next}
        if question["id"] == "stalemate":
            return (next(iter(offered)), {}) if truth.ending else ("put_off", offered["put_off"])
        if question["id"] == "turn":
            return "played_by", {"name": cards[-1].before.next}
        if question["id"] == "dispute":
            return ("trust_record", {}) if "trust_record" in offered else ("put_off", offered["put_off"])
        return self._about_card(offered) if question["about"] == "card" else None

    def _about_last_card(self, last: Turn) -> Tap | None:
        player, truth = self._record.finished[-1], self._truth
        if player in truth.finished:
            return None
        self._fault("false last cards", f"{self._record.hands}, not {truth.hands}")
        if player != last.before.turn:
            return "not_played_by", {}
        return "set_hand", {"name": truth.players[player], "size": truth.hands[player]}

    def _about_card(self, offered: dict[str, dict[str, Any]]) -> Tap:
        where, truth = offered.get("confirm_foul") or offered["ignore_card"], self._truth
        card = self._lying.get(tuple(where.get("cell", ())))
        if card is None:
            return "ignore_card", where
        if "confirm_foul" not in offered:
            return "correct_card", {**where, "id": card.card.id, "rotation": card.rotation}
        if truth.board.cards.get(card.cell) == card:
            left = truth.hands[truth.effects.mover or 0]
            return "accept_foul", {**where, "recount": True} | ({"left": left} if left else {})
        return "confirm_foul", where

    def _finish(self) -> None:
        truth, host = self._truth, self.game.host
        self._wait(1)
        if extra := self._record.board.cards.keys() - truth.board.cards.keys():
            self._fault("stray moves", f"at {sorted(extra)}")
        if truth.finished and not self._record.ending:
            self._fault("endings missed", f"{self._record.hands}, not {truth.hands}")
            self._recount(truth, confirm=False)
        elif not self._record.ending:  # only the players know that no card in any hand fits
            if self._record.pile and not self._record.may_call_stalemate:
                self._recount(truth, confirm=False)
            self._tap(
                "call_stalemate" if self._record.may_call_stalemate else "nobody_can_play", {}, "ending"
            )
        self._answered = []
        self._answer()
        self._remove_leavers(truth)
        if not truth.finished and self._record.hands != truth.hands:
            self._fault("wrong guesses at a stalemate", f"{self._record.hands}, not {truth.hands}")
            self._recount(truth, confirm=True)
        elif self._record.winners == truth.winners:
            self._tap("confirm_result", {}, "ending")
        self._answer()
        if not host.result().winners:
            raise GivenUpError(f"no result, with {self._record.hands} for {truth.hands}")

    def _remove_leavers(self, truth: Nobs) -> None:
        for name in [name for name in self._record.seated if name not in truth.seated]:
            self._tap("remove_player", {"name": name}, "absent")

    def _recount(self, truth: Nobs, *, confirm: bool) -> None:
        """On the page this takes a tap to open the counts, one for each card, and one to save."""
        record = self._record
        hands = {truth.players[player]: truth.hands[player] for player in record.order}
        steps = sum(abs(truth.hands[player] - record.hands[player]) for player in record.order)
        self._score.counts["tap: a recount"] += 1 + steps
        self._tap("set_hands", {"hands": hands, "confirm": confirm}, "a recount")

    def _tap(self, command: str, arguments: dict[str, Any], why: str) -> None:
        self._score.counts[f"tap: {why}"] += 1
        outcome = self.game.engine.step(Request(BOX, command, arguments), self._time)
        if isinstance(outcome.answer, RefusedError):
            self._fault("refused", f"{command} {arguments}: {outcome.answer}")
        self._hear([report.fields | {"tapped": True} for report in outcome.reports])
        while self.game.host.turns.behind:
            self._hear([report.fields for report in self.game.engine.step(None, self._time).reports])
        if self._played and (named := self.game.host.result().winners) not in (None, self._truth.winners):
            self._fault("wrong winners", f"{named}, not {self._truth.winners}")

    def _hear(self, events: list[dict[str, Any]]) -> None:
        for event in events:
            if event["event"] == "drew":
                self._told[event["by"]] += 1
            elif event["event"] == "asked" and event["about"] not in ("seats", "ending"):
                self._fault("other questions", event["text"])

    def _score_counts(self, turn: Turn) -> None:
        """After each card, how sure the referee is of each count, and whether it is right."""
        for player in self._record.order if isinstance(turn.move, Place) else ():
            certainty = self.game.host.turns.certainty(player)
            band = next(least for least in (0.99, SURE_OF_COUNT, 0.8, 0.5, 0) if certainty >= least)
            right = self._record.hands[player] == turn.after.hands[player]
            self._score.counts.update({f"held at {band}": 1, f"right at {band}": right})

    def _score_turns(self) -> None:
        # Passes with the pile empty leave no trace until the next card, so those after the last are left out.
        traceless = itertools.takewhile(
            lambda turn: turn.before.pile == 0 and not isinstance(turn.move, Place), reversed(self._played)
        )
        turns = self._played[: len(self._played) - len(list(traceless))]
        truth = _movers([self.turns[0].before, *(turn.after for turn in turns)])
        missing = truth - _movers(self.game.host.match.states)
        drawn = Counter(
            it.after.players[who] for it in turns for who, n in it.after.effects.draws for _ in range(n)
        )
        self._score.counts.update({"turns": truth.total(), "turns right": truth.total() - missing.total()})
        self._score.counts.update(
            {"draws told": self._told.total(), "false draws": (self._told - drawn).total()}
        )
        if missing:
            self._fault("games with a wrong turn", f"{missing.total()}, the first {next(iter(missing))}")

    def _fault(self, kind: str, detail: str) -> None:
        self._score.counts[kind] += 1
        self._score.faults.append(
            f"game {self._seed}, turn {len(self._played)}, {self._time:.1f} s: {kind}: {detail}"
        )


def _movers(states: Sequence[Nobs]) -> Counter[tuple[Cell | None, bool, int]]:
    """Each turn as the latest card's cell after it, whether it laid that card, and whose it was."""
    return Counter(
        (after.board.last, after.board is not before.board, after.effects.mover)
        for before, after in itertools.pairwise(states)
        if after.effects.mover is not None
    )
