"""Whether two cut-out pictures show the same design, and which way round.

A copy taken for a new card costs a second look, but two cards taken for one cost a wrong verdict.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

from vision.cutting.shapes import Array
from vision.sightings import Image

ROUGH = 12  # pixels a side at which every card and turn is compared
FINE = 64  # and at which the likeliest few are laid exactly over each other; these are in its pixels
SHORTLIST = 12
BORDER = 5  # left out: rounded corners show the table, and a thick tile's side shifts its face this far
COLOUR_BLUR = 3  # a camera's colour is coarser than its detail, and shiny ink glints in many colours
CONTRAST = 1.5  # the most by which shade or sheen changes a card's contrast
LIGHTER = 80  # and the grey levels by which they change it as a whole
STRETCH = 0.2  # the most by which a tile's side, cut out with its face, distorts it
SLACK = 0.5  # how far an outline may stray in the printing and the cutting
OTHER_MARK = 28  # grey levels; no spot of a copy differs this much
OTHER_INK = 16  # the same for colour
MUCH_ALIKE = 0.93  # correlation; two well-cut pictures of one card have more, in any light

_INNER = np.s_[BORDER:-BORDER, BORDER:-BORDER]


@dataclass(frozen=True)
class Likeness:
    index: int  # among the pictures, in the order added
    turns: int  # anticlockwise quarter turns that bring the picture into line with that one
    correlation: float
    difference: float  # copies are under 1

    @property
    def identical(self) -> bool:
        return self.difference < 1


class PictureIndex:
    """Pictures to look others up in."""

    def __init__(self, pictures: Sequence[Image] = ()) -> None:
        self._rough: list[Array] = []
        self._fine: list[Array] = []
        for picture in pictures:
            self.add(picture)

    def add(self, picture: Image) -> None:
        self._fine.append(_fine(picture))
        self._rough.append(_rough(self._fine[-1]))

    def nearest(self, picture: Image) -> Likeness | None:
        if not self._fine:
            return None
        fine = _fine(picture)
        turned = [np.ascontiguousarray(np.rot90(fine, turns)) for turns in range(4)]
        scores = np.array(self._rough) @ np.array([_rough(each) for each in turned]).T
        shortlist = [divmod(int(flat), 4) for flat in np.argsort(-scores, axis=None)[:SHORTLIST]]
        found = [
            Likeness(index, turns, float(scores[index, turns]), _difference(self._fine[index], turned[turns]))
            for index, turns in shortlist
        ]
        # Where nothing is identical, the overall look says more than the worst spot does.
        closest = min(found, key=lambda likeness: likeness.difference)
        return closest if closest.identical else found[0]

    def copy_of(self, picture: Image) -> Likeness | None:
        likeness = self.nearest(picture)
        return likeness if likeness and likeness.identical else None

    def match(self, picture: Image) -> Likeness | None:
        """As `copy_of`, but forgiving shade and sheen. It may then be another card with the same drawing."""
        likeness = self.nearest(picture)
        return likeness if likeness and (likeness.identical or likeness.correlation > MUCH_ALIKE) else None


def _fine(picture: Image) -> Array:
    """Brightness, then two channels of colour."""
    small = cv2.resize(picture, (FINE, FINE), interpolation=cv2.INTER_AREA).astype(np.float32)
    fine = cv2.cvtColor(small, cv2.COLOR_BGR2YCrCb)
    return cv2.GaussianBlur(fine, (0, 0), 1)


def _rough(fine: Array) -> Array:
    small = cv2.resize(fine[_INNER], (ROUGH, ROUGH), interpolation=cv2.INTER_AREA)
    # With a constant, so that one blank card correlates with another, and not as their noise happens to.
    centred = np.append((small - small.mean(axis=(0, 1))) * (1, 2, 2), ROUGH * OTHER_INK / 2)
    unit: Array = centred / np.linalg.norm(centred)
    return unit


def _aligned(known: Array, shown: Array) -> tuple[Array, Array]:
    """The shown picture laid over the known one's inside, and where it too is clear of its rim."""
    grey, other = known[..., 0][_INNER].copy(), shown[..., 0].copy()
    x, y = cv2.minMaxLoc(cv2.matchTemplate(other, grey, cv2.TM_CCOEFF_NORMED))[3]
    warp = np.array([[1, 0, x], [0, 1, y]], np.float32)
    with suppress(cv2.error):  # too unlike to align, which the difference will show
        stop = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 12, 1e-4)
        fitted = cv2.findTransformECC(grey, other, warp.copy(), cv2.MOTION_AFFINE, stop, None, 3)[1]  # type: ignore[call-overload]
        if np.abs(fitted[:, :2] - np.eye(2)).max() < STRETCH:
            warp = fitted
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    inside = cv2.warpAffine(np.pad(np.ones_like(grey), BORDER), warp, grey.shape, flags=flags)
    return cv2.warpAffine(shown, warp, grey.shape, flags=flags, borderMode=cv2.BORDER_REPLICATE), inside


def _gain(strength: Any, other: Any) -> float:
    """What the one is divided by, and the other multiplied by, to meet halfway."""
    return float(np.clip((strength + 1) / (other + 1), 1 / CONTRAST, CONTRAST) ** 0.5)


def _difference(known: Array, shown: Array) -> float:
    """The largest local difference, since one small symbol can be all that makes an action card."""
    one, (other, inside) = known[_INNER], _aligned(known, shown)
    lighter = abs(one[..., 0].mean() - other[..., 0].mean())
    gain = _gain(one[..., 0].std(), other[..., 0].std())
    grey, other_grey = one[..., 0] / gain, other[..., 0] * gain
    unlike = grey - other_grey
    unlike -= np.median(unlike)
    slope = np.minimum(*(np.hypot(*np.gradient(each)) for each in (grey, other_grey)))
    marks = cv2.blur(np.maximum(np.abs(unlike) - SLACK * slope, 0) * inside, (3, 3))
    # Shade weakens colour only as it dims the card and its contrast. Otherwise a pale ink and a deep one
    # of the same hue would be one ink.
    shade = (gain * _gain(one[..., 0].mean(), other[..., 0].mean())) ** 0.5
    inks = cv2.GaussianBlur((one / shade - other * shade)[..., 1:], (0, 0), COLOUR_BLUR)
    return float(
        max(lighter / LIGHTER, marks.max() / OTHER_MARK, np.linalg.norm(inks, axis=2).max() / OTHER_INK)
    )
