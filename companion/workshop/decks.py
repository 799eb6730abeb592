"""The owner's work on decks, beside the table's own thread. Slow requests answer with a job to follow."""

import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from companion.decks.library import DeckSummary, Library
from companion.errors import BadInputError
from companion.keys import BUILT_IN, name_after
from companion.store.settings import change_settings, load_settings
from companion.table.commands import Answer, Arguments, RefusedError
from companion.workshop import tasks
from companion.workshop.jobs import Download, Jobs
from companion.workshop.lessons import LessonEditor
from vision.sightings import Image

MOST_UPLOAD_BYTES = 64 * 2**20  # a deck's zip, or a 108-megapixel JPEG
COVER_CARDS = 3


class Workshop:
    def __init__(self, home: Path, camera_image: Callable[[], Image | None]) -> None:
        self._home = home
        self._library = Library(home)
        self._jobs = Jobs()
        self._lock = threading.Lock()
        self.lesson = LessonEditor(home, self._jobs, camera_image)

    def close(self) -> None:
        self._jobs.close()

    def decks(self) -> Answer:
        return {
            "decks": [self._shown(deck) for deck in self._library.list()],
            "lesson": self.lesson.summary(),
        }

    def picture(self, key: str, card_id: str) -> Path:
        return self._library.get(key).picture(card_id)

    def rename(self, key: str, name: object) -> None:
        if not isinstance(name, str):
            raise BadInputError("name must be text")
        with self._lock:
            self._library.rename(key, name)

    def delete(self, key: str) -> None:
        with self._lock:
            # First, so that a power cut cannot leave a deck chosen that is gone.
            if key != BUILT_IN and load_settings(self._home).deck == key:
                change_settings(self._home, deck=BUILT_IN)
            self._library.delete(key)

    def forget(self, key: str) -> int:
        with self._lock:
            return self._library.forget(key)

    def import_deck(self, content: bytes, name: str) -> Answer:
        return self._start("Importing a deck", tasks.import_deck, content, name_after(name))

    def export_deck(self, key: str) -> Answer:
        return self._start("Exporting a deck", tasks.export_deck, key)

    def check(self, key: str) -> Answer:
        return self._start("Checking a deck", tasks.check, key)

    def print_deck(self, key: str, options: Arguments) -> Answer:
        paper, size, backs = options.get("paper", "a4"), options.get("size", 45), options.get("backs", False)
        table_card = options.get("table_card", False)
        if not (
            isinstance(paper, str) and type(size) in (int, float) and type(backs) is type(table_card) is bool
        ):
            raise BadInputError("paper must be text, size a number, and backs and table_card true or false")
        return self._start("Making the PDF", tasks.print_pdf, None if table_card else key, paper, size, backs)

    def job(self, job_id: str) -> Answer:
        return self._jobs.find(job_id).shown()

    def download(self, job_id: str) -> Download:
        if download := self._jobs.find(job_id).download:
            return download
        raise RefusedError("not-found", "That job has no file to fetch.")

    def _start(self, label: str, work: Callable[..., Answer | Download], *arguments: Any) -> Answer:
        return self._jobs.start(label, work, self._library, *arguments).shown()

    def _shown(self, summary: DeckSummary) -> Answer:
        cards = () if summary.problem else self._library.get(summary.key).cards
        # One card of each kind, so that the cover shows the deck's range.
        cover = list({card.kind: card.id for card in reversed(cards)}.values())
        return vars(summary) | {"cover": cover[-COVER_CARDS:]}
