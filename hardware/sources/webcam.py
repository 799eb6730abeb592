"""A USB or built-in camera, through OpenCV."""

import os
import sys
import time
from pathlib import Path

import cv2

from hardware import service
from hardware.errors import HardwareError
from hardware.frames import Frame
from hardware.sources.opencv import open_capture

DEVICES = Path("/dev")
_SIZE = (1920, 1080)
_FPS = 15
# Many webcams drop their first frames, or one now and then.
_MOST_BAD_FRAMES = 3


class Webcam:
    live = True

    def __init__(self, number: int | None) -> None:
        self._number = _first_webcam() if number is None else number
        linux = sys.platform == "linux"
        if linux:
            _check_device(DEVICES / f"video{self._number}")
        self._capture = open_capture(self._number, cv2.CAP_V4L2 if linux else cv2.CAP_ANY)
        if not self._capture.isOpened():
            raise HardwareError(f"webcam {self._number} cannot be opened: is another program using it?")
        # Uncompressed, USB 2 carries only about five such frames a second.
        self._capture.set(cv2.CAP_PROP_FOURCC, int.from_bytes(b"MJPG", "little"))
        self._capture.set(cv2.CAP_PROP_FRAME_WIDTH, _SIZE[0])
        self._capture.set(cv2.CAP_PROP_FRAME_HEIGHT, _SIZE[1])
        self._capture.set(cv2.CAP_PROP_FPS, _FPS)
        self._capture.set(cv2.CAP_PROP_BUFFERSIZE, 2)
        self._index = -1

    def read(self) -> Frame:
        for _ in range(_MOST_BAD_FRAMES):
            found, image = self._capture.read()
            if found:
                self._index += 1
                return Frame(self._index, time.monotonic(), image)
        raise HardwareError(f"webcam {self._number} sends no pictures: is it unplugged, or in use?")

    def close(self) -> None:
        self._capture.release()


def _first_webcam() -> int:
    """Looked up at every opening, since a webcam that is plugged in again may get another number."""
    for link in sorted(DEVICES.glob("v4l/by-id/usb-*-video-index0")):
        return int(link.resolve().name.removeprefix("video"))
    if service.is_raspberry_pi():  # Its own video devices are codecs and image processors.
        raise HardwareError("no USB webcam is plugged in")
    return 0


def _check_device(device: Path) -> None:
    if not device.exists():
        raise HardwareError(f"no webcam found at {device}")
    if not os.access(device, os.R_OK | os.W_OK):
        raise HardwareError(f"{device}: permission denied; this user must be in the video group")
