"""Table tops, as textures that repeat."""

from functools import lru_cache
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from companion.simulator.optics import Optics
from vision.sightings import Image

TEXTURE_PIXELS = 768
TEXTURE_SIDES = 12  # card sides before the texture repeats
STRIP_ROWS = 128  # drawn a strip at a time, because a whole picture of coordinates is 24 MB

Field = NDArray[Any]


def cloud(chance: np.random.Generator, across: int, down: int, pixels: int = TEXTURE_PIXELS) -> Field:
    """Smooth noise that tiles, with about this many blobs each way."""
    coarse = np.pad(chance.standard_normal((down, across)).astype(np.float32), 2, "wrap")
    x, y = np.meshgrid(
        np.linspace(2, across + 2, pixels, endpoint=False, dtype=np.float32),
        np.linspace(2, down + 2, pixels, endpoint=False, dtype=np.float32),
    )
    return cv2.remap(coarse, x, y, cv2.INTER_CUBIC)


def _shaded(colour: tuple[int, int, int] | Field, shade: Field) -> Field:
    shaded: Field = np.asarray(colour, np.float32) * (1 + shade[..., None])
    return shaded


def _wood(chance: np.random.Generator, colour: tuple[int, int, int]) -> Field:
    down = np.arange(TEXTURE_PIXELS, dtype=np.float32)[:, None] / TEXTURE_PIXELS
    rings = np.sin(2 * np.pi * 34 * down + 4.5 * cloud(chance, 3, 9))
    shade = 0.04 * cloud(chance, 12, 300) + 0.04 * cloud(chance, 2, 14) - 0.13 * np.maximum(rings, 0) ** 3
    shade[:: TEXTURE_PIXELS // 3] -= 0.3  # the joints between planks
    return _shaded(colour, shade)


def _gingham(chance: np.random.Generator) -> Field:
    stripes = (np.arange(TEXTURE_PIXELS) // 32 % 2).astype(np.float32)
    dye = (stripes[:, None] + stripes)[..., None] / 2
    return _shaded((225, 230, 235) - dye * (165, 170, 45), 0.03 * cloud(chance, 380, 380))


def _floral(chance: np.random.Generator) -> Field:
    cloth = np.full((TEXTURE_PIXELS, TEXTURE_PIXELS, 3), (190, 215, 225), np.uint8)
    petals = ((150, 110, 225), (200, 170, 70), (60, 150, 240), (110, 170, 100))
    for index in range(150):
        x, y = (int(value) for value in chance.integers(30, TEXTURE_PIXELS - 30, 2))
        radius, start = int(chance.integers(8, 15)), chance.uniform(0, 72)
        for angle in start + np.arange(0, 360, 72):
            tip = (
                round(x + radius * np.cos(np.radians(angle))),
                round(y + radius * np.sin(np.radians(angle))),
            )
            cv2.ellipse(cloth, tip, (radius, radius // 2), angle, 0, 360, petals[index % 4], -1, cv2.LINE_AA)
        cv2.circle(cloth, (x, y), radius // 3, (40, 70, 90), -1, cv2.LINE_AA)
    return _shaded(cloth, 0.025 * cloud(chance, 380, 380))


def _matt(chance: np.random.Generator, colour: tuple[int, int, int], grain: float) -> Field:
    return _shaded(colour, grain * (cloud(chance, 380, 380) + 0.5 * cloud(chance, 9, 9)))


@lru_cache(maxsize=7)
def _texture(surface: str) -> Image:
    chance = np.random.default_rng(list(surface.encode()))
    painters = {
        "oak": lambda: _wood(chance, (92, 142, 190)),
        "walnut": lambda: _wood(chance, (48, 72, 110)),
        "felt": lambda: _matt(chance, (66, 112, 38), 0.04),
        "white": lambda: _matt(chance, (240, 243, 244), 0.005),
        "slate": lambda: _matt(chance, (66, 60, 56), 0.07),
        "gingham": lambda: _gingham(chance),
        "floral": lambda: _floral(chance),
    }
    texture: Image = np.clip(painters[surface](), 0, 255).astype(np.uint8)
    return texture


def bare_table(surface: str, optics: Optics, offset: tuple[float, float]) -> Image:
    """The empty table in white light, as the camera sees it."""
    width, height = optics.size
    coarse = (optics.table_map(8) + np.array(offset, np.float32)) * np.float32(TEXTURE_PIXELS / TEXTURE_SIDES)
    across = cv2.resize(coarse, (width, len(coarse)), interpolation=cv2.INTER_LINEAR)
    table = np.empty((height, width, 3), np.uint8)
    for top in range(0, height, STRIP_ROWS):
        rows = (np.arange(top, min(top + STRIP_ROWS, height)) + 0.5) * len(coarse) / height - 0.5
        above = np.clip(rows.astype(int), 0, len(coarse) - 2)
        share = (rows - above).astype(np.float32)[:, None, None]
        where = across[above] * (1 - share) + across[above + 1] * share
        table[top : top + STRIP_ROWS] = cv2.remap(
            _texture(surface), where[..., 0], where[..., 1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP
        )
    return table
