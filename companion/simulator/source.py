"""Simulated players laying cards on a simulated table, as a source of frames."""

import itertools
import random
from collections.abc import Callable, Iterator
from dataclasses import replace

from companion.decks.deck import Deck
from companion.decks.references import references_of
from companion.rules.nobs.board import Placement
from companion.rules.nobs.moves import Place
from companion.simulator.conditions import CONDITIONS
from companion.simulator.players import Turn, play_game, tempting_foul
from companion.simulator.scene import Scene
from hardware.frames import Frame

FRAME_SECONDS = 0.1
PICTURE_SIZE = (1920, 1080)
CARD_PIXELS = 72
PLAYERS = 4
FOUL_EVERY = 4  # cards, so that a visitor soon sees one
_ROOM = (22, 12)  # the columns and rows that fit the picture with a margin

# A script yields how long the players wait, in seconds, once their arms are out of the way.
Script = Iterator[float]


class SimulatedTable:
    """A source of frames: one game, with fouls, on its own clock."""

    live = False

    def __init__(
        self, deck: Deck, seed: int = 1, script: Callable[["SimulatedTable"], Script] | None = None
    ) -> None:
        self._deck = deck
        self._seeds = itertools.count(seed * 1000)
        self._chance = random.Random(seed)
        pictures = {reference.id: reference.image for reference in reversed(references_of(deck))}
        self.scene = Scene(
            pictures, replace(CONDITIONS["plain"], card_pixels=CARD_PIXELS), seed, PICTURE_SIZE
        )
        self._script = (script or SimulatedTable._one_game)(self)
        self._frames = 0
        self._wait = 0.5

    def read(self) -> Frame | None:
        while not self.scene.busy and self._wait <= 0:
            if (wait := next(self._script, None)) is None:
                return None
            self._wait = wait
        if not self.scene.busy:
            self._wait -= FRAME_SECONDS
        self._frames += 1
        now = self._frames * FRAME_SECONDS
        return Frame(self._frames - 1, now, self.scene.frame(now))

    def close(self) -> None:
        """There is nothing to let go of."""

    def deal(self) -> list[Turn]:
        """A game that fits under the camera, which is aimed at it."""
        for seed in self._seeds:
            turns = list(play_game(self._deck.cards, PLAYERS, seed))
            columns, rows = zip(*turns[-1].after.board.cards or [(0, 0)], strict=True)
            if (
                max(columns) - min(columns) < _ROOM[0] and max(rows) - min(rows) < _ROOM[1]
            ) or seed % 50 == 49:
                break
        self.scene.change(centre=((max(columns) + min(columns)) / 2, (max(rows) + min(rows)) / 2))
        return turns

    def play_card(self, turn: Turn, placement: Placement) -> Script:
        foul = tempting_foul(turn, self._chance) if len(turn.before.board.cards) % FOUL_EVERY == 2 else None
        if foul and self.scene.shows(foul.cell):
            self._lay(foul)
            yield 3.5
            self.scene.lift(foul.cell)
            yield 1.0
        self._lay(placement)
        yield 1.5

    def _lay(self, placement: Placement) -> None:
        self.scene.lay(placement.card.id, placement.cell, placement.rotation)

    def _one_game(self) -> Script:
        for turn in self.deal():
            if isinstance(turn.move, Place):
                yield from self.play_card(turn, turn.move.placement)
