"""The owner's decks. Each change is one rename, so other processes see all of it or none."""

import hashlib
import os
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from companion.decks import archive
from companion.decks.deck import MANIFEST_NAME, Deck, load_deck, save_deck
from companion.decks.learnt import LearntPictures
from companion.decks.manifest import MAX_MORE_IMAGES, Entry, format_manifest, parse_manifest
from companion.decks.references import references_of, storable_file, storable_picture
from companion.errors import BadInputError
from companion.home import sync_folder, write_durably
from companion.keys import BUILT_IN, find_key, free_name, is_key, name_after, new_key, tidy_name
from companion.rules.nobs.cards import Card
from vision.sightings import Reference

MAX_DECKS = 100
MAX_REMEMBERED = 4  # pictures of one card; a fifth replaces the oldest
_REMEMBERED = "picture"  # their kind, among those learnt in play
_LEARNT = "remembered"  # the folder of all that a deck learnt in play
_FORGOTTEN = ".forgotten"
_ABANDONED_SECONDS = 24 * 3600  # no import takes this long, so a draft this old was cut off


@dataclass(frozen=True)
class DeckSummary:
    key: str
    name: str
    size: int  # cards, counting copies
    problem: str | None = None  # why it cannot be played, if its files are damaged


class Library:
    def __init__(self, home: Path) -> None:
        self._folder = home / "decks"

    def find(self, wanted: str, what: str = "deck") -> str:
        """The key of the deck that has this name or key. `what` is what the error says was not found."""
        return find_key(wanted, {summary.key: summary.name for summary in self.list()}, what)

    def folder_of(self, key: str) -> Path | None:
        """Where a deck is stored, or None for the built-in one."""
        return None if key == BUILT_IN else self._existing(key)

    def get(self, key: str) -> Deck:
        """The deck, with any remembered pictures after each card's own."""
        deck = load_deck(self.folder_of(key))
        learnt = self.learnt(key)
        pictures = {card: (*own, *learnt.paths(card, _REMEMBERED)) for card, own in deck.pictures.items()}
        return replace(deck, pictures=pictures)

    def references(self, key: str) -> list[Reference]:
        """What the camera looks for: the deck's own pictures, and those learnt in play."""
        own = references_of(self.get(key))
        return own + self.learnt(key).references(own)

    def learnt(self, key: str) -> LearntPictures:
        return LearntPictures(self._folder / key / _LEARNT)

    def add_card(self, key: str, card: Card, picture: bytes) -> None:
        """Add a card that teaching missed."""
        path = self._owned(key, "changed") / MANIFEST_NAME
        manifest = parse_manifest(path.read_bytes(), str(path), key)
        image = f"added-{hashlib.sha256(picture).hexdigest()[:16]}.png"
        text = format_manifest(replace(manifest, entries=(*manifest.entries, Entry(card, image, ()))))
        parse_manifest(text, manifest.name, key)  # never write what could not be read back
        write_durably(path.with_name(image), picture)
        write_durably(path, text)

    def add(self, folder: Path, learnt_from: str | None = None) -> str:
        """Check a deck folder, picture by picture, and keep a copy. Returns its key.

        A corrected deck also takes what the deck `learnt_from` has learnt in play.
        """
        deck = load_deck(folder)
        names = [summary.name for summary in self.list()]
        if len(names) > MAX_DECKS:
            raise BadInputError(f"there are {MAX_DECKS} decks already; delete one first")
        name = free_name(deck.name, names)
        key = new_key(name)
        with self._draft() as draft:
            _copy(replace(deck, name=name), draft / key, storable_file)
            if learnt_from:
                self.learnt(learnt_from).copy_to(draft / key / _LEARNT, deck.pictures)
            (draft / key).rename(self._folder / key)
        sync_folder(self._folder)
        return key

    def rename(self, key: str, name: str) -> None:
        path = self._owned(key, "renamed") / MANIFEST_NAME
        if not (name := tidy_name(name)):
            raise BadInputError("a deck needs a name")
        name = free_name(name, [summary.name for summary in self.list() if summary.key != key])
        manifest = parse_manifest(path.read_bytes(), str(path), name)
        write_durably(path, format_manifest(replace(manifest, name=name)))

    def delete(self, key: str) -> None:
        self._discard(self._owned(key, "deleted"))

    def export_zip(self, key: str) -> bytes:
        """The deck as a zip, remembered pictures included."""
        deck = self.get(key)
        with tempfile.TemporaryDirectory() as folder:
            _copy(deck, Path(folder), lambda path, _: path.read_bytes())
            return archive.pack_folder(Path(folder))

    def import_zip(self, data: bytes, name: str = "deck.zip") -> str:
        """Add a zipped deck and return its key. `name` is the zip's, for errors."""
        with self._draft() as draft:
            folder = draft / (name_after(Path(name).stem).strip(".") or "deck")[:60]
            folder.mkdir()
            archive.unpack(data, name, folder)
            try:
                return self.add(folder)
            except BadInputError as error:
                raise BadInputError(str(error).replace(f"{folder}{os.sep}", f"{name}: ")) from error

    def remember(self, key: str, card_id: str, picture: bytes) -> None:
        """Keep another picture of a card, which must be the same way up as the deck's own."""
        self.get(key).picture(card_id)
        content = storable_picture(picture, f"the picture of card {card_id}")
        self.learnt(key).add(card_id, _REMEMBERED, content, MAX_REMEMBERED)

    def forget(self, key: str) -> int:
        """Drop every picture that was remembered or learnt in play. Returns how many."""
        count = sum(len(self.learnt(key).paths(card.id, "*")) for card in self.get(key).cards)
        if count:
            self._discard(self._folder / key / _LEARNT)
            write_durably(self._folder / key / _FORGOTTEN, b"")
        return count

    def forgotten_at(self, key: str) -> int:
        """Changes with each `forget`, by any process, so that a camera at work can drop the pictures too."""
        try:
            return (self._folder / key / _FORGOTTEN).stat().st_mtime_ns
        except OSError:
            return 0

    def _existing(self, key: str) -> Path:
        if not is_key(key) or not (self._folder / key).is_dir():
            raise BadInputError(f"{key}: no such deck")
        return self._folder / key

    def _owned(self, key: str, change: str) -> Path:
        if key == BUILT_IN:
            raise BadInputError(f"the built-in deck cannot be {change}")
        return self._existing(key)

    def _discard(self, folder: Path) -> None:
        with self._draft() as draft:
            folder.rename(draft / "discarded")
            sync_folder(folder.parent)

    @contextmanager
    def _draft(self) -> Iterator[Path]:
        """A hidden folder on the library's own disk, gone afterwards."""
        self._folder.mkdir(parents=True, exist_ok=True)
        for old in self._folder.glob(".draft-*"):
            with suppress(OSError):
                if time.time() - old.stat().st_mtime > _ABANDONED_SECONDS:
                    shutil.rmtree(old)
        with tempfile.TemporaryDirectory(prefix=".draft-", dir=self._folder) as draft:
            yield Path(draft).absolute()

    def _summary(self, key: str) -> DeckSummary:
        try:
            deck = load_deck(self.folder_of(key))
        except (BadInputError, OSError) as error:
            return DeckSummary(key, key, 0, str(error))
        return DeckSummary(key, deck.name, deck.size)

    def list(self) -> list[DeckSummary]:
        """The built-in deck, then the owner's by name. A damaged one is listed, so that it can be deleted."""
        keys = {path.name for path in self._folder.glob("*") if is_key(path.name) and path.is_dir()}
        owned = sorted(map(self._summary, keys - {BUILT_IN}), key=lambda summary: summary.name.casefold())
        return [self._summary(BUILT_IN), *owned]


def _copy(deck: Deck, folder: Path, read: Callable[[Path, str], bytes]) -> None:
    pictures, more = {}, {}
    for card_id, (main, *others) in deck.pictures.items():
        pictures[card_id] = read(main, f"card {card_id}")
        more[card_id] = [read(path, f"card {card_id}") for path in others[-MAX_MORE_IMAGES:]]
    back = read(deck.back, "the back") if deck.back else None
    save_deck(folder, deck.name, deck.cards, pictures, back, more)
