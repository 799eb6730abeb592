"""Turns what is on and over the table into frames, redrawing only what has changed."""

import re
import weakref
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import cv2
import numpy as np

from companion.simulator.conditions import Conditions
from companion.simulator.optics import Optics, Size, turned
from companion.simulator.surfaces import bare_table
from companion.simulator.things import Box, Thing, box_around, paste
from vision.sightings import Image

EXPOSURES = 3  # frames of a still table take turns among this many, each with its own noise
UNIT_GAIN = 200  # light is kept in bytes, and this is full daylight
NOISE_TILE = 509  # pixels; a prime, so that the repeat lines up with no downscaling
NOISE_SPREAD = 24  # grey levels in the stored noise
NOISE_SHIFT = (197, 131)  # pixels from one exposure's noise to the next one's
TUNGSTEN = np.array([-0.52, -0.2, 0.04])  # change of blue, green and red under a bare bulb
FLICKER_BANDS = 2.5  # down the picture
SHADOW_OFFSET = 0.3 + 0.45j
SHADOW_DEPTH = 0.35
SHADOW_STEP = 8  # shadows are soft, so they are drawn this many times smaller
STRIP = 12  # rows of that smaller picture; by strips, a slanting arm does not cost its whole bounding box
SUBPIXEL_BITS = 3


# From, to and width, in card sides. Places are x + yj: on so few points, Python is quicker than numpy.
Stroke = tuple[complex, complex, float]
Paint = tuple[Stroke, Sequence[float]]  # with its blue, green and red


@dataclass(frozen=True)
class Figure:
    """Something above the table."""

    outline: list[Stroke]  # casts the shadow
    paint: list[Paint]
    held: Thing | None = None


@lru_cache(maxsize=1)
def _noise_tile() -> Image:
    grain = np.random.default_rng(0).normal(128, NOISE_SPREAD, (NOISE_TILE, NOISE_TILE, 3))
    tile: Image = np.clip(grain, 0, 255).astype(np.uint8)
    return tile


@lru_cache(maxsize=1)
def _grains(size: Size) -> list[Image]:
    across, down = (np.add(size, np.multiply(NOISE_SHIFT, EXPOSURES - 1)) // NOISE_TILE + 1).tolist()
    tiled, (x, y) = np.tile(_noise_tile(), (down, across, 1)), NOISE_SHIFT
    return [_part(tiled[y * index :, x * index :], (0, 0, *size)) for index in range(EXPOSURES)]


def _part(image: Image, box: Box) -> Image:
    return image[box[1] : box[3], box[0] : box[2]]


def optics_of(conditions: Conditions, size: Size, seed: int) -> Optics:
    return Optics(conditions, size, np.random.default_rng(seed).uniform(0, 360))


class _Exposure:
    """The still table with one pattern of noise. Copying it whole would be most of the cost of a frame."""

    def __init__(self, grain: Image, noise: float) -> None:
        self._grain, self._strength = grain, noise / NOISE_SPREAD
        self._still = np.empty_like(grain)
        self._frame: Image | None = None
        self._stale: list[Box] = []  # where the frame differs from the still table
        self._lent: Callable[[], Image | None] = lambda: None

    def _add_noise(self, part: Image, box: Box, picture: Image) -> None:
        strength = self._strength
        cv2.addWeighted(part, 1, _part(self._grain, box), strength, -128 * strength, _part(picture, box))

    def change(self, part: Image, box: Box) -> None:
        self._add_noise(part, box, self._still)
        self._stale.append(box)

    def frame(self, passing: Sequence[tuple[Image, Box]]) -> Image:
        """With these parts in this frame only. The last frame is drawn over, unless it is still held."""
        if self._frame is None or (self._lent() is not None and (passing or self._stale)):
            self._frame, self._stale, self._lent = self._still.copy(), [], lambda: None
        for box in self._stale:
            _part(self._frame, box)[:] = _part(self._still, box)
        self._stale = [box for _, box in passing]
        for part, box in passing:
            self._add_noise(part, box, self._frame)
        if (lent := self._lent()) is None:
            # Slices keep an array over a memoryview alive, so the weak reference covers them too.
            lent = np.asarray(self._frame.data.toreadonly())
            self._lent = weakref.ref(lent)
        return lent.view()


class Camera:
    """One camera position under one light. The seed picks where the shadow, glare and tilt fall."""

    def __init__(self, conditions: Conditions, size: Size, seed: int) -> None:
        chance = np.random.default_rng(seed)
        self.conditions = conditions
        chance.uniform()  # the first number is the direction of the tilt
        self.optics = optics_of(conditions, size, seed)
        self._table = bare_table(
            conditions.surface, self.optics, (chance.uniform(0, 9), chance.uniform(0, 9))
        )
        self._light, self._glare = self._lamp(chance)
        self._bands = self._flicker_bands() if conditions.flicker else None
        self._blur_reach = round(2.4 * conditions.defocus)
        self._things: tuple[Thing, ...] = ()
        self._sharp = np.empty_like(self._table)  # the lit table and its things, before blur and noise
        self._exposures: list[_Exposure] = []
        self._taken = 0

    def _lamp(self, chance: np.random.Generator) -> tuple[Image, Image | None]:
        conditions, optics = self.conditions, self.optics
        table = optics.table_map(6)
        rows, columns = table.shape[:2]
        x, y = np.meshgrid(np.linspace(-1, 1, columns), np.linspace(-1, 1, rows))
        falloff = 0.98 - 0.1 * ((x - chance.uniform(-0.4, 0.4)) ** 2 + (y - chance.uniform(-0.4, 0.4)) ** 2)
        past_edge = turned(table - chance.uniform(-1.5, 1.5, 2), chance.uniform(0, 360))[..., 0]
        lit = falloff * (1 - conditions.shadow * np.clip(past_edge / 0.12, 0, 1))
        colour = 1 + conditions.warmth * TUNGSTEN
        light = optics.enlarged(np.clip(lit[..., None] * colour * UNIT_GAIN, 0, 255).astype(np.uint8))
        if not conditions.glare:
            return light, None
        spot = np.exp(-(((table - chance.uniform(-2, 2, 2)) / (1.3, 0.9)) ** 2).sum(-1))
        strength = min(conditions.glare * conditions.brightness, 1)
        return light, optics.enlarged((spot * strength * 255).astype(np.uint8))

    def _flicker_bands(self) -> Image:
        """The gain on each pixel, with one band to spare so that it can roll."""
        width, height = self.optics.size
        down = np.arange(height + round(height / FLICKER_BANDS)) / height
        wave = (1 + np.sin(2 * np.pi * FLICKER_BANDS * down)) / 2
        gain = np.rint(255 * (1 - self.conditions.flicker * wave)).astype(np.uint8)
        return np.repeat(gain, width * 3).reshape(-1, width, 3)

    def frame(self, things: Sequence[Thing], figures: Sequence[Figure] = (), time: float = 0) -> Image:
        """The table with these things on it, lowest first. The result may be shared, and so is read-only."""
        self._arrange(tuple(things))
        self._taken += 1
        frame = self._exposures[self._taken % EXPOSURES].frame(self._expose(figures) if figures else ())
        if self._bands is not None:
            top = int(self.conditions.flicker_rate * time % 1 * (len(self._bands) - len(frame)))
            frame = cv2.multiply(frame, self._bands[top : top + len(frame)], scale=1 / 255)
        return frame

    def _arrange(self, things: tuple[Thing, ...]) -> None:
        if self._exposures and things == self._things:
            return
        changed, self._things, size = set(things) ^ set(self._things), things, self.optics.size
        if self._exposures:
            outlines = (self.optics.to_picture(thing.outline()) for thing in changed)
            boxes = [box_around(outline, self._blur_reach + 3, size) for outline in outlines]
        else:
            self._exposures = [_Exposure(grain, self.conditions.noise) for grain in _grains(size)]
            boxes = [(0, 0, *size)]
        boxes = [box for box in boxes if _part(self._sharp, box).size]
        for box in boxes:
            _part(self._sharp, box)[:] = self._lit(box)
        for box in boxes:
            blurred = self._blurred(box)
            for exposure in self._exposures:
                exposure.change(blurred, box)

    def _lit(self, box: Box) -> Image:
        canvas = _part(self._table, box).copy()
        if self._things:
            middles = self.optics.to_picture([thing.position for thing in self._things])
            reach = self.conditions.card_pixels * np.array([[thing.side] for thing in self._things])
            near = ((middles + reach > box[:2]) & (middles - reach < box[2:])).all(1)
            for index in np.flatnonzero(near):
                paste(canvas, box[:2], self._things[index], self.optics)
        canvas = cv2.multiply(canvas, _part(self._light, box), scale=self.conditions.brightness / UNIT_GAIN)
        if self._glare is None:
            return canvas
        glare = cv2.cvtColor(_part(self._glare, box), cv2.COLOR_GRAY2BGR)
        return cv2.add(canvas, cv2.multiply(255 - canvas, glare, scale=1 / 255))

    def _blurred(self, box: Box) -> Image:
        """Blurred with a margin, so that the parts join up."""
        left, top, right, bottom = box
        reach = self._blur_reach
        x, y = min(left, reach), min(top, reach)
        wider = _part(self._sharp, (left - x, top - y, right + reach, bottom + reach))
        blurred = cv2.GaussianBlur(wider, (2 * reach + 1,) * 2, self.conditions.defocus)
        return blurred[y : y + bottom - top, x : x + right - left]

    def _expose(self, figures: Sequence[Figure]) -> list[tuple[Image, Box]]:
        """The parts that figures change. They are painted onto the sharp picture, and taken off again."""
        shade, touched = self._shadows(figures)
        boxes = list(self._strips(touched))
        parts = [_part(self._sharp, box) for box in boxes]
        beneath = [part.copy() for part in parts]
        for (left, top, right, bottom), part in zip(boxes, parts, strict=True):
            rows = shade[top // SHADOW_STEP : -(-bottom // SHADOW_STEP)]
            gain = cv2.resize(rows[:, left // SHADOW_STEP : -(-right // SHADOW_STEP)], part.shape[1::-1])
            cv2.multiply(part, cv2.cvtColor(gain, cv2.COLOR_GRAY2BGR), part, scale=1 / 255)
        for figure in figures:
            self._paint(figure)
        exposed = [(self._blurred(box), box) for box in boxes]
        for part, saved in zip(parts, beneath, strict=True):
            part[:] = saved
        return exposed

    def _shadows(self, figures: Sequence[Figure]) -> tuple[Image, Image]:
        """Two small pictures: the light that is left, and wherever a figure or its shadow lies."""
        (width, height), side = self.optics.size, self.conditions.card_pixels / SHADOW_STEP
        shade: Image = np.full((-(-height // SHADOW_STEP), -(-width // SHADOW_STEP)), 255, np.uint8)
        outlines = [stroke for figure in figures for stroke in figure.outline]
        dark = (255 * (1 - SHADOW_DEPTH),)
        shadows = [
            ((start + SHADOW_OFFSET, end + SHADOW_OFFSET, wide), dark) for start, end, wide in outlines
        ]
        self._lines(shade, shadows, SHADOW_STEP)
        shade = cv2.GaussianBlur(shade, (2 * round(0.2 * side) + 1,) * 2, 0.1 * side)
        touched = cv2.bitwise_not(shade)
        held = [(complex(*thing.position), thing.side) for figure in figures if (thing := figure.held)]
        outlines += [stroke for figure in figures for stroke, _ in figure.paint if self.optics.lean]
        outlines += [(middle, middle, 1.5 * across) for middle, across in held]
        margin = 0.15 + 3 / side  # for sleeves, and for rounding to these coarse pixels
        self._lines(touched, [((a, b, 1.15 * wide + margin), (255,)) for a, b, wide in outlines], SHADOW_STEP)
        return shade, touched

    def _strips(self, touched: Image) -> Iterator[Box]:
        width, height = self.optics.size
        used = np.maximum.reduceat(touched, range(0, len(touched), STRIP))
        for row, columns in enumerate(used):
            top = row * STRIP * SHADOW_STEP
            for run in re.finditer(b"[^\0]+", columns.tobytes()):
                right, bottom = min(run.end() * SHADOW_STEP, width), min(top + STRIP * SHADOW_STEP, height)
                yield run.start() * SHADOW_STEP, top, right, bottom

    def _paint(self, figure: Figure) -> None:
        (width, height), tip = self.optics.size, figure.outline[0][0]
        x, y = self.optics.to_picture((tip.real, tip.imag)).tolist()
        lamp = self._light[int(min(max(y, 0), height - 1)), int(min(max(x, 0), width - 1))]
        blue, green, red = (gain * self.conditions.brightness / UNIT_GAIN for gain in lamp.tolist())
        if figure.held:
            lit = cv2.transform(figure.held.sprite, np.diag([blue, green, red, 1]))
            paste(self._sharp, (0, 0), replace(figure.held, sprite=lit), self.optics)
        self._lines(
            self._sharp, [(stroke, (b * blue, g * green, r * red)) for stroke, (b, g, r) in figure.paint]
        )

    def _lines(self, canvas: Image, paint: Sequence[Paint], step: int = 1) -> None:
        ends = np.array([stroke[:2] for stroke, _ in paint], complex).view(float).reshape(-1, 2)
        points = (self.optics.to_picture(ends) * (2**SUBPIXEL_BITS / step)).astype(int).reshape(-1, 2, 2)
        side = self.conditions.card_pixels / step
        for (start, end), ((_, _, wide), colour) in zip(points.tolist(), paint, strict=True):
            cv2.line(canvas, start, end, colour, round(wide * side) or 1, cv2.LINE_8, SUBPIXEL_BITS)
