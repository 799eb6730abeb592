"""The doctor's checks that need nobody's help. Each says what it found, and how to mend it."""

import contextlib
import importlib
import os
import platform
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from typing import Literal

from hardware import service
from hardware.errors import HardwareError
from hardware.parts import Parts
from hardware.pins import cautions, load_pins

SYSTEM_PACKAGES = Path("/usr/lib/python3/dist-packages")
SENSORS = Path("/sys/class/hwmon")
REINSTALL = "Run the installer again: sudo systemd/install.sh"
# A taught deck and an evening's games take some tens of megabytes.
_LOW_MEGABYTES, _FULL_MEGABYTES = 500, 50
_DARK_LEVEL = 30
_LEAST_ON_A_PI = {"gpiozero": (2, 0), "lgpio": (0, 2), "picamera2": (0, 3, 20)}
# Bits of `vcgencmd get_throttled`.
_LOW_VOLTAGE_NOW, _LOW_VOLTAGE_SINCE_BOOT, _SLOWED_SINCE_BOOT = 1 << 0, 1 << 16, 0b1110 << 16
_POWER_CURE = "Use the official supply (3 A for a Pi 4, 5 A for a Pi 5). Low voltage can corrupt the SD card."


@dataclass(frozen=True)
class Finding:
    check: str
    state: Literal["ok", "note", "fault"]
    text: str
    cure: str = ""


def check_board() -> Iterator[Finding]:
    if model := service.pi_model():
        yield Finding("board", "ok", model)
    else:
        yield Finding("board", "note", "not a Raspberry Pi, so the panel is only on the page")


def check_versions() -> Iterator[Finding]:
    found = {"Python": platform.python_version()}
    for name in ("numpy", "cv2"):
        try:
            found[name.replace("cv2", "OpenCV")] = importlib.import_module(name).__version__
        except Exception as error:  # A numpy clash takes many forms.
            yield Finding("versions", "fault", f"{name} does not load: {error}", REINSTALL)
    for name in ("tabletop-companion", "flask", "waitress", *_LEAST_ON_A_PI):
        with contextlib.suppress(metadata.PackageNotFoundError):
            found[name] = metadata.version(name)
    yield Finding("versions", "ok", ", ".join(f"{name} {version}" for name, version in found.items()))
    if service.is_raspberry_pi():
        yield from _check_pi_versions(found)


def _check_pi_versions(found: dict[str, str]) -> Iterator[Finding]:
    for name, least in _LEAST_ON_A_PI.items():
        if name in found and tuple(map(int, re.findall(r"\d+", found[name]))) < least:
            yield Finding("versions", "fault", f"{name} {found[name]} is too old", service.UPGRADE)
    if "numpy" in found and (SYSTEM_PACKAGES / "numpy").is_dir():
        place = Path(str(importlib.import_module("numpy").__file__)).parent
        if place.parent != SYSTEM_PACKAGES:
            cure = "picamera2 needs the system's. Remove this one with pip uninstall numpy."
            yield Finding("versions", "fault", f"the numpy in {place} hides the system's", cure)


def check_groups() -> Iterator[Finding]:
    if not service.is_raspberry_pi():
        return
    import grp  # Windows has neither.
    import pwd

    user = pwd.getpwuid(os.getuid()).pw_name
    mine = {group.gr_name for group in grp.getgrall() if group.gr_gid in (os.getgid(), *os.getgroups())}
    if user == "root":
        yield Finding("groups", "note", "root needs no groups, so the service's were not checked")
    elif missing := [group for group in ("video", "gpio") if group not in mine]:
        cure = f"sudo usermod --append --groups {','.join(missing)} {user}, then log in again"
        yield Finding("groups", "fault", f"{user} is not in {' or '.join(missing)}", cure)
    else:
        yield Finding("groups", "ok", f"{user} is in video and gpio")


def check_storage(home: Path) -> Iterator[Finding]:
    folder = next(path for path in (home, *home.parents) if os.path.lexists(path))
    try:
        with tempfile.TemporaryFile(dir=folder, buffering=0) as file:
            file.write(b"doctor")
            os.fsync(file.fileno())
    except OSError as error:
        cure = "Check its owner and the free space. An SD card that has turned read-only needs replacing."
        yield Finding("storage", "fault", f"{home} cannot be written: {error.strerror}", cure)
        return
    megabytes = shutil.disk_usage(folder).free // 1_000_000
    text = f"{home} has {megabytes:,} MB free"
    if megabytes < _LOW_MEGABYTES:
        cure = "Delete decks or history that you no longer want, or run sudo apt clean."
        yield Finding("storage", "fault" if megabytes < _FULL_MEGABYTES else "note", text, cure)
    else:
        yield Finding("storage", "ok", text)
    if closed := next((path for path in home.rglob("*") if not os.access(path, os.R_OK)), None):
        cure = f"sudo chown -R --reference={home} {home}"
        yield Finding("storage", "fault", f"{closed} cannot be read", cure)


def check_power() -> Iterator[Finding]:
    if not service.is_raspberry_pi():
        return
    flags = _read_throttling()
    if flags is None:
        yield Finding("power", "note", "the supply voltage cannot be read", "sudo apt install raspi-utils")
    elif flags & _LOW_VOLTAGE_NOW:
        yield Finding("power", "fault", "the supply voltage is too low now", _POWER_CURE)
    elif flags & _LOW_VOLTAGE_SINCE_BOOT:
        yield Finding("power", "fault", "the supply voltage has been too low since boot", _POWER_CURE)
    elif flags & _SLOWED_SINCE_BOOT:
        yield Finding("power", "note", "the Pi has slowed down to cool off", "Fit a heatsink or a fan.")
    else:
        yield Finding("power", "ok", "no under-voltage")


def _read_throttling() -> int | None:
    """The firmware remembers everything since boot; the kernel's sensor only knows the present."""
    with contextlib.suppress(OSError, subprocess.SubprocessError, ValueError):
        answer = subprocess.run(["vcgencmd", "get_throttled"], capture_output=True, text=True, timeout=10)
        return int(answer.stdout.partition("=")[2], 16)
    for name in SENSORS.glob("*/name"):
        with contextlib.suppress(OSError, ValueError):
            if name.read_text().strip() == "rpi_volt":
                return int(name.with_name("in0_lcrit_alarm").read_text())
    return None


def check_pins_file(path: Path) -> Iterator[Finding]:
    try:
        pins = load_pins(path)
    except HardwareError as error:
        yield Finding("pins file", "fault", str(error), "Correct it, or delete it to use the default pins.")
        return
    yield Finding(
        "pins file", "ok", f"{len(pins.gpio)} parts, from {path if path.exists() else 'the defaults'}"
    )
    for caution in cautions(pins):
        yield Finding("pins file", "note", caution, "The default pins avoid this.")


def check_pins(parts: Parts) -> Iterator[Finding]:
    cure = "Stop whatever else uses this pin (gpioinfo names it), or choose another in the pins file."
    for problem in parts.problems.values():
        yield Finding("pins", "fault", problem, cure)
    if not parts.problems:
        yield Finding("pins", "ok", "every pin could be claimed")


def check_attached_cameras() -> Iterator[Finding]:
    with contextlib.suppress(Exception):  # A broken OpenCV has been reported already.
        webcams = importlib.import_module("hardware.sources.webcam").find_webcams()
        for place, label in enumerate(webcams):
            yield Finding("webcams", "ok", f"webcam:{place} is {label}")


def check_camera(name: str) -> Iterator[Finding]:
    def no_stills(path: Path) -> None:
        raise HardwareError("a still picture is not a camera")

    if name == "none":
        return
    with _libcamera_log() as log:
        try:
            sources = importlib.import_module("hardware.sources")  # Late: OpenCV may be what is broken.
            with contextlib.closing(sources.open_camera(name, no_stills)) as source:
                image = source.read().image
        except Exception as error:
            reasons = re.findall(r"(?:ERROR|FATAL) .*?:\d+ (.*)", log.read_text(errors="replace"))
            yield camera_fault(f"{error} (libcamera: {reasons[0]})" if reasons else str(error))
            return
    text = f"{getattr(source, 'model', 'the camera')} sends {image.shape[1]} x {image.shape[0]} pictures"
    if image.mean() < _DARK_LEVEL:
        yield Finding("camera", "note", f"{text}, but very dark", "Uncover the lens, or switch a lamp on.")
    else:
        yield Finding("camera", "ok", text)


@contextlib.contextmanager
def _libcamera_log() -> Iterator[Path]:
    """The service keeps libcamera quiet, but only its log says why a camera that is there cannot be used."""
    with tempfile.TemporaryDirectory() as folder:
        (log := Path(folder, "log")).touch()
        settings = {"LIBCAMERA_LOG_FILE": str(log), "LIBCAMERA_LOG_LEVELS": "*:ERROR"}
        os.environ.update(settings)
        try:
            yield log
        finally:
            for name in settings:
                del os.environ[name]


def camera_fault(message: str) -> Finding:
    if service.is_raspberry_pi():
        return Finding("camera", "fault", message, "rpicam-hello --list-cameras shows what the Pi finds.")
    return Finding("camera", "note", message, "Plug in a webcam. All but the refereeing works without one.")
