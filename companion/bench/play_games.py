"""Plays one whole game on the simulated table, and counts what the referee gets right."""

import json
import math
from collections.abc import Mapping, Sequence
from typing import Any

from companion.bench.play_answers import GivenUpError, HonestPlayers
from companion.bench.play_mishaps import DROPPED, MishapMaker
from companion.rules.nobs.board import Cell
from companion.rules.nobs.moves import Place
from companion.rules.nobs.placing import Reason
from companion.simulator.conditions import Conditions
from companion.simulator.party import PartyGuests
from companion.simulator.players import Turn
from companion.simulator.rehearsal import Rehearsal
from companion.simulator.seated import CannotPlayPress, Laying, table_to_fit
from hardware.signals import Cue
from vision.sightings import Image

SILENCE_SECONDS = 3.0  # a card may go this long with neither a verdict nor a reason
REACTION_SECONDS = 1.0  # before people act on an amber light, a warning or a foul
TRIES = 3  # a card with no verdict is lifted and laid again; after this many the game is given up


class SimulatedGame(HonestPlayers):
    mishap_share = 0.12  # of cards, before which something goes wrong

    def __init__(
        self,
        pictures: Mapping[str, Image],
        table: Rehearsal,
        conditions: Conditions,
        turns: Sequence[Turn],
        seed: int,
        pile_in_view: bool = True,
    ) -> None:
        """An even seed and the next seat their players alike."""
        super().__init__(table.game, turns, seed)
        self._table = table
        self._scene = table.scene = table_to_fit(pictures, turns, conditions, seed)
        self._players = PartyGuests(self._scene, turns, seed // 2, pile_in_view)
        self._mishap = MishapMaker(self._scene, self._players, self._chance)
        self._events: list[dict[str, Any]] = []  # since the latest card set out
        self._blind: tuple[str, float, bool] | None = None  # why, when people act, and if they have before
        self._buzz_due = False

    @property
    def _time(self) -> float:
        return self._table.time

    def _arrive(self) -> None:
        for seconds in self._players.arrive(self.turns):
            self._wait(seconds)

    def _act(self, turn: Turn) -> None:
        self._wait(0)  # for the last turn's gestures to end
        unlucky = self._chance.random() < self.mishap_share
        if unlucky and isinstance(turn.move, Place) and turn.before.board.cards:
            self._mishap.start(turn, turn.move.placement.cell)
            self._score.counts["mishaps"] += 1
            self._wait(0.5)
        for beat in self._players.play(turn, dropped=self._mishap.name == DROPPED):
            if isinstance(beat, Laying):
                self._follow(beat)
            elif isinstance(beat, CannotPlayPress):
                self._tap("press", {"button": "cannot_play"}, "habit")
            else:
                self._wait(beat)
        self._mishap.end()

    # A card, from the hand setting out to its verdict

    def _follow(self, laying: Laying) -> None:
        card, person = laying.placement, self._players.people[laying.player]
        self._lying[card.cell], self._buzz_due = card, not laying.legal
        self._score.counts.update(["placements", *([] if laying.legal else ["fouls"])])
        for attempt in range(TRIES):
            self._await_verdict(laying, counted=not attempt)
            if not laying.legal:
                self._wait(REACTION_SECONDS)
                del self._lying[card.cell]
                return
            if card.cell not in self._record.board.cards or card.cell in self._record.board.unnamed:
                self._answer()
            recorded = self._record.board.cards.get(card.cell)
            if recorded and recorded.meaning == card.meaning:
                return
            self._mishap.end()
            self._scene.lift(card.cell, person)
            self._wait(REACTION_SECONDS)
            self._scene.lay(card.card.id, card.cell, card.rotation, by=person)
            self._score.counts["laid again"] += 1
        raise GivenUpError(f"{card.card.id} at {card.cell} is not on the record")

    def _await_verdict(self, laying: Laying, counted: bool) -> None:
        cell, table = laying.placement.cell, self._table
        self._events, let_go, excused = [], table.time, math.inf
        while self._scene.busy or not (self._verdict(cell) or table.time > let_go + 2 * SILENCE_SECONDS):
            self._step()
            let_go = table.time if self._scene.hand_over(cell) else let_go
            if self._blind or self._amber(cell):
                excused = min(excused, table.time)
            if self._amber(cell) and not self._scene.busy and table.time > excused + REACTION_SECONDS:
                self._answer()
        if not counted:
            return
        verdict, card = self._verdict(cell), laying.placement
        where = f"{card.card.id} at {cell}, {card.rotation}: {json.dumps(self._events)}"
        if min(excused, verdict["time"] if verdict else math.inf) > let_go + SILENCE_SECONDS:
            self._fault("silent", where)
        if (outcome := self._outcome(laying)) != "right":
            self._fault(outcome, where)
        elif verdict:
            self._score.counts["right"] += 1
            self._score.latencies += [verdict["time"] - let_go] if excused == math.inf else []

    def _verdict(self, cell: Cell) -> dict[str, Any] | None:
        placed = (event for event in self._about(cell) if event["event"] == "placed")
        return next((event for event in placed if not _rests_on_a_count(event)), None)

    def _amber(self, cell: Cell) -> bool:
        return any(event["event"] == "unsure" or _rests_on_a_count(event) for event in self._about(cell))

    def _about(self, cell: Cell) -> list[dict[str, Any]]:
        return [event for event in self._events if event.get("cell") == list(cell)]

    def _outcome(self, laying: Laying) -> str:
        card = laying.placement
        if not (verdict := self._verdict(card.cell)):
            return "amber" if self._amber(card.cell) else "missed"
        if verdict["legal"] != laying.legal:
            return "false foul" if laying.legal else "foul passed"
        if self._record.deck[verdict["id"]].meaning(verdict["rotation"]) != card.meaning:
            return "misread"
        return "amber" if verdict.get("tapped") else "right"

    # Time

    def _wait(self, seconds: float) -> None:
        """Play out the gestures, and then wait."""
        while self._scene.busy:
            self._step()
        for _ in range(round(seconds * self._table.frames_a_second)):
            self._step()

    def _step(self) -> None:
        moment = self._table.step()
        self._score.counts.update(frames=1, microseconds=round(1e6 * moment.cost))
        self._hear(moment.events)
        if self.game.observer.mirrored or (self._table.view and self._table.view.other_deck):
            self._score.counts["frames taken for mirrored or of another deck"] += 1
        if Cue.FOUL in moment.cues and self._buzz_due:
            self._score.counts["fouls buzzed"] += 1
        elif Cue.FOUL in moment.cues:
            self._fault("wrong buzzes", json.dumps(self._events[-3:]))
        if self._blind and moment.time >= self._blind[1]:
            why, _, again = self._blind
            if again and not self._mishap.excuses(why):
                self._fault("needless warnings", f"{why}, which has not cleared")
            self._mishap.remedy(why)
            self._blind = why, moment.time + SILENCE_SECONDS, True

    def _hear(self, events: list[dict[str, Any]]) -> None:
        super()._hear(events)
        for event in events:
            self._events.append({**event, "time": round(self._table.time, 3)})
            if event["event"] == "clear":
                self._blind = None
            elif event["event"] == "blind":
                self._blind = event["why"], self._table.time + REACTION_SECONDS, False
                self._score.counts["warnings"] += 1
                if not self._mishap.excuses(event["why"]):
                    self._fault("needless warnings", event["why"])

    def _fault(self, kind: str, detail: str) -> None:
        super()._fault(kind, f"({self._mishap.name}) {detail}" if self._mishap.name else detail)


def _rests_on_a_count(event: dict[str, Any]) -> bool:
    """Such a verdict is an amber question."""
    return event.get("reasons") in ([Reason.ALREADY_PLAYED], [Reason.MUST_FINISH_WITH_HEAD])
