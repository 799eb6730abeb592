"""Cards that were read earlier, consulted about the light in this picture."""

import math
from collections.abc import Sequence

import numpy as np

from vision.cards.comparison import Comparison
from vision.cards.features import features_of, straighten, tint_of, without_light
from vision.cards.lighting import Lighting, Swatch
from vision.cards.poses import QUARTER_TURNS, pose_of
from vision.cards.templates import FINE, FINE_INNER, Templates, at_resolution, inner_colour, inner_look
from vision.sightings import Image, Point, Sighting

WITNESSES = 3  # each costs a fifth as much as reading a cell
STILL_THERE = 0.5  # a card that scores less has been covered or moved


def swatches_near(
    point: Point, deck: Templates, image: Image, neighbours: Sequence[Sighting]
) -> list[Swatch]:
    known = (each for each in neighbours if each.sure and each.readings[0].id in deck.pictures)
    nearest = sorted(known, key=lambda each: math.dist(each.center, point))[:WITNESSES]
    return [swatch for each in nearest if (swatch := _swatch(deck, image, each)).score >= STILL_THERE]


def _swatch(deck: Templates, image: Image, card: Sighting) -> Swatch:
    reading, rim = card.readings[0], (FINE - FINE_INNER) // 2
    upright = straighten(image, pose_of(card.corners) @ QUARTER_TURNS[reading.rotation // 90], FINE)
    colour = inner_colour(upright)
    features = at_resolution(features_of(upright, colour), FINE)[rim:-rim, rim:-rim]
    pictures = np.array(deck.pictures[reading.id])
    seen = without_light(features.transpose(2, 0, 1)[None], FINE).repeat(len(pictures), axis=0)
    comparison = Comparison(seen, deck.printed(pictures), np.zeros(len(pictures)), Lighting())
    best = int(comparison.plain_scores.argmax())
    return comparison.swatch(best, deck.tints[pictures[best]], tint_of(colour), inner_look(upright))
