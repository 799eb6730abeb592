"""What vision is given, and what it reports."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from numpy.typing import NDArray

Image = NDArray[Any]  # uint8, height x width x 3, in OpenCV's BGR order
Cell = tuple[int, int]  # column, row
Point = tuple[float, float]
# Across and down, in fractions of the picture's width and height, so that it outlives a change of resolution.
# It is 0 to 1 inside the picture, and beyond that for a seat.
Place = tuple[float, float]
Side = Literal["left", "right", "top", "bottom"]
Corners = tuple[Point, Point, Point, Point]  # top left, then clockwise, along the grid's axes


@dataclass(frozen=True)
class Reference:
    """The picture of one card."""

    id: str
    image: Image
    # One opaque label per quarter turn. Readings with equal labels are interchangeable, so doubt
    # between them is no doubt. Without labels, every card and turn is its own meaning.
    meanings: tuple[Hashable, Hashable, Hashable, Hashable] | None = None
    # A card back: recognised so that it can be ignored for certain, and never reported.
    ignored: bool = False
    learnt: bool = False  # taken in play, and consulted only when the deck's own pictures leave doubt


@dataclass(frozen=True)
class Reading:
    """One guess at a card."""

    id: str
    rotation: int  # degrees clockwise from the card's picture, relative to the grid's axes
    score: float
    learnt: bool = False  # it rests on a picture that was learnt in play


@dataclass(frozen=True)
class Sighting:
    """A face-up card on the table."""

    cell: Cell
    corners: Corners
    readings: tuple[Reading, ...]  # up to three that differ in meaning, likeliest first
    sure: bool  # the first reading can be trusted
    confidence: float  # 0 to 1
    askew: bool = False  # it lies between cells, or too crooked; `cell` is the nearest
    since: float = field(default=0.0, compare=False)  # when it was laid, which may be long before it was read
    laid_from: Place | None = field(default=None, compare=False)  # where the arm that laid it points back to
    picture: Image | None = field(default=None, compare=False, repr=False)  # straightened, as last seen
    not_in_deck: bool = False  # it is wholly in view, and looks like none of the deck's pictures

    @property
    def center(self) -> Point:
        a, b, c, d = self.corners
        return (a[0] + b[0] + c[0] + d[0]) / 4, (a[1] + b[1] + c[1] + d[1]) / 4


@dataclass(frozen=True)
class View:
    """The whole table as the watcher now believes it to be."""

    # Includes cards that are under a hand or have left the picture, in the order they appeared.
    cards: Mapping[Cell, Sighting] = field(default_factory=dict)
    # Goes up when the watcher starts a new grid, whose cells have no relation to the last one's.
    grid: int = 0
    in_picture: frozenset[Cell] = frozenset()  # every cell that lies wholly inside the picture
    hidden: frozenset[Cell] = frozenset()  # cells on or beside the board that something covers just now
    near_edge: bool = False  # a card beside the board could fall outside the picture
    aspect: float = 16 / 9  # the picture's width over its height
    deck: Hashable = None  # the key of the deck that was watched for
    other_deck: bool = False  # three cards have been laid that match nothing in this deck
    strangers: tuple[Image, ...] = field(default=(), compare=False, repr=False)  # those cards, straightened
    time: float = field(default=0.0, compare=False)


@dataclass(frozen=True)
class Thrown:
    """Dice have come to rest."""

    faces: tuple[int, ...]
    sure: bool
    time: float


@dataclass(frozen=True)
class Visibility:
    """What keeps the table from being read. Reported whenever that changes."""

    why: Literal["hand", "flicker", "bright", "dark", "blur", "shaking"] | None  # None: all is clear
    time: float
    cell: Cell | None = None  # where the hand is in the way


@dataclass(frozen=True)
class Hand:
    """One hand in one frame."""

    track: int  # the same for as long as this arm stays in view
    tip: Place
    pose: Literal["point", "flat", "other"]
    seat: Place  # where the arm points back to
    finger_width: float  # as a fraction of the picture's width


@dataclass(frozen=True)
class Hands:
    """Reported for each frame with a hand in it, and once more, empty, when the last has gone."""

    hands: tuple[Hand, ...]
    time: float
    aspect: float  # the picture's width over its height


@dataclass(frozen=True)
class Reached:
    """An arm came in and has left."""

    track: int
    since: float
    time: float  # when it was last seen
    seat: Place
    side: Side  # where its owner sits
    pauses: tuple[Place, ...]


@dataclass(frozen=True)
class PileVisit:
    """An arm paused at the draw pile. Reported soon after it leaves."""

    time: float  # when it left the pile
    seat: Place | None  # None if only the pile was seen to change
    took: float  # the evidence that a card went with it: 0 none did, 0.5 no telling, 1 seen in the hand


@dataclass(frozen=True)
class Pile:
    """What is known of the draw pile. Reported whenever that changes; until then it is unknown."""

    time: float
    at: Place | None  # None while it is unknown
    # Only while it is "seen" would a draw be noticed. An arm that passes over it does not make it "hidden".
    state: Literal["unknown", "seen", "hidden", "gone"]


@dataclass(frozen=True)
class CameraMoved:
    """The camera was bumped or turned, so that every place is now somewhere else in the picture."""

    time: float
    transform: tuple[float, ...] | None  # a 3 x 3 matrix by rows, from old places to new; None if unknown

    def follow(self, place: Place) -> Place:
        """Where a place from before the move is now. It stays put if the move is unknown."""
        if self.transform is None:
            return place
        rows = self.transform[:3], self.transform[3:6], self.transform[6:]
        x, y, scale = (a * place[0] + b * place[1] + c for a, b, c in rows)
        return x / scale, y / scale


Observation = View | Thrown | Visibility | Hands | Reached | PileVisit | Pile | CameraMoved
