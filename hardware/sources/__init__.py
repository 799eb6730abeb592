"""Opens a camera, a video, stills or a bundle by the name that the user gave."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hardware import service
from hardware.errors import HardwareError
from hardware.frames import Frame, Source
from hardware.sources import picamera, stills
from hardware.sources.network import NetworkCamera
from hardware.sources.stills import PictureReader
from hardware.sources.video import Video
from hardware.sources.webcam import Webcam, find_webcams

_CAMERAS = "a camera is camera, webcam:N, or an http:// or rtsp:// address"
# Signs that a name may be a mistyped address, with a password in it. A drive's colon is none.
_LIKE_AN_ADDRESS = re.compile(r"[@=?&]|..:")


def list_cameras() -> dict[str, str]:
    """The label of each attached camera, by the name that opens it. `camera` opens the first."""
    model = picamera.module_model()
    webcams = {f"webcam:{label}": label for label in find_webcams()}
    return {"picamera": f"Camera module ({model})", **webcams} if model else webcams


def open_source(name: str, read_picture: PictureReader, mains_hz: int = 50) -> Source:
    """`camera`, `picamera`, `webcam`, `webcam:N`, `webcam:LABEL`, a stream, or a path.

    Raises HardwareError, which names the file, unless there is none and the name looks like an address.
    """
    if _LIKE_AN_ADDRESS.search(name) and not os.path.lexists(name):
        return open_camera(name, read_picture, mains_hz)
    return _open_live(name, mains_hz) or _open_path(Path(name), read_picture)


def open_camera(name: str, read_picture: PictureReader, mains_hz: int = 50) -> Source:
    """As `open_source`, for errors that other people will see. They never repeat the name."""
    return _open_live(name, mains_hz) or _UnnamedFile(Path(name), read_picture)


class _UnnamedFile:
    live = False

    def __init__(self, path: Path, read_picture: PictureReader) -> None:
        self._path = path.absolute()
        with self._unnamed():
            self._source = _open_path(self._path, read_picture)

    def read(self) -> Frame | None:
        with self._unnamed():
            return self._source.read()

    def close(self) -> None:
        self._source.close()

    @contextmanager
    def _unnamed(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # The picture reader's errors name the file too.
            raise HardwareError(str(error).replace(str(self._path), "the camera that was given")) from None


def _open_live(name: str, mains_hz: int) -> Source | None:
    kind, _, which = name.partition(":")
    if name == "camera":
        return _any_camera(mains_hz)
    if name == "picamera":
        return picamera.PiCamera(mains_hz)
    if kind == "webcam":
        return Webcam(which or "0", mains_hz)
    return NetworkCamera(name) if "://" in name else None


def _any_camera(mains_hz: int) -> Source:
    try:
        return picamera.PiCamera(mains_hz)
    except picamera.NoModuleError as no_module:
        try:
            return Webcam("0", mains_hz)
        except HardwareError as no_webcam:
            if service.is_raspberry_pi():
                raise HardwareError(f"{no_module}; {no_webcam}") from no_module
            raise


def _open_path(path: Path, read_picture: PictureReader) -> Source:
    try:
        if path.is_dir():
            return stills.open_folder(path, read_picture)
        size = path.stat().st_size
        if not path.is_file():
            raise HardwareError(f"{path}: not a file or folder ({_CAMERAS})")
        if not size:
            raise HardwareError(f"{path}: the file is empty")
        if path.suffix.lower() == ".zip":
            return stills.open_zip(path, read_picture)
        if stills.is_picture(path.name):
            return stills.open_picture(path, read_picture)
        return Video(path)
    except FileNotFoundError as error:
        raise HardwareError(f"{path}: no such file or folder ({_CAMERAS})") from error
    except OSError as error:
        raise HardwareError(f"{error.filename or path}: {error.strerror or error}") from error
