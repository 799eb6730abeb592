"""The last, close comparison of a cell with the few cards that it might be."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from vision.cards.features import blurred, unit
from vision.cards.lighting import Lighting, Swatch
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
    """Each array has a row for each candidate: the cell as seen when aligned to it, and its picture."""

    def __init__(self, seen: Array, printed: Array, costs: Array, lighting: Lighting) -> None:
        self._seen, self._printed, self._costs, self._gain = seen, printed, costs, lighting.gain
        self._unit_seen = unit(seen)
        self._shown = _as_shown(printed, lighting.response, self._unit_seen)
        self.plain_scores: Array = np.einsum("kp,kp->k", self._unit_seen, self._shown) - costs
        self._details: dict[int, tuple[float, float]] = {}

    @cached_property
    def scores(self) -> Array:
        """What ranks the candidates."""
        scores: Array = np.einsum("kp,kp->k", *self._even) - self._costs
        return scores

    def fit(self, ranking: Array, warps: Array) -> Fit:
        """The fit of the first of these candidates, with the second as its rival."""
        best, even = ranking[0], self._even[1]
        score, rival_score, alike = float(self.scores[best]), 0.0, 0.0
        if len(ranking) > 1:
            rival = ranking[1]
            rival_score, alike = (
                float(self.scores[rival]),
                _likeness(even[best], warps[best], even[rival], warps[rival]),
            )
        detail, stain = self._detail_and_stain(best)
        expected = float(np.linalg.norm(self._printed[best])) * self._gain
        return Fit(
            score=float(self.plain_scores[best]),
            detail=detail,
            contrast=float(self._seen[best] @ self._shown[best]) / (expected + 1e-6),
            stain=stain,
            lead=(1 + NOISE - rival_score) / (1 + NOISE - score),
            lean=(score - rival_score) / (abs(score) * (1 - alike) + NOISE / 5),
        )

    def swatch(self, candidate: int, printed_tint: Array, seen_tint: Array, look: Array) -> Swatch:
        seen, printed = self._seen[candidate].reshape(3, -1), self._printed[candidate].reshape(3, -1)
        score, stain = float(self.plain_scores[candidate]), self._detail_and_stain(candidate)[1]
        return Swatch(printed @ printed.T, seen @ printed.T, printed_tint, seen_tint, look, score, stain)

    @cached_property
    def _even(self) -> Array:
        return _evened(np.concatenate([self._seen, self._shown])).reshape(2, len(self._seen), -1)

    def _detail_and_stain(self, candidate: int) -> tuple[float, float]:
        if candidate not in self._details:
            self._details[candidate] = _detail_and_stain(self._unit_seen[candidate], self._shown[candidate])
        return self._details[candidate]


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
