"""Cut out and straighten square cards that lie apart, knowing nothing of their art or the table."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision.cutting.finding import find_lone_outline, find_outline_at, find_outlines
from vision.cutting.light import correct_light
from vision.cutting.outline import Outline
from vision.cutting.shapes import Array, ImagePyramid, Quad
from vision.sightings import Image

PICTURE_SIDE = 256  # pixels; twice what the camera sees of a card in play
TRIM = 3  # pixels of that picture; the outermost are blurred into the table
ROUNDING = 18  # and a card's corners may be rounded this much
WASHED_OUT = 50  # grey levels by which glare lifts a card's darkest ink above the other cards'
OVERHANG = 0.02  # card sides; a card further off the picture than this has lost part of an edge


@dataclass(frozen=True)
class CutCard:
    picture: Image  # square, under even white light
    corners: Quad  # in the photo, clockwise from the picture's top left
    side: float  # pixels of the photo
    support: float  # how much of its outline showed as an edge, from 0 to 1
    glare: bool


@dataclass(frozen=True)
class Cutting:
    cards: tuple[CutCard, ...]  # in reading order
    cut_off: int  # cards that run off the photo, and were left out


def cut_cards(photo: Image) -> Cutting:
    """Raises OblongCardsError if they are not square."""
    pyramid = ImagePyramid(photo)
    outlines = find_outlines(pyramid)
    whole = _in_reading_order([outline for outline in outlines if pyramid.overhang(outline.quad) <= OVERHANG])
    return Cutting(_cut(pyramid, whole), len(outlines) - len(whole))


def cut_close_up(photo: Image) -> Cutting:
    """As `cut_cards`, for a photo that is meant to show one card.

    A card with a lattice or square emblems on it is otherwise taken for a mat with cards on it.
    """
    pyramid = ImagePyramid(photo)
    lone = find_lone_outline(pyramid)
    if lone is None or pyramid.overhang(lone.quad) > OVERHANG:
        return cut_cards(photo)
    return Cutting(_cut(pyramid, [lone]), 0)


def cut_card_at(photo: Image, others: Sequence[Quad], point: Array) -> CutCard | None:
    """The whole card under this point, which `cut_cards` missed when it found the others."""
    pyramid = ImagePyramid(photo)
    outline = find_outline_at(pyramid, others, point)
    if outline is None or pyramid.overhang(outline.quad) > OVERHANG:
        return None
    return _cut(pyramid, [outline], others)[0]


def _cut(
    pyramid: ImagePyramid, outlines: Sequence[Outline], others: Sequence[Quad] = ()
) -> tuple[CutCard, ...]:
    """The other cards only help to judge the light."""
    quads = [_upright(outline.quad) for outline in outlines]
    pictures = [_trimmed(pyramid.straighten(quad, PICTURE_SIDE)) for quad in (*quads, *others)]
    pictures = correct_light(pictures, pyramid.border)
    blacks = [np.percentile(picture[::2, ::2].min(axis=2), 0.5) for picture in pictures]
    return tuple(
        CutCard(picture, quad, outline.side, outline.support, bool(black > np.median(blacks) + WASHED_OUT))
        for picture, quad, outline, black in zip(pictures, quads, outlines, blacks, strict=False)
    )


def _upright(quad: Quad) -> Quad:
    """Start from the corner that keeps the card the way up that it lay."""
    rightwards = (np.roll(quad, -1, axis=0) - quad)[:, 0]
    return np.roll(quad, -int(rightwards.argmax()), axis=0)


def _trimmed(picture: Image) -> Image:
    """Carry the card's own colours out over its rim and rounded corners, where the table shows."""
    places = np.mgrid[:PICTURE_SIDE, :PICTURE_SIDE].astype(np.float32)
    core = np.clip(places, TRIM + ROUNDING, PICTURE_SIDE - 1 - TRIM - ROUNDING)
    y, x = core + (places - core) * ROUNDING / np.maximum(np.hypot(*(places - core)), ROUNDING)
    return cv2.remap(picture, x, y, cv2.INTER_LINEAR)


def _in_reading_order(outlines: list[Outline]) -> list[Outline]:
    rows: list[list[Outline]] = []
    for outline in sorted(outlines, key=lambda outline: outline.quad[:, 0].mean()):
        height = outline.quad[:, 1].mean()
        beside = (row for row in rows if abs(row[-1].quad[:, 1].mean() - height) < outline.side * 0.6)
        if row := next(beside, None):
            row.append(outline)
        else:
            rows.append([outline])
    return [outline for row in sorted(rows, key=lambda row: row[0].quad[:, 1].mean()) for outline in row]
