"""Notices that the cards being laid are of another deck."""

from vision.cards import name_of
from vision.sightings import Image
from vision.tracking.appearance import alike_at_any_turn
from vision.tracking.belief import Holds, Spot
from vision.tracking.board import Board
from vision.tracking.grid import JOINED, side_of, sides_apart

FEWEST = 3  # one card may have been missed in teaching, and two by bad luck
SAME_SIZE = 1.2


def strangers(board: Board) -> tuple[Image, ...]:
    """The pictures of unknown cards that lie together as a board does, if they far outnumber the known ones.

    Backs that were dealt are all alike, and mats and napkins do not lie edge to edge.
    """
    unknown = [spot for spot in board.spots if _is_unknown(spot)]
    known = sum(each.sure for each in board.sightings)
    for first in unknown if len(unknown) >= max(FEWEST, 2 * known + 1) else ():
        group = [first]
        for member in group:
            group += [spot for spot in unknown if spot not in group and _lie_together(member, spot)]
        if len(group) >= FEWEST and not all(alike_at_any_turn(first.signature, it.signature) for it in group):
            return tuple(spot.picture for spot in group if spot.picture is not None)
    return ()


def _is_unknown(spot: Spot) -> bool:
    unnamed = spot.holds is Holds.UNNAMED and (spot.sighting.not_in_deck or not name_of(spot.sighting))
    return not spot.fault and (unnamed or spot.holds is Holds.SQUARE)


def _lie_together(one: Spot, other: Spot) -> bool:
    ratio = side_of(one.sighting) / side_of(other.sighting)
    apart = sides_apart(one.sighting, other.sighting)
    return 1 / SAME_SIZE < ratio < SAME_SIZE and 0.7 < apart < JOINED / 1.3
