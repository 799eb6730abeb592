"""Which sensor mode and streams to ask picamera2 for, and how to read what it hands back."""

from collections.abc import Mapping, Sequence
from typing import Any

import cv2

from hardware.errors import HardwareError
from hardware.frames import Image

# From the build guide's heights this gives a card over 60 pixels. More only costs time and memory.
_LEAST_WIDTH, _MOST_WIDTH = 1600, 2400
_SMALL_WIDTH = 384  # A multiple of both the Pi 4's and the Pi 5's row alignment.
_WHOLE_SENSOR = 0.97  # Modes that bin pixels may lose a row or two.
_SIZE_WITHOUT_MODES = (1296, 972)
# One with the sensor, one with the image processor, one being copied, one spare: under 40 MB.
_BUFFERS = 4

# libcamera's names read backwards: RGB888 is blue first in memory, as OpenCV wants it.
_TO_BGR = {"BGR888": cv2.COLOR_RGB2BGR, "XRGB8888": cv2.COLOR_BGRA2BGR, "XBGR8888": cv2.COLOR_RGBA2BGR}


def whole_view_mode(modes: Sequence[Mapping[str, Any]]) -> Mapping[str, Any] | None:
    """Left to itself picamera2 takes the mode nearest in size, which is usually a crop of the middle."""
    areas = [
        (mode["crop_limits"][2] * mode["crop_limits"][3], mode) for mode in modes if "crop_limits" in mode
    ]
    if not areas:
        return None
    whole = [mode for area, mode in areas if area >= _WHOLE_SENSOR * max(area for area, _ in areas)]
    enough = min(_LEAST_WIDTH, max(mode["size"][0] for mode in whole))
    wide = [mode for mode in whole if mode["size"][0] >= enough]
    return min(wide, key=lambda mode: (mode["size"][0], -mode["bit_depth"]))


def stream_options(mode: Mapping[str, Any] | None) -> dict[str, Any]:
    """Both streams keep the sensor's shape, since any other shape is cropped from it."""
    options: dict[str, Any] = {"raw": None, "buffer_count": _BUFFERS}
    if mode is None:
        return options | {"main": {"format": "RGB888", "size": _SIZE_WITHOUT_MODES}}
    size = mode["size"]
    return options | {
        "sensor": {"output_size": size, "bit_depth": mode["bit_depth"]},
        "main": {"format": "RGB888", "size": _scaled(size, min(size[0], _MOST_WIDTH))},
        "lores": {"format": "YUV420", "size": _scaled(size, _SMALL_WIDTH)},  # A Pi 4 allows only YUV here.
    }


def _scaled(size: Sequence[int], width: int) -> tuple[int, int]:
    return width - width % 2, 2 * round(size[1] * width / size[0] / 2)


def to_bgr(array: Image, stream: Mapping[str, Any]) -> Image:
    """`stream` is the configuration as read back, since libcamera may change it without a word."""
    layout = stream["format"]
    if layout == "RGB888":
        return array
    if layout in _TO_BGR:
        return cv2.cvtColor(array, _TO_BGR[layout])
    if layout == "YUV420":
        return _yuv_to_bgr(array, *stream["size"])
    raise HardwareError(f"the camera sends {layout} pixels, which cannot be used")


def _yuv_to_bgr(array: Image, width: int, height: int) -> Image:
    """Rows may be padded. OpenCV's own I420 conversion would clip: it expects 16 to 235, not 0 to 255."""
    halves = array[height:].reshape(2, height // 2, -1)[:, :, : width // 2]
    blue, red = (cv2.resize(half, (width, height), interpolation=cv2.INTER_NEAREST) for half in halves)
    return cv2.cvtColor(cv2.merge([array[:height, :width], red, blue]), cv2.COLOR_YCrCb2BGR)
