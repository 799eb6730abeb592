"""What videos and webcams share."""

import os

import cv2


def open_capture(target: str | int, backend: int) -> cv2.VideoCapture:
    """OpenCV and FFmpeg write their own complaints to standard error; ours is the one line to read."""
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    if "OPENCV_LOG_LEVEL" not in os.environ:
        # The function moved between OpenCV 4.6 and 5.
        logging = getattr(cv2.utils, "logging", cv2)
        logging.setLogLevel(0)
    return cv2.VideoCapture(target, backend)
