"""A USB or built-in camera, through OpenCV."""

import os
import struct
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import cv2

from hardware import service
from hardware.errors import HardwareError
from hardware.frames import FULL_RATE, Frame, Image, Region
from hardware.sources.opencv import decoded, open_capture, sends_jpeg
from hardware.sources.webcam_exposure import WebcamExposure

DEVICES = Path("/dev")
# OpenCV's headless wheels for Windows have no Media Foundation.
_BACKENDS = {"win32": cv2.CAP_DSHOW, "darwin": cv2.CAP_AVFOUNDATION, "linux": cv2.CAP_V4L2}
_FORMAT = (
    # Uncompressed, USB 2 carries only about five such frames a second.
    (cv2.CAP_PROP_FOURCC, int.from_bytes(b"MJPG", "little")),
    (cv2.CAP_PROP_FRAME_WIDTH, 1920),
    (cv2.CAP_PROP_FRAME_HEIGHT, 1080),
    (cv2.CAP_PROP_FPS, FULL_RATE),
)
# Many webcams drop their first frames, or one now and then.
_MOST_BAD_FRAMES = 3
_VIDIOC_S_CTRL, _V4L2_POWER_LINE_FREQUENCY, _V4L2_MAINS = 0xC008561C, 0x00980918, {50: 1, 60: 2}


def find_webcams() -> dict[str, int]:
    """OpenCV's index of each webcam, by its label. Linux gives each a second node, which is left out."""
    try:
        from cv2_enumerate_cameras import enumerate_cameras
    except ImportError:  # It has no build for Windows on Arm.
        return {"First webcam": 0, "Second webcam": 1}
    found = enumerate_cameras(_BACKENDS.get(sys.platform, cv2.CAP_ANY))
    if service.is_raspberry_pi():  # Its own video devices are codecs and image processors.
        found = [each for each in found if each.vid is not None]
    if sys.platform == "linux":
        found.sort(key=lambda each: (each.vid is None, each.index))
    names = [each.name for each in found]
    labels = [f"{name} ({n + 1})" if (n := names[:at].count(name)) else name for at, name in enumerate(names)]
    return {label: each.index for label, each in zip(labels, found, strict=True)}


class Webcam:
    live = True

    def __init__(self, which: str, mains_hz: int) -> None:
        """`which` is a label, or a place in the list from 0. A replugged webcam may get another index."""
        webcams = find_webcams()
        index = {**{str(place): each for place, each in enumerate(webcams.values())}, **webcams}.get(which)
        if index is None:
            raise HardwareError("that webcam is not plugged in" if webcams else "no webcam is plugged in")
        self._backend = _BACKENDS.get(sys.platform, cv2.CAP_ANY)
        if self._backend == cv2.CAP_V4L2:
            _prepare_device(DEVICES / f"video{index}", mains_hz)
        self._capture = open_capture(index, self._backend)
        if not self._capture.isOpened():
            raise HardwareError(f"the webcam cannot be opened: {_why_closed()}")
        # DirectShow forgets MJPG when the size or rate is set after it. V4L2 needs it first.
        for name, value in reversed(_FORMAT) if self._backend == cv2.CAP_DSHOW else _FORMAT:
            self._capture.set(name, value)
        self._capture.set(cv2.CAP_PROP_BUFFERSIZE, 2)
        if self._backend == cv2.CAP_V4L2 and sends_jpeg(self._capture):
            self._capture.set(cv2.CAP_PROP_CONVERT_RGB, 0)
        self._exposure = WebcamExposure(self._capture, self._backend, mains_hz)
        self._cards: Sequence[Region] = ()
        self._index, self._rate, self._due = -1, FULL_RATE, 0.0

    def steer(self, cards: Sequence[Region], rate: int) -> None:
        self._cards, self._rate = cards, rate

    def read(self) -> Frame:
        bad_frames = 0
        while bad_frames < _MOST_BAD_FRAMES:
            image, now = self._next_due(), time.monotonic()
            if image is None:
                bad_frames += 1
                continue
            self._due = max(self._due + 1 / self._rate, now + 0.5 / self._rate)
            if self._exposure.update(now, image, self._cards):
                self._index += 1
                return Frame(self._index, now, image)
        raise HardwareError("the webcam sends no pictures: is it unplugged, or in use?")

    def close(self) -> None:
        self._exposure.hand_back()  # A webcam keeps its settings for the next program.
        self._capture.release()

    def _next_due(self) -> Image | None:
        """Drops frames that come too soon, undecoded. DirectShow waits in `retrieve`, and never in `grab`."""
        while self._capture.grab():
            if self._backend == cv2.CAP_DSHOW or time.monotonic() >= self._due:
                found, picture = self._capture.retrieve()
                if not found or time.monotonic() >= self._due:
                    return decoded(picture) if found else None
        return None


def _why_closed() -> str:
    if sys.platform == "darwin":  # The first opening fails while macOS asks.
        return "allow the camera when macOS asks, or in System Settings > Privacy & Security > Camera"
    if sys.platform == "win32":
        return "close other programs that use it, and allow desktop apps in Settings > Privacy > Camera"
    return "is another program using it?"


def _prepare_device(device: Path, mains_hz: int) -> None:
    """Sets the webcam's own anti-flicker control, if it has one. OpenCV has no property for it."""
    import fcntl  # Windows has none.

    if not os.access(device, os.R_OK | os.W_OK):
        raise HardwareError(f"{device}: permission denied; this user must be in the video group")
    control = struct.pack("Ii", _V4L2_POWER_LINE_FREQUENCY, _V4L2_MAINS[mains_hz])
    with suppress(OSError), device.open("r+b", buffering=0) as file:
        fcntl.ioctl(file, _VIDIOC_S_CTRL, control)
