"""Tells a card that matches no reference from bare table, by its colours alone."""

import numpy as np

from vision.cards.features import look_of, straighten
from vision.cards.lighting import Lighting
from vision.cards.poses import Array, Pose
from vision.cards.templates import COARSE, Templates
from vision.sightings import Image

# Differences between looks, in log brightness and colour.
LIKE_THE_DECK = 0.085  # beyond this lie skin, phones, glasses and most tables
SURROUNDINGS = 7  # cells across the square that is searched for more of the same
TABLE_CELLS = 5  # if this many of them are as like the cell as the deck is, the cell is table too


def looks_like_a_card(deck: Templates, image: Image, pose: Pose, look: Array, lighting: Lighting) -> bool:
    from_deck = _distances(look, lighting.looks(deck.looks)).min()
    if not lighting.known or from_deck > LIKE_THE_DECK:
        return False
    around = straighten(image, pose, SURROUNDINGS * COARSE, SURROUNDINGS)
    cells = around.reshape(SURROUNDINGS, COARSE, SURROUNDINGS, COARSE, 3).swapaxes(1, 2)
    others = np.sort(_distances(look, look_of(cells[:, :, 1:-1, 1:-1]).reshape(-1, *look.shape)))
    return bool(from_deck < others[TABLE_CELLS])


def _distances(look: Array, looks: Array) -> Array:
    distances: Array = np.sqrt(((looks - look) ** 2).mean(axis=(1, 2)))
    return distances
