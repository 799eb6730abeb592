"""Knows a hand by its looks, with MediaPipe's lite palm and landmark models. Places are x + iy."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import cv2
import numpy as np

from vision import weights
from vision.scene import Scene
from vision.scene.thumbnails import Array, unit

Pose = Literal["point", "flat", "other"]

PALM_PIXELS, HAND_PIXELS = 192, 224  # across each model's input
LIKELY, CERTAIN = 0.5, 0.93  # scores: enough where a palm was found, and where there is only an outline
WRIST, KNUCKLES, TIPS = 0, [5, 9, 13, 17], [8, 12, 16, 20]  # landmarks; fingers run from index to little
# A finger's reach is its tip's distance from the wrist, over its knuckle's.
STRAIGHT_REACH = 1.5
POINTING_LEAD = 0.3  # by which the index finger reaches further than the others
# The palm model gives each place as an offset from one of these, on two grids.
_GRIDS = [((np.arange(count) + 0.5) / count, each) for count, each in ((24, 2), (12, 6))]
_ANCHORS = np.concatenate([np.repeat(steps + 1j * steps[:, None], each) for steps, each in _GRIDS])


@dataclass(frozen=True)
class Region:
    """A square of the thumbnail, at any angle."""

    centre: complex
    right: complex  # its top side, from left to right


@dataclass(frozen=True, eq=False)
class Landmarks:
    """The 21 joints of a hand, in the pixels of the thumbnail."""

    points: Array

    @property
    def tip(self) -> complex:
        return complex(self.points[TIPS[0]])

    @property
    def wrist(self) -> complex:
        return complex(self.points[WRIST])

    @property
    def palm(self) -> complex:
        return complex(self.points[[WRIST, *KNUCKLES]].mean())

    @property
    def size(self) -> float:
        """The length of the palm, which is about five fingers' widths."""
        across = abs(self.points[KNUCKLES[0]] - self.points[KNUCKLES[-1]])
        return float(max(np.abs(self.points[KNUCKLES] - self.wrist).max(), 1.4 * across))

    @property
    def reach(self) -> float:
        return abs(self.tip - self.wrist) / self.size

    @property
    def pose(self) -> Pose:
        index, *others = np.abs(self.points[TIPS] - self.wrist) / self.size
        if index > max(others) + POINTING_LEAD:
            return "point"
        return "flat" if min(index, *others[:2]) > STRAIGHT_REACH else "other"

    def region(self, moved: complex = 0) -> Region:
        """Where to look for this hand again, framed as the landmark model was trained."""
        right = unit(self.points[KNUCKLES[:3]].mean() - self.wrist) * 1j
        upright = self.points[[0, 1, 2, 3, 5, 6, 9, 10, 13, 14, 17, 18]] / right
        low, high = (complex(pick(upright.real), pick(upright.imag)) for pick in (np.min, np.max))
        width, height = (high - low).real, (high - low).imag
        return Region(((low + high) / 2 - 0.1j * height) * right + moved, 2 * max(width, height) * right)


class HandModels:
    """Call it from one thread only."""

    def __init__(self, palm_model: bytes, landmark_model: bytes) -> None:
        from ai_edge_litert.interpreter import Interpreter

        self._palms = Interpreter(model_content=palm_model, num_threads=1)
        self._landmarks = Interpreter(model_content=landmark_model, num_threads=1)
        with _without_stderr():
            self._palms.allocate_tensors()
            self._landmarks.allocate_tensors()

    def palms(self, scene: Scene, centre: complex, width: float) -> list[Region]:
        """A region round each hand whose palm shows in this square, likeliest first."""
        boxes, scores = _run(self._palms, scene, Region(centre, width), PALM_PIXELS)
        found: list[Region] = []
        for index in np.argsort(-scores)[: np.count_nonzero(scores > 0)]:  # they are log odds
            offsets = boxes.reshape(-1, 9, 2)[index] @ (1, 1j) / PALM_PIXELS
            middle, _, wrist, _, knuckle = centre + width * (offsets[:5] + _ANCHORS[index] - (0.5 + 0.5j))
            size, ahead = width * offsets[1].real, unit(knuckle - wrist)
            region = Region(middle + ahead * size / 2, 2.6j * size * ahead)
            if all(abs(region.centre - other.centre) > size for other in found):
                found.append(region)
        return found

    def landmarks(self, scene: Scene, region: Region, least: float = LIKELY) -> Landmarks | None:
        points, presence, *_ = _run(self._landmarks, scene, region, HAND_PIXELS)
        shares = points.reshape(-1, 3)[:, :2] @ (1, 1j) / HAND_PIXELS - (0.5 + 0.5j)
        return Landmarks(region.centre + region.right * shares) if presence[0] > least else None


def load_models() -> HandModels | None:
    """None if the weights or their runtime are missing."""
    models = weights.read() if weights.has_runtime() else None
    return HandModels(*models) if models else None


@contextmanager
def _without_stderr() -> Iterator[None]:
    """LiteRT announces its choice of kernels there, and Python has no switch for that."""
    with os.fdopen(os.dup(2), "wb") as kept, Path(os.devnull).open("wb") as nowhere:
        os.dup2(nowhere.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(kept.fileno(), 2)


def _run(model: Any, scene: Scene, region: Region, pixels: int) -> list[Array]:
    step = region.right / scene.scale / pixels
    corner = (region.centre + (0.5 + 0.5j)) / scene.scale - step * pixels * (0.5 + 0.5j)
    to_frame = np.array([(step.real, -step.imag, corner.real), (step.imag, step.real, corner.imag)])
    crop = cv2.warpAffine(scene.image, to_frame, (pixels,) * 2, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
    colours = cv2.cvtColor(crop, cv2.COLOR_BGR2RGB)[None] * np.float32(1 / 255)
    model.set_tensor(model.get_input_details()[0]["index"], colours)
    model.invoke()
    return [model.get_tensor(output["index"]).ravel() for output in model.get_output_details()]
