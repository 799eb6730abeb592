"""What videos, webcams and streams share."""

import io
import os

import cv2
import numpy as np
import PIL.Image

from hardware.errors import HardwareError
from hardware.frames import Image

_NO_FFMPEG = (
    "this OpenCV has no FFmpeg, so it reads webcams but no films or streams: on Windows for Arm, "
    'use the x64 Python; on an Intel Mac, run pip install "opencv-python-headless<4.13"'
)


def open_capture(target: str | int, backend: int, *settings: int) -> cv2.VideoCapture:
    """OpenCV and FFmpeg write their own complaints to standard error; ours is the one line to read."""
    if backend == cv2.CAP_FFMPEG and not cv2.videoio_registry.hasBackend(backend):
        raise HardwareError(_NO_FFMPEG)
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    if "OPENCV_LOG_LEVEL" not in os.environ:
        # The function moved between OpenCV 4.6 and 5.
        logging = getattr(cv2.utils, "logging", cv2)
        logging.setLogLevel(0)
    return cv2.VideoCapture(target, backend, settings)


def sends_jpeg(capture: cv2.VideoCapture) -> bool:
    return (int(capture.get(cv2.CAP_PROP_FOURCC)) & 0xFFFFFF).to_bytes(3, "little").lower() == b"mjp"


def decoded(picture: Image) -> Image | None:
    """A frame as pixels, whether it came as those or as a JPEG's bytes. None if it is damaged.

    Many webcams pad their JPEGs. OpenCV's decoder prints "Corrupt JPEG data" for each; Pillow's is quiet.
    """
    if picture.ndim == 3:
        return picture
    try:
        with PIL.Image.open(io.BytesIO(picture.tobytes()), formats=["JPEG"]) as jpeg:
            return cv2.cvtColor(
                np.asarray(jpeg), cv2.COLOR_GRAY2BGR if jpeg.mode == "L" else cv2.COLOR_RGB2BGR
            )
    except (OSError, PIL.Image.DecompressionBombError):
        return None
