"""File locks, which end with the process that holds them however it ends."""

from pathlib import Path

from filelock import FileLock, Timeout

# `companion serve` holds the first. Its port is in the second, since Windows lets nobody read a locked file.
SERVING, SERVING_PORT = "serving.lock", "serving.port"
# Beside the pins file. While it is held, a running panel lets go of the pins.
PINS_WANTED = "pins-wanted.lock"


def is_held(path: Path) -> bool:
    try:
        if path.exists():
            with FileLock(path, blocking=False):
                pass
    except OSError as error:
        return isinstance(error, Timeout)
    return False
