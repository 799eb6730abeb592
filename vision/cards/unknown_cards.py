"""Tells a card that matches no reference from bare table, by its colours alone."""

import numpy as np

from vision.cards.features import CHANNEL_WEIGHTS, look_of, straighten
from vision.cards.poses import Array, Pose, project
from vision.cards.templates import COARSE
from vision.sightings import Image

# Differences between looks, in log brightness and colour.
LIKE_THE_DECK = 0.075  # beyond this lie skin, phones, glasses and most tables
LIKE_ITS_PAPER = 0.04
UNLIKE_THE_TABLE = 0.06  # a rim this much nearer to the paper than to the table is a card's
# Cells across the square that shows what the table looks like. In play, only the cards within it are given
# as neighbours, and any further off would pass for table.
SURROUNDINGS = 5
STANDING_OUT = 1.6  # times nearer to the deck than the likeliest cells of the table are
ODD_CELLS = 3  # so many of them may be cards not yet read
# Two weighted means over a look: of its five quantiles, and of its rim.
_MEANS = np.kron(CHANNEL_WEIGHTS**2 / 3, np.array([[0.2] * 5 + [0], [0] * 5 + [1]], np.float32))


def has_card_colours(look: Array, cards: Array) -> bool:
    from_deck, from_paper = _distances(look, cards).min(axis=1)
    return bool(from_deck <= LIKE_THE_DECK or from_paper <= LIKE_ITS_PAPER)


def stands_out(look: Array, cards: Array, table: Array, plain: bool) -> bool:
    """Whether a cell with the colours of these cards is less like the table around it."""
    from_deck, from_paper = _distances(look, cards).min(axis=1)
    if len(table) <= ODD_CELLS:
        return True
    odd = max(ODD_CELLS, plain * len(table) // 2)  # plain cards are read last, so more of them may lie around
    from_table, from_ground = np.sort(_distances(look, table))[:, odd]
    if from_paper < min(LIKE_ITS_PAPER, from_ground - UNLIKE_THE_TABLE):
        return True
    if from_deck > min(LIKE_THE_DECK, from_table) or from_paper > min(1.5 * LIKE_THE_DECK, from_ground):
        return False
    # A flowered cloth has the deck's colours here and there, so the cell must stand out from it.
    rivals = np.sort(_distances(table[:, None], cards)[0].reshape(len(table), -1).min(axis=1))
    return bool(from_deck * STANDING_OUT < rivals[odd])


def looks_around(image: Image, pose: Pose, cards: Array) -> Array:
    """The looks of the cells around this one, except where cards are known to lie."""
    around = straighten(image, pose, SURROUNDINGS * COARSE, SURROUNDINGS, finest=2)
    cells = around.reshape(SURROUNDINGS, COARSE, SURROUNDINGS, COARSE, 3).swapaxes(1, 2)
    steps = np.arange(SURROUNDINGS) - SURROUNDINGS // 2
    taken = np.vstack([project(np.linalg.inv(pose), cards), (0, 0)])
    apart = np.abs(np.dstack(np.meshgrid(steps, steps))[:, :, None] - taken).max(axis=-1).min(axis=-1)
    looks: Array = look_of(cells[:, :, 1:-1, 1:-1])[apart > 0.6]
    return looks


def _distances(look: Array, looks: Array) -> Array:
    """How far each look is in all its colours, and then how far in its rim's."""
    difference = (looks - look).reshape(-1, look.shape[-2] * look.shape[-1])
    distances: Array = np.sqrt(_MEANS @ np.square(difference).T)
    return distances
