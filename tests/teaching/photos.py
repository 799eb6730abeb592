"""Small photos of a few cards laid apart."""

from functools import cache

import cv2
import numpy as np

from companion.simulator.conditions import CONDITIONS
from companion.simulator.decks import make_deck
from tests.teaching.laying_out import lay_out

SIZE = (800, 480)
# The Asshole, The Four Skin, two balls, two shafts and two heads: every kind and every ink.
FEW = ("s00", "s04", "s08", "s09", "s30", "s31", "s70", "s71")
OTHERS = ("s10", "s32", "s33", "s72")


@cache
def deck(style="cartoon"):
    return make_deck(style, seed=1)


@cache
def laid_out(ids=FEW, condition="plain", style="cartoon", seed=0):
    return lay_out(deck(style).pictures, ids, CONDITIONS[condition], seed, SIZE)


def tile(ink, paper=(25, 25, 25), size=(80, 80)):
    """A dark tile with one flat spot of ink."""
    return cv2.circle(np.full((*size, 3), paper, np.uint8), (size[1] // 2, size[0] // 2), 29, ink, -1)


def in_rows(pictures, table, columns=4):
    """Square to the photo, with their edges in line."""
    height, width = np.add(pictures[0].shape[:2], 16)
    photo = np.full((-(-len(pictures) // columns) * height + 80, columns * width + 80, 3), table, np.uint8)
    for index, picture in enumerate(pictures):
        y, x = np.multiply(divmod(index, columns), (height, width)) + 48
        photo[y : y + height - 16, x : x + width - 16] = picture
    return cv2.GaussianBlur(photo, (0, 0), 0.7)


def jpeg(photo):
    return cv2.imencode(".jpg", photo)[1].tobytes()


def turned(picture, turns=1):
    return np.ascontiguousarray(np.rot90(picture, turns))


def families(cards):
    return sorted(str(card.family) for card in cards for _ in range(card.copies))


def true_families(ids, style="cartoon"):
    """As teaching can know them: a picture does not give away an action."""
    by_id = {card.id: card for card in deck(style).cards}
    return families(by_id[card_id] for card_id in ids)
