"""Turns what lies on the table into frames, redrawing only what has changed."""

from collections.abc import Sequence
from functools import lru_cache

import cv2
import numpy as np

from companion.simulator.conditions import Conditions
from companion.simulator.optics import Optics, Size, turned
from companion.simulator.surfaces import bare_table
from companion.simulator.things import Box, Thing, box_around, paste
from vision.sightings import Image

EXPOSURES = 3  # frames of a still table take turns among this many, each with its own noise and flicker
UNIT_GAIN = 200  # light is kept in bytes, and this is full daylight
NOISE_TILE = 509  # pixels; a prime, so that the repeat lines up with no downscaling
NOISE_SPREAD = 24  # grey levels in the stored noise
TUNGSTEN = np.array([-0.52, -0.2, 0.04])  # change of blue, green and red under a bare bulb
FLICKER_BANDS = 2.5  # down the picture


@lru_cache(maxsize=1)
def _noise() -> Image:
    grain = np.random.default_rng(0).normal(128, NOISE_SPREAD, (NOISE_TILE, NOISE_TILE, 3))
    tile: Image = np.clip(grain, 0, 255).astype(np.uint8)
    return tile


class Camera:
    """One camera position under one light. The seed picks where the shadow, glare and tilt fall."""

    def __init__(self, conditions: Conditions, size: Size, seed: int) -> None:
        chance = np.random.default_rng(seed)
        self.conditions = conditions
        self.optics = Optics(conditions, size, chance.uniform(0, 360))
        self._table = bare_table(
            conditions.surface, self.optics, (chance.uniform(0, 9), chance.uniform(0, 9))
        )
        self._light, self._glare = self._lamp(chance)
        self._things: tuple[Thing, ...] = ()
        self._exposures: list[Image] = []
        self._taken = 0

    def _lamp(self, chance: np.random.Generator) -> tuple[Image, Image | None]:
        conditions, optics = self.conditions, self.optics
        table = optics.table_map(6)
        rows, columns = table.shape[:2]
        x, y = np.meshgrid(np.linspace(-1, 1, columns), np.linspace(-1, 1, rows))
        falloff = 0.98 - 0.1 * ((x - chance.uniform(-0.4, 0.4)) ** 2 + (y - chance.uniform(-0.4, 0.4)) ** 2)
        past_edge = turned(table - chance.uniform(-1.5, 1.5, 2), chance.uniform(0, 360))[..., 0]
        lit = falloff * (1 - conditions.shadow * np.clip(past_edge / 0.12, 0, 1))
        colour = conditions.brightness * (1 + conditions.warmth * TUNGSTEN)
        light = optics.enlarged(np.clip(lit[..., None] * colour * UNIT_GAIN, 0, 255).astype(np.uint8))
        if not conditions.glare:
            return light, None
        spot = np.exp(-(((table - chance.uniform(-2, 2, 2)) / (1.3, 0.9)) ** 2).sum(-1))
        return light, optics.enlarged(
            (spot * conditions.glare * conditions.brightness * 255).astype(np.uint8)
        )

    def light_at(self, pixel: Sequence[float]) -> Image:
        """The gain on blue, green and red at the nearest point of the picture."""
        x, y = np.clip(pixel, 0, np.array(self.optics.size) - 1).astype(int)
        gain: Image = self._light[y, x] / UNIT_GAIN
        return gain

    def frame(self, things: Sequence[Thing]) -> Image:
        """The table with these things on it, lowest first. The result is shared, and so read-only."""
        size = self.optics.size
        if not self._exposures:
            self._things = tuple(things)
            self._exposures = [np.empty_like(self._table) for _ in range(EXPOSURES)]
            self._expose((0, 0, *size))
        elif changed := set(things) ^ set(self._things):
            self._things = tuple(things)
            self._exposures = [exposure.copy() for exposure in self._exposures]
            for thing in changed:
                self._expose(box_around(self.optics.to_picture(thing.outline()), self._blur_reach, size))
        self._taken += 1
        shared = self._exposures[self._taken % EXPOSURES].view()
        shared.flags.writeable = False
        return shared

    @property
    def _blur_reach(self) -> int:
        return round(3 * self.conditions.defocus) + 3

    def _expose(self, box: Box) -> None:
        left, top, right, bottom = box
        if left >= right or top >= bottom:
            return
        clean = self._clean(box)
        for index, exposure in enumerate(self._exposures):
            rows = (np.arange(top, bottom) + 131 * index) % NOISE_TILE
            columns = (np.arange(left, right) + 197 * index) % NOISE_TILE
            grain = _noise().take(rows, 0).take(columns, 1)
            strength = self.conditions.noise / NOISE_SPREAD
            lit = self._flickered(clean, top, index)
            exposure[top:bottom, left:right] = cv2.addWeighted(lit, 1, grain, strength, -128 * strength)

    def _flickered(self, clean: Image, top: int, index: int) -> Image:
        if not self.conditions.flicker:
            return clean
        down = np.arange(top, top + len(clean)) / self.optics.size[1]
        wave = (1 + np.sin(2 * np.pi * (FLICKER_BANDS * down + index / EXPOSURES))) / 2
        bands = np.rint(255 * (1 - self.conditions.flicker * wave)).astype(np.uint8)
        gain = np.repeat(bands, clean.shape[1] * 3).reshape(clean.shape)
        return cv2.multiply(clean, gain, scale=1 / 255)

    def _clean(self, box: Box) -> Image:
        """A part of the picture before noise, drawn with a margin so that its blur joins up."""
        left, top, right, bottom = box_around([box[:2], box[2:]], self._blur_reach, self.optics.size)
        region = np.s_[top:bottom, left:right]
        canvas = self._table[region].copy()
        if self._things:
            middles = self.optics.to_picture([thing.position for thing in self._things])
            reach = 2 * self.conditions.card_pixels * np.array([[thing.side] for thing in self._things])
            near = ((middles + reach > (left, top)) & (middles - reach < (right, bottom))).all(1)
            for index in np.flatnonzero(near):
                paste(canvas, (left, top), self._things[index], self.optics)
        canvas = cv2.multiply(canvas, self._light[region], scale=1 / UNIT_GAIN)
        if self._glare is not None:
            glare = cv2.cvtColor(self._glare[region], cv2.COLOR_GRAY2BGR)
            canvas = cv2.add(canvas, cv2.multiply(255 - canvas, glare, scale=1 / 255))
        canvas = cv2.GaussianBlur(canvas, (0, 0), self.conditions.defocus)
        return canvas[box[1] - top : box[3] - top, box[0] - left : box[2] - left]
