"""What hands do besides laying cards: at the pile, at rest, and drawing with a finger."""

import itertools
import math
from collections.abc import Iterator, Sequence

import numpy as np

from companion.simulator.anatomy import HandShape
from companion.simulator.arms import Stop
from companion.simulator.people import Person
from companion.simulator.pile import PileOfBacks
from companion.simulator.tabletop import Tabletop
from companion.simulator.things import Thing
from vision.sightings import Cell, Point

PICK_SECONDS = 0.35  # to get a card off the pile
WIPE_SECONDS = 0.3  # for each stroke


def draw(
    table: Tabletop, pile: PileOfBacks, by: Person, hidden: bool = False, stay: float = PICK_SECONDS
) -> None:
    """The top card leaves in the hand: its back showing, or `hidden` under the palm."""

    def take() -> Thing | None:
        card = pile.draw()
        return None if hidden else card

    table.reach([Stop(pile.place, stay, take)], by)


def touch_pile(table: Tabletop, pile: PileOfBacks, by: Person, square: bool = False) -> None:
    tidy = (lambda: pile.stack(pile.place)) if square else None
    table.reach([Stop(pile.place, PICK_SECONDS * (1 + square), tidy, fidget=0.06)], by)


def move_pile(table: Tabletop, pile: PileOfBacks, by: Person, to: Point) -> None:
    table.reach(
        [Stop(pile.place, PICK_SECONDS, pile.lift), Stop(to, PICK_SECONDS, lambda: pile.stack(to))], by
    )


def hover(table: Tabletop, by: Person, places: Sequence[Point]) -> None:
    """Dither over each place, and leave it as it was."""
    table.reach([Stop(place, 0.4, fidget=0.12) for place in places], by)


def rest(table: Tabletop, by: Person, place: Point, seconds: float, fidget: float = 0) -> None:
    """A hand lies with its fingertips here while play goes on, or until `withdraw_hands`."""
    with table.meanwhile():
        table.reach([Stop(place, seconds, fidget=fidget)], by, shape=HandShape.FLAT)


def _inside_edge(table: Tabletop, by: Person, depth: float) -> Point:
    """The place about `depth` card sides into the picture from where somebody sits."""
    size = np.array(table.optics.size)
    edge = table.optics.to_table(np.clip(table.optics.to_picture(by.shoulder), 0, size))
    x, y = edge + (edge - by.shoulder) * depth / math.dist(edge, by.shoulder)
    return x, y


def hold_fan(table: Tabletop, by: Person, fan: Thing, depth: float) -> None:
    """A hand of cards sways at the picture's edge, from before the next frame until the end."""
    stop = Stop(_inside_edge(table, by, depth), math.inf, travel=1e-6, fidget=0.35, pace=0.1)
    with table.meanwhile():
        table.reach([stop], by, fan)


def lean_in(table: Tabletop, by: Person, depth: float, seconds: float) -> None:
    with table.meanwhile():
        table.reach(
            [Stop(_inside_edge(table, by, depth - 2), seconds, travel=0.8, fidget=0.15, pace=0.3)],
            by,
            shape=None,
        )


def drink(table: Tabletop, glass: Thing, by: Person) -> None:
    """The glass is carried out of the picture, and put back."""

    def lift() -> Thing | None:
        if glass not in table.clutter:
            return None
        table.clutter.remove(glass)
        return glass

    def put_back() -> None:
        table.clutter = [*(each for each in table.clutter if each is not glass), glass]

    away = Stop(_inside_edge(table, by, -2), 1.5)
    table.reach(
        [Stop(glass.position, PICK_SECONDS, lift), away, Stop(glass.position, PICK_SECONDS, put_back)], by
    )


def hand_over(table: Tabletop, pile: PileOfBacks, by: Person, to: Person) -> Iterator[float]:
    """Somebody near the pile draws, and the card's owner reaches out for it. Yields how long to wait."""
    (x, y), way = np.add(pile.place, to.shoulder) / 2, np.subtract(to.shoulder, pile.place)
    across, down = way / np.hypot(*way) * 0.6
    with table.meanwhile():
        table.reach([Stop(pile.place, PICK_SECONDS, pile.draw), Stop((x, y), 0.6, lambda: None)], by)
    yield 1.0
    table.reach([Stop((x + across, y + down), 0.5, lambda: Thing(table.back, (x, y), 0))], to)
    yield 0.1


def rest_at_edge(table: Tabletop, by: Person, depth: float, seconds: float, fidget: float = 0) -> None:
    """A hand rests about `depth` card sides into the picture."""
    rest(table, by, _inside_edge(table, by, depth), seconds, fidget)


def rest_beside(
    table: Tabletop, by: Person, cell: Cell, seconds: float, fidget: float = 0, gap: float = 0.33
) -> None:
    """The same, `gap` card sides short of a cell."""
    middle = table.place_of(cell)
    way = np.subtract(by.shoulder, middle) / math.dist(by.shoulder, middle)
    x, y = middle + way * (np.abs(way).sum() / 2 + gap + fidget)
    rest(table, by, (x, y), seconds, fidget)


def trace(table: Tabletop, by: Person, path: Sequence[Point], speed: float = 3) -> None:
    """A pointing finger follows a path, at `speed` card sides a second."""
    legs = [
        Stop(end, travel=math.dist(start, end) / speed)
        for start, end in itertools.pairwise(path)
        if start != end
    ]
    table.reach([Stop(path[0], 0.3), *legs, Stop(path[-1], 0.2, travel=0.01)], by, shape=HandShape.POINT)


def wipe(table: Tabletop, by: Person, start: Point, end: Point, strokes: int = 5) -> None:
    """A flat hand goes to and fro."""
    turns = [Stop((end, start)[stroke % 2], 0.01, travel=WIPE_SECONDS) for stroke in range(strokes)]
    table.reach([Stop(start), *turns], by, shape=HandShape.FLAT)
