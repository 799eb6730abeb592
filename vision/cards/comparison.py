"""The last, close comparison of a cell with the few cards that it might be."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.cards.features import blurred, unit
from vision.cards.lighting import Lighting
from vision.cards.poses import Array, Pose, similarity
from vision.cards.templates import FINE, FINE_INNER

OUT_OF_FOCUS = (0.03 * FINE, 0.055 * FINE)  # blurs that are tried on the references, for a soft picture
NOISE = 0.005  # the share of any picture that no card explains
EVEN_WEIGHTS = np.array([0.7, 1, 1], np.float32)[:, None, None]  # line work varies more between printings
EVEN_WIDTH = 0.08 * FINE
EVEN_FLOOR = 0.3  # of the mean energy, so that the noise on bare paper is not amplified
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


class Comparison:
    """Each array has a row for each candidate, which has been aligned to the cell by its warp."""

    def __init__(self, seen: Array, printed: Array, warps: Array, costs: Array, lighting: Lighting) -> None:
        self._seen, self._printed, self._warps, self._costs = seen, printed, warps, costs
        self._gain = lighting.gain
        self._shown = _as_shown(printed, lighting.response, unit(seen))
        even_seen, self._even = _evened(np.concatenate([seen, self._shown])).reshape(2, len(seen), -1)
        self.scores = np.einsum("kp,kp->k", even_seen, self._even) - costs

    def fit(self, ranking: Array) -> Fit:
        """The fit of the first of these candidates, with the second as its rival."""
        best = ranking[0]
        seen, shown = self._seen[best], self._shown[best]
        strength, length = float(seen @ shown), float(seen @ seen) ** 0.5 + 1e-6
        detail, stain = _detail_and_stain(seen / length, shown)
        score, rival_score, alike = float(self.scores[best]), 0.0, 0.0
        if len(ranking) > 1:
            rival = ranking[1]
            rival_score = float(self.scores[rival])
            alike = _likeness(self._even[best], self._warps[best], self._even[rival], self._warps[rival])
        return Fit(
            score=strength / length - float(self._costs[best]),
            detail=detail,
            contrast=strength / (float(np.linalg.norm(self._printed[best])) * self._gain + 1e-6),
            stain=stain,
            lead=(1 + NOISE - rival_score) / (1 + NOISE - score),
            lean=(score - rival_score) / (abs(score) * (1 - alike) + NOISE / 5),
        )

    def products(self, candidate: int) -> tuple[Array, Array]:
        """The products of the printed features with themselves, and of the seen ones with them."""
        seen, printed = self._seen[candidate].reshape(3, -1), self._printed[candidate].reshape(3, -1)
        return printed @ printed.T, seen @ printed.T


def _as_shown(printed: Array, response: Array, seen: Array) -> Array:
    """The references in this light's colours, and as sharp or soft as suits what is seen."""
    patches = (response @ printed.reshape(len(seen), 3, -1)).reshape(-1, *_SHAPE)
    shown = unit(patches.reshape(len(seen), -1))
    for blur in OUT_OF_FOCUS:
        softer = unit(blurred(patches, blur).reshape(len(seen), -1))
        if np.einsum("kp,kp->k", softer, seen).max() <= np.einsum("kp,kp->k", shown, seen).max():
            break
        shown = softer
    return shown


def _evened(rows: Array) -> Array:
    """Bold parts toned down, so that a faint road or icon counts beside a bold shape or a shadow's edge."""
    patches = rows.reshape(-1, *_SHAPE) * EVEN_WEIGHTS
    energy = blurred(np.einsum("kcij,kcij->kij", patches, patches), EVEN_WIDTH)
    energy += EVEN_FLOOR * energy.mean(axis=(1, 2), keepdims=True) + np.float32(1e-12)
    return unit((patches / np.sqrt(np.sqrt(energy))[:, None]).reshape(len(rows), -1))


def _detail_and_stain(seen: Array, shown: Array) -> tuple[float, float]:
    """Both arguments are of unit length."""
    pair = np.array([seen / max(float(seen @ shown), 0.3), shown]).reshape(2, *_SHAPE)
    patches = blurred(pair, DETAIL)
    lines = unit((pair - patches)[:, 0].reshape(2, -1))
    seen_colour, shown_colour = patches[:, 1:, 2:-2, 2:-2]
    fading = (seen_colour * shown_colour).sum(axis=0) / ((shown_colour**2).sum(axis=0) + 1e-9)
    wrong = ((seen_colour - fading.clip(*FADING) * shown_colour) ** 2).sum(axis=0)
    return float(lines[0] @ lines[1]), float(wrong.max()) ** 0.5 * FINE_INNER


def _likeness(shown: Array, warp: Pose, rival: Array, rival_warp: Pose) -> float:
    """The correlation of two references with each other, each lying where it fitted the cell."""
    overlaid = cv2.warpAffine(
        cv2.merge(list(rival.reshape(_SHAPE))),
        (_TO_PATCH @ np.linalg.solve(rival_warp, warp) @ np.linalg.inv(_TO_PATCH))[:2],
        _SHAPE[1:],
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )
    return float(unit(overlaid.transpose(2, 0, 1).reshape(1, -1))[0] @ shown)
