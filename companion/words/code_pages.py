"""The encodings that spreadsheets used before Unicode, and still use for plain "CSV".

General detectors lean on running prose, and often misread a short list of nouns. This one asks in which
code page the file's letters are all of one language.
"""

# ruff: noqa: RUF001 (letters of other scripts are the point here)

import codecs
import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise

from companion.errors import BadInputError
from companion.typed_text import unicode_encoding

# A tie goes to the earlier one.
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
    "gbk": "Simplified Chinese",
    "cp950": "Traditional Chinese",
}
# The letters that each language adds to a-z.
_WESTERN = (
    "àâæçéèêëîïôœùûü",
    "äöüßé",
    "áéíóúñü",
    "áàâãçéêíóôõú",
    "àèéìòù",
    "æøåé",
    "åäöé",
    "éèëïöü",
    "àçéèíïóòúü",
)
_LATIN = {
    "cp1252": (*_WESTERN, "áðéíóúýþæö"),
    "cp1250": ("ąćęłńóśźż", "áčďéěíňóřšťúůýž", "áäčďéíĺľňóôŕšťúýž", "áéíóöőúüű", "ăâîşţ", "čćđšž"),
    "cp1254": ("çğıöşüâî",),
    "cp1257": ("ąčęėįšųūž", "āčēģīķļņšūž", "äöõüšž"),
    "mac-roman": _WESTERN,
    "cp850": _WESTERN,
}
# Whole alphabets, commoner letters first.
_ALPHABETS = {
    "cp1251": "оаеинтрслквімдпуяыьбгзчйжшхюцёщфїєэъґ",
    "cp1253": "αοιετνρκπςλμάσίέηυόήγύωδώχθφβζξψϊ",
    "cp1255": "יוהלרתמבאשנדעחםקכפסןגטצזךףץ",
    "cp1256": "اليمورنةبتعدسفهكقحجشأطصىخزإضثغذئءآظؤپچگژکی",
    "cp874": "านรอก่เ้งมัยลวดีทสิตะบปคหแขพไชูุืจ็ใโึำ์ผถฟซธศณญษภฝฉ๊ฮ๋ๆฐฤฒฆฬ",
}
# The first bytes of the characters in everyday use; each standard keeps its rare ones elsewhere.
_EVERYDAY = {
    "cp932": [*range(0x81, 0x84), *range(0x88, 0x99)],
    "cp949": [*range(0xB0, 0xC9)],
    "gbk": [0xA1, 0xA3, *range(0xB0, 0xD8)],
    "cp950": [0xA1, *range(0xA4, 0xC7)],
}
_PUNCTUATION = "‘’“”„–—…«»¡¿°€£\u00a0"
_SAMPLE_WORDS = 300


def choose_encoding(data: bytes, wanted: str | None) -> str:
    if wanted:
        return _known(wanted)
    return unicode_encoding(data) or max(CODE_PAGES, key=partial(_plausibility, data))


def _known(wanted: str) -> str:
    try:
        b"a".decode(wanted, "ignore")
        return codecs.lookup(wanted).name
    except (LookupError, ValueError):
        raise BadInputError(f"{wanted}: no such encoding; try utf-8, {', '.join(CODE_PAGES)}") from None


def _plausibility(data: bytes, code_page: str) -> float:
    """From 0 to 1, or below if the bytes are not in this code page at all."""
    try:
        text = data.decode(code_page)
    except UnicodeDecodeError:
        return -1
    words = [word for word in re.findall(r"[A-Za-z\x80-\uffff]+", text) if not word.isascii()][:_SAMPLE_WORDS]
    letters = [letter for word in words for letter in word if not letter.isascii()]
    sound = [
        letter for word in words if _could_be(word, code_page) for letter in word if not letter.isascii()
    ]
    return max(sum(map(fit, sound)) for fit in _languages(code_page)) / max(1, len(letters))


def _could_be(word: str, code_page: str) -> bool:
    """Wrong code pages give capitals in mid-word, mixed scripts, or words of nothing but accents."""
    if any(
        before.islower() and after.isupper() and not (before + after).isascii()
        for before, after in pairwise(word)
    ):
        return False
    if code_page in _LATIN:
        return not re.search(r"[^A-Za-z]{5}|^[^A-Za-z]{3,}$", word)
    return not re.search("[A-Za-z]", word)


def _languages(code_page: str) -> Iterator[Callable[[str], float]]:
    """For each language of the code page, how well a letter fits it."""
    for accents in _LATIN.get(code_page, ()):
        yield set(accents + accents.upper() + "İ" * ("ı" in accents) + _PUNCTUATION).__contains__
    if alphabet := _ALPHABETS.get(code_page):
        fits = {letter: 1 - 0.5 * rank / len(alphabet) for rank, letter in enumerate(alphabet)}
        yield lambda letter: fits.get(letter.lower(), 0.5 * (letter in _PUNCTUATION))
    if first_bytes := _EVERYDAY.get(code_page):
        yield lambda letter: 0.95 * _is_everyday(letter.encode(code_page, "replace"), code_page, first_bytes)


def _is_everyday(character: bytes, code_page: str, first_bytes: list[int]) -> bool:
    # Korean and Simplified Chinese use low second bytes only for rare characters.
    lowest = 0xA1 if code_page in ("cp949", "gbk") else 0
    return len(character) == 2 and character[0] in first_bytes and character[1] >= lowest
