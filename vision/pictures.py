"""Picture files, read as a viewer would show them."""

import io
import warnings
from pathlib import Path
from typing import IO

import cv2
import numpy as np
from PIL import Image as Pillow
from PIL import ImageOps, UnidentifiedImageError

from vision.errors import PictureError
from vision.sightings import Image

MOST_MEGAPIXELS = 120  # admits a 108-megapixel phone
_FORMATS = ("JPEG", "PNG", "WEBP", "BMP", "TIFF", "GIF", "PPM", "HEIF", "AVIF")
_SIGNATURES = (b"\xff\xd8\xff", b"\x89PNG")
_ORIENTATION_TAG = 0x0112
_TOO_LARGE = f"the picture is over the limit of {MOST_MEGAPIXELS} megapixels"
_DAMAGED = "the picture is truncated or damaged"


def read_picture(path: Path, longest: int | None = None) -> Image:
    """The picture upright and in BGR, with transparency as white, shrunk to `longest` pixels if given."""
    return read_shrunk(path, longest)[0]


def read_shrunk(path: Path, longest: int | None) -> tuple[Image, float]:
    """As `read_picture`, with how many of the file's pixels each pixel now spans."""
    path = Path(path)
    try:
        if path.exists() and not path.is_file():
            raise PictureError(f"{path}: {'a folder, ' if path.is_dir() else ''}not a picture file")
        with path.open("rb") as file:
            return _decode(file, str(path), longest)
    except FileNotFoundError:
        raise PictureError(f"{path}: no such file") from None
    except OSError as error:
        raise PictureError(f"{path}: {error.strerror}") from None


def decode_picture(data: bytes, name: str, longest: int | None = None) -> Image:
    """As `read_picture`, for an upload. `name` is for error messages."""
    return _decode(io.BytesIO(data), name, longest)[0]


def write_picture(path: Path, image: Image) -> None:
    """Save in the format that the name's ending asks for."""
    if not cv2.haveImageWriter(f"picture{path.suffix}"):
        raise PictureError(f"{path}: cannot write this kind of picture; end the name with .jpg or .png")
    path.write_bytes(cv2.imencode(path.suffix, image)[1].tobytes())


def _decode(file: IO[bytes], name: str, longest: int | None) -> tuple[Image, float]:
    start = file.read(16)
    file.seek(0)
    if not start:
        raise PictureError(f"{name}: the file is empty")
    if start[4:8] == b"ftyp":  # what phones save; the decoder is loaded only for them
        import pi_heif

        pi_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
    try:
        # Pillow warns of sizes under our own limit, and of odd metadata that viewers overlook.
        with warnings.catch_warnings(action="ignore"), Pillow.open(file, formats=_formats()) as picture:
            if picture.width * picture.height <= MOST_MEGAPIXELS * 1_000_000:
                return _pixels(picture, longest)
        cause = f"{_TOO_LARGE} ({picture.width} x {picture.height})"
    except Pillow.DecompressionBombError:
        cause = _TOO_LARGE
    except UnidentifiedImageError:
        is_known = start.startswith(_SIGNATURES) or start[4:11] == b"ftyphei"
        cause = _DAMAGED if is_known else "not a picture (use JPEG, PNG, HEIC, WebP or TIFF)"
    except (OSError, SyntaxError, ValueError, EOFError, RuntimeError):
        cause = _DAMAGED
    raise PictureError(f"{name}: {cause}")


def _formats() -> list[str]:
    Pillow.init()
    return [name for name in _FORMATS if name in Pillow.OPEN]


def _pixels(picture: Pillow.Image, longest: int | None) -> tuple[Image, float]:
    full = max(picture.size)
    longest = min(longest or full, full)
    # A JPEG decodes straight to a half, quarter or eighth, which spares a Pi most of the memory.
    picture.draft(None, _fitted(picture.size, longest))
    picture.load()
    # Pillow turns a TIFF as it loads it, and old versions cannot read its tags afterwards.
    orientation = 1 if picture.format == "TIFF" else picture.getexif().get(_ORIENTATION_TAG, 1)
    picture = _in_colour(picture)
    if max(picture.size) > longest:
        picture = picture.resize(_fitted(picture.size, longest), Pillow.Resampling.HAMMING)
    if picture.mode == "RGBA":
        picture = Pillow.alpha_composite(Pillow.new("RGBA", picture.size, "white"), picture).convert("RGB")
    if orientation != 1:
        # Turned once it is small, and without its other tags, on which Pillow can choke.
        picture.info = {}
        picture.getexif()[_ORIENTATION_TAG] = orientation
        picture = ImageOps.exif_transpose(picture)
    return cv2.cvtColor(np.asarray(picture), cv2.COLOR_RGB2BGR), full / max(picture.size)


def _fitted(size: tuple[int, int], longest: int) -> tuple[int, int]:
    width, height = (max(1, round(each * longest / max(size))) for each in size)
    return width, height


def _in_colour(picture: Pillow.Image) -> Pillow.Image:
    if picture.mode.startswith("I"):  # 16-bit grey, which Pillow would clip rather than scale
        picture = Pillow.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
    mode = "RGBA" if picture.mode in ("RGBA", "LA", "PA") or "transparency" in picture.info else "RGB"
    return picture if picture.mode == mode else picture.convert(mode)
