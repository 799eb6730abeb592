"""A simulated table that players reach over, seen through a simulated camera."""

import math
import random
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import cv2
import numpy as np

from companion.simulator import things
from companion.simulator.anatomy import HandShape
from companion.simulator.arms import Arm, Stop
from companion.simulator.camera import Camera
from companion.simulator.conditions import CONDITIONS, Conditions
from companion.simulator.optics import Optics, Size, turned
from companion.simulator.people import Colour, Person, passer_by
from companion.simulator.pile import PileOfBacks
from companion.simulator.things import Thing
from vision.sightings import Cell, Image, Point

PRESS_SECONDS = 0.2  # how long a hand stays on a card that it lays or lifts
DRIFT_WAVELENGTH = 22  # cells
UNTIDY_SHIFT, UNTIDY_TURN = 0.07, math.radians(15) / 1.5  # neighbours then overlap by a tenth or more
RINGING_HZ = 3.1  # of the boom that holds the camera


@dataclass(frozen=True)
class TrueCard:
    """Where a card really is. For scoring only: vision never sees it."""

    id: str
    cell: Cell
    rotation: int
    center: Point
    side: float  # pixels
    in_picture: bool


@dataclass(frozen=True)
class _Laid:
    id: str
    rotation: int
    offset: Point
    twist: float


class Tabletop:
    """Gestures queue up and play out as `frame` is called; other changes show in the next frame."""

    def __init__(
        self,
        pictures: Mapping[str, Image],
        conditions: Conditions = CONDITIONS["plain"],
        seed: int = 0,
        size: Size = (2304, 1296),
        back: Image | None = None,
    ) -> None:
        self._pictures = pictures
        self._seed = seed
        self._chance = random.Random(seed)
        self._drift_phase = self._chance.uniform(0, 2 * math.pi)
        self._camera = Camera(conditions, size, seed)
        self._board_shift: Point = (0, 0)
        self._board_turn = 0.0
        self._cards: dict[Cell, tuple[_Laid, Thing]] = {}
        self.back = things.printed(things.card_back() if back is None else back, conditions, seed)
        self.clutter = things.clutter(self.back, self.optics) if conditions.clutter else []
        self.untidy = 0.0  # the share of cards that are laid carelessly
        self.pile: PileOfBacks | None = None
        self._queue: deque[Callable[[], Arm | None]] = deque()
        self._arm: Arm | None = None
        self._others: list[Arm] = []
        self._ringing = (0.0, 0.0, 0.0)  # pixels, from and until
        self._time = self._paused_until = 0.0

    @property
    def optics(self) -> Optics:
        return self._camera.optics

    @property
    def conditions(self) -> Conditions:
        return self._camera.conditions

    @property
    def busy(self) -> bool:
        return bool(self._queue) or self._arm is not None

    def frame(self, time: float) -> Image:
        """The camera's picture at this moment. Do not write to it."""
        self._time = time
        if self._arm is None and self._queue and time >= self._paused_until:
            self._arm = self._queue.popleft()()
        if self._arm is not None and not self._arm.advance(time):
            self._arm = None
        self._others = [arm for arm in self._others if arm.advance(time)]
        lying = [*(thing for _, thing in self._cards.values()), *self.clutter]
        lying += self.pile.things if self.pile else []
        figures = [
            arm.figure(self.optics.lean) for arm in (*self._others, self._arm) if arm and not arm.at_home
        ]
        return self._shaken(self._camera.frame(lying, figures, time))

    def skip(self, seconds: float) -> None:
        """Let gestures that have begun get this far before the first frame."""
        for arm in self._others:
            arm.advance(self._time - seconds)

    def _shaken(self, frame: Image) -> Image:
        pixels, start, end = self._ringing
        if not start <= self._time < end:
            return frame
        swing = pixels * (end - self._time) / (end - start)
        swing *= math.sin(2 * math.pi * RINGING_HZ * (self._time - start))
        shift = np.array([[1, 0, 0.8 * swing], [0, 1, 0.6 * swing]])
        return cv2.warpAffine(frame, shift, self.optics.size, borderMode=cv2.BORDER_REPLICATE)

    # Gestures. Without `by`, each is made by somebody new, from any side.

    def reach(
        self,
        stops: Sequence[Stop],
        by: Person | None = None,
        held: Thing | None = None,
        shape: HandShape | None = HandShape.GRIP,
    ) -> None:
        """Any gesture at all. Those below are the usual ones."""
        self._queue.append(lambda: Arm(by or self._anyone(stops[0].place), list(stops), held, shape))

    def pause(self, seconds: float) -> None:
        """Hold up the gestures that follow."""

        def start() -> None:
            self._paused_until = self._time + seconds

        self._queue.append(start)

    @contextmanager
    def meanwhile(self) -> Iterator[None]:
        """Gestures made within this start at once, and nobody waits for them."""
        waiting, self._queue = self._queue, deque()
        yield
        self._others += [arm for start in self._queue if (arm := start())]
        self._queue = waiting

    def withdraw_hands(self) -> None:
        """Every hand that is only resting or fidgeting leaves."""
        for arm in self._others:
            if not (arm.held or any(stop.then for stop in arm.stops)):
                arm.withdraw()

    def lay(
        self,
        card_id: str,
        cell: Cell,
        rotation: int,
        offset: Point = (0, 0),
        twist: float = 0,
        stay: float = PRESS_SECONDS,
        by: Person | None = None,
    ) -> None:
        """Lay a card, `offset` card sides and `twist` degrees further off than sloppiness leaves it."""
        laid = self._sloppy(card_id, rotation, offset, twist)
        thing = self._thing(cell, laid)
        self.reach([Stop(thing.position, stay, lambda: self._cards.update({cell: (laid, thing)}))], by, thing)

    def lift(self, cell: Cell, by: Person | None = None) -> None:
        self.reach([Stop(self.place_of(cell), PRESS_SECONDS, lambda: self._cards.pop(cell)[1])], by)

    def move(
        self,
        cell: Cell,
        to: Cell,
        rotation: int,
        offset: Point = (0, 0),
        twist: float = 0,
        by: Person | None = None,
    ) -> None:
        """Slide, turn or nudge a card without taking it off the table."""

        def let_go() -> None:
            self.put(self._cards.pop(cell)[0].id, to, rotation, offset, twist)

        self.reach([Stop(self.place_of(to), 2 * PRESS_SECONDS, let_go)], by)

    def try_card(
        self, card_id: str, cell: Cell, rotation: int, seconds: float, by: Person | None = None
    ) -> None:
        """Hold a card against the board, quite still, and take it away again."""
        thing = self._thing(cell, self._sloppy(card_id, rotation, (0, 0), 0))
        self.reach([Stop(thing.position, seconds)], by, thing)

    def rest_hand(
        self, cell: Cell, seconds: float, heading: float | None = None, skin: Colour | None = None
    ) -> None:
        person = self._anyone(self.place_of(cell), heading)
        self.reach([Stop(self.place_of(cell), seconds)], replace(person, skin=skin or person.skin))

    def sweep(self) -> None:
        """Clear every card away."""
        x, y = np.mean([self.place_of(cell) for cell in self._cards or [(0, 0)]], axis=0)
        self.reach([Stop((x, y), 3 * PRESS_SECONDS, self._cards.clear, fidget=1.5)])

    def fidget(self, cell: Cell, seconds: float, heading: float, shadow_only: bool = False) -> None:
        """Another player's hand, or only its shadow, moves about here from now on, whatever else happens."""
        stop = Stop(self.place_of(cell), seconds, fidget=0.5)
        self._others.append(Arm(self._anyone(stop.place, heading), [stop], shadow_only=shadow_only))

    def _anyone(self, target: Point, heading: float | None = None) -> Person:
        return passer_by(target, self.optics, self._chance, heading)

    # Changes that take no time

    def put(self, card_id: str, cell: Cell, rotation: int, offset: Point = (0, 0), twist: float = 0) -> None:
        laid = self._sloppy(card_id, rotation, offset, twist)
        self._cards[cell] = laid, self._thing(cell, laid)

    def take(self, cell: Cell) -> None:
        del self._cards[cell]

    def change(self, size: Size | None = None, **conditions: Any) -> None:
        """Switch a lamp, or bump, raise or replace the camera: any fields of `Conditions`."""
        changed = replace(self.conditions, **conditions)
        self._camera = Camera(changed, size or self.optics.size, self._seed)

    def ring(self, pixels: float = 5, seconds: float = 3) -> None:
        """The boom is knocked, and the picture swings by this much, dying away."""
        self._ringing = pixels, self._time, self._time + seconds

    def slide_board(self, shift: Point, turn: float = 0) -> None:
        """Move all the cards together, while the table stays where it is."""
        self._board_shift = (self._board_shift[0] + shift[0], self._board_shift[1] + shift[1])
        self._board_turn += turn
        self._cards = {cell: (laid, self._thing(cell, laid)) for cell, (laid, _) in self._cards.items()}

    def clear_clutter_from(self, cells: Sequence[Cell]) -> bool:
        """Take away whatever lies on or against these cells, and say whether anything did."""
        before = self.clutter
        self.clutter = [thing for thing in before if not any(self._in_the_way(thing, cell) for cell in cells)]
        return len(self.clutter) < len(before)

    # The truth

    def truth(self) -> list[TrueCard]:
        optics, cards = self.optics, []
        for cell, (laid, thing) in self._cards.items():
            corners = optics.to_picture(thing.outline(1))
            x, y = corners.mean(0).tolist()
            side = float(np.linalg.norm(corners - np.roll(corners, 1, 0), axis=1).mean())
            cards.append(TrueCard(laid.id, cell, laid.rotation, (x, y), side, self.shows(cell)))
        return cards

    def shows(self, cell: Cell) -> bool:
        """Whether a card in this cell would lie wholly inside the picture."""
        optics = self.optics
        corners = optics.to_picture(Thing(self.back, self.place_of(cell), self._board_turn, 1.2).outline())
        return bool(((corners >= 0) & (corners < optics.size)).all())

    def has_room(self, cell: Cell) -> bool:
        """Whether a card in this cell would be in the picture and clear of the clutter."""
        return self.shows(cell) and not any(self._in_the_way(thing, cell) for thing in self.clutter)

    def _in_the_way(self, thing: Thing, cell: Cell) -> bool:
        return math.dist(self.place_of(cell), thing.position) < 0.7 * (thing.side + 1)

    def hand_over(self, cell: Cell) -> bool:
        return self._arm is not None and self._arm.covers(self.place_of(cell))

    def hand_rests_on(self, cell: Cell) -> bool:
        return any(arm.covers(self.place_of(cell)) for arm in self._others)

    def place_of(self, cell: Cell) -> Point:
        """The middle of a cell on the table, in card sides."""
        column, row = cell
        wander = self.conditions.drift * np.sin(self._drift_angles(cell))
        flat = np.array([column, row]) * (1 + self.conditions.gap) + wander[::-1] * (-1, 1)
        x, y = (turned(flat, self._board_turn) + self._board_shift).tolist()
        return x, y

    def face_of(self, card_id: str) -> Image:
        return things.printed(self._pictures[card_id], self.conditions, self._seed)

    def _drift_angles(self, cell: Cell) -> Any:
        return 2 * np.pi * np.array(cell) / DRIFT_WAVELENGTH + self._drift_phase

    def _sloppy(self, card_id: str, rotation: int, offset: Point, twist: float) -> _Laid:
        x, y, turn = (
            self.conditions.sloppiness * max(-2, min(2, self._chance.gauss(0, 1))) for _ in range(3)
        )
        if self.untidy and self._chance.random() < self.untidy:
            x, y, turn = (
                most * self._chance.uniform(-1, 1) for most in (UNTIDY_SHIFT, UNTIDY_SHIFT, UNTIDY_TURN)
            )
        return _Laid(card_id, rotation, (offset[0] + x, offset[1] + y), twist + math.degrees(1.5 * turn))

    def _thing(self, cell: Cell, laid: _Laid) -> Thing:
        conditions = self.conditions
        slope = conditions.drift * 2 * np.pi / DRIFT_WAVELENGTH * np.cos(self._drift_angles(cell)).mean()
        x, y = self.place_of(cell)
        return Thing(
            self.face_of(laid.id),
            (x + laid.offset[0], y + laid.offset[1]),
            laid.rotation + laid.twist + self._board_turn + math.degrees(slope),
            things.SLEEVE_SIDE if conditions.sleeves else 1,
        )
