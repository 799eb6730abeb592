"""How arms move: in from the shoulder, by way of some stops, and out again."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from companion.simulator.anatomy import HandShape, bust, elbow_of, limb, painted, painted_bust
from companion.simulator.camera import Figure
from companion.simulator.people import Person
from companion.simulator.things import Thing
from vision.sightings import Point

TRAVEL_SECONDS = 0.4
RISE, HEAD_HEIGHT = 0.3, 5  # card sides above the table: for each side from the fingers, and of a head
HOME = 1.5  # card sides from the shoulder, where a hand starts and ends


@dataclass(frozen=True)
class Stop:
    place: Point
    stay: float = 0  # with none, the hand goes through without slowing
    then: Callable[[], Thing | None] | None = None  # runs as the hand moves on, and gives what it now holds
    travel: float | None = None  # seconds to get here, if not the person's usual
    fidget: float = 0  # card sides that the hand wanders while it stays
    pace: float = 1  # of that wandering


@dataclass
class Arm:
    """One arm's visit to the table. It starts at the first `advance`."""

    person: Person
    stops: list[Stop]
    held: Thing | None = None
    shape: HandShape | None = HandShape.GRIP  # None for a head and shoulders in place of the arm
    shadow_only: bool = False  # somebody between the lamp and the table, out of the picture

    def __post_init__(self) -> None:
        self.tip = self._origin = self._home(self.stops[0].place)
        home = self._home(self.stops[-1].place)
        self.stops = [*self.stops, Stop((home.real, home.imag))]
        self._since: float | None = None

    def _home(self, towards: Point) -> complex:
        way = complex(*towards) - (shoulder := complex(*self.person.shoulder))
        return shoulder + way * HOME / abs(way)

    def advance(self, time: float) -> bool:
        """Move to this moment. False once the arm has gone."""
        self._since = time if self._since is None else self._since
        while self.stops:
            stop, elapsed = self.stops[0], time - self._since
            way = complex(*stop.place) - self._origin
            travel = stop.travel or TRAVEL_SECONDS + self.person.slowness * abs(way)
            if elapsed < travel + stop.stay:
                share = min(elapsed / travel, 1)
                eased = share if stop.travel and not stop.stay else share * share * (3 - 2 * share)
                wander = (
                    stop.fidget
                    * share
                    * complex(math.sin(7 * stop.pace * elapsed), math.cos(5 * stop.pace * elapsed))
                )
                self.tip = self._origin + way * eased + wander
                return True
            self._since += travel + stop.stay
            self._origin = complex(*self.stops.pop(0).place)
            self.held = stop.then() if stop.then else self.held
        return False

    @property
    def at_home(self) -> bool:
        """Whether it is so near the shoulder that none of it can be in the picture."""
        return abs(self.tip - complex(*self.person.shoulder)) < HOME + 0.5

    def withdraw(self) -> None:
        """Leave from here, with the remaining stops undone."""
        self.stops, self._origin, self._since = self.stops[-1:], self.tip, None

    def covers(self, point: Point) -> bool:
        """Whether the hand or forearm is over a card lying here."""
        way = elbow_of(self.person, self.tip) - self.tip
        card = (complex(*point) - self.tip) * abs(way) / way  # along the forearm, and across it
        over = card.real > -0.4 - self.person.grip and abs(card.imag) < 0.5 + 0.6 * self.person.size
        return over and not self.shadow_only and self.shape is not None

    def figure(self, lean: complex) -> Figure:
        """`lean` is how far a thing seems to move over the table for each card side that it is above it."""
        strokes = limb(self.person, self.shape, self.tip) if self.shape else bust(self.person, self.tip)
        seen = [(a + lean * self._height(a), b + lean * self._height(b), width) for a, b, width in strokes]
        paint = painted(self.person, seen) if self.shape else painted_bust(self.person, seen)
        held = self.held and replace(self.held, position=(self.tip.real, self.tip.imag))
        return Figure(strokes, [] if self.shadow_only else paint, held)

    def _height(self, point: complex) -> float:
        return RISE * abs(point - self.tip) if self.shape else HEAD_HEIGHT
