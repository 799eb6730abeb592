"""Fits the weights in vision/dice/faces.py, and scores each set of photos with weights fitted without it."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np

from companion.bench import dice
from companion.devtools.fitting import Choice, fit_choices
from vision.dice.faces import WEIGHTS, FaceCandidates
from vision.dice.pips import Pips
from vision.dice.reading import best_in_each_place, choose_dice, find_candidates, overlaps, score, throw_of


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
    changes = list(dice.VARIATIONS.values())
    return ((changes[index % len(changes)](image), faces) for index, (image, faces) in enumerate(photos))


@click.command()
@click.argument("folders", nargs=-1, type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(folders: tuple[Path, ...]) -> None:
    """Each folder holds labelled photos, or pictures without dice. Simulated pictures are always added."""
    always = _measured(dice.drawn_pictures())
    sets = {}
    for folder in folders:
        if dice.holds(folder):
            sets[folder.name] = _measured(dice.labelled(folder)), _measured(_varied(dice.labelled(folder)))
        else:
            always += _measured(dice.unlabelled(folder))
    for name, (photos, _) in sets.items():
        others = [photo for other in sets if other != name for part in sets[other] for photo in part]
        weights = fit(always + others)
        throws = [throw_of(choose_dice(found, spots, score(found, weights))) for found, spots, _ in photos]
        click.echo(f"without {name}: {weights}")
        click.echo(f"  on {name}: {dice.tally(throws, [photo.faces for photo in photos])}")


if __name__ == "__main__":
    main()
