"""The encodings that spreadsheets used before Unicode, and still use for plain "CSV"."""

import codecs

from companion.errors import BadInputError
from companion.typed_text import unicode_encoding

CODE_PAGES = {
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp874": "Thai",
    "cp932": "Japanese",
    "gbk": "Simplified Chinese",
    "cp950": "Traditional Chinese",
    "cp949": "Korean",
    "mac-roman": "Western European (Mac)",
    "cp850": "Western European (DOS)",
}


def choose_encoding(data: bytes, wanted: str | None) -> str:
    if wanted:
        return _known(wanted)
    return unicode_encoding(data) or _guess(data)


def _known(wanted: str) -> str:
    try:
        b"a".decode(wanted, "ignore")
        return codecs.lookup(wanted).name
    except (LookupError, ValueError):
        raise BadInputError(f"{wanted}: no such encoding; try utf-8, {', '.join(CODE_PAGES)}") from None


def _guess(data: bytes) -> str:
    from charset_normalizer import from_bytes

    best = from_bytes(data, cp_isolation=[name.replace("-", "_") for name in CODE_PAGES]).best()
    return codecs.lookup(best.encoding).name if best else "cp1252"
