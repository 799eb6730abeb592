"""The deck, prepared for comparison."""

from collections.abc import Hashable, Sequence

import cv2
import numpy as np

from vision.cards.alignment import Aligner
from vision.cards.features import features_of, lengths, mean_colour, resized, unit, without_light
from vision.cards.poses import Array
from vision.sightings import Image, Reference

# Pixels to a card's side at each stage, and how many of them are compared. The rim is left out: it
# holds worn edges, sleeves and slivers of the next card.
COARSE, COARSE_INNER = 12, 10
MIDDLE, MIDDLE_INNER = 18, 16
FINE, FINE_INNER = 36, 32
SOFTENING = 0.6  # pixels of blur on both sides of a comparison, so that focus and resampling matter less


def at_resolution(features: Array, per_side: int) -> Array:
    """Fine features brought down to `per_side` pixels a card."""
    if per_side != FINE:
        features = resized(features, len(features) * per_side // FINE)
    return cv2.GaussianBlur(features, (3, 3), SOFTENING)


def inner_colour(card: Image) -> Array:
    rim = (len(card) - FINE_INNER) // 2
    return mean_colour(card[rim:-rim, rim:-rim])


class Templates:
    """Every reference at three resolutions. A "card" here is an index into the references."""

    def __init__(self, references: Sequence[Reference]) -> None:
        self.references = [
            Reference(each.id, resized(each.image, FINE), each.meanings, each.ignored) for each in references
        ]
        self.colours = np.array([inner_colour(each.image) for each in self.references])
        self.features = [
            features_of(each.image, colour) for each, colour in zip(self.references, self.colours, strict=True)
        ]
        self.middle = Aligner(self._planes(MIDDLE), MIDDLE_INNER)
        self.fine = Aligner(self._planes(FINE), FINE_INNER)
        inner = self._planes(COARSE)[..., 1:-1, 1:-1]
        turned = np.stack([np.rot90(inner, -turn, axes=(2, 3)) for turn in range(4)], axis=1)
        coarse = without_light(turned.reshape(-1, 3, COARSE_INNER, COARSE_INNER), COARSE)
        self.coarse = unit(coarse)  # row 4 * card + quarter turns
        self.contrasts = lengths(coarse)[::4] / COARSE_INNER
        labels: dict[Hashable, int] = {}
        self.meanings = np.array(
            [[labels.setdefault(_meaning(each, turn), len(labels)) for turn in range(4)] for each in references]
        )

    def _planes(self, per_side: int) -> Array:
        return np.array([at_resolution(each, per_side) for each in self.features]).transpose(0, 3, 1, 2)


def _meaning(reference: Reference, turn: int) -> Hashable:
    if reference.ignored:
        return None
    return ("label", reference.meanings[turn]) if reference.meanings else (reference.id, turn)
