"""Turns back what was seen in a mirrored picture, which many webcams and front cameras give."""

from dataclasses import replace

import cv2

from vision.sightings import (
    CameraMoved,
    Cell,
    Corners,
    Hands,
    Observation,
    Pile,
    PileVisit,
    Place,
    Reached,
    Side,
    Sighting,
    View,
    Visibility,
)

_OPPOSITE: dict[Side, Side] = {"left": "right", "right": "left"}


def mirrored_corners(corners: Corners, width: int) -> Corners:
    a, b, c, d = ((width - 1 - x, y) for x, y in corners)
    return b, a, d, c


def mirrored_card(card: Sighting, width: int) -> Sighting:
    """The same card in the same picture flipped left to right."""
    return replace(
        card,
        cell=_cell(card.cell),
        corners=mirrored_corners(card.corners, width),
        readings=tuple(replace(each, rotation=-each.rotation % 360) for each in card.readings),
        laid_from=card.laid_from and _place(card.laid_from),
        picture=None if card.picture is None else cv2.flip(card.picture, 1),
    )


def turned_back(seen: Observation, width: int) -> Observation:
    match seen:
        case View():
            cards = {_cell(cell): mirrored_card(card, width) for cell, card in seen.cards.items()}
            inside, hidden = (frozenset(map(_cell, cells)) for cells in (seen.in_picture, seen.hidden))
            return replace(seen, cards=cards, in_picture=inside, hidden=hidden)
        case Visibility(cell=tuple() as cell):
            return replace(seen, cell=_cell(cell))
        case Hands():
            hands = (replace(each, tip=_place(each.tip), seat=_place(each.seat)) for each in seen.hands)
            return replace(seen, hands=tuple(hands))
        case Reached():
            side, pauses = _OPPOSITE.get(seen.side, seen.side), tuple(map(_place, seen.pauses))
            return replace(seen, seat=_place(seen.seat), side=side, pauses=pauses)
        case PileVisit(seat=tuple() as seat):
            return replace(seen, seat=_place(seat))
        case Pile(at=tuple() as at):
            return replace(seen, at=_place(at))
        case CameraMoved(transform=(a, b, c, d, e, f, *_)):
            return replace(seen, transform=(a, -b, 1 - a - c, -d, e, d + f, 0, 0, 1))
    return seen


def _cell(cell: Cell) -> Cell:
    return -cell[0], cell[1]


def _place(place: Place) -> Place:
    return 1 - place[0], place[1]
