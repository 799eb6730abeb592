"""Scores folders of labelled photos.

A deck (`deck/`, or bare pictures in `refs/`) lies beside `truth.json`, which lists each photo's cards.
Looser crops of the same pictures, in `refs-loose/`, are scored too.
A folder named `tables` holds photos with no cards in them.
"""

import json
import math
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from companion.bench import stills_learning, stills_left_out
from companion.bench.stills import Contest
from companion.bench.stills_scoring import Label
from companion.decks.deck import PICTURE_SUFFIXES
from companion.decks.references import load_references
from companion.errors import BadInputError
from companion.rules.nobs.cards import ROTATIONS
from companion.size_limits import read_limited
from vision.cards import Recogniser
from vision.pictures import read_picture
from vision.sightings import Reference

TRUTH, UNSCORED = "truth.json", "ignore.json"
DECK, BARE_DECK, LOOSE_DECK, BARE_TABLES = "deck", "refs", "refs-loose", "tables"
LARGEST_LABELS = 20 * 2**20  # bytes
BLANK = "blank"  # a tile with nothing on it, which no picture can name


def holds(folder: Path) -> bool:
    has_deck = (folder / DECK).is_dir() or (folder / BARE_DECK).is_dir()
    return (has_deck and (folder / TRUTH).is_file()) or bool(_bare_tables(folder))


def report(folder: Path, deck: Path | None = None, baseline: bool = True) -> Iterator[str]:
    """`deck` is what to look for on bare tables, besides the decks of labelled folders nearby."""
    if tables := _bare_tables(folder):
        yield from _report_tables(folder, tables, deck)
        return
    references, labelled = load(folder)
    real = (folder / BARE_DECK).is_dir()
    yield f"{folder}: {len(labelled)} labelled photo{'' if len(labelled) == 1 else 's'}"
    yield from _contest(references, labelled, real, baseline)
    yield from stills_left_out.report(references, labelled)
    yield from stills_learning.report(references, labelled, real)
    if (folder / LOOSE_DECK).is_dir():
        loose = load_references(folder / LOOSE_DECK)
        yield f"{folder}: with {LOOSE_DECK}"
        yield from _contest(loose, labelled, real, baseline=False)
        yield from stills_learning.report(loose, labelled, real)


def load(folder: Path) -> tuple[list[Reference], dict[Path, list[Label]]]:
    """A labelled folder's deck and photos."""
    references = load_references(folder / (DECK if (folder / DECK).is_dir() else BARE_DECK))
    # Photos of real tiles are labelled along axes of their own, and their cells are not scored.
    photos = _read_labels(folder / TRUTH, with_cells=not (folder / BARE_DECK).is_dir())
    if (folder / UNSCORED).is_file():
        for name, labels in _read_labels(folder / UNSCORED, with_cells=False).items():
            photos.get(name, []).extend(labels)
    _check_ids(folder / TRUTH, photos, references)
    return references, {folder / name: labels for name, labels in photos.items()}


def _contest(
    references: Sequence[Reference], photos: Mapping[Path, list[Label]], free_axes: bool, baseline: bool
) -> Iterator[str]:
    contest = Contest(baseline)
    contest.run(references, ((read_picture(path), labels) for path, labels in photos.items()), free_axes)
    return contest.lines()


def _bare_tables(folder: Path) -> list[Path]:
    if folder.resolve().name != BARE_TABLES:
        return []
    return sorted(path for path in folder.iterdir() if path.suffix.lower() in PICTURE_SUFFIXES)


def _report_tables(folder: Path, tables: Sequence[Path], deck: Path | None) -> Iterator[str]:
    yield f"{folder}: {len(tables)} bare tables"
    for each in [deck, *sorted(folder.resolve().parent.glob(f"*/*/{BARE_DECK}"))]:
        recogniser = Recogniser(load_references(each))
        found = sum(len(recogniser.scan(read_picture(path))) for path in tables)
        yield f"  {found} cards found with {each or 'the built-in deck'}"


def _read_labels(path: Path, with_cells: bool) -> dict[str, list[Label]]:
    data = read_limited(path, LARGEST_LABELS)
    try:
        photos = {
            name: [_label(card, with_cells) for card in cards] for name, cards in json.loads(data).items()
        }
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        cause = f"a card has no {error}" if isinstance(error, KeyError) else error
        raise BadInputError(f"{path}: not a list of cards for each photo ({cause})") from error
    if not photos and path.name == TRUTH:
        raise BadInputError(f"{path}: lists no photos")
    return photos


def _label(card: Mapping[str, Any], with_cell: bool) -> Label:
    x, y = map(float, card["center"])
    quad = card.get("quad")
    side = (
        sum(math.dist(quad[index - 1], quad[index]) for index in range(4)) / 4
        if quad and len(quad) == 4
        else None
    )
    if card.get("id", BLANK) == BLANK or card.get("occluded") or card.get("ignore"):
        return Label((x, y), side)
    rotations: tuple[int, ...] = ROTATIONS
    if card["rotation"] is not None:
        rotations = (int(card["rotation"]),)
    elif (turn := card.get("rotation_mod_180")) is not None:
        rotations = (int(turn), int(turn) + 180)
    column, row = map(int, card["cell"]) if with_cell else (0, 0)
    return Label((x, y), side, str(card["id"]), rotations, (column, row) if with_cell else None)


def _check_ids(path: Path, photos: Mapping[str, Sequence[Label]], references: Sequence[Reference]) -> None:
    known = {None, *(each.id for each in references)}
    for name, labels in photos.items():
        for label in labels:
            if label.id not in known:
                raise BadInputError(f"{path}: {name} has a card {label.id}, which is not in the deck")
