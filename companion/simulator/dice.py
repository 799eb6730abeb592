"""Draws dice on a table, with their side faces and shadows, as a camera above the middle sees them."""

import cmath
import math
import random
from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np

from vision.sightings import Image

Colour = tuple[int, int, int]
# Body and pips.
SETS: dict[str, tuple[Colour, Colour]] = {
    "ivory": ((215, 232, 238), (30, 28, 28)),
    "black": ((34, 32, 32), (235, 235, 235)),
    "red": ((40, 35, 190), (235, 235, 240)),
    "blue": ((150, 60, 25), (90, 205, 235)),
    "yellow": ((50, 205, 230), (30, 30, 30)),
    "black and red": ((38, 36, 36), (45, 40, 175)),
}
_CORNERS = (-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j)
_DIAGONAL = _CORNERS[::2]
_PIPS = ((0,), _DIAGONAL, (0, *_DIAGONAL), _CORNERS, (0, *_CORNERS), (-1, 1, *_CORNERS))
_TEXTURE = 96  # pixels across a face
_FINE = 3  # dice are drawn this many times larger, then shrunk
_LEAN = 0.45  # die sides by which a top face is displaced outwards, in the picture's corner
_SHADOW = 0.14 + 0.2j  # die sides


@dataclass(frozen=True)
class LyingDie:
    face: int
    centre: complex  # of its top face: x + iy, in pixels
    side: float = 40
    angle: float = 0  # degrees
    colours: tuple[Colour, Colour] = SETS["ivory"]


def scatter(
    chance: random.Random, count: int, size: tuple[int, int], side: float, kind: str
) -> list[LyingDie]:
    """Random dice that do not overlap, wholly inside a picture of this size."""
    dice: list[LyingDie] = []
    while len(dice) < count:
        centre = complex(*(chance.uniform(1.5 * side, length - 1.5 * side) for length in size))
        if all(abs(centre - die.centre) > 1.5 * side for die in dice):
            dice.append(LyingDie(chance.randint(1, 6), centre, side, chance.uniform(0, 360), SETS[kind]))
    return dice


def with_dice(table: Image, dice: Iterable[LyingDie]) -> Image:
    """A copy of the picture with these dice lying in it."""
    picture = table.copy()
    middle = complex(table.shape[1], table.shape[0]) / 2
    # Dice far from the middle lean away over the table; nearer ones lean over them.
    for die in sorted(dice, key=lambda die: -abs(die.centre - middle)):
        reach = math.ceil(1.6 * die.side)
        left, top = max(int(die.centre.real) - reach, 0), max(int(die.centre.imag) - reach, 0)
        patch = picture[top : int(die.centre.imag) + reach, left : int(die.centre.real) + reach]
        fine = cv2.resize(patch, None, fx=_FINE, fy=_FINE, interpolation=cv2.INTER_NEAREST).astype(np.float32)
        _draw(
            fine, die, (die.centre - complex(left, top)) * _FINE, _LEAN * (die.centre - middle) / abs(middle)
        )
        patch[:] = cv2.resize(fine, patch.shape[1::-1], interpolation=cv2.INTER_AREA).round()
    return picture


def _draw(canvas: Image, die: LyingDie, centre: complex, lean: complex) -> None:
    side = die.side * _FINE
    top = [centre + corner * cmath.rect(side / 2, math.radians(die.angle)) for corner in _CORNERS]
    base = [corner - lean * side for corner in top]
    shadow = np.zeros(canvas.shape[:2], np.float32)
    cv2.fillConvexPoly(shadow, _points(corner + _SHADOW * side for corner in base).astype(np.int32), (0.4,))
    canvas *= 1 - cv2.blur(shadow, (int(side / 4), int(side / 4)))[..., None]
    others = [face for face in range(1, 7) if face not in (die.face, 7 - die.face)]
    for edge, face in enumerate((others[0], others[1], others[3], others[2])):
        after = (edge + 1) % 4
        outward = (top[edge] + top[after]) / 2 - centre
        if (outward * lean.conjugate()).real < -0.01 * side:
            _paste(canvas, die, face, (top[edge], top[after], base[edge]), 0.75)
    _paste(canvas, die, die.face, (top[0], top[1], top[3]), 1)


def _paste(canvas: Image, die: LyingDie, face: int, corners: Iterable[complex], light: float) -> None:
    """Lays a face with its top left, top right and bottom left at these corners."""
    body, paint = die.colours
    texture = np.full((_TEXTURE, _TEXTURE, 3), body, np.uint8)
    for pip in _PIPS[face - 1]:
        place = _TEXTURE * (0.5 + 0.5j + 0.25 * pip)
        cv2.circle(
            texture, (int(place.real), int(place.imag)), round(0.095 * _TEXTURE), paint, -1, cv2.LINE_AA
        )
    across = abs(np.linspace(-1, 1, _TEXTURE, dtype=np.float32)) ** 8
    edgeness = (across + across[:, None])[..., None]  # 1 on a square with rounded corners
    sprite = np.dstack([texture * light * (1 - 0.25 * edgeness), np.ones_like(edgeness)]) * (edgeness <= 1.2)
    to_canvas = cv2.getAffineTransform(_points((0, _TEXTURE, _TEXTURE * 1j)), _points(corners))
    laid = cv2.warpAffine(sprite.astype(np.float32), to_canvas, canvas.shape[1::-1])
    canvas[:] = canvas * (1 - laid[..., 3:]) + laid[..., :3]


def _points(places: Iterable[complex]) -> Image:
    return np.array([(place.real, place.imag) for place in places], np.float32)
