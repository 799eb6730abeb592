"""Plays a game in under a second, with no pixels: what vision would report is made up, errors and all."""

import math
import random
from collections.abc import Iterator, Sequence

from companion.bench.play_answers import HonestPlayers
from companion.games.nobs.seating import turn_between
from companion.games.nobs.watching import WatchedGame
from companion.rules.nobs.moves import Place
from companion.simulator.players import Turn, seating_order
from vision.sightings import Cell, Observation, Pile, PileVisit, Reading, Sighting, View

TURN_SECONDS = 3.0
STRAY_SHARE, ARMLESS_SHARE, LATE_SHARE = 0.03, 0.03, 0.1  # of reaches, and of cards that are owed
TOOK_LOG_ODDS = 3.0  # the mean for a real draw. A variance of twice that makes `took` a true probability.


class MadeUpVision:
    """Each table has its own seats and habits, from its seed."""

    def __init__(
        self, turns: Sequence[Turn], table_seed: int, seed: int, *, pile_in_view: bool = True
    ) -> None:
        table, order = random.Random(table_seed), seating_order(turns)
        first, step = table.uniform(0, 360), table.choice((-360, 360)) / len(order)
        self._seats = {who: first + step * (at + table.uniform(-0.25, 0.25)) for at, who in enumerate(order)}
        self._scatter, self._pile_angle = table.uniform(8, 18), table.uniform(0, 360)
        self._missed, self._idle = table.uniform(0.02, 0.1), table.uniform(0.02, 0.25)
        self._handed = table.choice((0, 0, 0.3, 0.8))  # of the draws of those across the table from the pile
        self._chance, self._in_view = random.Random(seed), pile_in_view
        self._cards: dict[Cell, Sighting] = {}
        self._late: list[int] = []
        self.time = 0.0

    def start(self) -> Iterator[Observation]:
        yield View()
        yield Pile(self.time, (0.2, 0.5), "seen" if self._in_view else "unknown")

    def watch(self, turn: Turn) -> Iterator[Observation]:
        chance, late = self._chance, self._late
        if chance.random() < self._idle:
            yield from self._visit(chance.choice([*turn.before.order, turn.before.turn]), -TOOK_LOG_ODDS)
        owed = [player for player, count in turn.after.effects.draws for _ in range(count)]
        self._late = []
        if isinstance(turn.move, Place):
            self.time += TURN_SECONDS
            laid, corners = turn.move.placement, ((0, 0), (1, 0), (1, 1), (0, 1))
            reading, arm = Reading(laid.card.id, laid.rotation, 1), self._arm(turn.before.turn)
            self._cards[laid.cell] = Sighting(laid.cell, corners, (reading,), True, 1, False, self.time, arm)
            yield View(dict(self._cards), aspect=1, time=self.time)
            self._late = [player for player in owed if chance.random() < LATE_SHARE and not turn.after.ending]
            owed = chance.sample(
                [player for player in owed if player not in self._late], len(owed) - len(self._late)
            )
        for player in owed + late:
            nearest = min(turn.after.order, key=self._from_pile)
            handed = self._from_pile(player) > 110 and chance.random() < self._handed
            if chance.random() > self._missed:
                yield from self._visit(nearest if handed else player, TOOK_LOG_ODDS)
        if self._in_view and turn.before.pile and not turn.after.pile:
            yield Pile(self.time + 0.1, None, "gone")
        elif self._in_view and turn.after.pile and not turn.before.pile:
            yield Pile(self.time + 0.1, (0.2, 0.5), "seen")

    def _from_pile(self, player: int) -> float:
        return abs(turn_between(self._seats[player], self._pile_angle))

    def _visit(self, player: int, log_odds: float) -> Iterator[PileVisit]:
        self.time += TURN_SECONDS
        took = 1 / (1 + math.exp(-self._chance.gauss(log_odds, math.sqrt(2 * TOOK_LOG_ODDS))))
        if self._in_view:
            yield PileVisit(self.time, self._arm(player), took)

    def _arm(self, player: int) -> tuple[float, float] | None:
        chance = self._chance
        stray = chance.random() < STRAY_SHARE
        angle = math.radians(
            chance.uniform(0, 360) if stray else chance.gauss(self._seats[player], self._scatter)
        )
        return None if chance.random() < ARMLESS_SHARE else (0.5 + math.sin(angle), 0.5 - math.cos(angle))


class ClueGame(HonestPlayers):
    def __init__(self, turns: Sequence[Turn], seed: int, pile_in_view: bool = True) -> None:
        super().__init__(WatchedGame(turns[0].before.deck.values(), []), turns, seed)
        self._vision = MadeUpVision(turns, seed // 2, seed, pile_in_view=pile_in_view)
        self._see(self._vision.start())

    @property
    def _time(self) -> float:
        return self._vision.time

    def _act(self, turn: Turn) -> None:
        self._lying = dict(turn.after.board.cards)
        self._see(self._vision.watch(turn))

    def _wait(self, seconds: float) -> None:
        self._vision.time += seconds
        self._see(iter([None]))

    def _see(self, events: Iterator[Observation | None]) -> None:
        for event in events:
            self._hear([report.fields for report in self.game.engine.step(event, self._time).reports])
