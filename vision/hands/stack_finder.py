"""Finds what may be stacks: squares of a card's size that lie apart. The deck's back is optional."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.scene import Scene
from vision.scene.thumbnails import Array, Mask, edges, grey, grown, strongest
from vision.sightings import Image

SIDE = 24  # pixels to which a card is scaled
REACH = 34  # of those, from the middle of a search to its edge
HALF_SIDES = range(11, 15)  # the top of a pile is nearer to the camera than the table is
ANY_HALF_SIDES = range(8, 20)  # while no card has shown their size
INNER_HALF_SIDES, BORDER = range(7, 11), 2
SQUARE = 0.05  # of the brightness: the contrast along a square's weakest side
CORNERED = 2.0  # how much better a square fits at its best angle than at its worst; a glass fits at any
LIKE_THE_BACK = 0.45  # correlation
PLAIN = 12  # grey levels of pattern that count as none
SAME_HUE = 0.06  # in shares of red, green and blue
STANDS_OUT = 9  # in hundredths of the brightness, between a spot and most of what is round it
# Weave, grain and shadows change the brightness far more than the hue. Printed flowers do the opposite.
_HUE_FIRST = np.array([[0.5, 0, 0, 0], [0, 2.5, 0, -192], [0, 0, 2.5, -192]])
_BRIGHTNESS_FIRST = np.array([[1.0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0]])
MOST_SPOTS = 12  # that are looked at closely


@dataclass(frozen=True)
class Square:
    """Something like a card, in the pixels of a thumbnail."""

    at: complex
    side: float
    is_back: bool


def spots(scene: Scene, side: float, taken: Mask) -> list[complex]:
    """Where something of about this size differs in colour or pattern from what is all round it."""
    by_hue = _spots(scene, side, taken, _HUE_FIRST, MOST_SPOTS)
    by_brightness = _spots(scene, side, taken, _BRIGHTNESS_FIRST, MOST_SPOTS // 3)
    return by_hue + [at for at in by_brightness if all(abs(at - other) > side / 2 for other in by_hue)]


def _spots(scene: Scene, side: float, taken: Mask, weights: Array, most: int) -> list[complex]:
    step, size = round(1.1 * side), round(0.35 * side) * 2 + 1
    hues = cv2.transform(cv2.cvtColor(scene.now, cv2.COLOR_BGR2YCrCb), weights)
    looks = [cv2.blur(each, (size, size)) for each in (hues, edges(scene.now) // 2)]
    padded = [cv2.copyMakeBorder(each, step, step, step, step, cv2.BORDER_REPLICATE) for each in looks]
    height, width = scene.shape
    apart = []
    for angle in np.arange(8) * np.pi / 4:
        left, top = step + round(step * np.cos(angle)), step + round(step * np.sin(angle))
        colour, pattern = (each[top : top + height, left : left + width] for each in padded)
        apart.append(cv2.add(strongest(cv2.absdiff(looks[0], colour)), cv2.subtract(looks[1], pattern)))
    # Opposite sides are paired, so that a neighbour on one side does no harm, but a stripe is no spot.
    score: Array = np.min([apart[each] // 2 + apart[each + 4] // 2 for each in range(4)], 0)
    brightness = cv2.convertScaleAbs(cv2.blur(grey(scene.now), (3 * step, 3 * step)), beta=20)
    score = cv2.divide(score, brightness, scale=100)
    score *= 1 - grown(taken, side / 3)
    found = []
    for _ in range(most):
        _, best, _, place = cv2.minMaxLoc(score)
        if best < STANDS_OUT:
            break
        found.append(complex(*place))
        cv2.circle(score, place, step, (0,), cv2.FILLED)
    return found


def _close_up(scene: Scene, at: complex, side: float) -> Image:
    """The frame round a place, scaled so that a card of this side is SIDE across."""
    size = max(round(2 * REACH * side / SIDE / scene.scale), 1)
    x, y = ((each + 0.5) / scene.scale - 0.5 for each in (at.real, at.imag))
    crop = cv2.getRectSubPix(scene.image, (size, size), (x, y))
    return cv2.resize(crop, (2 * REACH, 2 * REACH), interpolation=cv2.INTER_AREA)


def top_of(scene: Scene, square: Square) -> Image:
    """A grey picture of a stack, with a little of the table round it."""
    margin = REACH - SIDE * 2 // 3
    return grey(_close_up(scene, square.at, square.side))[margin:-margin, margin:-margin]


def square_near(scene: Scene, at: complex, side: float, back: Image | None, measured: bool) -> Square | None:
    """The best square with its middle within most of a side of a place."""
    crop = _close_up(scene, at, side)
    found = _best_square(crop, HALF_SIDES if measured else ANY_HALF_SIDES, back)
    if back is not None and not found:
        # A pale border is lost against a pale table, and leaves a smaller square.
        inner = _best_square(crop, INNER_HALF_SIDES, back, BORDER)
        found = inner if inner and inner.is_back else None
    scale = side / SIDE
    return found and Square(at + found.at * scale, found.side * scale, found.is_back)


def _best_square(crop: Image, halves: range, back: Image | None, border: int = 0) -> Square | None:
    """In the pixels of a close-up, from its middle."""
    fits = []
    for angle in range(0, 90, 10):
        turn = cv2.getRotationMatrix2D((REACH - 0.5, REACH - 0.5), angle, 1)
        turned = cv2.warpAffine(crop, turn, crop.shape[:2], borderMode=cv2.BORDER_REPLICATE)
        fits.append((*_upright_square(turned, halves), turn, turned))
    contrast, half, (x, y), turn, turned = max(fits, key=lambda each: each[0])
    if contrast < SQUARE * (max(cv2.mean(crop)) + 20):
        return None
    half += border
    middle = complex(*cv2.invertAffineTransform(turn) @ (x, y, 1) - (REACH - 0.5))
    upright = cv2.getRectSubPix(turned, (2 * half + 4,) * 2, (x, y))
    is_back = back is not None and _likeness(upright, back) > LIKE_THE_BACK
    if not is_back and contrast < CORNERED * min(each[0] for each in fits):
        return None
    return Square(middle, 2 * half, is_back)


def _upright_square(image: Image, halves: range) -> tuple[float, int, tuple[int, int]]:
    """The contrast of its weakest side, half its side, and its middle."""
    slopes = (cv2.morphologyEx(image, cv2.MORPH_GRADIENT, np.ones(shape)) for shape in ((1, 3), (3, 1)))
    across, down = (strongest(each).astype(np.float32) for each in slopes)
    # A pattern has edges both ways, which cancel. The weaker half of a side counts, so that an arc is none.
    third = round(0.4 * (halves[0] + halves[-1]))
    upright = cv2.erode(cv2.blur(across - down, (1, third)), np.ones((third, 1), np.uint8))
    level = cv2.erode(cv2.blur(down - across, (third, 1)), np.ones((1, third), np.uint8))
    best = []
    for half in halves:
        inner, before, after = np.s_[half:-half], np.s_[: -2 * half], np.s_[2 * half :]
        sides = cv2.min(upright[inner, before], upright[inner, after])
        sides = cv2.min(sides, cv2.min(level[before, inner], level[after, inner]))
        _, contrast, _, (x, y) = cv2.minMaxLoc(sides)
        best.append((contrast, half, (x + half, y + half)))
    return max(best)


def _likeness(picture: Image, back: Image) -> float:
    # The top card is smaller than an untidy stack. Its border is left out, since any card has one.
    sides = len(picture) - 4, len(picture) - 6
    backs = (cv2.resize(back, (each, each), interpolation=cv2.INTER_AREA) for each in sides)
    designs = [cv2.blur(each, (2, 2))[2:-2, 2:-2] for each in backs]
    picture = cv2.blur(picture, (2, 2))
    if designs[0][2:-2, 2:-2].std((0, 1)).max() < PLAIN:  # it has only its hue to be known by
        seen, printed = (each[4:-4, 4:-4].reshape(-1, 3) + 10.0 for each in (picture, designs[0]))
        hues = seen / seen.sum(1, keepdims=True) - printed.mean(0) / printed.mean(0).sum()
        return float((np.abs(hues).max(1) < SAME_HUE).mean() ** 2)
    turned = (np.ascontiguousarray(np.rot90(design, turn)) for design in designs for turn in range(4))
    return max(float(cv2.matchTemplate(picture, each, cv2.TM_CCOEFF_NORMED).max()) for each in turned)
