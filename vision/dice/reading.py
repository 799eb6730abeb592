"""Reads the dice in one picture."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from vision.dice.faces import Candidates, weigh_faces
from vision.dice.pips import Pips, find_blobs, find_pips
from vision.dice.pyramid import GREY_WARMTH, Array, Pyramid, in_colour, in_warmth, length, light, ramp
from vision.sightings import Image

LONGEST_SIDE = 2600  # pixels: photos are shrunk to this, where a die a hundredth as wide can still be read
FOUND_POINTS = 0.5  # something with more is a die
SURE_POINTS = 1.25  # a die with fewer is reported, but unsure
DOUBT_POINTS = -1.5  # something with more may be a die that was missed
SURE_LEAD = 1.0  # of a die's number over the next best number in its place
_CLEAR_POINTS = 2.5  # a die with more vouches for others like it
_PLAIN_POINTS = 4.0  # a die with more needs no second look
_SAME_SIZE_POINTS = 2.0  # for being the size of a clear die, or against being far from it
_SAME_SET_POINTS = 2.0  # more, for having its colours too
_LANDED_POINTS = 1.5  # for being all of something that has just landed
_LANDED_WIDTH = 2.5  # die sides: a die on its corner, with its shadow
_CLOSEST = 0.72  # die sides between two top faces' centres: touching dice are 1 apart
_WARM_SIDE = 48  # pixels: the pips of larger dice outgrow glare, and are found in colour
_COOLEST_PAINT, _WARMEST_BODY = 10, 35  # grey levels of red: chroma bleeds between tiny pips and their die
_WARM_OCTAVES = 2  # enough for those dice's pips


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
    colour = in_colour(image)
    spots = find_pips(colour, *find_blobs(colour))
    found = weigh_faces(colour, spots, colour)
    found = _with_warm_faces(found, image, colour)
    landed = np.zeros(len(found), bool)
    for middle, width in arrivals:
        landed |= (abs(found.centre - middle) < found.side) & (width < _LANDED_WIDTH * found.side)
    found = replace(found, points=found.points + _kinship(found, spots) + _LANDED_POINTS * landed)
    rows, dice = [], []
    for row, points, lead in _winners(found):
        die = Die(
            int(found.count[row]) if points > FOUND_POINTS else None,
            complex(found.centre[row]),
            float(found.side[row]),
        )
        dice.append(replace(die, sure=points > SURE_POINTS and lead > SURE_LEAD and die.is_within(image)))
        if points > FOUND_POINTS:
            rows.append(row)
    return dice + _overlooked(found[rows], spots)


def _with_warm_faces(found: Candidates, image: Image, colour: Pyramid) -> Candidates:
    """Adds small faces with red or gold pips, wherever there is not a plain reading already."""
    plain = found[[row for row, points, lead in _winners(found) if min(points, 2 * lead) > _PLAIN_POINTS]]
    warmth = in_warmth(image)
    centre, radius = find_blobs(warmth, _WARM_OCTAVES)
    elsewhere = (abs(centre[:, None] - plain.centre) > _CLOSEST * plain.side).all(1)
    spots = find_pips(warmth, centre[elsewhere], radius[elsewhere])
    paint, body = spots.paint[:, 0] - GREY_WARMTH, spots.body[:, 0] - GREY_WARMTH
    spots = spots[(paint > np.maximum(body, _COOLEST_PAINT)) & (body < _WARMEST_BODY)]
    if not (spots.quality > 0.15).any():
        return found
    warm = weigh_faces(warmth, spots, colour)
    return found + warm[warm.side < _WARM_SIDE]


def _kinship(found: Candidates, spots: Pips) -> Array:
    """Points for each face's likeness to clear dice elsewhere in the picture: dice come in sets."""
    clear = found[[row for row, points, _ in _winners(found) if points > _CLEAR_POINTS]]
    if not len(clear):
        return np.zeros(len(found))
    elsewhere = abs(found.centre[:, None] - clear.centre) > _CLOSEST * clear.side
    size_gap = abs(np.log(found.side[:, None] / clear.side))
    colour_gap = np.maximum(
        length(found.body[:, None] - clear.body), length(found.paint[:, None] - clear.paint)
    )
    same_colours = ramp(colour_gap / length(clear.paint - clear.body), 0.6, 0.3)
    # Glare can spoil a die's colours, but not its standing out from the table.
    bold = spots[_stands_out(spots)]
    whole = (abs(found.centre[:, None] - bold.centre) < 0.3 * bold.radius) & _die_sized(bold, found).T
    alike = np.maximum(same_colours, whole.any(1, keepdims=True))
    likeness = ramp(size_gap, 0.6, 0.35) * (_SAME_SIZE_POINTS + _SAME_SET_POINTS * alike)
    points: Array = (likeness * elsewhere).max(1) - 2 * _SAME_SIZE_POINTS * ramp(size_gap.min(1), 0.6, 0.9)
    return points


def _winners(found: Candidates) -> Iterator[tuple[int, float, float]]:
    """For each place that may hold a die: its best reading's row, its points, and that reading's lead."""
    free = found.points > DOUBT_POINTS - 3
    for best in np.argsort(-found.points)[: int((found.points > DOUBT_POINTS).sum())]:
        if not free[best]:
            continue
        same_place = abs(found.centre - found.centre[best]) < 0.5 * found.side[best]
        rivals = np.flatnonzero(free & same_place & (abs(np.log(found.side / found.side[best])) < 0.5))
        top = rivals[found.fit[rivals].argmax()]
        others = rivals[found.count[rivals] != found.count[top]]
        yield (
            int(top),
            float(found.points[best]),
            float(found.fit[top] - found.fit[others].max(initial=-np.inf)),
        )
        reach = _CLOSEST * np.maximum((found.side + found.side[top]) / 2, found.side[top])
        free &= abs(found.centre - found.centre[top]) > reach
        free[rivals] = False


def _stands_out(spots: Pips) -> Array:
    bold: Array = (length(spots.paint - spots.body) > 0.42 * light(spots.paint, spots.body)) & (
        spots.quality > 0.35
    )
    return bold


def _die_sized(spots: Pips, dice: Candidates) -> Array:
    """For each spot and die: whether the spot is as large as that whole die, with its side faces."""
    fits: Array = abs(np.log(spots.radius[:, None] / (0.65 * dice.side))) < 0.5
    return fits


def _overlooked(dice: Candidates, spots: Pips) -> list[Die]:
    """Signs of more dice than were read: a pip like theirs, or a bold object their size, lying elsewhere."""
    if not len(dice):
        return []
    spots = spots[(abs(spots.centre[:, None] - dice.centre) / dice.side).min(1) > 0.9]
    contrast = length(dice.paint - dice.body)
    pip_like = (
        (abs(np.log(spots.radius[:, None] / dice.radius)) < 0.25)
        & (length(spots.paint[:, None] - dice.paint) < 0.3 * contrast)
        & (length(spots.body[:, None] - dice.body) < 0.3 * contrast)
    ).any(1) & (spots.quality > 0.35)
    beyond_shadows = (abs(spots.centre[:, None] - dice.centre) > 1.2 * dice.side).all(1)
    die_like = _stands_out(spots) & _die_sized(spots, dice).any(1) & beyond_shadows
    side = float(dice.side.mean())
    return [Die(None, complex(centre), side) for centre in spots.centre[pip_like | die_like]]
