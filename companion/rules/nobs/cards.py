"""Cards, their edges, and how they turn."""

from dataclasses import dataclass
from enum import IntEnum, StrEnum
from functools import cached_property


class Kind(StrEnum):
    BALLS = "balls"
    SHAFT = "shaft"
    HEAD = "head"
    ASSHOLE = "asshole"


class Edge(StrEnum):
    PINK = "pink"
    GREEN = "green"
    ORANGE = "orange"
    CYAN = "cyan"
    WILD = "wild"
    BLANK = "blank"


class Action(StrEnum):
    SKIP = "skip"
    REVERSE = "reverse"
    ALL_DRAW = "all-draw"


class Side(IntEnum):
    TOP = 0
    RIGHT = 1
    BOTTOM = 2
    LEFT = 3


Edges = tuple[Edge, Edge, Edge, Edge]  # indexed by Side
Meaning = tuple[Kind, Action | None, Edges]

ROTATIONS = (0, 90, 180, 270)
RULEBOOK_TALLY = {Kind.BALLS: 16, Kind.SHAFT: 46, Kind.HEAD: 11, Kind.ASSHOLE: 1}


@dataclass(frozen=True)
class Card:
    """A card design. `edges` are top, right, bottom and left as its picture shows them."""

    id: str
    kind: Kind
    edges: Edges
    action: Action | None = None
    name: str | None = None
    copies: int = 1

    @classmethod
    def unnamed(cls, like: "Card | None") -> "Card":
        """Stands in for a card that could not be read. It has no id, and moves the turn as `like` does."""
        kind = Kind.ASSHOLE if like and like.kind is Kind.ASSHOLE else Kind.SHAFT
        return cls("", kind, (Edge.BLANK,) * 4, like.action if like else None)

    def turned(self, rotation: int) -> Edges:
        """The edges after turning the card clockwise by this many degrees."""
        turns = rotation // 90
        edges = self.edges
        return edges[-turns % 4], edges[(1 - turns) % 4], edges[(2 - turns) % 4], edges[(3 - turns) % 4]

    def meaning(self, rotation: int) -> Meaning:
        """All that the rules can tell about the card when it lies this way round."""
        return self.kind, self.action, self.turned(rotation)

    @cached_property
    def family(self) -> Meaning:
        """Equal for cards that are interchangeable, whichever way their pictures are drawn."""
        return self.kind, self.action, min(self.turned(rotation) for rotation in ROTATIONS)
