"""From an owner's file to concept cards."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import cycle, islice

from companion.errors import BadInputError
from companion.rules.nobjects.cards import CONCEPTS_PER_CARD, Level
from companion.typed_text import decode_text
from companion.words.code_pages import CODE_PAGES, choose_encoding
from companion.words.layouts import Found, find_concepts
from companion.words.table import split_rows

MAX_FILE_BYTES = 512 * 1024
MAX_CONCEPTS = 6000
MAX_CONCEPT_LENGTH = 60
_LISTED_REPEATS = 5
_DOCUMENTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF", b"{\\rtf")

Decks = Mapping[Level, tuple[tuple[str, ...], ...]]  # the six concepts of each card, by level


@dataclass(frozen=True)
class WordList:
    """What a file holds. `notes` say what was guessed or left out, for its author to check."""

    concepts: Mapping[Level, tuple[str, ...]]
    encoding: str
    notes: tuple[str, ...]

    def decks(self) -> Decks:
        """Concepts go on cards in order. A level's last card is topped up from its first."""
        return {
            level: tuple(
                tuple(islice(cycle(concepts), start, start + CONCEPTS_PER_CARD))
                for start in range(0, len(concepts), CONCEPTS_PER_CARD)
            )
            for level, concepts in self.concepts.items()
        }

    def describe(self) -> dict[str, object]:
        """The preview, for JSON."""
        counts = {level: len(concepts) for level, concepts in self.concepts.items()}
        return {"cards": self.decks(), "concepts": counts, "encoding": self.encoding, "notes": self.notes}


def read_words(data: bytes, name: str, encoding: str | None = None) -> WordList:
    """Read CSV or plain text. `name` is the file's, for errors."""
    if len(data) > MAX_FILE_BYTES:
        raise BadInputError(f"{name}: larger than the limit of {MAX_FILE_BYTES // 1024} KB")
    if data.startswith(_DOCUMENTS):
        raise BadInputError(f"{name}: a spreadsheet or document; save it as CSV or plain text")
    chosen = choose_encoding(data, encoding)
    text = decode_text(data, name, chosen)
    notes = []
    if chosen in CODE_PAGES and not encoding:
        notes.append(f"Read as {CODE_PAGES[chosen]} ({chosen}). If letters look wrong, choose the encoding.")
    try:
        concepts = _by_level(_without_repeats(find_concepts(split_rows(text), notes), notes), notes)
    except BadInputError as error:
        raise BadInputError(f"{name}: {error}") from error
    return WordList(concepts, chosen, tuple(notes))


def _without_repeats(found: Iterable[Found], notes: list[str]) -> list[Found]:
    kept: dict[str, Found] = {}
    repeats = []
    for entry in found:
        _check(entry)
        first = kept.setdefault(entry.concept.casefold(), entry)
        if first is not entry:
            repeats.append(
                f'Row {entry.row}: "{entry.concept}" is in row {first.row} already, and is left out.'
            )
    notes += repeats[:_LISTED_REPEATS]
    if len(repeats) > _LISTED_REPEATS:
        notes.append(f"{len(repeats) - _LISTED_REPEATS} more repeats are left out.")
    if len(kept) > MAX_CONCEPTS:
        raise BadInputError(f"{len(kept):,} concepts, but the limit is {MAX_CONCEPTS:,}")
    if len(kept) < CONCEPTS_PER_CARD:
        raise BadInputError(f"a pack needs at least {CONCEPTS_PER_CARD} concepts, and this has {len(kept)}")
    return list(kept.values())


def _check(entry: Found) -> None:
    if len(entry.concept) > MAX_CONCEPT_LENGTH:
        raise BadInputError(
            f'row {entry.row}: "{entry.concept[:30]}..." is longer than {MAX_CONCEPT_LENGTH} characters'
        )
    if re.fullmatch(r"#[A-Z/0]{3,}[!?]?", entry.concept):
        raise BadInputError(f"row {entry.row}: {entry.concept} is a spreadsheet's error, not a concept")
    if any(letter == "\ufffd" or unicodedata.category(letter) in ("Cc", "Cs") for letter in entry.concept):
        raise BadInputError(f"row {entry.row}: holds a character that cannot be shown; save it as UTF-8")


def _by_level(found: list[Found], notes: list[str]) -> dict[Level, tuple[str, ...]]:
    grades = {entry.grade for entry in found}
    if grades == {None}:
        notes.append("The file gives no levels, so its cards are shared out among the decks.")
        return _shared_out([entry.concept for entry in found])
    levels: dict[str | None, Level] = {level.value: level for level in Level}
    levels["medium"] = Level.HARD
    if "medium" in grades and "challenging" not in grades:
        levels["hard"] = Level.CHALLENGING
        notes.append("Medium concepts go in the hard deck, and hard ones in the challenging deck.")
    concepts = {}
    for level in Level:
        entries = [entry for entry in found if levels[entry.grade] is level]
        if 0 < len(entries) < CONCEPTS_PER_CARD:
            raise BadInputError(
                f"row {entries[0].row}: a card needs {CONCEPTS_PER_CARD} concepts of one level,"
                f" and {entries[0].grade} has only {len(entries)}"
            )
        concepts[level] = tuple(entry.concept for entry in entries)
    if empty := [level for level in Level if not concepts[level]]:
        notes.append(f"There are no {' or '.join(empty)} concepts, so the nearest deck is used instead.")
    return concepts


def _shared_out(concepts: list[str]) -> dict[Level, tuple[str, ...]]:
    """Whole cards in the box's proportions: a quarter easy, a quarter challenging, and the rest hard."""
    quarter = (len(concepts) // CONCEPTS_PER_CARD + 1) // 4 * CONCEPTS_PER_CARD
    end = len(concepts) - quarter
    return {
        Level.EASY: tuple(concepts[:quarter]),
        Level.HARD: tuple(concepts[quarter:end]),
        Level.CHALLENGING: tuple(concepts[end:]),
    }
