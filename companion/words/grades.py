"""What people call the levels, and the columns of a word list."""

import re
import unicodedata
from collections.abc import Collection
from enum import IntEnum

from companion.rules.nobjects.cards import Level


class Grade(IntEnum):
    """A file's own scale, which need not have the game's three levels."""

    EASY = 1
    MEDIUM = 2
    HARD = 3
    HARDEST = 4


_VERY = "(very|extra|super|really|sehr|tres|muy|molto|muito|bardzo|heel|mycket|очень) "
_HARD = (
    r"hard(er)?|difficult|advanced|(schwer|schwierig)e?|diff?icil(e?s?|i)|moeilijke?|svara?|trudn[yea]"
    r"|(сложн|трудн)\w+"
)
_GRADES = {
    Grade.EASY: rf"({_VERY})?(easy|simple|beginner|(leicht|einfach)e?|facil(e?s?|i)|makkelijke?|latta?"
    r"|latw[yea]|(легк|прост)\w+)",
    Grade.MEDIUM: r"medium|normal|moderate|intermediate|mittel(schwer)?|moyen(ne)?s?|medi[oa]s?|gemiddelde?"
    r"|medel|sredni[ea]?|средн\w+",
    Grade.HARD: _HARD,
    Grade.HARDEST: rf"challenging|expert|extreme|impossible|hardest|{_VERY}({_HARD})",
}
NUMBERED = {1: Grade.EASY, 2: Grade.MEDIUM, 3: Grade.HARDEST}
_ROLES = {
    "concepts": r"(word|concept|term|phrase|name|item|thing|object|noun|prompt|list|wort|worter|begriffe?"
    r"|mot|palabra|palavra|parol[ae]|woord|woorden|ord|slow[oa]|слов\w)s?",
    "level": r"level|difficulty|grade|deck|stufe|schwierigkeit|difficulte|dificultad|niveau|nivel"
    r"|livello|niva|poziom|уровень",
    "nothing": r"(note|remark|comment|hint|source|translation|card|id)s?|[ck]ategor(y|ie|ia)|theme|topic",
}
# What stands beside a level's name in a heading, as in "Easy words (20)".
_FILLER = re.compile(
    rf"(?<=.)\(.*\)|\b({_ROLES['concepts']}|{_ROLES['level']}|cards?|points?|ones|\d+)\b|[\W_]"
)


def named_grade(cell: str) -> Grade | None:
    """The grade of "Easy", "Very hard words (20)", "Level 2" or two stars."""
    text = _plain(cell)
    if re.fullmatch(r"[*\u2605\u2b50]+\u2606*", text):
        return NUMBERED.get(len(text.rstrip("\u2606")))
    name = " ".join(_FILLER.sub(" ", text).split())
    if not name and (numbered := re.search(rf"\b(?:{_ROLES['level']}) ?([123])\b", text)):
        return NUMBERED[int(numbered[1])]
    return next((grade for grade, names in _GRADES.items() if re.fullmatch(names, name)), None)


def any_grade(cell: str) -> Grade | None:
    """Also that of a bare number, however a spreadsheet wrote it."""
    number = re.fullmatch(r"0*([123])([.,]0*)?(e\+?0+)?", _plain(cell))
    return NUMBERED[int(number[1])] if number else named_grade(cell)


def level_of(grade: Grade | None, used: Collection[Grade | None]) -> Level | None:
    """The deck for a grade, given all those that the file uses."""
    if grade is Grade.HARDEST or (grade is Grade.HARD and Grade.MEDIUM in used):
        return Level.CHALLENGING
    return None if grade is None else Level.EASY if grade is Grade.EASY else Level.HARD


def named_role(cell: str) -> str | None:
    """What a column with this heading holds."""
    name = _plain(cell).strip(":.#_ ")
    return next((role for role, names in _ROLES.items() if re.fullmatch(names, name)), None)


def _plain(cell: str) -> str:
    """Without capitals or accents. No name is long, so the rest of a long cell is not looked at."""
    letters = unicodedata.normalize("NFKD", cell[:60].casefold().replace("ł", "l"))
    return "".join(letter for letter in letters if unicodedata.category(letter) != "Mn")
