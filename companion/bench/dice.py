"""Measures dice reading on labelled photos, filmed throws, pictures without dice, and simulated throws."""

import json
import random
import statistics
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import click
import cv2
import numpy as np

from companion.decks.references import load_references
from companion.errors import BadInputError
from companion.simulator.conditions import CONDITIONS, SURFACES, Conditions
from companion.simulator.dice import SETS, scatter, with_dice
from companion.simulator.optics import Optics
from companion.simulator.stills import still
from companion.simulator.surfaces import bare_table
from vision.dice import LONGEST_SIDE, DiceWatcher, Throw, read_dice
from vision.dice.changes import compare
from vision.dice.motion import shrink
from vision.dice.regions import find_dice_on
from vision.pictures import read_picture
from vision.sightings import Image

CAMERA = (2304, 1296)
_PICTURES = (".jpg", ".jpeg", ".png")


class Seen(NamedTuple):
    throw: Throw
    frame: int
    region_ms: float  # to read what has changed since the last throw


def _turned(image: Image) -> Image:
    height, width = image.shape[:2]
    side = round(1.15 * max(height, width))
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), 33, 1)
    turn[:, 2] += (side - width) / 2, (side - height) / 2
    return cv2.warpAffine(image, turn, (side, side), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)


VARIATIONS: dict[str, Callable[[Image], Image]] = {
    "turned 33 degrees": _turned,
    "mirrored": lambda image: cv2.flip(image, 1),
    "87% size": lambda image: cv2.resize(image, None, fx=0.87, fy=0.87, interpolation=cv2.INTER_AREA),
    "130% size": lambda image: cv2.resize(image, None, fx=1.3, fy=1.3, interpolation=cv2.INTER_CUBIC),
    "blurred 0.8 px": lambda image: cv2.GaussianBlur(image, (0, 0), 0.8),
    "warm lamp": lambda image: cv2.transform(image, np.diag([0.6, 0.8, 1.0])),
    "dim and blue": lambda image: cv2.transform(image, np.diag([0.7, 0.6, 0.5])),
}


def holds(folder: Path) -> bool:
    """Whether this is a folder of labelled dice photos, or of such folders."""
    return bool(_photo_sets(folder))


def report(folder: Path, vary: bool = False) -> Iterator[str]:
    """A line for each set of photos, and with `vary` one more for each variation of it."""
    for each in _photo_sets(folder):
        labels = _truth(each)
        yield f"{each.name}: {_score((_photo(each / name), faces) for name, faces in labels.items())}"
        for title, change in VARIATIONS.items() if vary else ():
            photos = ((change(_photo(each / name)), faces) for name, faces in labels.items())
            yield f"  {title}: {_score(photos)}"


def filmed_throws(folder: Path) -> Iterator[str]:
    """Every throw that the watcher reports in each film, beside the one throw that is labelled."""
    for name, label in _truth(folder).items():
        seen, costs = _watch(_film(folder / name))
        right = [each.throw for each in seen] == [Throw(tuple(sorted(label["dice"])), True)]
        reports = "; ".join(
            f"{list(each.throw.faces)}{'' if each.throw.sure else ' unsure'} at frame {each.frame}"
            for each in seen
        )
        verdict = "read once, rightly" if right else f"WRONG, should be {label['dice']}"
        yield f"{name}: {verdict}: {reports or 'nothing'}; {_costs(seen, costs)}"


def without_dice(title: str, pictures: Iterable[Image]) -> str:
    throws = [read_dice(picture) for picture in pictures]
    found, sure = sum(bool(throw.faces) for throw in throws), sum(throw.sure for throw in throws)
    return f"{title}: dice found in {found} of {len(throws)} pictures without any, {sure} of them sure"


def simulated(seed: int) -> Iterator[str]:
    """Drawn dice on every surface, boards of the built-in deck, and the cost of a full-size frame."""
    chance = random.Random(seed)
    for side in (24, 40, 80):
        size = 12 * side, 9 * side
        throws = [(surface, scatter(chance, 3, size, side, kind)) for surface in SURFACES for kind in SETS]
        photos = ((with_dice(_table(name, size), dice), [die.face for die in dice]) for name, dice in throws)
        yield f"drawn dice {side} px wide: {_score(photos)}"
    pictures = {each.id: each.image for each in load_references(None) if not each.ignored}
    yield without_dice("built-in deck", (still(pictures, each, seed)[0] for each in CONDITIONS.values()))
    table = _table("oak", CAMERA)
    for count in (1, 5):
        scenes = [with_dice(table, scatter(chance, count, CAMERA, 36, "ivory")) for _ in range(10)]
        frames = [table] + [scene for scene in scenes for _ in range(10)]
        seen, costs = _watch((frame, index / 10) for index, frame in enumerate(frames))
        yield (
            f"{count} at a time in {CAMERA[0]} x {CAMERA[1]}: {len(seen)} of {len(scenes)} throws seen, "
            f"{_costs(seen, costs)}"
        )


def _table(surface: str, size: tuple[int, int]) -> Image:
    return bare_table(surface, Optics(Conditions(), size, 0), (0, 0))


def _score(photos: Iterable[tuple[Image, Sequence[int]]]) -> str:
    outcomes, seconds = [], 0.0
    for image, faces in photos:
        started = time.process_time()
        throw = read_dice(image)
        seconds += time.process_time() - started
        outcomes.append((list(throw.faces) == sorted(faces), throw.sure))
    right = sum(right for right, _ in outcomes)
    return (
        f"{right} of {len(outcomes)} wholly right ({right / len(outcomes):.0%}), "
        f"{outcomes.count((True, True))} of them sure, {outcomes.count((False, True))} sure but wrong, "
        f"{1000 * seconds / len(outcomes):.0f} ms a photo"
    )


def _watch(frames: Iterable[tuple[Image, float]]) -> tuple[list[Seen], list[float]]:
    """Each throw, and each frame's cost in milliseconds."""
    watcher, seen, costs = DiceWatcher(), [], []
    for index, (image, moment) in enumerate(frames):
        if not index:
            before = image
        started = time.process_time()
        throw = watcher.update(image, moment)
        costs.append(1000 * (time.process_time() - started))
        if throw:
            changed = compare(shrink(before, image.shape), shrink(image, image.shape)).arrived
            started = time.process_time()
            find_dice_on(image, changed)
            seen.append(Seen(throw, index, 1000 * (time.process_time() - started)))
            before = image
    return seen, costs


def _costs(seen: list[Seen], costs: list[float]) -> str:
    usual = f"median frame {statistics.median(costs):.1f} ms"
    if not seen:
        return usual
    region = statistics.median(each.region_ms for each in seen)
    whole = statistics.median(costs[each.frame] for each in seen)
    return f"changed region {region:.0f} ms, that whole frame {whole:.0f} ms, {usual}"


def _film(path: Path) -> Iterator[tuple[Image, float]]:
    film = cv2.VideoCapture(str(path))
    if not film.isOpened():
        raise BadInputError(f"{path}: not a video that can be read")
    while film.grab():
        yield film.retrieve()[1], film.get(cv2.CAP_PROP_POS_MSEC) / 1000


def _photo(path: Path) -> Image:
    return read_picture(path, LONGEST_SIDE)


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


def _any_folder(folder: Path, vary: bool) -> Iterable[str]:
    if holds(folder):
        return report(folder, vary)
    if any(isinstance(label, dict) and "dice" in label for label in _truth(folder).values()):
        return filmed_throws(folder)
    paths = sorted(path for path in folder.iterdir() if path.suffix.lower() in _PICTURES)
    return [without_dice(folder.name, map(_photo, paths))]


@click.command()
@click.argument("folders", nargs=-1, type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--vary", is_flag=True, help="Also score each set turned, scaled, blurred and tinted.")
@click.option("--seed", default=0, help="Picks the simulated throws.")
def main(folders: tuple[Path, ...], vary: bool, seed: int) -> None:
    """Each folder holds labelled photos or films, or pictures without dice. With none, dice are drawn."""
    cv2.setNumThreads(1)
    for lines in (_any_folder(folder, vary) for folder in folders) if folders else [simulated(seed)]:
        for line in lines:
            click.echo(line)


if __name__ == "__main__":
    main()
