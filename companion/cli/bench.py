"""`companion bench`: how well and how fast this machine sees."""

import platform
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import click
import cv2

from companion.bench import dice, drawing, film, hands, lesson, play, stills, stills_folders
from companion.cli.options import find_deck_folder
from companion.decks.deck import BUILT_IN_FOLDER
from companion.decks.references import load_references
from companion.errors import BadInputError
from vision import weights

DEPTH = 3  # levels of folders searched for labelled ones
# Whether a folder holds some kind of labelled material, and the lines that score it.
Kind = tuple[Callable[[Path], bool], Callable[[Path], Iterator[str]]]


@click.command("bench")
@click.argument("folder", required=False, type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--deck",
    callback=lambda context, option, wanted: wanted and (find_deck_folder(wanted) or BUILT_IN_FOLDER),
    metavar="DECK",
    help="The deck for simulated stills and bare tables. By default, stills use made-up decks.",
)
@click.option(
    "--frames", type=click.IntRange(1, 10_000), default=30, show_default=True, help="Simulated stills."
)
@click.option(
    "--seed", type=click.IntRange(0), default=0, help="Another number gives other decks and tables."
)
@click.option("--baseline/--no-baseline", default=True, help="Read the same stills with SIFT, which is slow.")
def command(folder: Path | None, deck: Path | None, frames: int, seed: int, baseline: bool) -> None:
    """Measure accuracy and speed, on simulated tables or on a labelled FOLDER."""
    cv2.setNumThreads(1)
    reports = _labelled(folder, deck, baseline) if folder else _simulated(deck, frames, seed, baseline)
    weights.provide()
    machine = f"{platform.machine()}, Python {platform.python_version()}, OpenCV {cv2.__version__}"
    click.echo(f"Processor time on one core: {machine}")
    for report in reports:
        click.echo()
        for line in report:
            click.echo(line)


def _simulated(deck: Path | None, frames: int, seed: int, baseline: bool) -> list[Iterator[str]]:
    references = load_references(deck) if deck else None
    return [
        stills.report(frames, seed, references, baseline),
        play.report(first_seed=seed),
        drawing.simulated(1, seed),
    ]


def _labelled(folder: Path, deck: Path | None, baseline: bool) -> list[Iterator[str]]:
    kinds: list[Kind] = [(stills_folders.holds, partial(stills_folders.report, deck=deck, baseline=baseline))]
    kinds += [(module.holds, module.report) for module in (film, lesson, hands, dice, drawing)]
    if reports := list(_reports(folder, kinds, DEPTH)):
        return reports
    raise BadInputError(
        f"{folder}: no labelled photos or films here (a truth.json or film.json beside a deck)"
    )


def _reports(folder: Path, kinds: Sequence[Kind], depth: int) -> Iterator[Iterator[str]]:
    """A kind that claims a folder scores all of it, and so is not offered the folders within."""
    unclaimed = []
    for holds, report in kinds:
        if holds(folder):
            yield report(folder)
        else:
            unclaimed.append((holds, report))
    for child in sorted(folder.iterdir()) if depth else ():
        if child.is_dir() and not child.name.startswith("."):
            yield from _reports(child, unclaimed, depth - 1)
