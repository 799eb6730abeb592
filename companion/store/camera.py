"""The camera that was chosen on the page. It is kept apart from the settings, which every device can read."""

import json
from pathlib import Path

from companion.errors import BadInputError
from companion.home import write_durably

CAMERA_FILE, CAMERA_FORMAT = "camera.json", 1


def load_camera(home: Path) -> str:
    """A name as `--camera` takes it. It may hold a password, so an error quotes nothing of the file."""
    try:
        match json.loads((home / CAMERA_FILE).read_bytes()):
            case {"format": version, "camera": str(name)} if version == CAMERA_FORMAT:
                return name
    except FileNotFoundError:
        return "camera"
    except (OSError, ValueError):
        pass
    raise BadInputError(f"{CAMERA_FILE} is damaged, or from a newer release: choose the camera again")


def save_camera(home: Path, name: str) -> None:
    write_durably(home / CAMERA_FILE, json.dumps({"format": CAMERA_FORMAT, "camera": name}).encode())
