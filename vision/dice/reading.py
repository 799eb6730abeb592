"""Reads the dice in one picture."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from vision.dice.faces import Candidates, weigh_faces
from vision.dice.pips import find_pips
from vision.dice.pyramid import Array, in_colour, in_warmth
from vision.sightings import Image

SURE_POINTS = 1.0  # a die with fewer is reported, but unsure
DOUBT_POINTS = -2.0  # something with more may be a die that was missed
SURE_LEAD = 1.0  # of a die's number over the next best number in its place
_CLOSEST = 0.72  # die sides between two top faces' centres: touching dice are 1 apart


@dataclass(frozen=True)
class Throw:
    """The top faces of some dice."""

    faces: tuple[int, ...]  # ascending
    sure: bool  # it can be taken as a roll without asking; never so when there are no dice


@dataclass(frozen=True)
class Die:
    """A die, or something that may be one."""

    face: int | None  # None: it may be a die, but it cannot be read
    centre: complex  # x + iy, in pixels
    side: float
    sure: bool


def read_dice(image: Image) -> Throw:
    """All the dice in a picture."""
    return throw_of(find_dice(image))


def throw_of(dice: Iterable[Die]) -> Throw:
    dice = list(dice)
    faces = tuple(sorted(die.face for die in dice if die.face))
    return Throw(faces, bool(faces) and all(die.sure for die in dice))


def candidates(image):
    colour, warmth = in_colour(image), in_warmth(image)
    spots, warm_spots = find_pips(colour), find_pips(warmth)
    warm_spots = warm_spots[warm_spots.paint[:, 0] > warm_spots.body[:, 0]]
    return weigh_faces(colour, spots, colour) + weigh_faces(warmth, warm_spots, colour), spots


def find_dice(image: Image) -> list[Die]:
    return choose(*candidates(image))


def choose(found, spots):
    found = found[found.points > DOUBT_POINTS - 3]
    dice = []
    free = np.ones(len(found), bool)
    for best in np.argsort(-found.points):
        if not free[best] or found.points[best] < DOUBT_POINTS:
            continue
        rivals = np.flatnonzero(free & (abs(found.centre - found.centre[best]) < 0.5 * found.side[best]) & (abs(np.log(found.side / found.side[best])) < 0.5))
        top = rivals[found.fit[rivals].argmax()]
        others = rivals[found.count[rivals] != found.count[top]]
        lead = found.fit[top] - found.fit[others].max(initial=-99)
        points = found.points[best]
        dice.append(Die(int(found.count[top]) if points > 0 else None, complex(found.centre[top]), float(found.side[top]), bool(points > SURE_POINTS and lead > SURE_LEAD)))
        object.__setattr__(dice[-1], 'dbg', (points, lead, found.ft[top]))
        free &= abs(found.centre - found.centre[top]) > _CLOSEST * np.maximum((found.side + found.side[top]) / 2, found.side[top])
        free[rivals] = False
    return dice
