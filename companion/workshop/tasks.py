"""What the workshop's child processes do."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from companion.decks.deck import load_deck
from companion.decks.library import Library
from companion.errors import BadInputError
from companion.rules.nobs.cards import Action
from companion.store.settings import change_settings
from companion.table.commands import Answer
from companion.workshop.jobs import Download
from companion.workshop.teaching.learning import LONGEST_PHOTO, PhotoLearner, Progress
from companion.workshop.teaching.lesson import Spot
from companion.workshop.teaching.store import LessonStore
from vision.pictures import decode_picture
from vision.sightings import Image


@dataclass(frozen=True)
class Photo:
    name: str
    content: bytes | Image  # an upload, or the camera's frame

    def pixels(self) -> Image:
        if isinstance(self.content, bytes):
            return decode_picture(self.content, self.name, LONGEST_PHOTO)
        return self.content


def lesson_step(
    progress: Progress, work: Callable[..., Answer], store: LessonStore, *arguments: object
) -> Answer:
    try:
        return work(progress, store, *arguments)
    finally:
        store.tidy()


def add_batch(progress: Progress, store: LessonStore, photo: Photo) -> Answer:
    PhotoLearner(store, progress).add_batch(photo.pixels(), photo.name)
    lesson = store.load()
    return {"cards": len(lesson.cutouts_of(lesson.last_batch))}


def add_missed(progress: Progress, store: LessonStore, number: int, spot: Spot) -> Answer:
    PhotoLearner(store, progress).add_missed(number, spot)
    return {}


def retake(progress: Progress, store: LessonStore, card_id: str, photo: Photo) -> Answer:
    return {"warning": PhotoLearner(store, progress).retake(card_id, photo.pixels(), photo.name)}


def learn_action(progress: Progress, store: LessonStore, action: Action, photo: Photo) -> Answer:
    cards, warning = PhotoLearner(store, progress).learn_action(action, photo.pixels(), photo.name)
    return {"cards": cards, "warning": warning}


def learn_back(progress: Progress, store: LessonStore, photo: Photo) -> Answer:
    return {"warning": PhotoLearner(store, progress).learn_back(photo.pixels(), photo.name)}


def reopen(progress: Progress, store: LessonStore, library: Library, key: str) -> Answer:
    PhotoLearner(store, progress).reopen(load_deck(library.folder_of(key)), key)
    return {}


def finish(progress: Progress, store: LessonStore, home: Path, choose: bool) -> Answer:
    """Save the deck. It is chosen here, since the phone that asked may be out of reach by now."""
    progress(0.1, "Writing the deck")
    store.write_deck(store.draft_deck)
    progress(0.4, "Checking every picture")
    lesson, library, warning = store.load(), Library(home), None
    key = library.add(store.draft_deck, learnt_from=lesson.source)
    store.discard()
    try:
        if choose:
            change_settings(home, deck=key)
    except (BadInputError, OSError) as error:
        warning = f"New games do not use it yet: {error}"
    return {"key": key, "name": library.get(key).name, "size": lesson.size, "warning": warning}


def import_deck(progress: Progress, library: Library, content: bytes, name: str) -> Answer:
    progress(0.2, "Checking every picture")
    key = library.import_zip(content, name)
    return {"key": key, "name": library.get(key).name}


def export_deck(progress: Progress, library: Library, key: str) -> Download:
    progress(0.3, "Packing the pictures")
    return Download.named(library.export_zip(key), library.get(key).name, ".zip", "application/zip")


def check(progress: Progress, library: Library, key: str) -> Answer:
    from companion.decks.checking import check_deck  # here, so that only the child loads it

    progress(0.2, "Comparing every card with every other")
    return {"findings": check_deck(library.get(key))}


def print_pdf(
    progress: Progress, library: Library, key: str, paper: str, size: float, backs: bool
) -> Download:
    from companion.workshop.printing import print_deck  # here, so that only the child loads ReportLab

    progress(0.3, "Laying out the pages")
    deck = library.get(key)
    return Download.named(print_deck(deck, paper, size, backs), deck.name, ".pdf", "application/pdf")


def print_table_card(progress: Progress, library: Library, paper: str) -> Download:
    from companion.workshop import printing  # here, so that only the child loads ReportLab

    return Download(printing.print_table_card(paper), "table-card.pdf", "application/pdf")
