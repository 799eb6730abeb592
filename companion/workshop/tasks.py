"""What the workshop's child processes do."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from companion.decks.library import Library
from companion.errors import BadInputError
from companion.store.settings import change_settings
from companion.table.commands import Answer
from companion.workshop.jobs import Download
from companion.workshop.teaching.learning import LONGEST_PHOTO, PhotoLearner, Progress
from companion.workshop.teaching.store import LessonStore
from vision.pictures import decode_picture
from vision.sightings import Image


@dataclass(frozen=True)
class Photo:
    name: str
    content: bytes | Image  # an upload, or the camera's frame


def learn(
    progress: Progress, store: LessonStore, step: Callable[..., Answer | None], *arguments: object
) -> Answer:
    """Run a method of PhotoLearner. A Photo, which comes last, is given to it as its pixels and its name."""
    if isinstance(photo := arguments[-1], Photo):
        pixels = photo.content
        if isinstance(pixels, bytes):
            pixels = decode_picture(pixels, photo.name, LONGEST_PHOTO)
        arguments = (*arguments[:-1], pixels, photo.name)
    try:
        return step(PhotoLearner(store, progress), *arguments) or {}
    finally:
        store.tidy()


def finish(progress: Progress, store: LessonStore, home: Path, choose: bool) -> Answer:
    """Save the deck. It is chosen here, since the phone that asked may be out of reach by now."""
    progress(0.1, "Writing the deck")
    lesson, library, warning = store.load(), Library(home), None
    try:
        store.write_deck(store.draft_deck)
        progress(0.4, "Checking every picture")
        key = library.add(store.draft_deck, learnt_from=lesson.source)
    finally:
        store.tidy()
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
    progress: Progress, library: Library, key: str | None, paper: str, size: float, backs: bool
) -> Download:
    """With no `key`, only the table card."""
    from companion.workshop import printing  # here, so that only the child loads ReportLab

    if key is None:
        return Download(printing.print_table_card(paper), "table-card.pdf", "application/pdf")
    progress(0.3, "Laying out the pages")
    deck = library.get(key)
    return Download.named(printing.print_deck(deck, paper, size, backs), deck.name, ".pdf", "application/pdf")
