"""Flat things that lie on the table: printed cards and clutter."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import ArrayLike

from companion.simulator.conditions import Conditions
from companion.simulator.optics import UNIT_SQUARE, Optics, Points, turned
from vision.sightings import Image, Point

Box = tuple[int, int, int, int]  # left, top, right, bottom, in pixels

SLEEVE_SIDE = 1.08
CORNER_RADIUS = 0.05
CLUTTER_PIXELS = 96  # to a card's side


@dataclass(frozen=True, eq=False)
class Thing:
    """A square picture with alpha, somewhere on the table."""

    sprite: Image
    position: Point
    angle: float
    side: float = 1

    def outline(self, side: float | None = None) -> Points:
        corners: Points = turned(UNIT_SQUARE * (side or self.side), self.angle) + self.position
        return corners


def box_around(points: ArrayLike, margin: float, size: tuple[int, int]) -> Box:
    """The part of the picture that holds these points. It may be empty."""
    xs, ys = np.transpose(points).tolist()
    edges = min(xs) - margin, min(ys) - margin, max(xs) + margin + 1, max(ys) + margin + 1
    left, top, right, bottom = (
        int(min(max(edge, 0), most)) for edge, most in zip(edges, size * 2, strict=True)
    )
    return left, top, right, bottom


def paste(canvas: Image, origin: tuple[int, int], thing: Thing, optics: Optics) -> None:
    """Draw a thing on a part of the picture whose top left pixel is `origin`."""
    corners = optics.to_picture(thing.outline()) - origin
    left, top, right, bottom = box_around(corners, 2, (canvas.shape[1], canvas.shape[0]))
    if left >= right or top >= bottom:
        return
    source = (UNIT_SQUARE + 0.5) * len(thing.sprite) - 0.5
    warp = cv2.getPerspectiveTransform(source.astype(np.float32), (corners - (left, top)).astype(np.float32))
    # Colour is replicated past the edge and alpha is not, so that no dark fringe outlines the card.
    size = (right - left, bottom - top)
    colour = cv2.warpPerspective(thing.sprite[..., :3], warp, size, borderMode=cv2.BORDER_REPLICATE)
    alpha = cv2.warpPerspective(thing.sprite[..., 3], warp, size).astype(np.float32) / 255
    canvas[top:bottom, left:right] = cv2.blendLinear(colour, canvas[top:bottom, left:right], alpha, 1 - alpha)


def _rounded(width: int, height: int, radius: float) -> Image:
    x = np.maximum(np.abs(np.arange(width) - (width - 1) / 2) - (width / 2 - radius), 0)
    y = np.maximum(np.abs(np.arange(height) - (height - 1) / 2) - (height / 2 - radius), 0)
    alpha: Image = (np.clip(radius + 0.5 - np.hypot(x, y[:, None]), 0, 1) * 255).astype(np.uint8)
    return alpha


def printed(picture: Image, conditions: Conditions, seed: int) -> Image:
    """A card as it comes off the printer, cut out and perhaps sleeved. The seed picks the printer."""
    pixels = round(conditions.card_pixels * 1.25)
    card = cv2.resize(picture, (pixels, pixels), interpolation=cv2.INTER_AREA)
    chance = np.random.default_rng(seed)
    shift = conditions.print_shift
    # Each ink is too weak or too strong and bleeds into the others; paper is never white, nor ink black.
    inks = np.diag(1 - shift * chance.uniform(0.1, 0.3, 3)) + shift * chance.uniform(0, 0.09, (3, 3))
    paper = 242 - shift * chance.uniform(0, 14, 3)
    card = cv2.transform(255 - card, np.column_stack([-0.88 * inks, paper]))
    sprite: Image = np.dstack([card, _rounded(pixels, pixels, pixels * CORNER_RADIUS)])
    return _sleeved(sprite, chance) if conditions.sleeves else sprite


def _sleeved(sprite: Image, chance: np.random.Generator) -> Image:
    border = round(len(sprite) * (SLEEVE_SIDE - 1) / 2)
    sleeved = np.pad(sprite, ((border, border), (border, border), (0, 0))).astype(np.float32)
    sleeved[sleeved[..., 3] == 0] = (235, 235, 235, 45)
    ramp = np.linspace(-1, 1, len(sleeved))
    sheen = 0.06 + 0.16 * np.exp(-(((ramp + ramp[:, None] - chance.uniform(-1, 1)) / 0.3) ** 2))
    sleeved[..., :3] += (255 - sleeved[..., :3]) * sheen[..., None]
    sleeved[[0, -1]] = sleeved[:, [0, -1]] = (250, 250, 250, 130)
    return sleeved.astype(np.uint8)


def card_back(pixels: int = 192) -> Image:
    back = np.full((pixels, pixels, 3), (110, 52, 44), np.uint8)
    for start in range(-pixels, pixels, pixels // 6):
        cv2.line(back, (start, 0), (start + pixels, pixels), (160, 100, 90), 2, cv2.LINE_AA)
        cv2.line(back, (start + pixels, 0), (start, pixels), (160, 100, 90), 2, cv2.LINE_AA)
    cv2.circle(back, (pixels // 2, pixels // 2), pixels // 6, (90, 200, 240), -1, cv2.LINE_AA)
    cv2.rectangle(back, (0, 0), (pixels - 1, pixels - 1), (250, 250, 250), pixels // 9)
    return back


def phone(position: Point, angle: float) -> Thing:
    """A phone with its screen lit: rows of bright squares, as card-like as clutter gets."""
    height = round(2.3 * CLUTTER_PIXELS)
    width = height // 2
    left = (height - width) // 2
    sprite = np.full((height, height, 4), (24, 22, 22, 0), np.uint8)
    sprite[:, left : left + width, 3] = _rounded(width, height, 14)
    sprite[12:-12, left + 6 : left + width - 6, :3] = (84, 56, 40)
    icons = np.random.default_rng(0).integers(70, 255, (6, 3, 3))
    for row, column in np.ndindex(6, 3):
        x, y = left + 14 + 30 * column, 22 + 30 * row
        sprite[y : y + 22, x : x + 22, :3] = icons[row, column]
    return Thing(sprite, position, angle, 2.3)


def glass(position: Point) -> Thing:
    pixels = round(1.3 * CLUTTER_PIXELS)
    middle, radius = (pixels // 2, pixels // 2), pixels // 2 - 3
    sprite = np.full((pixels, pixels, 4), (235, 235, 235, 0), np.uint8)
    cv2.circle(sprite, middle, radius, (235, 235, 230, 70), -1, cv2.LINE_AA)
    cv2.circle(sprite, middle, radius - 10, (25, 120, 205, 205), -1, cv2.LINE_AA)
    cv2.circle(sprite, middle, radius, (250, 250, 250, 200), 2, cv2.LINE_AA)
    cv2.ellipse(sprite, middle, (radius - 18, radius - 18), 0, 200, 260, (255, 255, 255, 230), 3, cv2.LINE_AA)
    return Thing(sprite, position, 0, 1.3)


def face_down(back: Image, position: Point, angle: float, spread: float) -> list[Thing]:
    """Five cards face down: a pile when `spread` is small, a fanned hand when it is near 1."""
    steps = [
        (index, turned((0.3 * spread * index, 0.02 * index), angle) + position) for index in range(-2, 3)
    ]
    return [Thing(back, (x, y), angle + 11 * spread * index) for index, (x, y) in steps]


def fan(faces: Sequence[Image]) -> Thing:
    """Cards spread in a hand, with the top one wholly in view."""
    pixels = len(faces[0])
    sprite = np.zeros((2 * pixels, 2 * pixels, 4), np.uint8)
    for index, face in enumerate(faces):
        turn = (
            cv2.getRotationMatrix2D((0, pixels), 45 - 17 * index, 1)
            + np.array([(0, 0, 0.7), (0, 0, 0.35)]) * pixels
        )
        card = cv2.warpAffine(face, turn, sprite.shape[:2])
        sprite = np.where(card[..., 3:] > 200, card, sprite)
    return Thing(sprite, (0, 0), 0, 2)


def clutter(back: Image, optics: Optics) -> list[Thing]:
    """What players leave in the corners of the picture."""
    shares = np.array([(0.08, 0.2), (0.88, 0.88), (0.93, 0.22), (0.07, 0.82)])
    pile, hand, by_phone, by_glass = ((x, y) for x, y in optics.to_table(shares * optics.size))
    return [
        *face_down(back, pile, 8, 0.1),
        *face_down(back, hand, -20, 1),
        phone(by_phone, 17),
        glass(by_glass),
    ]
