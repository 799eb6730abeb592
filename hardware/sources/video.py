"""A video file, on its own clock."""

import os
from pathlib import Path
from typing import BinaryIO

import cv2

from hardware.errors import HardwareError
from hardware.frames import Frame, Image
from hardware.sources.opencv import open_capture

MOST_PIXELS = 7680 * 4320
_USUAL_FPS = 30.0
# A decoder recovers at the next key frame. At the true end these tries cost nothing.
_MOST_BAD_FRAMES = 60
# Frame counts are estimates, and phones trim a film by hiding frames, so only a large shortfall is damage.
_LEAST_SHARE = 0.75
_MOST_BOXES = 100_000


class Video:
    live = False

    def __init__(self, path: Path) -> None:
        self._path = path
        _check_container(path)
        self._capture = open_capture(str(path.absolute()), cv2.CAP_FFMPEG)
        self._capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
        fps = self._capture.get(cv2.CAP_PROP_FPS)
        self._interval = 1 / (fps if 0 < fps <= 1000 else _USUAL_FPS)
        self._index, self._time = -1, -self._interval
        try:
            self._first: Image | None = self._read_first()
        except HardwareError:
            self.close()
            raise

    def read(self) -> Frame | None:
        image, self._first = self._decode() if self._first is None else self._first, None
        if image is None:
            self._check_complete()
            return None
        stamp = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
        self._index += 1
        # Some decoders stamp their last few frames with zero.
        self._time = stamp if stamp > self._time else self._time + self._interval
        return Frame(self._index, self._time, image)

    def close(self) -> None:
        self._capture.release()

    def _read_first(self) -> Image:
        width, height = (self._capture.get(p) for p in (cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT))
        if width * height > MOST_PIXELS:
            raise HardwareError(f"{self._path}: {width:.0f} x {height:.0f} is over the limit of 8K for video")
        if (image := self._decode()) is None:
            raise HardwareError(f"{self._path}: not a video that can be read (damaged, or an unknown format)")
        return image

    def _decode(self) -> Image | None:
        for _ in range(_MOST_BAD_FRAMES):
            found, image = self._capture.read()
            if found:
                return image
        return None

    def _check_complete(self) -> None:
        least = _LEAST_SHARE * self._capture.get(cv2.CAP_PROP_FRAME_COUNT)
        if max(self._index, self._time / self._interval) + 1 < least:
            raise HardwareError(f"{self._path}: the video is damaged after {self._time:.1f} s")


def _check_container(path: Path) -> None:
    with path.open("rb") as file:
        start = file.read(4096)
        size = file.seek(0, os.SEEK_END)
        # FFmpeg would play a text file as a picture of its letters, or follow a playlist anywhere.
        if b"\0" not in start:
            raise HardwareError(f"{path}: not a video")
        if _promised_size(file, start, size) > size:
            raise HardwareError(f"{path}: the video is cut short (truncated); copy it again")


def _promised_size(file: BinaryIO, start: bytes, size: int) -> int:
    """How long an AVI, Matroska or MP4 file says it is; 0 if it does not say."""
    if start.startswith(b"RIFF"):
        promised = int.from_bytes(start[4:8], "little")
        return 0 if promised == 0xFFFFFFFF else promised + 8
    if start.startswith(b"\x1a\x45\xdf\xa3") and (segment := start.find(b"\x18\x53\x80\x67\x01")) > 0:
        promised = int.from_bytes(start[segment + 5 : segment + 12])
        return 0 if promised == 2**56 - 1 else promised + segment + 12
    return _end_of_boxes(file, size) if start[4:8] == b"ftyp" else 0


def _end_of_boxes(file: BinaryIO, size: int) -> int:
    end = 0
    for _ in range(_MOST_BOXES):
        file.seek(end)
        header = file.read(16)
        length = int.from_bytes(header[:4])
        length = int.from_bytes(header[8:]) if length == 1 else length
        if length < 8:
            break
        if end + length > size:
            # Some phones append notes of their own, which are not boxes.
            return end + length if header[4:8] in (b"mdat", b"moov", b"moof") else 0
        end += length
    return end
