"""Follows whose turn it is from people's arms: gathers clues, and keeps the log to the likeliest story."""

import math
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from companion.games.nobs.clues import Clue, Effect, read_clues
from companion.games.nobs.hypotheses import DEBT_SECONDS, Hypothesis
from companion.games.nobs.inference import LIKELY, Cast, likeliest_log
from companion.games.nobs.ledger import Ledger
from companion.games.nobs.log_editor import LogEditor
from companion.games.nobs.turn_filter import WORK_AT_ONCE, Belief, TurnFilter
from companion.rules.nobs.board import ORIGIN
from companion.rules.nobs.moves import NobsLine
from companion.table.room import Room
from vision.sightings import Pile, PileVisit, Place

REMINDER_SECONDS = 8.0  # that somebody has to pick up a card before being told again
BLINK_SECONDS = 1.5  # no draw fits into a gap this short in watching the pile
MOST_VISITS = 1500  # after which the pile counts as out of sight
MOST_CORRECTED = 2  # cards, as when one went to the wrong player
WORTH_A_WORD = 0.3  # the chance that a card came out of turn
QUICK_HYPOTHESES, PREVIEW_HYPOTHESES = 8, 3  # enough to say whose a card is, and to preview a correction


class Mover(NamedTuple):
    name: str | None
    on_last_card: bool
    out_of_turn: bool = False


class TurnFollower:
    def __init__(self, editor: LogEditor, room: Room, *, wanted: bool) -> None:
        self._editor, self._room, self._wanted = editor, room, wanted
        self._visits: list[Clue] = []
        self._watching: list[float] = []  # when watching the pile began and ended, in turn
        self._emptied_at: float | None = None
        self._set_aside: list[tuple[int, list[float]]] = []  # each undo's depth, and its clues' times
        self._stepped = -1, 0.0  # the latest undo or redo: how many entries the match then had, and when
        self._earlier: dict[str, float] = {}  # the last game's seats
        self._board_angle: float | None = None  # how the board lies in the picture
        self._aspect = 1.0
        self._reported: dict[int, int] = {}  # how many of each player's draws
        self._cast = Cast.of(editor.match.states[0], editor.lines, {})
        self.filter, self._work = TurnFilter(self._cast.start), float(WORK_AT_ONCE)
        self.belief = self._cast.start  # the latest that took every clue into account
        self._news_from: Belief | None = None
        editor.explain = self._explain

    @property
    def active(self) -> bool:
        return self._wanted and self._room.settings.follow_turns

    @property
    def behind(self) -> bool:
        return self.active and self.filter.behind

    @property
    def pile_watched(self) -> bool:
        return self.active and len(self._watching) % 2 == 1

    @property
    def sees_draws(self) -> bool:
        """Whether half of the draws were seen. One is excused, since the first often reveals the pile."""
        taken = self.belief.best.taken
        return self.active and 2 * sum(seen for _, seen in taken) >= len(taken) - 1

    # Clues

    def see_board(self, ledger: Ledger) -> None:
        """Seats are kept against the board's own axes, so that they outlast a camera that is moved."""
        board = self._editor.game.board.cards
        cards = (ledger.seen.get(cell) for cell in board or [ORIGIN])
        sighting = next((card.sighting for card in cards if card and not (board and card.askew)), None)
        if not (sighting and ledger.view and ledger.aligned):
            return
        (left, top), (right, across) = sighting.corners[:2]
        turned = math.degrees(math.atan2(across - top, right - left)) - 90 * ledger.alignment.turns
        self._board_angle, self._aspect = turned, ledger.view.aspect
        if not board:
            earlier = self._room.seats.recent_angles(self._room.now)
            self._earlier = {name: (angle - turned) % 360 for name, angle in earlier.items()}
            self._explain(self._editor.lines)

    def angle_of(self, seat: Place | None) -> float | None:
        if seat is None or not self.active:
            return None
        in_picture = math.degrees(math.atan2((seat[0] - 0.5) * self._aspect, 0.5 - seat[1]))
        return round((in_picture - (self._board_angle or 0)) % 360, 1)

    def watch_pile(self, watched: bool) -> None:
        if not self.active or (watched and len(self._visits) < MOST_VISITS) == self.pile_watched:
            return
        if watched and self._watching and self._editor.time < self._watching[-1] + BLINK_SECONDS:
            self._watching.pop()
        else:
            self._watching.append(self._editor.stamp())

    def see_pile(self, pile: Pile) -> None:
        """A pile that runs out shows how many cards were drawn. One that turns up again was only moved."""
        if self._in_play and pile.state == ("gone" if self._emptied_at is None else "seen"):
            self._emptied_at = self._editor.stamp(pile.time) if pile.state == "gone" else None
            self._editor.reconsider()

    def see_visit(self, visit: PileVisit) -> None:
        if self._in_play and len(self._visits) < MOST_VISITS:
            at = self._editor.stamp(visit.time)
            self._visits.append(Clue(at, self.angle_of(visit.seat), round(visit.took, 2)))
            self._editor.reconsider()

    def mirror(self) -> None:
        self._visits = [clue._replace(angle=clue.angle and -clue.angle % 360) for clue in self._visits]

    @property
    def _in_play(self) -> bool:
        """Before the first card people are dealing, and after the last they are packing up."""
        game = self._editor.game
        return self.active and bool(game.board.cards) and not game.ending

    def follow_undo(self) -> None:
        """An undo sets aside the clues that would put its move straight back, and its redo restores them."""
        match = self._editor.match
        if "undo" in match.entries[-1]:
            self._set_aside.append((match.depth, []))
        elif self._set_aside and self._set_aside[-1][0] == match.depth - 1:
            self._set_aside.pop()
        self._stepped = len(match.entries), self._editor.stamp()
        self._keep_log()

    def _keep_log(self) -> None:
        """Bring the filter round to the log that an undo or a redo has left."""
        lines, undone = self._editor.lines, "undo" in self._editor.match.entries[-1]
        since = max((line.get("at", 0) for line in lines), default=0) - BLINK_SECONDS
        recent = sorted(clue.at for clue in self._observed() if since < clue.at < self._stepped[1])
        while self._editor.explained() != lines and undone and recent and not self.behind:
            self._set_aside[-1][1].append(recent.pop())
        self._news_from = self.belief if self._editor.match.redo_label else None

    def catch_up(self) -> None:
        """Call this once for each step of the engine."""
        if self.behind and self._work > 0:
            if self._stepped[0] == len(self._editor.match.entries):
                self._keep_log()
            else:
                self._editor.reconsider(own_step=False)
        self._work = WORK_AT_ONCE

    def think_again(self) -> None:
        """Weigh every clue now, however long that takes."""
        self._work = math.inf
        self._explain(self._editor.lines)

    # What follows from them

    def mover(self, at: float, angle: float | None) -> Mover:
        """Whoever laid a card then, from that seat."""
        game, clues = self._editor.state_at(at), self.filter.clues
        count = bisect_right(clues, at, key=lambda clue: clue.at)
        belief = self.filter.before(count)
        if not self.active or belief.clues < count or (angle is None and not game.players):
            return Mover(game.next, game.on_last_card)
        watched = self._was_watched(clues[count - 1].at if count else at, at)
        clue = Clue(at, angle, effects=(Effect(),), needs_balls=game.board.needs_balls, watched=watched)
        belief = belief.after(clue._replace(blue_balls=game.house_rules.blue_balls), most=QUICK_HYPOTHESES)
        best, player = belief.best, belief.best.layers[-1]
        out = belief.chance(lambda each: each.layers[-1] == player and not each.turns.hands[player])
        strayed = angle is not None and best.seating.sitter_at(angle) not in (None, player)
        return Mover(self._cast.names[player], out > 0.5, strayed or best.passed_over is not None)

    def preview(self, lines: Sequence[NobsLine]) -> list[NobsLine]:
        """What `explain` would make of another log, worked out roughly and at once."""
        if not self.active or self.behind:
            return list(lines)
        clues = self._read(self._cast, lines)
        return likeliest_log(
            self.filter.preview([clue for clue, _ in clues], PREVIEW_HYPOTHESES), clues, self._cast
        )

    @property
    def seats(self) -> dict[str, float]:
        game, seats = self._editor.game, self.belief.best.seating.seats
        known = {name: seat.angle for name, seat in zip(game.players, seats, strict=False) if seat.sightings}
        return {name: known[name] for name in game.seated if name in known and self.active}

    def certainty(self, player: int) -> float:
        """The chance that the log has this player's count right. With no arms seen, there is no telling."""
        if self._editor.game.board.cards and not self.seats:
            return 0
        hand = self._editor.game.hands[player : player + 1]
        return self.belief.kept * self.belief.chance(
            lambda each: each.turns.hands[player : player + 1] == hand
        )

    @property
    def chance_of_same_seats(self) -> float:
        """That people sit as in the last game, and that the first card is with the right one of them."""
        opener = self.belief.best.layers[:1]
        return self.belief.chance(lambda each: each.remembered and each.layers[:1] == opener)

    def next_likeliest_layer(self) -> str | None:
        """Of the latest card."""
        last = self.belief.best.layers[-1:]
        others = (each.layers[-1] for _, each in self.belief.hypotheses if each.layers[-1:] != last)
        return next((self._cast.names[player] for player in others), None)

    @property
    def out_of_turn(self) -> tuple[str, str] | None:
        """Who laid the latest card and whose turn it was, if it came out of turn and nothing has since."""
        belief, names = self.belief, self._cast.names
        chance = belief.chance(lambda it: it.passed_over is not None)
        if not self.active or self.behind or chance < WORTH_A_WORD:
            return None
        if self._cast.deal is None and len(belief.best.layers) <= len(belief.best.turns.order):
            return None  # the seats are still being found
        return next(
            (names[it.layers[-1]], names[it.passed_over])
            for _, it in belief.hypotheses
            if it.passed_over is not None
        )

    @property
    def debtors(self) -> list[str]:
        """Those who should have picked up a card by now, and were not seen to."""
        if not (due := self.times_due) or not due[0] <= self._editor.time < due[1]:
            return []
        return [
            self._cast.names[player]
            for player in sorted(set(_owing(self.belief.best)))
            if sum(weight for weight, each in self.belief.hypotheses if player in _owing(each)) >= LIKELY
        ]

    @property
    def times_due(self) -> list[float]:
        """The log's times between which people are reminded of what they owe."""
        at = self.belief.best.owed_at
        unwatched = [*self._watching[-1:], *(time for _, aside in self._set_aside for time in aside)]
        if not (self.pile_watched and self._in_play and _owing(self.belief.best)) or at < max(unwatched):
            return []
        return [at + REMINDER_SECONDS, at + DEBT_SECONDS]

    def take_news(self) -> list[tuple[str, bool]]:
        """The draws that have become likely since this was last asked: whose, and whether each was seen."""
        # Draws that only a card out of turn suggests are believed once play has gone on.
        if self.belief is self._news_from or self.out_of_turn or not self._editor.game.players:
            return []
        self._news_from, news, counts = self.belief, [], dict[int, int]()
        for player, seen in self.belief.best.taken:
            counts[player] = count = counts.get(player, 0) + 1
            if count > self._reported.get(player, 0) and self._chance_of_draws(player, count) >= LIKELY:
                self._reported[player] = count
                news.append((self._cast.names[player], seen))
        return news

    def _chance_of_draws(self, player: int, count: int) -> float:
        return self.belief.chance(lambda each: sum(who == player for who, _ in each.taken) >= count)

    def remember_seats(self) -> None:
        """For the next game, in the picture's own terms. Much correcting suggests that they were wrong."""
        states, lines = self._editor.match.states, self._editor.lines
        corrected = sum(
            sum(abs(was - now) for was, now in zip(before.hands, after.hands, strict=True))
            for before, line, after in zip(states, lines, states[1:], strict=False)
            if "hand" in line or "hands" in line
        )
        if self._board_angle is not None and self._editor.game.board.cards:
            angles = {name: angle + self._board_angle for name, angle in self.seats.items()}
            self._room.seats.remember_angles(angles if corrected <= MOST_CORRECTED else {}, self._room.now)

    def note(self) -> dict[str, Any]:
        return {
            "visits": [[clue.at, clue.angle, clue.took] for clue in self._visits],
            "watching": list(self._watching),
            "emptied at": self._emptied_at,
            "set aside": [[depth, list(times)] for depth, times in self._set_aside],
            "earlier": dict(self._earlier),
            "reported": [[player, count] for player, count in self._reported.items()],
        }

    def restore(self, note: Mapping[str, Any]) -> None:
        self._visits = [Clue(at, angle, took) for at, angle, took in note["visits"]]
        self._watching, self._emptied_at = list(note["watching"]), note["emptied at"]
        self._set_aside = [(depth, list(times)) for depth, times in note.get("set aside", ())]
        self._earlier, self._reported = dict(note.get("earlier", {})), dict(note.get("reported", ()))
        self._editor.resume_after(max([0, *self._watching, *(clue.at for clue in self._visits)]))
        self.watch_pile(False)  # until the camera has found it again
        self.think_again()

    def _observed(self) -> list[Clue]:
        aside = {time for _, times in self._set_aside for time in times}
        emptied = [] if self._emptied_at is None else [Clue(self._emptied_at)]
        return [clue for clue in self._visits + emptied if clue.at not in aside]

    def _read(self, cast: Cast, lines: Sequence[NobsLine]) -> list[tuple[Clue, NobsLine | None]]:
        told = [line for line in lines if line.keys().isdisjoint(("inferred", "assumed", "players"))]
        return read_clues(self._editor.match.states[0], cast.names, told, self._observed(), self._was_watched)

    def _explain(self, lines: Sequence[NobsLine]) -> list[NobsLine]:
        """The same log, with what was inferred worked out afresh.

        It stays as it is while that will take more steps, and once its result has been confirmed.
        """
        if not self.active:
            return list(lines)
        cast = Cast.of(self._editor.match.states[0], lines, self._earlier)
        clues = self._read(cast, lines)
        self._work = self.filter.update(cast.start, [clue for clue, _ in clues], self._work)
        if self.filter.behind:
            return list(lines)
        self._cast, self.belief = cast, self.filter.beliefs[-1]
        return list(lines) if lines and "confirmed" in lines[-1] else likeliest_log(self.belief, clues, cast)

    def _was_watched(self, start: float, end: float) -> bool:
        changes = bisect_right(self._watching, start)
        return changes % 2 == 1 and changes == bisect_right(self._watching, end)


def _owing(hypothesis: Hypothesis) -> tuple[int, ...]:
    return hypothesis.debts + hypothesis.overdue
