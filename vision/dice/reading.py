"""Reads the dice in one picture: picks the best face in each place, and decides whether it is sure."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from vision.dice.arrays import Array, ramp
from vision.dice.colours import in_colour, in_warmth, length, light
from vision.dice.faces import WEIGHTS, FaceCandidates, is_die_sized, measure_faces
from vision.dice.outline import POOREST_LONE_PIP
from vision.dice.pips import Pips, find_pips, find_warm_pips
from vision.sightings import Image

LONGEST_SIDE = 2600  # pixels: photos are shrunk to this, where a die a hundredth as wide can still be read
# Points are log odds. Anything above 0 may be a die, and makes the throw unsure until it is read.
_FOUND_POINTS = 2.0  # a die with more is reported
_SURE_POINTS = 3.0  # twenty to one: both that it is a die, and that it shows this number and no other
_COMPANY_POINTS = 6.0  # for being the size of a sure die elsewhere, or against being far from it
_LANDED_POINTS = 3.0  # for being all of something that has just landed
_LANDED_WIDTH = 2.5  # die sides: a die on its corner, with its shadow
_CLOSEST = 0.72  # die sides between two top faces' centres: touching dice are 1 apart
_SAME_COLOUR = 0.3  # as a share of the contrast between a die's body and its pips
_WARM_SIDE = 48  # pixels: the pips of larger dice outgrow glare, and are found in colour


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
    sure: bool = False

    def is_within(self, image: Image) -> bool:
        """Whether all its pips are in the picture."""
        x, y = self.centre.real, self.centre.imag
        return bool(min(x, y, image.shape[1] - x, image.shape[0] - y) > 0.4 * self.side)


def read_dice(image: Image) -> Throw:
    """All the dice in a picture."""
    return throw_of(find_dice(image))


def throw_of(dice: Iterable[Die]) -> Throw:
    dice = list(dice)
    faces = tuple(sorted(die.face for die in dice if die.face))
    return Throw(faces, bool(faces) and all(die.sure for die in dice))


def find_dice(image: Image, arrivals: Iterable[tuple[complex, float]] = ()) -> list[Die]:
    """Where the dice are. `arrivals` are the centres and widths of things known to have just landed."""
    found, spots = find_candidates(image)
    landed = np.zeros(len(found), bool)
    for middle, width in arrivals:
        landed |= (abs(found.centre - middle) < found.side) & (width < _LANDED_WIDTH * found.side)
    dice = choose_dice(found, spots, score(found) + _LANDED_POINTS * landed)
    return [replace(die, sure=die.sure and die.is_within(image)) for die in dice]


def find_candidates(image: Image) -> tuple[FaceCandidates, Pips]:
    """Every face that may be a die's top, and every round spot in the picture."""
    colour, warmth = in_colour(image), in_warmth(image)
    spots = find_pips(colour)
    found = measure_faces(colour, spots, colour, spots)
    warm_pips = find_warm_pips(warmth)
    if (warm_pips.quality > POOREST_LONE_PIP).any():
        warm = measure_faces(warmth, warm_pips, colour, spots)
        found += warm[warm.side < _WARM_SIDE]
    return found, spots


def score(found: FaceCandidates, weights: Mapping[str, float] = WEIGHTS) -> Array:
    """Each candidate's points."""
    points: Array = found.evidence @ list(weights.values())
    return points


def choose_dice(found: FaceCandidates, spots: Pips, points: Array) -> list[Die]:
    """The best reading of each place, and whatever else may be a die."""
    alone, points = points, points + _COMPANY_POINTS * _company(found, points)
    rows, dice = [], []
    for row, lead in best_in_each_place(found, points, 0):
        face = int(found.count[row]) if points[row] > _FOUND_POINTS else None
        # Company cannot vouch for what looks less like a die than not, and nothing excuses a pip left over.
        sure = bool(min(points[row], lead) > _SURE_POINTS and alone[row] > 0 and not found.has_spare_pip[row])
        dice.append(Die(face, complex(found.centre[row]), float(found.side[row]), sure))
        if face:
            rows.append(row)
    return dice + _overlooked(found[rows], spots, found[alone > -_SURE_POINTS])


def best_in_each_place(found: FaceCandidates, points: Array, least: float) -> Iterator[tuple[int, float]]:
    """Best first: each place's best row with over `least` points, and its lead over other numbers there."""
    free = np.ones(len(found), bool)
    for best in np.argsort(-points)[: int((points > least).sum())]:
        if free[best]:
            here = free & overlaps(found, best)
            runner_up = points[here & (found.count != found.count[best])].max(initial=-np.inf)
            yield int(best), float(points[best] - runner_up)
            free &= ~here


def overlaps(found: FaceCandidates, row: int) -> Array:
    """Which candidates lie too close to this one to be another die."""
    side = np.maximum((found.side + found.side[row]) / 2, found.side[row])
    close: Array = abs(found.centre - found.centre[row]) < _CLOSEST * side
    return close


def _company(found: FaceCandidates, points: Array) -> Array:
    """Dice come in sets: 1 for a face the size of a sure die elsewhere, down to -1 for one far from that."""
    sure = found[[row for row, _ in best_in_each_place(found, points, _SURE_POINTS)]]
    elsewhere = abs(found.centre[:, None] - sure.centre) > _CLOSEST * sure.side
    alike = ramp(abs(np.log(found.side[:, None] / sure.side)), 0.9, 0.3) * elsewhere
    # Cards have many poor faces of every size, so a poor face gains only from a die in its own colours.
    gap = np.maximum(length(found.body[:, None] - sure.body), length(found.paint[:, None] - sure.paint))
    helps = (points > 0)[:, None] | (gap < _SAME_COLOUR * length(sure.paint - sure.body))
    return np.where(elsewhere.any(1), np.minimum(2 * alike - 1, helps).max(1, initial=-1), 0)


def _overlooked(dice: FaceCandidates, spots: Pips, faces: FaceCandidates) -> list[Die]:
    """Signs of more dice lying elsewhere: a pip like theirs, or a bold object or possible face their size."""
    if not len(dice):
        return []
    away = (abs(spots.centre[:, None] - dice.centre) / dice.side).min(1)
    contrast = length(dice.paint - dice.body)
    pip_like = (
        (abs(np.log(spots.radius[:, None] / dice.radius)) < 0.25)
        & (length(spots.paint[:, None] - dice.paint) < _SAME_COLOUR * contrast)
        & (length(spots.body[:, None] - dice.body) < _SAME_COLOUR * contrast)
    ).any(1) & (away > np.where(spots.squash < 0.05, 0.7, 0.9))  # an oval beside a die is on its side face
    bold = length(spots.paint - spots.body) > 0.42 * light(spots.paint, spots.body)
    die_like = bold & is_die_sized(spots, dice.side).any(0) & (away > 1.2)  # nearer ones are shadows
    missed = spots.centre[(pip_like | die_like) & (spots.quality > 0.35)]
    side, apart = float(dice.side.mean()), (abs(faces.centre[:, None] - dice.centre) / dice.side).min(1)
    unread = faces.centre[(apart > 1.2) & (abs(np.log(faces.side / side)) < 0.3)]
    return [Die(None, complex(centre), side) for centre in (*missed, *unread[:1])]
