"""Which camera the table uses: the one on the command line, or else the one last chosen on the page."""

from contextlib import suppress
from pathlib import Path

from companion.errors import BadInputError
from companion.store.camera import load_camera, save_camera
from companion.store.settings import settings_in_force
from companion.table.commands import Answer, Arguments, RefusedError
from hardware.errors import HardwareError
from hardware.feed import Opener
from hardware.frames import Source
from hardware.sources import list_cameras, open_camera
from hardware.sources.network import with_login
from vision.pictures import read_picture


class CameraChoice:
    def __init__(self, home: Path, given: str | None = None) -> None:
        self._home, self._name, self._was_given = home, given, given is not None
        with suppress(BadInputError):  # Opening the camera reports it.
            self._name = given or load_camera(home)

    @property
    def opener(self) -> Opener | None:
        return None if self._name == "none" else self._open

    def describe(self) -> Answer:
        """`chosen` is a camera's name, or stream, none or other. It is never an address or a path."""
        cameras, name = list_cameras(), self._name or ""
        name = next(iter(cameras), name) if name == "camera" else name
        return {
            "cameras": [{"name": each, "label": label} for each, label in cameras.items()],
            "chosen": name if name in (*cameras, "none") else "stream" if "://" in name else "other",
            "given": self._was_given,
        }

    def choose(self, arguments: Arguments) -> None:
        """Keep an attached camera, a stream or none. A page can never name a file."""
        texts = [arguments.get(key, "") for key in ("camera", "address", "user", "password")]
        if not all(isinstance(text, str) and text.isprintable() for text in texts):
            raise RefusedError("bad-input", "A camera, address, name or password is one line of text.")
        name, *stream = texts
        if name == "stream":
            try:
                name = with_login(*stream)
            except HardwareError as error:
                raise RefusedError("bad-input", f"{str(error).capitalize()}.") from None
        elif name != "none" and name not in list_cameras():
            raise RefusedError("not-found", "That camera is not plugged in.")
        save_camera(self._home, name)
        self._name = name

    def _open(self) -> Source:
        settings, _ = settings_in_force(self._home)
        try:
            return open_camera(self._name or load_camera(self._home), read_picture, settings.mains_hz)
        except BadInputError as error:
            raise HardwareError(str(error)) from None
