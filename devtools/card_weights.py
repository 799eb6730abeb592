"""Fits the weights in vision/cards/confidence.py, and scores each set with weights fitted without it."""

from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

import click
import cv2
import numpy as np

from companion.bench import stills, stills_folders
from companion.decks.references import load_references
from companion.simulator.art import STYLES
from companion.simulator.decks import make_deck
from devtools.card_examples import Example, examples
from devtools.fitting import fit_logistic
from vision.cards.confidence import WEIGHTS
from vision.pictures import read_picture
from vision.sightings import Reference

PHOTOS, CARDS = 6, 420  # at most, of each set, so that no set outweighs the others
ROUNDS = 20
OTHER_ARTWORK = 0.01  # the chance that a rightly labelled card is under a pawn, or is another drawing


def fit(found: Sequence[Example]) -> dict[str, dict[str, float]]:
    """Weights for judges who must all pass a card.

    No label says which judge should fail a wrong card, so that is estimated in turn with the weights (EM).
    """
    tables = [
        np.array([[each.evidence[term] for term in terms] for each in found]) for terms in WEIGHTS.values()
    ]
    right, importance = (
        np.array([each.right for each in found]),
        np.array([each.importance for each in found]),
    )
    both_ways = np.repeat([True, False], len(found))
    passed, counted = np.array([right] * len(tables), float), importance
    for _ in range(ROUNDS):
        weights = [
            fit_logistic(
                np.vstack([table, table]), both_ways, 0.1, np.append(share, 1 - share) * np.tile(counted, 2)
            )
            for table, share in zip(tables, passed, strict=True)
        ]
        chances = (1 + np.tanh([table @ each / 2 for table, each in zip(tables, weights, strict=True)])) / 2
        jointly = chances.prod(axis=0)
        passed = np.where(right, 1, (chances - jointly) / (1 - jointly + 1e-9))
        counted = importance * np.where(right, jointly / (jointly + OTHER_ARTWORK), 1)
    return {
        judge: dict(zip(terms, each.round(1).tolist(), strict=True))
        for (judge, terms), each in zip(WEIGHTS.items(), weights, strict=True)
    }


def photographed(folder: Path) -> Iterator[Example]:
    references, photos = stills_folders.load(folder)
    paths = list(photos)[:: -max(len(photos) // (PHOTOS - 1), 1)][:PHOTOS]
    return examples(references, ((read_picture(each), photos[each]) for each in paths), CARDS // len(paths))


def simulated() -> Iterator[Example]:
    decks = [load_references(None), *(make_deck(style, 0).references() for style in STYLES)]
    for index, references in enumerate(decks):
        references += _plain_cards(np.random.default_rng(index))
        seeds = range(PHOTOS * index, PHOTOS * (index + 1))
        yield from examples(references, (stills.frame(references, seed) for seed in seeds), 20)


def _plain_cards(chance: np.random.Generator) -> Iterator[Reference]:
    """Twelve hues, each with a few specks."""
    for hue in range(0, 180, 15):
        ground = np.full((64, 64, 3), (hue, chance.integers(120, 250), chance.integers(120, 250)), np.uint8)
        ground[..., 2] //= np.where(chance.random((64, 64)) < 0.005, 3, 1).astype(np.uint8)
        yield Reference(f"plain {hue}", cv2.cvtColor(ground, cv2.COLOR_HSV2BGR), (hue,) * 4)


@click.command()
@click.argument("folders", nargs=-1, type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(folders: tuple[Path, ...]) -> None:
    """Each folder holds labelled photos and their deck. Simulated boards are always added."""
    always, sets = list(simulated()), {folder: list(photographed(folder)) for folder in folders}
    click.echo(f"WEIGHTS = {fit([*always, *chain(*sets.values())])}")
    for folder in folders:
        WEIGHTS.update(fit([*always, *chain(*(sets[other] for other in folders if other != folder))]))
        for line in stills_folders.report(folder, baseline=False):
            click.echo(line)


if __name__ == "__main__":
    main()
