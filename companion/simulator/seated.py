"""Players in their seats, who act out a game's turns with their arms, bad habits and all."""

import math
import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from companion.rules.nobs.board import Placement
from companion.rules.nobs.moves import CannotPlay, Place
from companion.rules.roster import Leave
from companion.simulator import gestures, mishaps, things
from companion.simulator.camera import optics_of
from companion.simulator.conditions import Conditions
from companion.simulator.optics import UNIT_SQUARE
from companion.simulator.people import outside, seat_people
from companion.simulator.pile import PileOfBacks
from companion.simulator.players import Turn, seating_order, tempting_foul
from companion.simulator.tabletop import Tabletop
from vision.sightings import Image, Point

SMALLEST_PICTURE = (1280, 720)
MARGIN = 2  # card sides from the outermost cards' middles to the picture's edge
ELBOW_ROOM = 2.6  # card sides from the pile or a face-down hand to anything else


@dataclass(frozen=True)
class Habits:
    """How often each thing happens, as a share of the chances for it."""

    foul: float = 0.15  # laid first, and taken back
    hidden_draw: float = 0.35  # the card leaves under the palm
    press: float = 0.05  # "cannot play" is pressed as well as drawn
    forget: float = 0.1  # an owed card is drawn a turn or two late
    overlap: float = 0.15  # the next arm comes in before this one has left
    rest: float = 0.12
    hover: float = 0.08
    touch_pile: float = 0.05  # out of turn, or to square it or move it
    face_down: float = 0.3  # of players, whose cards lie in the picture


@dataclass(frozen=True)
class Laying:
    """This card is now on its way to the table."""

    placement: Placement
    player: int
    legal: bool


@dataclass(frozen=True)
class CannotPlayPress:
    """Somebody presses the button now."""


# A number is how many seconds the players wait, once the gestures so far are over.
Beat = float | Laying | CannotPlayPress


def table_to_fit(
    pictures: Mapping[str, Image], turns: Sequence[Turn], conditions: Conditions, seed: int
) -> Tabletop:
    """A table whose picture is just large enough for the whole of this game."""
    cells = np.array(list(turns[-1].after.board.cards) or [(0, 0)])
    x, y = ((cells.min(0) + cells.max(0)) / 2).tolist()
    conditions = replace(conditions, centre=(x, y))
    around = (cells[:, None] + UNIT_SQUARE * 2 * MARGIN) * (1 + conditions.gap)
    size = np.array(SMALLEST_PICTURE)
    while True:
        width, height = size.tolist()
        pixels = optics_of(conditions, (width, height), seed).to_picture(around)
        cut_off = ((pixels < 0) | (pixels > size)).any((0, 1))
        if not cut_off.any():
            return Tabletop(pictures, conditions, seed, (width, height))
        size += 32 * cut_off


class SeatedPlayers:
    """They keep the pile and their own cards clear of where the board will grow."""

    def __init__(
        self,
        table: Tabletop,
        turns: Sequence[Turn],
        seed: int,
        pile_in_view: bool = True,
        habits: Habits | None = None,
    ) -> None:
        self._table, self._chance, self._habits = table, random.Random(seed), habits or Habits()
        self._board = list(turns[-1].after.board.cards) or [(0, 0)]
        self._pile_in_view = pile_in_view
        self._owed: list[int] = []  # players who have forgotten to draw
        order = seating_order(turns)
        people = seat_people(len(order), table.optics, self._chance)
        self.people = [people[order.index(player)] for player in range(len(order))]
        table.clear_clutter_from(self._board)
        table.pile = None
        place = self.clear_place(table.conditions.centre) if pile_in_view else None
        place = place or outside(self._chance.uniform(0, 360), table.optics, clearance=2)
        self.pile = table.pile = PileOfBacks(table.back, place, turns[0].before.pile, self._chance)
        for person in self.people:
            if self._happens(self._habits.face_down) and (place := self.clear_place(person.shoulder)):
                table.clutter += things.face_down(table.back, place, self._chance.uniform(0, 360), 0.6)

    def _happens(self, share: float) -> bool:
        return self._chance.random() < share

    def clear_place(self, near: Point, width: float = 0) -> Point | None:
        """The nearest place in the picture with room for a card, or for a row that is `width` longer."""
        table, uniform = self._table, self._chance.uniform
        taken = [*map(table.place_of, self._board), *(thing.position for thing in table.clutter)]
        taken += [table.pile.place] if table.pile else []
        inset = table.conditions.card_pixels * np.array([1.2 + width / 2, 1.2])
        shares = np.array([(uniform(0, 1), uniform(0, 1)) for _ in range(80)])
        places = table.optics.to_table(inset + shares * (table.optics.size - 2 * inset))
        gaps = np.maximum(np.abs(places[:, None] - taken) - (width / 2, 0), 0)
        clear = [(x, y) for x, y in places[np.linalg.norm(gaps, axis=2).min(1) > ELBOW_ROOM].tolist()]
        return min(clear, key=lambda place: math.dist(place, near), default=None)

    def play(self, turn: Turn, dropped: bool = False) -> Iterator[Beat]:
        """Queue one turn's gestures, a few at a time. A `dropped` card lands beside its place at first."""
        player = turn.before.turn
        remembering = [
            late for late in self._owed if late == player or turn.after.ending or self._happens(0.5)
        ]
        for late in remembering:
            self._owed.remove(late)
        yield from self._draws(remembering)
        yield from self._fiddle(turn)
        drawers = [drawer for drawer, count in turn.after.effects.draws for _ in range(count)]
        if isinstance(turn.move, Place):
            yield from self._place(turn, turn.move.placement, dropped)
            self._chance.shuffle(drawers)
            for drawer in list(drawers):
                if self._happens(self._habits.forget) and not turn.after.ending:
                    drawers.remove(drawer)
                    self._owed.append(drawer)
        elif isinstance(turn.move, Leave):  # their cards go under the pile
            self.pile.count += turn.after.pile - turn.before.pile
            self.pile.stack(self.pile.place)
        elif isinstance(turn.move, CannotPlay) and self._happens(self._habits.press):
            yield CannotPlayPress()
        yield from self._draws(drawers)
        yield self._chance.uniform(0.1, 0.4) if drawers or isinstance(turn.move, Place) else 1.0

    def _place(self, turn: Turn, placement: Placement, dropped: bool) -> Iterator[Beat]:
        table, player, board = self._table, turn.before.turn, turn.before.board
        person = self.people[player]
        foul = tempting_foul(turn, self._chance) if board.cards and self._happens(self._habits.foul) else None
        if foul and table.has_room(foul.cell):
            table.lay(foul.card.id, foul.cell, foul.rotation, by=person)
            yield Laying(foul, player, legal=False)
            table.lift(foul.cell, person)
            yield 0.4
        column, row = placement.cell
        beside = {(column + 1, row), (column - 1, row), (column, row + 1), (column, row - 1)} - set(
            board.cards
        )
        if dropped and beside:
            cell = self._chance.choice(sorted(beside))
            mishaps.drop_then_slide(
                table, placement.card.id, placement.cell, placement.rotation, cell, person
            )
        else:
            table.lay(placement.card.id, placement.cell, placement.rotation, by=person)
        yield Laying(placement, player, legal=True)

    def _draws(self, drawers: Sequence[int]) -> Iterator[float]:
        for index, drawer in enumerate(drawers, 1):
            how = self._table, self.pile, self.people[drawer], self._happens(self._habits.hidden_draw)
            if index < len(drawers) and drawers[index] != drawer and self._happens(self._habits.overlap):
                with self._table.meanwhile():
                    gestures.draw(*how)
                yield 0.8
            else:
                gestures.draw(*how)
                yield 0.1

    def _fiddle(self, turn: Turn) -> Iterator[float]:
        table, chance, habits = self._table, self._chance, self._habits
        player = self.people[turn.before.turn]
        other = chance.choice([person for person in self.people if person is not player])
        if self._happens(habits.rest):
            idle = other.other_hand()
            gestures.rest_at_edge(
                table, idle, chance.uniform(1, 2.5), chance.uniform(4, 15), chance.choice((0, 0.06))
            )
        if turn.before.board.cards and self._happens(habits.hover):
            places = [table.place_of(chance.choice(sorted(turn.before.board.border())))]
            if self._happens(0.5):
                with table.meanwhile():  # somebody points at the board while the player plays
                    gestures.hover(table, other, places)
            else:
                gestures.hover(table, player, places)
                yield 0.1
        if self._pile_in_view and self.pile.count and self._happens(habits.touch_pile):
            if self._happens(0.25) and (place := self.clear_place(self.pile.place)):
                gestures.move_pile(table, self.pile, other, place)
            else:
                gestures.touch_pile(table, self.pile, other, square=self._happens(0.5))
            yield 0.1
