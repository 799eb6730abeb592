"""Runs vision on a thread of its own, on the camera's latest frame, watching for what the table wants."""

import logging
import threading
import time
from collections.abc import Callable

import cv2

from companion.errors import BadInputError
from companion.table.bundle import FrameRing
from hardware.feed import CameraStatus, Feed, Opener
from hardware.frames import Frame
from vision import weights
from vision.observer import Observer, Watchlist
from vision.sightings import Image, Observation

_log = logging.getLogger(__name__)
_WAIT_SECONDS = 0.25
_RETRY_SECONDS = 5.0
_STUCK_SECONDS = 120.0  # longer than a Pi takes to load the largest deck and scan a full table
PREVIEW_WIDTH = 960


def preview(image: Image) -> bytes:
    scale = min(1.0, PREVIEW_WIDTH / image.shape[1])
    small = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    return cv2.imencode(".jpg", small)[1].tobytes()


class VisionWorker:
    def __init__(
        self,
        camera: Opener | None,
        on_observation: Callable[[Observation], None],
        on_status: Callable[[CameraStatus], None],
    ) -> None:
        """The callbacks run on vision's threads, and should only pass the news on."""
        self._on_observation = on_observation
        self.feed = Feed(camera, on_status)
        self._has_camera, self._camera_is_new = camera is not None, False
        self._thread = threading.Thread(target=self._run, name="vision", daemon=True)
        self._closing = threading.Event()
        self.observer = Observer()
        self._beat = time.monotonic()
        self.watchlist = Watchlist()
        self.problem: str | None = None
        self._lacks: str | None = None
        self.image: Image | None = None
        self.recent = FrameRing()

    @property
    def warning(self) -> str | None:
        return self.problem or (self._lacks if self._has_camera else None)

    def start(self) -> None:
        self._lacks = weights.problem()
        self.feed.start()
        self._thread.start()

    def use(self, camera: Opener | None) -> None:
        """Change cameras. Nothing that the last one saw is kept."""
        self.feed.switch(camera)
        self._has_camera, self._camera_is_new, self.image = camera is not None, True, None

    def close(self) -> None:
        self._closing.set()
        self.feed.close()
        if self._thread.is_alive():
            self._thread.join(_RETRY_SECONDS)

    def healthy(self) -> bool:
        return self.feed.healthy() and time.monotonic() - self._beat < _STUCK_SECONDS

    def _run(self) -> None:
        while not self._closing.is_set():
            self._beat = time.monotonic()
            try:
                self.observer.watch(self.watchlist if self._has_camera else Watchlist())
                frame = self.feed.take(_WAIT_SECONDS)
                if self._camera_is_new:
                    self._camera_is_new, self.recent = False, FrameRing()
                    self.observer.watch(Watchlist())
                elif frame:
                    self._look(frame)
                self.problem = None
            except Exception as error:
                # One bad frame or deck must not blind the table for the rest of the evening.
                _log.warning("Vision failed: %s", error, exc_info=not isinstance(error, BadInputError))
                self.problem = f"The camera cannot referee just now: {error}"
                self.observer.watch(Watchlist())  # drops whatever state it was in
                self._closing.wait(_RETRY_SECONDS)

    def _look(self, frame: Frame) -> None:
        self.image = frame.image
        for observation in self.observer.observe(frame.image, frame.time, frame.small, frame.still):
            self._on_observation(observation)
        self.feed.aim_at(self.observer.card_boxes())
        self.recent.add(frame.image, frame.time, self.observer.changed_at)
