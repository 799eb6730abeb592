"""One game of Nobs at the table: it joins the log, the referee, the lights and the page."""

import math
from collections.abc import Hashable
from typing import Any, cast

from companion.games.nobs import describing, equipment, questions, reports, results, wording
from companion.games.nobs.caller import NobsCaller
from companion.games.nobs.learning import Learner
from companion.games.nobs.log_editor import LogEditor
from companion.games.nobs.naming import Naming
from companion.games.nobs.opening import Opening, lone_balls_laid
from companion.games.nobs.referee import Referee
from companion.games.nobs.signaller import Signaller
from companion.games.nobs.turns import TurnFollower
from companion.keys import BUILT_IN, is_numbered
from companion.rules.log import Line
from companion.rules.nobs.game import Nobs
from companion.rules.nobs.moves import MOST_PLAYERS, NobsLine
from companion.store.records import GameRecord, Result
from companion.table.commands import Answer, Question, RefusedError
from companion.table.host import GameKind, Host
from companion.table.room import Room
from hardware.signals import Cue, Light
from vision.observer import WatchedDeck, Watchlist
from vision.sightings import CameraMoved, Observation, Pile, PileVisit, View

COUNT_PLAYERS = "count-players"  # the option of a game that works out who is playing
ASKS_SEATS = "asks seats"  # in the equipment of every game begun since release 2
REDO_SECONDS = 3.0  # after an undo, before a waiting card is judged again and the redo is lost


class NobsHost(Host[Nobs]):
    def __init__(
        self, kind: GameKind[Nobs], room: Room, record: GameRecord, lent: WatchedDeck | None
    ) -> None:
        """`lent` is a deck from outside the library. A game with one was started on purpose, and stays."""
        super().__init__(kind, room, record)
        self.camera: bool = record.equipment["camera"]
        self.paused = False
        self.editor = LogEditor(self.match, lambda: room.now, timed=self.camera)
        self._counts_players = bool(record.equipment.get(COUNT_PLAYERS))
        has_turns = bool(record.header["players"]) or self._counts_players
        self.turns = TurnFollower(self.editor, room, wanted=self.camera and has_turns)
        self.naming = Naming(self.editor, self.turns, asks=ASKS_SEATS in record.equipment)
        self.referee = Referee(self.editor, self.turns, Opening(room.now, takes_old_board=not has_turns))
        self.ledger = self.referee.ledger
        self.learner = Learner(room, self.ledger, record.equipment.get("key", ""))
        self.signaller = Signaller(self.referee)
        self.caller = NobsCaller(self, self.turns)
        self.put_off: dict[str, str] = {}  # a question's id, and what it was about then
        self.recounted: list[int] = []  # the counts of a stalemate, while they are gone through one by one
        self._lent = lent
        self._told = self.game
        self._asked: set[str] = set()
        self._reminded: list[str] = []
        self._told_of_pile = False
        self._winners_told: Hashable = None
        self._was_near_edge, self._cards_at_edge = False, 0
        self._ticked, self._held_until = False, math.inf
        self._interrupted = False  # by a restart, or by another use of the table
        self.timer.reset(self.game.house_rules.turn_seconds or None)

    @property
    def settled(self) -> bool:
        """Whether the winner can be named."""
        return self.over and self.naming.known

    @property
    def over(self) -> bool:
        """An ending has to be confirmed if it rests on camera play's counts, or on a draw still owed."""
        game = self.game
        return bool(game.ending) and (game.confirmed or not (self.camera or game.awaits_victim))

    @property
    def refereeing(self) -> bool:
        return self.camera and not (self.paused or self.over or self.abandoned)

    @property
    def near_edge(self) -> bool:
        return bool(self.refereeing and self.ledger.view and self.ledger.view.near_edge)

    @property
    def deck_can_grow(self) -> bool:
        return self.camera and self.record.equipment["key"] not in ("", BUILT_IN)

    @property
    def light(self) -> Light:
        if self.settled or self.abandoned:
            return Light.READY
        if self.paused:
            return Light.PAUSED
        light = self.signaller.light
        return Light.UNSURE if self.game.ending and light is not Light.FOUL else light

    @property
    def seat(self) -> int | None:
        """While the buttons answer who began, the pips show the guess."""
        game, asked = self.game, self.yes_or_no
        if asked and asked["id"] == "seats" and not asked.get("optional"):
            return self._seat_of(asked["choices"][0]["label"])
        return self._seat_of(game.next) if game.next else None

    def _seat_of(self, name: str) -> int:
        """A rematch starts one name later, and nobody's number may change with it."""
        player, dealt = self.game.players.index(name), len(self.match.states[0].players)
        if is_numbered(name):
            return min(int(name.split()[1]) or 1, MOST_PLAYERS)
        first = self.record.equipment.get("first seat", 1)
        return int(player + first - 1) % dealt + 1 if player < dealt else min(player + 1, MOST_PLAYERS)

    def rematch_players(self) -> list[str]:
        """Seats that nobody has named are counted again, since people may have come or gone."""
        nameless = self._counts_players and all(map(is_numbered, self.game.seated))
        return [] if nameless else super().rematch_players()

    def rematch_options(self) -> dict[str, Any]:
        names, options = self.rematch_players(), super().rematch_options()
        return options | {"first-seat": self._seat_of(names[0])} if names else options

    def change_players(self, label: str, line: Line) -> None:
        """Somebody who only seemed to have left is not dealt in again."""
        change, absent = cast(NobsLine, line), self.naming.absent
        if absent and change.get("join") == absent:
            self.editor.add(label, *(NobsLine(seat=name) for name in (absent, *self.game.seated)))
            self.corrected()
        else:
            self.play(change, label)

    def play(self, line: NobsLine, label: str = "") -> None:
        """Log a move that somebody tapped or pressed, or refuse it."""
        after, reasons = self.game.follow(line)
        if reasons:
            raise RefusedError("not-now", wording.reasons_text(reasons))
        self.editor.add(label or wording.narrate(self.game, line, after), line)
        self.corrected()

    @property
    def watchlist(self) -> Watchlist:
        if not self.camera:
            return Watchlist()
        used = self.record.equipment
        return Watchlist(
            self._lent or equipment.watched_deck(self.room, used["key"], used["deck"]),
            hands=self.turns.active,
        )

    @property
    def revision_key(self) -> Hashable:
        pending = tuple((cell, card.seen.look) for cell, card in self.ledger.pending.items())
        return super().revision_key, pending, tuple(self.ledger.disputed)

    @property
    def next_due(self) -> float:
        if self.turns.behind:
            return self.room.now
        buzz = self.signaller.next_due(self.room.settings.foul_delay)
        times = (*self.turns.times_due, *questions.times_due(self.referee))
        waits = [self.room.now + time - self.editor.time + 0.001 for time in times if time > self.editor.time]
        return min(super().next_due, buzz, self._held_until, *waits) if self.refereeing else super().next_due

    def note(self) -> dict[str, Any]:
        said = {"paused": self.paused, "put off": dict(self.put_off), **self.ledger.note()}
        return {**super().note(), **said, "turns": self.turns.note()}

    def restore(self, note: dict[str, Any]) -> None:
        super().restore(note)
        self.paused, self.put_off = note["paused"], dict(note.get("put off", {}))
        self.ledger.restore(note)
        self._interrupted = True
        equipment.keep_again(self.room.home, self.record.equipment)
        if "turns" in note:
            self.turns.restore(note["turns"])

    def result(self) -> Result:
        """No name is given a result until it is known to be on the right seat."""
        if not self.naming.known:
            return Result(len(self.match.lines))
        return results.result_of(self.match, self.over)

    def describe(self) -> Answer:
        referee = self.referee if self.refereeing else None
        return {
            **describing.describe(self.match, referee, settled=self.settled, paused=self.paused),
            "camera": self.camera,
            "deck": self.record.equipment["deck"],
            "deck_can_grow": self.deck_can_grow,
            "near_edge": self.near_edge,
            "seat_in_turn": self.seat,
            "tried": self.caller.tried,
            "foul_replay": self.caller.replay,
            "won_already": self._winners,
            "summary": results.summarise(self.match) if self.settled else None,
            "covered": describing.describe_cover(self.room.visibility, referee),
            "follows_turns": self.turns.active,
            "seats": [
                {"name": name, "angle": round(angle) % 360} for name, angle in self.turns.seats.items()
            ],
            "questions": self.questions(),
        }

    def questions(self) -> list[Question]:
        """Who is who comes first at the end, and last before it, since the buttons answer the first."""
        referee, names = self.referee if self.refereeing else None, list(self.naming.questions())
        silent = self.over or (self.game.ending and self.turns.behind)
        asked = [] if silent else list(questions.ask(self.match, referee, self.recounted))
        asked = names + asked if self.game.ending else asked + names
        return [each for each in asked if each["id"] not in self.put_off and not self.abandoned]

    def observe(self, observation: Observation) -> None:
        if isinstance(observation, View):
            self._see(observation)
        elif isinstance(observation, PileVisit) and self.refereeing:
            self.turns.see_visit(observation)
            self.referee.review()
        elif isinstance(observation, Pile) and self.refereeing:
            self.turns.see_pile(observation)
        elif isinstance(observation, CameraMoved) and not (self.refereeing and self.game.board.cards):
            self.room.seats.remember_angles({}, self.room.now)

    def _see(self, view: View) -> None:
        before, had_cards = self.ledger.view, bool(self.game.board.cards)
        self.ledger.opening.see(view, at_start=not self._ticked)
        self.ledger.see(view)
        if self.refereeing:
            self.referee.review()
        # People who have no phone, or no patience, just begin the next game.
        left = self.referee.swept and not (self._lent or self.referee.blind)
        left = left and bool(self.game.ending or not self.rematch_players())
        if (self.over or left) and before and lone_balls_laid(before, view, self.game.deck.values()):
            self.wants = "rematch"
        elif had_cards and not (self.game.board.cards or self.record.header["players"] or self._lent):
            self.wants = "end_game"

    def tick(self) -> None:
        self._follow_blindness()
        self.turns.catch_up()
        if self.room.now >= self._held_until:
            self.corrected()
        room, calls = self.room, self.referee.calls
        self.referee.calls = []
        if self._interrupted and self.game.house_rules.turn_seconds and self.timer.state == "paused":
            self.timer.start()
        self._interrupted = False
        self._follow_draws()
        room.reports += [reports.report_call(call, self.game.board) for call in calls]
        self.signaller.hear(calls, room.now)
        for call in calls:
            if call.late and call.verdict and not call.verdict.legal:
                why = wording.verdict_text(self.game.board, call.placement, call.verdict)
                self.announce(f"That card was a foul, but it stands. {why}", "warn")
        self.caller.follow_foul(self.ledger)
        if self.refereeing:
            room.cues += (cues := self.signaller.due(room.now, room.settings.foul_delay))
            if Cue.FOUL in cues:
                self.caller.tell_foul(self.ledger)
            if self.referee.swept:
                self.timer.pause()
        if (self.refereeing or self.game is not self._told) and self.naming.known:
            self.turns.remember_seats()
        if self.game is not self._told:
            self._tell_news(self._told)
            self._told, self.recounted = self.game, []
        self._tell_winners()
        self.learner.follow_play(self.game.board, over=self.over or self.wants is not None)
        topics = questions.topics(self.game, self.referee)
        self.put_off = {asked: topic for asked, topic in self.put_off.items() if topics[asked] == topic}
        asked = self.questions()
        self.ask_at_box(asked)
        if self.game.players:
            self._report_questions(asked)
        self._watch_edge()
        if not self._ticked and self.camera and self.game.players and not self.match.lines:
            self.caller.tell_seats([self._seat_of(name) for name in self.game.seated])
        self._ticked = True
        self.caller.tell_turn()
        self.caller.tell_questions(asked, at_box=self.yes_or_no if self.camera else None)

    def on_time_up(self) -> None:
        if self.game.house_rules.turn_seconds and self.game.next:
            self.announce(f"Time is up, {self.game.next}.", "warn", topic="timer")
        else:
            super().on_time_up()

    def on_return(self) -> None:
        self._interrupted = True
        self.signaller.hush(self.room.now)
        self.turns.watch_pile(False)

    def after_stepping(self, before: Nobs) -> None:
        self._told, self.recounted = self.game, []
        self.caller.forget_news()
        self.signaller.approving = False
        self.restart_turn_clock()
        if self.camera:
            self.ledger.follow_undo(before.board)
            self.learner.follow_undo(before.board, self.game.board)
            self.turns.follow_undo()
        if self.refereeing:
            self.referee.holding, self._held_until = True, self.room.now + REDO_SECONDS
            self.referee.review()

    def change_equipment(self, used: Line) -> None:
        """The same moves, with a deck that has gained a card."""
        self.match.replay(self.kind.start(self.record.header, used), self.match.entries)
        self.record.equipment, self.record.entries, self._told = used, self.match.entries, self.game
        self.turns.think_again()
        self.learner.deck_changed()

    def corrected(self) -> None:
        """Somebody has changed the log, so the cards on the table are judged again."""
        self.referee.holding, self._held_until = False, math.inf
        if self.refereeing:
            self.referee.review(afresh=True)

    def restart_turn_clock(self) -> None:
        if seconds := self.game.house_rules.turn_seconds:
            self.timer.reset(seconds)
            if self.game.next and self.match.lines and not self.paused:
                self.timer.start()

    def _follow_blindness(self) -> None:
        was_blind, self.referee.blind = self.referee.blind, self.room.picture_spoilt
        if was_blind and not self.referee.blind and self.refereeing:
            self.referee.review()

    def _follow_draws(self) -> None:
        room, turns = self.room, self.turns
        in_sight = room.pile is not None and room.pile.state == "seen" and not room.picture_spoilt
        turns.watch_pile(self.refereeing and in_sight)
        draws = turns.take_news()
        room.reports += [reports.report_draw(name, seen) for name, seen in draws]
        drawn = "inferred" in (self.match.lines or [{}])[-1]
        if self.game.turns_without_card > self._told.turns_without_card and drawn:
            self.signaller.approving = False
            room.cues.append(Cue.PRESS)  # the click that the button would have made
        guessed = draws and any(line.get("unseen") for line in self.match.lines)
        if guessed and not (turns.sees_draws or turns.pile_watched or self._told_of_pile):
            self._told_of_pile = True
            self.announce("I am not seeing draws. Put the pile in my picture, or press Cannot play.", "warn")
        if any(name not in self._reminded for name in turns.debtors):
            self.announce(f"{wording.reminder(turns.debtors)}.", "warn", topic="debt")
            room.cues.append(Cue.UNSURE)
        self._reminded = turns.debtors

    def _watch_edge(self) -> None:
        """A hand can hide the outermost card for a moment, so one board gets one warning."""
        cards, near = len(self.game.board.cards), self.near_edge
        if near and not self._was_near_edge and cards not in (0, self._cards_at_edge):
            self._cards_at_edge = cards
            self.room.cues.append(Cue.EDGE)
            self.say("The board is near the edge of my picture. Slide it along.", topic="edge")
        self._was_near_edge = near and bool(cards)

    def _report_questions(self, standing: list[Question]) -> None:
        """Once for each, though it may fall silent and come up again."""
        self._asked &= {"victim", *(each["id"] for each in standing)}
        for each in standing:
            if not each.get("optional") and each["id"] not in self._asked:
                self._asked.add(each["id"])
                self.room.reports.append(reports.report_question(each))

    def _tell_news(self, before: Nobs) -> None:
        self.caller.tell_moves(before)
        if before.turn_key != self.game.turn_key:
            self.restart_turn_clock()

    @property
    def _winners(self) -> tuple[str, ...] | None:
        return results.winners_of(self.match, self.over) if self.naming.known else None

    def _tell_winners(self) -> None:
        """Again if a correction changes them."""
        winners = self._winners
        told, self._winners_told = self._winners_told, (winners, self.settled)
        if told not in (None, self._winners_told):
            self.caller.tell_win(winners, at_box=self.camera, over=self.settled)
            self.room.cues += [Cue.WIN] * self.settled
