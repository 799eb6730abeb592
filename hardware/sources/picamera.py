"""A Raspberry Pi camera module, through picamera2."""

import contextlib
import errno
import gc
import logging
import os
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from hardware.errors import HardwareError
from hardware.frames import FULL_RATE, REDUCED_RATE, Frame, Image, Region
from hardware.service import UPGRADE
from hardware.sources import streams
from hardware.sources.exposure import Controls, Exposure
from hardware.sources.focus import SCAN_RATE, Focus

DEVICES = Path("/dev")
# libcamera gives a silent sensor up after a second, and picamera2 would then wait for ever.
WAIT_SECONDS = 3.0
FIRST_WAIT_SECONDS = 10.0
CHECK_CABLE = "switch off, and check the ribbon cable at both ends"

# Listing a sensor's modes sets each one up in turn, which fragments a Pi 4's camera memory. So, once.
_modes: dict[str, Mapping[str, Any] | None] = {}


class NoModuleError(HardwareError):
    """There is no camera module to use, so a webcam is worth trying."""


class PiCamera:
    live = True

    def __init__(self, mains_hz: int) -> None:
        library = load_picamera2()
        self._index = -1
        self._cards: Sequence[Region] = ()
        self._rate = FULL_RATE
        self._durations = (0, 0)
        with _explained():
            number, found = _find_module(library)
            self.model = str(found.get("Model", "camera"))
            self._camera = _construct(library, number)
            try:
                self._start(found["Id"], mains_hz)
            except BaseException:
                self.close()
                raise

    def read(self) -> Frame:
        """The first frame comes once exposure and focus are set, and none comes while the lens moves."""
        with _explained():
            while True:
                wait = WAIT_SECONDS if self._index >= 0 else FIRST_WAIT_SECONDS
                arrays, metadata = self._camera.capture_arrays(list(self._streams), wait=wait)
                image, *small = map(streams.to_bgr, arrays, self._streams.values())
                if self._adjust(small[0] if small else image, metadata):
                    self._index += 1
                    return Frame(self._index, time.monotonic(), image, small[0] if small else None)

    def steer(self, cards: Sequence[Region], rate: int) -> None:
        self._cards, self._rate = cards, rate

    def close(self) -> None:
        with _explained():
            # A capture that timed out is still queued, and stopping would wait behind it for ever.
            self._camera.cancel_all_and_flush()
            self._camera.close()
        # A closed camera keeps three descriptors in reference cycles, which an idle box seldom collects.
        gc.collect()

    def _start(self, identity: str, mains_hz: int) -> None:
        camera = self._camera
        if identity not in _modes:
            _modes[identity] = streams.whole_view_mode(camera.sensor_modes)
        # The preview configuration, for its full-range colour and its light noise reduction.
        camera.configure(camera.create_preview_configuration(**streams.stream_options(_modes[identity])))
        granted = camera.camera_configuration()
        self._streams = {name: granted[name] for name in ("main", "lores") if granted.get(name)}
        self._limits = limits = camera.camera_controls
        self._exposure = (
            Exposure(limits, mains_hz) if {"ExposureTime", "AnalogueGain"} <= set(limits) else None
        )
        self._focus = (
            Focus(limits["ScalerCrop"][1][2:]) if {"AfMode", "LensPosition"} <= set(limits) else None
        )
        self._set_rate(scanning=False)
        for part in (self._exposure, self._focus):
            if part:
                self._set(part.first_controls())
        camera.start()

    def _adjust(self, small: Image, metadata: Mapping[str, Any]) -> bool:
        """Steer by this frame, and say whether it is fit to show."""
        exposure, focus = self._exposure, self._focus
        now = metadata["SensorTimestamp"] / 1e9 if "SensorTimestamp" in metadata else time.monotonic()
        if exposure and not (focus and focus.lens_moving(now)):
            self._set(exposure.update(now, small, metadata, self._cards))
        held = exposure is None or exposure.held
        if focus and held:
            self._set(focus.update(now, small, metadata, self._cards))
        scanning = focus is not None and focus.lens_moving(now)
        self._set_rate(scanning)
        return not scanning and (held or self._index >= 0)

    def _set_rate(self, scanning: bool) -> None:
        """Outside a scan, a frame may stretch to hold the exposure that a dark room needs."""
        fastest, slowest = (SCAN_RATE, SCAN_RATE) if scanning else (self._rate, REDUCED_RATE)
        durations = (1_000_000 // fastest, 1_000_000 // slowest)
        if durations != self._durations:
            self._durations = durations
            self._set({"FrameDurationLimits": durations})

    def _set(self, controls: Controls) -> None:
        """picamera2 raises on a control that this camera or this libcamera lacks."""
        if known := {name: value for name, value in controls.items() if name in self._limits}:
            self._camera.set_controls(known)


def load_picamera2() -> Any:
    # Both log every failed attempt at length, and a missing camera is tried every few seconds.
    os.environ.setdefault("LIBCAMERA_LOG_LEVELS", "*:FATAL")
    logging.getLogger("picamera2").setLevel(logging.CRITICAL)
    try:
        from picamera2 import Picamera2
    except ModuleNotFoundError as error:
        raise NoModuleError(f"{error.name} is not installed: sudo apt install python3-picamera2") from error
    except Exception as error:  # A numpy clash is a ValueError, an ImportError or an AttributeError.
        cause = str(error).strip().partition("\n")[0]
        # Otherwise it is newer than the libcamera beside it, which shows as an undefined symbol or name.
        cure = "a numpy from pip hides the system's; run the installer again" if "numpy" in cause else UPGRADE
        raise NoModuleError(f"picamera2 cannot be loaded ({cause}): {cure}") from error
    if not hasattr(Picamera2, "cancel_all_and_flush"):
        raise NoModuleError(f"picamera2 is too old: {UPGRADE}")
    return Picamera2


def module_model() -> str | None:
    """The sensor of the attached camera module, if there is one."""
    with contextlib.suppress(HardwareError), _explained():
        return str(_find_module(load_picamera2())[1].get("Model", "camera"))
    return None


def _find_module(library: Any) -> tuple[int, Mapping[str, Any]]:
    for number, found in enumerate(library.global_camera_info()):
        if "usb" not in found["Id"].lower() and not found["Id"].startswith("\\_SB"):  # Those are webcams.
            return number, found
    # libcamera looks once, and the camera's driver may still have been loading.
    with contextlib.suppress(AttributeError):
        library._cm.reset()
    if any(not os.access(device, os.R_OK | os.W_OK) for device in DEVICES.glob("media[0-9]*")):
        raise NoModuleError("no permission to use the camera: this user must be in the video group")
    raise NoModuleError(f"no camera module found: {CHECK_CABLE}")


def _construct(library: Any, number: int) -> Any:
    """A constructor that fails keeps a pipe open, and perhaps the camera. Retries would run out of both."""
    camera = library.__new__(library)
    try:
        camera.__init__(number)
    except Exception:
        if getattr(camera, "is_open", False):
            with contextlib.suppress(Exception):
                camera.close()
        elif hasattr(camera, "notifymeread"):
            camera.notifymeread.close()
            os.close(camera.notifyme_w)
        raise
    return camera


@contextlib.contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except TimeoutError as error:
        raise HardwareError(f"the camera has stopped sending pictures: {CHECK_CABLE}") from error
    except (OSError, RuntimeError, IndexError) as error:
        raise HardwareError(_explain(error)) from error


def _explain(error: BaseException) -> str:
    while inner := error.__cause__ or (isinstance(error, RuntimeError) and error.__context__):
        error = inner
    if isinstance(error, PermissionError):
        return f"no permission to use {error.filename or 'the camera'}: this user must be in the video group"
    if isinstance(error, OSError) and error.errno == errno.ENOMEM:
        return "the camera has run out of buffer memory: restart the Pi"
    if "busy" in str(error).lower() or "acquire" in str(error).lower():
        return "the camera is in use by another program (the service? sudo systemctl stop tabletop-companion)"
    return f"the camera failed: {error}"
