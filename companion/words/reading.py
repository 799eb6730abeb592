"""From an owner's file to concept cards."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import cycle, islice, pairwise

from companion.errors import BadInputError
from companion.rules.nobjects.cards import CONCEPTS_PER_CARD, Level
from companion.words.layouts import ListChoices, ListEntry, ListLayout
from companion.words.table import read_records, tidy_rows
from companion.words.workbooks import SIGNATURES, read_sheets
from hardware.typed_text import CODE_PAGES, decode, detect_encoding

MAX_FILE_BYTES = 512 * 1024
MAX_CONCEPTS = 6000
MAX_CONCEPT_LENGTH = 60
# Four players can score in 11 rounds before one has six points, and each round takes a card.
CARDS_FOR_A_GAME = 11
_LISTED_REPEATS = 5
_NOT_TEXT = (b"%PDF", b"{\\rtf", b"\x89PNG", b"\xff\xd8", b"<!", b"<?", b"<html")

Decks = Mapping[Level, tuple[tuple[str, ...], ...]]  # the six concepts of each card, by level


@dataclass(frozen=True)
class WordList:
    """What a file holds. `notes` say what was guessed or left out, for its author to check."""

    concepts: Mapping[Level, tuple[str, ...]]
    encoding: str
    notes: tuple[str, ...]
    table: Mapping[str, object]  # how the file was understood, for JSON

    def decks(self) -> Decks:
        """Concepts go on cards in order. A level's last card is topped up from its first."""
        return {
            level: tuple(
                tuple(islice(cycle(concepts), start, start + CONCEPTS_PER_CARD))
                for start in range(0, len(concepts), CONCEPTS_PER_CARD)
            )
            for level, concepts in self.concepts.items()
        }

    def warning(self) -> str | None:
        cards = sum(map(len, self.decks().values()))
        if cards >= CARDS_FOR_A_GAME:
            return None
        return (
            "This pack is too small for a whole game, so words may come up twice. Four players can need"
            f" {CARDS_FOR_A_GAME} cards of {CONCEPTS_PER_CARD} concepts, and it has {cards}."
        )

    def describe(self) -> dict[str, object]:
        """The preview, for JSON."""
        counts = {level: len(concepts) for level, concepts in self.concepts.items()}
        return vars(self) | {"cards": self.decks(), "concepts": counts, "warning": self.warning()}


def read_words(data: bytes, name: str, choices: ListChoices | None = None) -> WordList:
    """Read a workbook, CSV or plain text. An error has the file's `name`, and details of what was read."""
    choices = choices or ListChoices()
    notes: list[str] = []
    encoding, shown = choices.encoding, dict[str, object](rows=[], level_names=[], sheets=[])
    try:
        if data.startswith(SIGNATURES):
            encoding = "utf-8"
            sheets = read_sheets(data)
            shown["sheets"] = sorted(sheets, key=lambda sheet: sheet != choices.sheet)
            full = [name for name, rows in sheets.items() if sum(map(len, rows)) >= CONCEPTS_PER_CARD]
            if (sheet := choices.sheet or ", ".join(full or sheets)) not in sheets:
                raise BadInputError(
                    f"choose one of its sheets with --sheet: {', '.join(sheets) or 'all are empty'}"
                )
            records, is_typed = sheets[sheet], False
        elif data.startswith(_NOT_TEXT):
            raise BadInputError("not a text file; paste its words, or save it as CSV or plain text")
        else:
            encoding = encoding or detect_encoding(data, CODE_PAGES, "give --encoding, or save it as UTF-8")
            if encoding in CODE_PAGES:
                notes.append(f"Read as {CODE_PAGES[encoding]} ({encoding}). Check the accented letters.")
            records, is_typed = read_records(decode(data, encoding))
        layout = ListLayout(tidy_rows(records), is_typed, choices)
        shown |= layout.describe()
        concepts = _by_level(_without_repeats(layout.entries(notes), notes), notes)
    except ValueError as error:
        raise BadInputError(f"{name}: {error}", encoding=encoding, table=shown) from error
    return WordList(concepts, encoding, tuple(notes), shown)


def _without_repeats(found: list[ListEntry], notes: list[str]) -> list[ListEntry]:
    kept: dict[str, ListEntry] = {}
    repeats = [
        entry.concept for entry in found if kept.setdefault(entry.concept.casefold(), entry) is not entry
    ]
    for entry in kept.values():
        _check(entry)
    if repeats:
        notes.append(f"Repeats left out: {len(repeats):,}, such as {', '.join(repeats[:_LISTED_REPEATS])}.")
    if len(kept) > MAX_CONCEPTS:
        raise BadInputError(f"{len(kept):,} concepts, but the limit is {MAX_CONCEPTS:,}")
    if len(kept) < CONCEPTS_PER_CARD:
        raise BadInputError(f"a pack needs at least {CONCEPTS_PER_CARD} concepts, and this has {len(kept)}")
    return list(kept.values())


def _check(entry: ListEntry) -> None:
    if len(entry.concept) > MAX_CONCEPT_LENGTH:
        raise BadInputError(
            f'row {entry.row}: "{entry.concept[:30]}..." is longer than {MAX_CONCEPT_LENGTH} characters'
        )
    if re.fullmatch(r"#[A-Z/0]{3,}[!?]?", entry.concept):
        raise BadInputError(f"row {entry.row}: {entry.concept} is a spreadsheet's error, not a concept")
    if any(letter == "\ufffd" or unicodedata.category(letter) in ("Cc", "Cs") for letter in entry.concept):
        raise BadInputError(f"row {entry.row}: holds a character that cannot be shown; save it as UTF-8")


def _by_level(found: list[ListEntry], notes: list[str]) -> dict[Level, tuple[str, ...]]:
    if not any(entry.level for entry in found):
        notes.append("The file gives no levels, so its cards are shared out among the decks.")
        # Whole cards in the box's proportions: a quarter easy, a quarter challenging, and the rest hard.
        quarter = (len(found) // CONCEPTS_PER_CARD + 1) // 4 * CONCEPTS_PER_CARD
        ends = pairwise((0, quarter, len(found) - quarter, len(found)))
        return {level: tuple(e.concept for e in found[slice(*next(ends))]) for level in Level}
    if bare := next((entry for entry in found if not entry.level), None):
        raise BadInputError(f"row {bare.row}: has no level, though other rows have; see --levels")
    concepts = {level: tuple(entry.concept for entry in found if entry.level is level) for level in Level}
    for level, deck in concepts.items():
        if not deck:
            notes.append(f"There are no {level} concepts, so the nearest deck is used instead.")
        elif len(deck) < CONCEPTS_PER_CARD:
            raise BadInputError(
                f"a card needs {CONCEPTS_PER_CARD} concepts, and {level} has only {len(deck)}"
            )
    return concepts
