"""The last, close comparison of a cell with the few cards that it might be."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.cards.features import blurred, unit
from vision.cards.poses import Array, Pose, similarity
from vision.cards.templates import FINE, FINE_INNER

OUT_OF_FOCUS = 0.036 * FINE  # blur of the second copy of each reference, for a soft picture
DETAIL = 0.055 * FINE  # finer than this is line work; coarser is patches of colour
FADING = (0.6, 1.4)  # glare and shade scale a colour by this much without making it another colour
_SHAPE = (3, FINE_INNER, FINE_INNER)
_TO_PATCH = similarity((FINE_INNER - 1) / 2, (FINE_INNER - 1) / 2, FINE)


@dataclass(frozen=True)
class Fit:
    """How well the best card explains a cell."""

    score: float  # correlation of brightness and colour together
    detail: float  # correlation of the line work alone, which patterned tables do not imitate
    contrast: float  # 1 when the art is as strong as on the cards around it
    stain: float  # the worst patch of wrong colour, against the strength of the card's art
    lead: float  # how many times more the best rival leaves unexplained
    lean: float  # where the two differ: 1 if the cell shows this card, 0 if it is halfway to the rival


def as_shown(templates: Array, response: Array, seen: Array) -> Array:
    """The references in this light's colours, and sharp or soft, whichever suits what is seen."""
    sharp = (response @ templates.reshape(len(templates), 3, -1)).reshape(-1, *_SHAPE)
    choices = [unit(each.reshape(len(seen), -1)) for each in (sharp, blurred(sharp, OUT_OF_FOCUS))]
    return max(choices, key=lambda shown: np.einsum("kp,kp->k", shown, seen).max())


def detail_and_stain(seen: Array, shown: Array) -> tuple[float, float]:
    """Both arguments are of unit length."""
    pair = np.array([seen / max(float(seen @ shown), 0.3), shown]).reshape(2, *_SHAPE)
    patches = blurred(pair, DETAIL)
    lines = unit((pair - patches)[:, 0].reshape(2, -1))
    seen_colour, shown_colour = patches[:, 1:, 2:-2, 2:-2]
    fading = (seen_colour * shown_colour).sum(axis=0) / ((shown_colour**2).sum(axis=0) + 1e-9)
    wrong = ((seen_colour - fading.clip(*FADING) * shown_colour) ** 2).sum(axis=0)
    return float(lines[0] @ lines[1]), float(wrong.max()) ** 0.5 * FINE_INNER


def likeness(shown: Array, warp: Pose, rival: Array, rival_warp: Pose) -> float:
    """The correlation of two references with each other, each lying where it fitted the cell."""
    overlaid = cv2.warpAffine(
        cv2.merge(list(rival.reshape(_SHAPE))),
        (_TO_PATCH @ np.linalg.solve(rival_warp, warp) @ np.linalg.inv(_TO_PATCH))[:2],
        _SHAPE[1:],
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )
    return float(unit(overlaid.transpose(2, 0, 1).reshape(1, -1))[0] @ shown)
