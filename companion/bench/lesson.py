"""Scores teaching before any review: on `lesson/` beside a `deck/`, or on photos with labelled corners."""

import json
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from companion.decks.deck import PICTURE_SUFFIXES, load_deck
from companion.decks.references import load_references
from companion.errors import BadInputError
from companion.workshop.teaching.copies import PictureIndex
from companion.workshop.teaching.learning import LONGEST_PHOTO, PhotoLearner
from companion.workshop.teaching.lesson import Cutout
from companion.workshop.teaching.review import doubts
from companion.workshop.teaching.store import LessonStore
from vision.cards import Recogniser
from vision.cutting.shapes import Quad, side_of
from vision.pictures import read_picture, read_shrunk
from vision.sightings import Image

TRUTH = "truth.json"
WELL_CUT = 0.15  # card sides that a corner may be out; a thick tile's labelled corners are this vague
COPIES = 3  # in a set where every design has this many, the last of each is read with the others

Card = tuple[str | None, Quad]  # the design, or None for a card that is left out of the score


def holds(folder: Path) -> bool:
    if (folder / "deck").is_dir() or (folder / "refs").is_dir():
        return (folder / "lesson").is_dir() and (folder / "deck").is_dir()
    return (folder / TRUTH).is_file() and b'"quad"' in (folder / TRUTH).read_bytes()


def report(folder: Path) -> Iterator[str]:
    """All the photos as one lesson."""
    with tempfile.TemporaryDirectory() as scratch:
        score = _against_deck if (folder / "deck").is_dir() else _against_labels
        yield from score(folder, LessonStore(Path(scratch)))


def _against_deck(folder: Path, store: LessonStore) -> Iterator[str]:
    deck = load_deck(folder / "deck")
    for photo in sorted((folder / "lesson").iterdir()):
        if photo.suffix.lower() in PICTURE_SUFFIXES:
            PhotoLearner(store).add_batch(read_picture(photo, LONGEST_PHOTO), str(photo))
    originals = PictureIndex([read_picture(deck.picture(card.id)) for card in deck.cards])
    lesson, counts = store.load(), Counter[str]()
    reasons = doubts(lesson)
    for design in lesson.designs:
        likeness = originals.match(read_picture(store.picture(design.best_cutout.picture)))
        card = likeness and deck.cards[likeness.index]
        wrong_edges = bool(likeness and card and design.edges != card.turned(90 * likeness.turns))
        faults = {
            "false": not card,
            "with a wrong edge": wrong_edges,
            "of them not doubted": wrong_edges and not reasons[design.id],
            "of the wrong kind": bool(card and design.kind is not card.kind),
            "doubted": bool(reasons[design.id]),
        }
        counts.update({fault: found * len(design.cutouts) for fault, found in faults.items()})
    listed = ", ".join(f"{count} {fault}" for fault, count in counts.items())
    yield f"Lesson: {lesson.size}/{deck.size} cut out, {listed}"


def _against_labels(folder: Path, store: LessonStore) -> Iterator[str]:
    try:
        photos = {
            folder / name: [
                (None if card.get("ignore") else card["id"], np.array(card["quad"])) for card in cards
            ]
            for name, cards in sorted(json.loads((folder / TRUTH).read_bytes()).items())
        }
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise BadInputError(
            f"{folder / TRUTH}: not a list of cards with id and quad for each photo"
        ) from error
    truth = Counter(name for cards in photos.values() for name, _ in cards if name)
    started = time.process_time()
    found: dict[Cutout, tuple[Path, Card]] = {}
    for path, cards in photos.items():
        found |= {cutout: (path, card) for cutout, card in _learn(store, path, cards)}
    seconds, lesson = (time.process_time() - started) / len(photos), store.load()
    names = {cutout: name for cutout, (_, (name, _)) in found.items() if name}
    designs = [{names[each] for each in design.cutouts if each in names} for design in lesson.designs]
    merged = ["+".join(sorted(design)) for design in designs if len(design) > 1]
    yield (
        f"Teaching {folder.name}: {len(names)}/{truth.total()} cut out,"
        f" {lesson.size - len(found)} false, {len(designs)} designs for a true {len(truth)},"
        f" merged: {', '.join(merged) or 'none'}; {seconds:.1f} s a photo"
    )
    if set(truth.values()) == {COPIES}:
        yield f"  Third copies, read with the other two: {_read_last_copies(store, found)}"


def _learn(store: LessonStore, path: Path, cards: list[Card]) -> Iterator[tuple[Cutout, Card]]:
    photo, scale = read_shrunk(path, LONGEST_PHOTO)
    with suppress(BadInputError):  # no cards found: scored as none cut out
        PhotoLearner(store).add_batch(photo, path.name)
        lesson = store.load()
        for cutout in lesson.cutouts_of(lesson.last_batch):
            corners = np.array(cutout.outline) * photo.shape[1::-1] * scale
            for name, quad in cards:
                error = np.linalg.norm(corners[:, None] - quad, axis=2).min(axis=0).max()
                if error < WELL_CUT * side_of(quad):
                    yield cutout, (name, quad / scale)


def _read_last_copies(store: LessonStore, found: Mapping[Cutout, tuple[Path, Card]]) -> str:
    copies = defaultdict(list)
    for cutout, (_, (name, _)) in found.items():
        copies[name].append(cutout)
    last = [cutouts[-1] for cutouts in copies.values() if len(cutouts) == COPIES]
    lesson = store.load().without_cutouts(last)
    # A design that was split in two means the same either way, as it would after the review.
    names = {each.id: found[each.cutouts[0]][1][0] for each in lesson.designs if each.cutouts[0] in found}
    store.save(lesson)
    store.write_deck(store.draft_deck)
    recogniser = Recogniser(
        [replace(each, meanings=(names.get(each.id),) * 4) for each in load_references(store.draft_deck)]
    )
    counts: Counter[str] = Counter()
    for path, (name, quad) in map(found.__getitem__, last):
        seen = recogniser.scan(_surroundings(read_shrunk(path, LONGEST_PHOTO)[0], quad))
        sure = {names.get(each.readings[0].id) for each in seen if each.sure}
        counts["right" if sure == {name} else "wrong" if sure else "unsure"] += 1
    return f"{counts['right']}/{len(copies)} sure and right, {counts['wrong']} sure and wrong"


def _surroundings(photo: Image, quad: Quad) -> Image:
    """One card and a little table: the recogniser expects a grid, and these cards lie on none."""
    margin = side_of(quad) / 4
    left, top = np.maximum(quad.min(axis=0) - margin, 0).astype(int)
    right, bottom = (quad.max(axis=0) + margin).astype(int)
    return np.ascontiguousarray(photo[top:bottom, left:right])
