"""Measures dice reading on labelled photos and filmed throws."""

import json
import time
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import cv2

from companion.errors import BadInputError
from vision.dice import LONGEST_SIDE, Throw, read_dice
from vision.observer import Observer, Watchlist
from vision.pictures import read_picture
from vision.sightings import Image, Thrown

Labelled = Iterable[tuple[Image, Sequence[int]]]  # pictures, each with the top faces in it


def holds(folder: Path) -> bool:
    """Whether this is a folder of labelled films or photos of dice, or of such folders of photos."""
    return bool(_photo_sets(folder) or _throws(folder))


def report(folder: Path) -> Iterator[str]:
    """A line for each set of photos, and for each filmed throw."""
    for each in _photo_sets(folder):
        yield f"{each.name}: {_score(labelled(each))}"
    for name, faces in _throws(folder).items():
        seen, slowest = _watch(folder / name)
        verdict = (
            "read once, rightly" if seen == [Throw(faces, True)] else f"WRONG, should be {faces}: {seen}"
        )
        yield f"{name}: {verdict}; the throw's frame took {1000 * slowest:.0f} ms"


def labelled(folder: Path) -> Labelled:
    return ((read_picture(folder / name, LONGEST_SIDE), faces) for name, faces in _truth(folder).items())


def tally(throws: Sequence[Throw], labels: Sequence[Sequence[int]]) -> str:
    outcomes = [(list(t.faces) == sorted(faces), t.sure) for t, faces in zip(throws, labels, strict=True)]
    right = sum(right for right, _ in outcomes)
    return (
        f"{right} of {len(outcomes)} wholly right ({right / len(outcomes):.0%}), "
        f"{outcomes.count((True, True))} of them sure, {outcomes.count((False, True))} sure but wrong"
    )


def _score(photos: Labelled) -> str:
    throws, labels, seconds = [], [], 0.0
    for image, faces in photos:
        started = time.process_time()
        throws.append(read_dice(image))
        seconds += time.process_time() - started
        labels.append(faces)
    return f"{tally(throws, labels)}, {1000 * seconds / len(throws):.0f} ms a photo"


def _watch(path: Path) -> tuple[list[Throw], float]:
    """The throws reported in a film, and the seconds that the slowest frame with one took."""
    film, observer, seen, slowest = cv2.VideoCapture(str(path)), Observer(), [], 0.0
    if not film.isOpened():
        raise BadInputError(f"{path}: not a video that can be read")
    observer.watch(Watchlist(dice=True))
    while film.grab():
        image, started = film.retrieve()[1], time.process_time()
        for event in observer.observe(image, film.get(cv2.CAP_PROP_POS_MSEC) / 1000):
            if isinstance(event, Thrown):
                seen.append(Throw(event.faces, event.sure))
                slowest = max(slowest, time.process_time() - started)
    return seen, slowest


def _throws(folder: Path) -> dict[str, tuple[int, ...]]:
    films = {name: label for name, label in _truth(folder).items() if isinstance(label, dict)}
    return {name: tuple(sorted(label["dice"])) for name, label in films.items() if "dice" in label}


def _truth(folder: Path) -> dict[str, Any]:
    """The folder's labels; none if it has no truth.json that could be about dice."""
    try:
        labels = json.loads((folder / "truth.json").read_bytes())
    except (OSError, ValueError):
        return {}
    return labels if isinstance(labels, dict) else {}


def _photo_sets(folder: Path) -> list[Path]:
    def labels_dice(labels: list[Any]) -> bool:
        are_faces = (
            isinstance(faces, list) and all(face in range(1, 7) for face in faces) for faces in labels
        )
        return any(labels) and all(are_faces)

    return [each for each in (folder, *sorted(folder.glob("*/"))) if labels_dice(list(_truth(each).values()))]
