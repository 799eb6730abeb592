"""The word packs that games can be dealt from. Each of the owner's is one JSON file."""

import json
import re
import threading
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from companion.errors import BadInputError
from companion.home import sync_folder, write_durably
from companion.keys import BUILT_IN, free_name, is_key, new_key, tidy_name
from companion.rules.nobjects.cards import CONCEPTS_PER_CARD, ConceptCard, Level
from companion.size_limits import read_limited
from companion.words.reading import MAX_FILE_BYTES, Decks, WordList, read_words

FORMAT = 1
MAX_PACKS = 100
BUILT_IN_FILE = Path(__file__).with_name("builtin.txt")
_adding = threading.Lock()


@dataclass(frozen=True)
class Pack:
    name: str
    cards: tuple[ConceptCard, ...]


@dataclass(frozen=True)
class PackSummary:
    key: str
    name: str
    cards: dict[str, int]  # by level
    problem: str | None = None  # why it cannot be played, if its file is damaged


class PackLibrary:
    def __init__(self, home: Path) -> None:
        self._folder = home / "words"

    def get(self, key: str) -> Pack:
        if key == BUILT_IN:
            return _built_in()
        return _load(self._existing(key))

    def add(self, name: str, words: WordList) -> str:
        """Keep a pack, and return its key. Adding the same words by the same name again adds nothing."""
        if not (name := tidy_name(name)):
            raise BadInputError("a word pack needs a name")
        with _adding:
            packs = self.list()
            for pack in packs:
                is_namesake = not pack.problem and name in (pack.name, re.sub(r" \(\d+\)$", "", pack.name))
                if is_namesake and self.get(pack.key) == _pack(pack.key, pack.name, words.decks()):
                    return pack.key
            if len(packs) > MAX_PACKS:
                raise BadInputError(f"there are {MAX_PACKS} word packs already; delete one first")
            name = free_name(name, [pack.name for pack in packs])
            key = new_key(name)
            stored = {"format": FORMAT, "name": name, "cards": words.decks()}
            write_durably(self._folder / f"{key}.json", json.dumps(stored, ensure_ascii=False).encode())
        return key

    def delete(self, key: str) -> None:
        if key == BUILT_IN:
            raise BadInputError("the built-in word pack cannot be deleted")
        self._existing(key).unlink(missing_ok=True)
        sync_folder(self._folder)

    def _existing(self, key: str) -> Path:
        path = self._folder / f"{key}.json"
        if not is_key(key) or not path.is_file():
            raise BadInputError(f"{key}: no such word pack")
        return path

    def _summary(self, key: str) -> PackSummary:
        try:
            pack = self.get(key)
        except BadInputError as error:
            return PackSummary(key, key, {level.value: 0 for level in Level}, str(error))
        counts = {level.value: sum(card.level is level for card in pack.cards) for level in Level}
        return PackSummary(key, pack.name, counts)

    def list(self) -> list[PackSummary]:
        """The built-in pack, then the owner's by name. A damaged one is listed, so that it can be deleted."""
        keys = {path.stem for path in self._folder.glob("*.json") if is_key(path.stem)}
        owned = sorted(map(self._summary, keys - {BUILT_IN}), key=lambda summary: summary.name.casefold())
        return [self._summary(BUILT_IN), *owned]


@cache
def _built_in() -> Pack:
    words = read_words(BUILT_IN_FILE.read_bytes(), BUILT_IN_FILE.name)
    return _pack(BUILT_IN, "Everyday things", words.decks())


def _load(path: Path) -> Pack:
    data = read_limited(path, 4 * MAX_FILE_BYTES)
    damaged = BadInputError(f"{path}: this word pack is damaged; delete it and add it again")
    try:
        stored = json.loads(data)
        version = int(stored["format"])
        if version <= FORMAT:
            decks = {level: tuple(map(tuple, stored["cards"][level])) for level in Level}
            pack = _pack(path.stem, str(stored["name"]), decks)
    except (ValueError, LookupError, TypeError, OverflowError, RecursionError) as error:
        raise damaged from error
    if version > FORMAT:
        raise BadInputError(
            f"{path}: format {version} is newer than this program reads ({FORMAT}); update it"
        )
    if not pack.cards or any(len(card.concepts) != CONCEPTS_PER_CARD for card in pack.cards):
        raise damaged
    return pack


def _pack(key: str, name: str, decks: Decks) -> Pack:
    """A card's id tells nothing of its concepts, and no two packs share one."""
    cards = (
        ConceptCard(f"{key}-{level}-{number}", level, concepts)
        for level, deck in decks.items()
        for number, concepts in enumerate(deck, 1)
    )
    return Pack(name, tuple(cards))
