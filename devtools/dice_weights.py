"""Fits the weights in vision/dice/faces.py, and scores each set of photos with weights fitted without it."""

import random
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import click
import cv2
import numpy as np

from companion.bench import dice
from companion.decks.deck import PICTURE_SUFFIXES
from companion.decks.references import load_references
from companion.simulator.conditions import CONDITIONS, SURFACES, Conditions
from companion.simulator.dice import SETS, LyingDie, scatter, with_dice
from companion.simulator.optics import Optics
from companion.simulator.stills import still
from companion.simulator.surfaces import bare_table
from devtools.fitting import Choice, fit_choices
from vision.dice import LONGEST_SIDE
from vision.dice.faces import WEIGHTS, FaceCandidates
from vision.dice.pips import Pips
from vision.dice.reading import best_in_each_place, choose_dice, find_candidates, overlaps, score, throw_of
from vision.pictures import read_picture
from vision.sightings import Image


def _turned(image: Image) -> Image:
    height, width = image.shape[:2]
    side = round(1.15 * max(height, width))
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), 33, 1)
    turn[:, 2] += (side - width) / 2, (side - height) / 2
    return cv2.warpAffine(image, turn, (side, side), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)


_VARIATIONS: dict[str, Callable[[Image], Image]] = {
    "turned 33 degrees": _turned,
    "mirrored": lambda image: cv2.flip(image, 1),
    "87% size": lambda image: cv2.resize(image, None, fx=0.87, fy=0.87, interpolation=cv2.INTER_AREA),
    "130% size": lambda image: cv2.resize(image, None, fx=1.3, fy=1.3, interpolation=cv2.INTER_CUBIC),
    "blurred 0.8 px": lambda image: cv2.GaussianBlur(image, (0, 0), 0.8),
    "warm lamp": lambda image: cv2.transform(image, np.diag([0.6, 0.8, 1.0])),
    "dim and blue": lambda image: cv2.transform(image, np.diag([0.7, 0.6, 0.5])),
}


class MeasuredPhoto(NamedTuple):
    found: FaceCandidates
    spots: Pips
    faces: Sequence[int]


def fit(photos: Sequence[MeasuredPhoto]) -> dict[str, float]:
    """The weights under which the right readings are likeliest."""
    weights = fit_choices([place for photo in photos for place in _places(photo)])
    return dict(zip(WEIGHTS, weights.round(1).tolist(), strict=True))


def _places(photo: MeasuredPhoto) -> Iterator[Choice]:
    """For each place: the evidence for its readings, the last being "no die", and which of them are right."""
    found, nothing = photo.found, np.zeros(len(WEIGHTS))
    # Labels give faces but not places. Today's best places are taken, if they show the labelled faces.
    dice_rows = [row for row, _ in best_in_each_place(found, score(found), -np.inf)][: len(photo.faces)]
    if sorted(found.count[dice_rows]) != sorted(photo.faces):
        return
    free = np.ones(len(found), bool)
    for row in dice_rows:
        here = overlaps(found, row)
        yield (
            np.vstack([found.evidence[here], nothing]),
            np.append(found.count[here] == found.count[row], False),
        )
        free &= ~here
    for evidence in found.evidence[free]:
        yield np.array([evidence, nothing]), np.array([False, True])


def _measured(photos: dice.Labelled) -> list[MeasuredPhoto]:
    return [MeasuredPhoto(*find_candidates(image), faces) for image, faces in photos]


def _varied(photos: dice.Labelled) -> dice.Labelled:
    changes = list(_VARIATIONS.values())
    return ((changes[index % len(changes)](image), faces) for index, (image, faces) in enumerate(photos))


def drawn_pictures(seed: int = 1) -> dice.Labelled:
    """Dice of each size, touching dice, boards of the built-in deck, and spotted cloths."""
    for side in (24, 40, 80):
        yield from _drawn_throws(random.Random(seed + side), side)
    yield from _touching(random.Random(seed))
    yield from _boards(seed)
    yield from ((spotted_cloth(stagger), []) for stagger in (0, 15))


def spotted_cloth(stagger: int) -> Image:
    """White dots on red, 30 pixels apart, with every other row moved along by `stagger`."""
    cloth = np.full((240, 360, 3), (60, 50, 170), np.uint8)
    for row, y in enumerate(range(12, 240, 30 - stagger)):
        for x in range(12 + stagger * (row % 2), 360, 30):
            cv2.circle(cloth, (x, y), 5, (240, 240, 240), -1, cv2.LINE_AA)
    return cloth


def _drawn_throws(chance: random.Random, side: int) -> dice.Labelled:
    size = 12 * side, 9 * side
    for surface in SURFACES:
        table = _table(surface, size)
        for kind in SETS:
            dice = scatter(chance, 3, size, side, kind)
            yield with_dice(table, dice), [die.face for die in dice]


def _touching(chance: random.Random) -> dice.Labelled:
    for surface in SURFACES:
        for colours in SETS.values():
            side, places = chance.uniform(24, 52), (0, 1, 1j, 1 + 1j)[: chance.randint(2, 4)]
            dice = [LyingDie(chance.randint(1, 6), 150 + 90j + at * side, side, 0, colours) for at in places]
            yield with_dice(_table(surface, (360, 240)), dice), [die.face for die in dice]


def _boards(seed: int) -> dice.Labelled:
    pictures = {each.id: each.image for each in load_references(None) if not each.ignored}
    return ((still(pictures, each, seed)[0], []) for each in CONDITIONS.values())


def _table(surface: str, size: tuple[int, int]) -> Image:
    return bare_table(surface, Optics(Conditions(), size, 0), (0, 0))


@click.command()
@click.argument("folders", nargs=-1, type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(folders: tuple[Path, ...]) -> None:
    """Each folder holds labelled photos, or pictures without dice. Simulated pictures are always added."""
    always = _measured(drawn_pictures())
    sets = {}
    for folder in folders:
        if dice.holds(folder):
            sets[folder.name] = _measured(dice.labelled(folder)), _measured(_varied(dice.labelled(folder)))
        else:
            paths = sorted(path for path in folder.iterdir() if path.suffix.lower() in PICTURE_SUFFIXES)
            always += _measured((read_picture(path, LONGEST_SIDE), []) for path in paths)
    for name, parts in sets.items():
        others = [photo for other in sets if other != name for part in sets[other] for photo in part]
        weights = fit(always + others)
        click.echo(f"without {name}: {weights}")
        for title, photos in zip(("as taken", "varied"), parts, strict=True):
            throws = [
                throw_of(choose_dice(found, spots, score(found, weights))) for found, spots, _ in photos
            ]
            click.echo(f"  {title}: {dice.tally(throws, [photo.faces for photo in photos])}")


if __name__ == "__main__":
    main()
