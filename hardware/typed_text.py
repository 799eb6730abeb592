"""Text as people type and save it. It is in this package because pins.toml is read here too."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable
from typing import Any

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# What spreadsheets used before Unicode, and still use for plain "CSV".
CODE_PAGES = {
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1254": "Turkish",
    "cp1257": "Baltic",
    "mac-roman": "Western European (Mac)",
    "cp850": "Western European (DOS)",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp874": "Thai",
    "cp932": "Japanese",
    "cp949": "Korean",
    "gb18030": "Simplified Chinese",
    "big5hkscs": "Traditional Chinese",
}
# Of chardet's confidence. When its first choice is wrong, the second is nearly always this close.
_CLOSE = 0.7
_CHANCE_LEAD = 0.05  # in that confidence, which Western names can give another code page
# A straight string or a comment, which is left alone; a string in curly quotes; or an invisible space.
_PUNCTUATION = re.compile(
    r""""(?:\\.|[^"\\\n])*"|'[^'\n]*'|#.*"""
    r"""|(?P<curly>[\u201c-\u201e][^"\u201c-\u201e\n]*["\u201c\u201d]|\u2018[^\u2019\n]*\u2019)"""
    r"""|(?P<space>[\u00a0\u200b])"""
)


def decode(data: bytes, encoding: str | None = None) -> str:
    """The text, with plain line ends and composed accents. Raises ValueError."""
    encoding = encoding or detect_encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise ValueError(f"not text in {encoding} at line {line}; save it as UTF-8") from error
    except LookupError as error:
        raise ValueError(f"{encoding[:40]}: no such encoding; try utf-8 or cp1252") from error
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise ValueError(f"not a text file (line {line} holds a zero byte)")
    text = re.sub(r"\r\r\n|\r\n?", "\n", text.replace("\ufeff", "").rstrip("\x1a"))
    return unicodedata.normalize("NFC", re.sub(r"(?m)^```\w* *$", "", text))


def decode_names(data: bytes) -> str:
    """As `decode`, but refuses names in another code page, which would pass for Western ones."""
    if (encoding := detect_encoding(data)) == "cp1252":
        # The English around the names would outvote them.
        words = re.split(rb'# .*|[\s"]', data)
        names = b" ".join(word for word in words if not word.isascii())
        best, *_ = rated = _rate(names, CODE_PAGES)
        other, western = (names.decode(page, "replace") for page in (best, encoding))
        if other != western and rated[best] > rated.get(encoding, 0) + _CHANCE_LEAD:
            raise ValueError(f'it may be {best} ("{other[:30]}"); save it as UTF-8')
    return decode(data, encoding)


def _rate(data: bytes, encodings: Iterable[str]) -> dict[str, float]:
    """chardet's confidence in each that fits, the highest first."""
    import chardet  # Only now: it and its language models keep 25 MB for good.

    found = chardet.detect_all(data, True, include_encodings=encodings, compat_names=False, max_bytes=2**24)
    return {each["encoding"] or "utf-8": each["confidence"] for each in found}


def detect_encoding(
    data: bytes, code_pages: Iterable[str] = ("cp1252",), cure: str = "save it as UTF-8"
) -> str:
    """chardet's choice. If it rates another nearly as high, a ValueError shows both and the `cure`."""
    if b"\0" not in data and data.decode(errors="ignore").encode() == data:
        return "utf-8"
    rated = _rate(data, (*_UNICODE, *code_pages))
    best, *rivals = (name for name in rated if rated[name] >= _CLOSE * max(rated.values()))
    for rival in rivals:
        for one, other in zip(
            *(data.decode(name, "replace").split() for name in (best, rival)), strict=False
        ):
            if one != other:
                raise ValueError(f'it may be {best} ("{one[:30]}") or {rival} ("{other[:30]}"); {cure}')
    return best


def straighten(text: str) -> str:
    """TOML or JSON without the curly quotes and no-break spaces that word processors put around values."""
    return _PUNCTUATION.sub(
        lambda found: f'"{found[0][1:-1]}"' if found["curly"] else " " if found["space"] else found[0], text
    )


def parse_toml(text: str) -> dict[str, Any]:
    """Raises ValueError."""
    # tomllib needs gigabytes for a key with thousands of dots.
    if re.search(r"(?:\.[^.=,\n]++){50}", text):
        raise ValueError("not valid TOML: nested too deeply")
    try:
        return tomllib.loads(straighten(text))
    except RecursionError as error:
        raise ValueError("not valid TOML: nested too deeply") from error
    except ValueError as error:
        raise ValueError(f"not valid TOML: {error}") from error
