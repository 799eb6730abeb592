"""What people call the levels. "hard" is the top step in a file that also says "medium"."""

import re
import unicodedata

_ENGLISH = ("easy", "medium", "hard", "challenging")
_BY_NUMBER = {"1": "easy", "2": "hard", "3": "challenging"}
# Taken only in a column of levels, since elsewhere they may be things to draw.
_TRANSLATIONS = {
    "easy": "leicht einfach facile facil makkelijk latt latwy",
    "medium": "mittel moyen medio gemiddeld medel sredni",
    "hard": "schwer schwierig difficile dificil moeilijk svar trudny",
}
_BY_TRANSLATION = {word: grade for grade, words in _TRANSLATIONS.items() for word in words.split()}


def named_grade(cell: str) -> str | None:
    """The grade that an English word names."""
    return word if (word := _plain(cell)) in _ENGLISH else None


def _numbered_grade(cell: str) -> str | None:
    return _BY_NUMBER.get(re.sub(r"^0+|([.,]0+)?(e\+?0+)?$", "", _plain(cell)))


def any_grade(cell: str) -> str | None:
    """The grade that a cell in a column of levels gives."""
    return named_grade(cell) or _numbered_grade(cell) or _BY_TRANSLATION.get(_plain(cell))


def _plain(cell: str) -> str:
    letters = unicodedata.normalize("NFKD", cell.casefold().replace("ł", "l").removesuffix("."))
    return (
        letters if letters.isascii() else "".join(each for each in letters if not unicodedata.combining(each))
    )
