"""The owner's word packs, as the page manages them."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from companion.keys import BUILT_IN, name_after
from companion.store.log_files import as_csv
from companion.store.settings import change_settings, load_settings
from companion.table.commands import RefusedError
from companion.words.layouts import ListChoices
from companion.words.packs import PackLibrary
from companion.words.reading import WordList, read_words
from companion.workshop.jobs import Download
from hardware.typed_text import CODE_PAGES


class PackShelf:
    def __init__(self, home: Path) -> None:
        self._home = home
        self._library = PackLibrary(home)

    def overview(self) -> dict[str, Any]:
        packs = [asdict(summary) for summary in self._library.list()]
        return {"packs": packs, "encodings": [("utf-8", "Unicode"), *CODE_PAGES.items()]}

    def preview(self, data: bytes, file_name: str, choices: Mapping[str, str]) -> dict[str, Any]:
        """The cards that a file would make. Nothing is kept."""
        return _read(data, file_name, choices).describe()

    def add(self, data: bytes, file_name: str, name: str, choices: Mapping[str, str]) -> str:
        words = _read(data, file_name, choices)
        return self._library.add(name.strip() or name_after(Path(file_name).stem), words)

    def export(self, key: str) -> Download:
        """A spreadsheet that makes the same pack again."""
        pack = self._library.get(self._known(key))
        rows = dict.fromkeys((card.level.value, concept) for card in pack.cards for concept in card.concepts)
        return Download.named(as_csv([("level", "concept"), *rows]), pack.name, ".csv", "text/csv")

    def delete(self, key: str) -> None:
        """Deleting the chosen pack chooses the built-in one."""
        was_chosen = load_settings(self._home).word_pack == key  # first, since a broken file refuses
        self._library.delete(self._known(key))
        if was_chosen:
            with suppress(OSError):  # a game then finds it gone, says so, and uses the built-in one
                change_settings(self._home, word_pack=BUILT_IN)

    def _known(self, key: str) -> str:
        if key not in {summary.key for summary in self._library.list()}:
            raise RefusedError("not-found", "There is no such word pack.")
        return key


def _read(data: bytes, file_name: str, choices: Mapping[str, str]) -> WordList:
    return read_words(data, name_after(file_name), ListChoices.parse(choices))
