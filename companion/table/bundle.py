"""Keeps the last minute of the camera in memory, for a bug report that `companion watch` replays."""

import io
import json
import threading
import zipfile
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass

import cv2
import numpy as np

from hardware.sources.stills import BUNDLE_FILE, BUNDLE_FORMAT
from vision.sightings import Image

KEPT_SECONDS = 60
KEPT_BYTES = 20_000_000
MOVING_SECONDS = 0.5  # between the frames kept while something moves
SETTLED_SECONDS = 0.3  # a picture that lasts this long shows the board, and can start a replay
REPEAT_SECONDS, MOST_REPEATS = 0.1, 25  # a picture that lasted is listed again, as the camera gave it again
JPEG_QUALITY = 88


@dataclass
class _Shot:
    jpeg: Future[bytes]
    start: float
    end: float  # the picture stayed the same until then

    @property
    def size(self) -> int:
        return len(self.jpeg.result()) if self.jpeg.done() else 0


class FrameRing:
    """`add` from the camera's thread and `bundle` from any."""

    def __init__(self) -> None:
        self._shots: deque[_Shot] = deque()
        self._lock = threading.Lock()
        # Compressing a frame takes longer than reading a card, so it must not hold up a verdict.
        self._compressor = ThreadPoolExecutor(1, "bundle")
        self._latest: tuple[Image, float] | None = None

    def add(self, image: Image, time: float, changed_at: float) -> None:
        """`changed_at` is when anything last moved in the picture."""
        with self._lock:
            if self._latest and time < self._latest[1]:  # another source, with a clock of its own
                self._shots.clear()
            self._latest = image, time
            last = self._shots[-1] if self._shots else None
            overdue = last is None or time >= last.start + MOVING_SECONDS
            if last and changed_at <= last.start:
                last.end = time
            elif last is None or ((changed_at < time or overdue) and last.jpeg.done()):
                self._shots.append(_Shot(self._compressor.submit(_jpeg, image), time, time))
                self._forget(time)

    def bundle(self) -> bytes:
        """A zip of the kept frames. It lists none if the camera has given none."""
        with self._lock:
            shots, latest = [(shot.jpeg, shot.start, shot.end) for shot in self._shots], self._latest
        first = next((n for n, (_, start, end) in enumerate(shots) if end - start >= SETTLED_SECONDS), 0)
        pictures = [(jpeg.result(), start, end) for jpeg, start, end in shots[first:]]
        if latest:
            start = latest[1] + REPEAT_SECONDS
            pictures.append((_jpeg(latest[0]), start, start + 2 * SETTLED_SECONDS))
        return _zipped(pictures)

    def _forget(self, now: float) -> None:
        shots = self._shots
        while len(shots) > 1 and (
            shots[1].start < now - KEPT_SECONDS or sum(shot.size for shot in shots) > KEPT_BYTES
        ):
            shots.popleft()


def _jpeg(image: Image) -> bytes:
    return cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[1].tobytes()


def _zipped(pictures: list[tuple[bytes, float, float]]) -> bytes:
    frames: list[dict[str, str | float]] = []
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for number, (jpeg, start, end) in enumerate(pictures, 1):
            name = f"{number:04}.jpg"
            archive.writestr(name, jpeg)
            repeats = min(round((end - start) / REPEAT_SECONDS), MOST_REPEATS)
            times = np.linspace(start, min(end, start + repeats * REPEAT_SECONDS), repeats + 1)
            frames += [{"file": name, "time": round(time - pictures[0][1], 3)} for time in times.tolist()]
        archive.writestr(BUNDLE_FILE, json.dumps({"format": BUNDLE_FORMAT, "frames": frames}, indent=1))
    return content.getvalue()
