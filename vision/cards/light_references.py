"""Measures the light in a picture on the nearest cards that are already known."""

from collections.abc import Sequence
from functools import cache, partial

import cv2
import numpy as np

from vision.cards.comparison import fits_of
from vision.cards.confidence import LEAST_SCORE, NAMED
from vision.cards.features import features_of, straighten, tint_of
from vision.cards.lighting import Lighting, Swatch, remoteness
from vision.cards.poses import QUARTER_TURNS, Array, pose_of, similarity
from vision.cards.reading import IN_A_GRID
from vision.cards.templates import FINE, Templates, at_resolution, inner_colour, inner_look
from vision.sightings import Image, Point, Sighting

CONSULTED = 2  # cards; each costs a quarter as much as reading a cell
_SAMPLED = np.mgrid[-0.4:0.4:7j, -0.4:0.4:7j].reshape(2, -1).T


def swatches_near(
    point: Point, deck: Templates, image: Image, neighbours: Sequence[Sighting], tint: Array | None = None
) -> list[Swatch]:
    """The light on the cards that say most about a cell at `point`, whose overall colour is `tint`."""
    known = [each for each in neighbours if each.confidence >= NAMED and each.readings[0].id in deck.pictures]
    if not known:
        return []
    corners = np.array([each.corners for each in known])
    centres, sides = corners.mean(axis=1), np.hypot(*(corners[:, 0] - corners[:, 1]).T) + 1
    # A few pixels of each card tell its overall colour well enough.
    points = (centres[:, None] + _SAMPLED @ (corners[:, [1, 3]] - corners[:, :1])).astype(np.float32)
    colours = cv2.remap(image, points, None, cv2.INTER_NEAREST, None, cv2.BORDER_REPLICATE).mean(axis=1) + 4
    distances = remoteness((centres - point) / sides[:, None], tint_of(colours), tint)
    # Where no card is sure yet, those that are only named show that every card looks rough here.
    nearest = [
        known[index]
        for index in np.lexsort((distances, np.array([not each.sure for each in known])))[:CONSULTED]
    ]
    return [swatch for each in nearest if (swatch := _swatch(deck, image, each))]


def _swatch(deck: Templates, image: Image, card: Sighting) -> Swatch | None:
    """None if the card has been covered or moved: its flaws would excuse those of the next."""
    reading, pictures = card.readings[0], np.array(deck.pictures[card.readings[0].id])
    upright = straighten(image, pose_of(card.corners) @ QUARTER_TURNS[reading.rotation // 90], FINE)
    colour = inner_colour(upright)
    features = at_resolution(features_of(upright, colour), FINE)
    warps = similarity((FINE - 1) / 2, (FINE - 1) / 2, FINE)[None].repeat(len(pictures), axis=0)
    for steps, loss in (0, 0.03), (3, 0.15):  # only a card that has been nudged needs aligning
        warps = deck.fine.align(features, pictures, warps, warps, IN_A_GRID, steps) if steps else warps
        fits = fits_of(deck, deck.fine.sample(features, warps), pictures, Lighting(), np.zeros(len(pictures)))
        fit = max(fits, key=lambda each: each.score)
        if fit.score >= max(LEAST_SCORE, 0 if reading.learnt else reading.score - loss):
            sure = card.sure and not reading.learnt
            return fit.swatch(tint_of(colour), cache(partial(inner_look, upright)), sure)
    return None
