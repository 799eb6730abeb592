"""What is believed of one place on the table, and the one rule by which a reading changes that."""

import math
from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from enum import Enum

import numpy as np

from vision.cards.poses import Array
from vision.scene.visibility import Cause
from vision.sightings import Corners, Image, Place, Sighting

BELIEVED = 0.7  # the share of the evidence from which something is taken to be so
# Weights of readings. One plain one is believed, or three doubtful ones that agree, or twelve faint ones.
PLAIN, DOUBTFUL, FAINT, HELD = 1.0, 0.36, 0.1, 0.0


class Holds(Enum):
    """What a place can hold, besides each meaning of the deck."""

    NOTHING = "bare table"
    UNNAMED = "a card that cannot be named for sure"
    SQUARE = "something square that is like no card of the deck"


@dataclass(eq=False)
class Spot:
    """A place where a card lies, or may."""

    sighting: Sighting  # the reading behind the belief; until there is one, the latest
    laid_at: Sighting  # the reading by which it was given its cell
    table: Array  # the colours that would show if it went
    since: float  # when it was let go
    witnessed: bool  # it came as a change, and did not lie there from the start
    holds: Hashable = Holds.NOTHING
    evidence: dict[Hashable, float] = field(default_factory=lambda: {Holds.NOTHING: 1.0})
    signature: Array = field(default_factory=lambda: np.zeros(0))
    picture: Image | None = None
    looked_at: float = -math.inf
    in_doubt: bool = True  # another look would tell more, though nothing moves
    found_at: float = 0
    seat: Place | None = None  # of whoever laid it
    seat_for: float = -math.inf  # the `since` that goes with that
    weighed: bool = False  # it has had its say on whether the picture is mirrored
    focus: float = 0  # at its best, since some art is soft in any focus
    held: bool = False  # at the last look
    at_edge: bool = False  # it has been where people hold their cards, though it may have crept further in
    drifts: int = 0  # how often it has crept along by itself, as only a card in a hand does
    obscured: bool = False  # something that is neither a card nor the table showed at the last look
    fault: Cause | None = None  # what spoilt that look

    @property
    def corners(self) -> Corners:
        return self.sighting.corners

    @property
    def reported(self) -> Sighting:
        return replace(self.sighting, since=self.since, picture=self.picture, laid_from=self.seat)

    @property
    def is_card(self) -> bool:
        return self.holds not in (Holds.NOTHING, Holds.SQUARE)

    def add(self, seen: Hashable, weight: float) -> bool:
        """Add a reading, weighted by how well the place was seen. Says whether it is what is now believed."""
        self.evidence = {each: share * (1 - weight) for each, share in self.evidence.items() if share > 0.01}
        self.evidence[seen] = self.evidence.get(seen, 0) + weight
        if self.evidence[seen] >= BELIEVED:
            self.holds = seen
        self.in_doubt = self.holds != seen
        return self.holds == seen
