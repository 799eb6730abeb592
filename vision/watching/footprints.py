"""Where cards fall on the thumbnail."""

from collections.abc import Iterable, Sequence

import cv2
import numpy as np

from vision.cards.poses import SQUARE, Array
from vision.sightings import Corners, Image
from vision.watching.thumbnails import Mask, fill

Box = tuple[int, int, int, int]  # x, y, width, height

SAMPLES = 7  # points each way at which a card is sampled: about one for each thumbnail pixel
_STEPS = np.stack(np.meshgrid(*[np.linspace(-0.5, 0.5, SAMPLES)] * 2), -1).reshape(-1, 1, 2)
OVERHANG = 0.05  # card sides that may be cut off by the picture's edge without harm


class Footprints:
    """Converts between a frame and its thumbnail. `span` is always in card sides."""

    def __init__(self, image: Image, thumbnail: Image) -> None:
        self.size = image.shape[1], image.shape[0]
        self._shape = thumbnail.shape[:2]
        self.scale = thumbnail.shape[1] / image.shape[1]

    def _shrunk(self, corners: Corners | Sequence[Corners] | Array, span: float) -> Array:
        points = (np.asarray(corners) + 0.5) * self.scale - 0.5
        middles = points.mean(-2, keepdims=True)
        outlines: Array = middles + (points - middles) * span
        return outlines

    def sample(self, picture: Array, cards: Sequence[Corners] | Array, span: float) -> Array:
        """A thumbnail's or mask's values at points spread over each card, a row for each card."""
        weights = np.prod(0.5 + 2 * _STEPS * SQUARE, axis=-1)
        points = np.rint(weights @ self._shrunk(np.reshape(cards, (-1, 4, 2)), span)).astype(int)
        height, width = self._shape
        values: Array = picture[points[..., 1].clip(0, height - 1), points[..., 0].clip(0, width - 1)]
        return values

    def mask(self, cards: Iterable[Corners], span: float) -> Mask:
        mask = np.zeros(self._shape, np.uint8)
        for outline in self._shrunk(np.reshape(list(cards), (-1, 4, 2)), span):
            fill(mask, outline, 1)
        return mask

    def shows(self, cards: Sequence[Corners] | Array) -> Array:
        """For each card, whether it lies inside the picture."""
        outlines = self._shrunk(np.reshape(cards, (-1, 4, 2)), 1 - 2 * OVERHANG) + 0.5
        inside: Array = ((outlines >= 0) & (outlines <= self._shape[::-1])).all((1, 2))
        return inside

    def box(self, mask: Mask, margin: float) -> Box:
        """The part of the frame that holds a mask, with `margin` frame pixels around it."""
        x, y, width, height = np.array(cv2.boundingRect(mask)) / self.scale
        return round(x - margin), round(y - margin), round(width + 2 * margin), round(height + 2 * margin)

    def nearest(self, mask: Mask, corners: Corners, count: int) -> tuple[Array, Array]:
        """The rows and columns of the mask's pixels that are nearest to a card."""
        rows, columns = np.nonzero(mask[::2, ::2])
        x, y = self._shrunk(corners, 0)[0] / 2
        distances = (columns - x) ** 2 + (rows - y) ** 2
        chosen = np.argpartition(distances, count)[:count] if len(rows) > count else slice(None)
        return 2 * rows[chosen], 2 * columns[chosen]
