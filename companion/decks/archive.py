"""A deck as one zip file."""

import io
import stat
import warnings
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path, PureWindowsPath

from PIL import Image, UnidentifiedImageError

from companion.decks.deck import MANIFEST_NAME, PICTURE_SUFFIXES
from companion.errors import BadInputError

MAX_ZIP_BYTES = 64 * 2**20
MAX_UNPACKED_BYTES = 128 * 2**20
MAX_FILES = 5000
MAX_MEGAPIXELS = 16  # of one picture
MAX_TOTAL_MEGAPIXELS = 500  # bounds the time that a Pi spends decoding


def pack_folder(folder: Path) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for path in sorted(folder.iterdir()):
            # With no dates in it, the same deck always makes the same file.
            entry = zipfile.ZipInfo(path.name)
            entry.external_attr = (stat.S_IFREG | 0o644) << 16
            archive.writestr(entry, path.read_bytes(), zipfile.ZIP_DEFLATED)
    return file.getvalue()


def unpack(data: bytes, name: str, folder: Path) -> None:
    """Put the zip's deck.toml and pictures, and nothing else, into an empty folder."""
    if len(data) > MAX_ZIP_BYTES:
        raise BadInputError(f"{name}: larger than the limit of {MAX_ZIP_BYTES // 2**20} MB")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            _extract(archive, folder)
    except BadInputError as error:
        raise BadInputError(f"{name}: {error}") from error
    except (FileExistsError, IsADirectoryError, NotADirectoryError) as error:
        raise BadInputError(f"{name}: two entries have the same name") from error
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError) as error:
        raise BadInputError(f"{name}: not a zip file, or a damaged one") from error


def _extract(archive: zipfile.ZipFile, folder: Path) -> None:
    entries = archive.infolist()
    if len(entries) > MAX_FILES:
        raise BadInputError(f"more than {MAX_FILES:,} files")
    # zipfile never gives more bytes than an entry declares, so this bounds what is written.
    if sum(entry.file_size for entry in entries) > MAX_UNPACKED_BYTES:
        raise BadInputError(f"unpacks to more than the limit of {MAX_UNPACKED_BYTES // 2**20} MB")
    files = [(path, entry) for entry in entries if _is_wanted(path := _safe_path(entry))]
    root = _deck_root([path for path, _ in files])
    megapixels = 0.0
    for path, entry in files:
        if entry.is_dir() or not path.is_relative_to(root):
            continue
        content = archive.read(entry)
        megapixels += _megapixels(content, path.name)
        if megapixels > MAX_TOTAL_MEGAPIXELS:
            raise BadInputError(f"its pictures add up to more than {MAX_TOTAL_MEGAPIXELS} megapixels")
        target = folder.joinpath(*path.relative_to(root).parts)
        target.parent.mkdir(parents=True, exist_ok=True)
        with target.open("xb") as file:
            file.write(content)


def _safe_path(entry: zipfile.ZipInfo) -> PureWindowsPath:
    """The entry's path, read as Windows would, since that takes both kinds of slash and knows drives."""
    name = entry.filename
    with suppress(UnicodeError):  # macOS writes UTF-8 without saying so
        name = name.encode("cp437").decode()
    path = PureWindowsPath(name)
    if len(name.encode()) > 250 or not name.isprintable():
        raise BadInputError(f"{name[:40]!r} is not a usable file name")
    if path.anchor or ".." in path.parts or ":" in name or stat.S_ISLNK(entry.external_attr >> 16):
        raise BadInputError(f"{name} points outside the deck")
    if entry.flag_bits & 1:
        raise BadInputError("locked with a password")
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise BadInputError("compressed in an unusual way; make it an ordinary zip")
    return path


def _is_wanted(path: PureWindowsPath) -> bool:
    is_litter = any(part.startswith((".", "__MACOSX")) for part in path.parts)
    return not is_litter and (_is_manifest(path) or path.suffix.lower() in PICTURE_SUFFIXES)


def _is_manifest(path: PureWindowsPath) -> bool:
    return path.name.lower().removesuffix(".txt") == MANIFEST_NAME


def _deck_root(paths: list[PureWindowsPath]) -> PureWindowsPath:
    """People zip the folder as often as what is in it."""
    roots = {path.parent for path in paths if _is_manifest(path)}
    if len(roots) != 1:
        raise BadInputError("holds more than one deck" if roots else f"no {MANIFEST_NAME} inside")
    return roots.pop()


def _megapixels(content: bytes, name: str) -> float:
    """Read from the header alone. What is not a picture counts for none, and is refused later."""
    too_large = BadInputError(f"{name} is over the limit of {MAX_MEGAPIXELS} megapixels")
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(content)) as picture:
            megapixels = picture.width * picture.height / 1e6
    except Image.DecompressionBombError:
        raise too_large from None
    except (UnidentifiedImageError, OSError, SyntaxError, ValueError):
        return 0
    if megapixels > MAX_MEGAPIXELS:
        raise too_large
    return megapixels
