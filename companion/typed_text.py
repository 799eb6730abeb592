"""Reading text files however their editor saved them."""

import codecs
import re
import unicodedata
from pathlib import Path

from companion.errors import BadInputError

# UTF-32 comes first, because its little-endian mark starts with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)


def read_limited(path: Path, limit: int) -> bytes:
    """A file's bytes, refusing a longer one without reading it all."""
    if path.exists() and not path.is_file():
        raise BadInputError(f"{path}: not a file")
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise BadInputError(f"{path}: {error.strerror}") from error
    if len(data) > limit:
        raise BadInputError(f"{path}: larger than the limit of {size_in_words(limit)}")
    return data


def size_in_words(size: int) -> str:
    return f"{size // 2**20} MB" if size >= 2**20 else f"{size // 1024} KB"


def unicode_encoding(data: bytes) -> str | None:
    """The Unicode encoding that the bytes are in, or None if they are in an older code page."""
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    if data.count(0) > 2 and len(data) % 2 == 0:
        return "utf-16-le" if data[1::2].count(0) >= data[::2].count(0) else "utf-16-be"
    try:
        data.decode("utf-8")
    except UnicodeDecodeError:
        return None
    return "utf-8"


def decode_text(data: bytes, name: str, encoding: str) -> str:
    """Text with plain line ends, composed accents, and no byte-order marks or pasted code fences."""
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(encoding, "replace").count("\n") + 1
        raise BadInputError(f"{name}: not text in {encoding} at line {line}; save it as UTF-8") from error
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise BadInputError(f"{name}: not a text file (line {line} holds a zero byte)")
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    text = re.sub(r"(?m)^```\w* *$", "", text.replace("\ufeff", "").rstrip("\x1a"))
    return unicodedata.normalize("NFC", text)
