"""Accuracy and cost of reading still pictures, beside SIFT on the same frames."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from time import thread_time

from companion.bench.baseline import SiftBaseline
from companion.bench.stills_scoring import Label, Scorer, Tally
from companion.simulator.art import STYLES
from companion.simulator.conditions import CONDITIONS, Conditions, mixed_conditions
from companion.simulator.decks import make_deck
from companion.simulator.stills import still
from vision.cards import Recogniser
from vision.sightings import Image, Reference, Sighting

CARD_PIXELS = (60, 130)
FRAMES_A_DECK = 6
CELLS_TIMED = 4  # in each frame


class Contest:
    """Adds up how the recogniser and the baseline do on the same frames."""

    def __init__(self, baseline: bool) -> None:
        self._with_baseline = baseline
        self._ours, self._theirs = Tally(), Tally()
        self._frames = 0
        self._stages: dict[str, float] = {}
        self._scanning = self._sifting = 0.0
        self._preparing: list[float] = []
        self._cells: list[float] = []

    def run(
        self,
        references: Sequence[Reference],
        frames: Iterator[tuple[Image, list[Label]]],
        free_axes: bool = False,
    ) -> None:
        started = thread_time()
        recogniser = Recogniser(references)
        self._preparing.append(thread_time() - started)
        baseline = SiftBaseline(references) if self._with_baseline else None
        scorer = Scorer(references, free_axes)
        for image, labels in frames:
            self._frames += 1
            started = thread_time()
            sightings = recogniser.scan(image, self._stages)
            self._scanning += thread_time() - started
            self._ours.add(scorer.tally(sightings, labels))
            self._time_cells(recogniser, image, sightings)
            if baseline:
                started = thread_time()
                sightings = baseline.scan(image)
                self._sifting += thread_time() - started
                self._theirs.add(scorer.tally(sightings, [replace(each, cell=None) for each in labels]))

    def _time_cells(self, recogniser: Recogniser, image: Image, sightings: Sequence[Sighting]) -> None:
        for sighting in sightings[:CELLS_TIMED]:
            others = [each for each in sightings if each is not sighting]
            started = thread_time()
            recogniser.read_cell(image, sighting.corners, others)
            self._cells.append(thread_time() - started)

    def lines(self) -> Iterator[str]:
        frames, counts = self._frames, self._ours.counts
        yield f"  scan: {self._ours}"
        yield (
            f"    unsure but named: {counts['guessed right']} right, {counts['guessed wrong']} wrong; "
            f"unnamed where no card lies {counts['stray']}"
        )
        stages = {**self._stages, "the grid and the rest": self._scanning - sum(self._stages.values())}
        parts = ", ".join(f"{stage} {_milliseconds(seconds / frames)}" for stage, seconds in stages.items())
        yield f"    {_milliseconds(self._scanning / frames)} a frame: {parts}"
        once = f"    preparing a deck {_milliseconds(sum(self._preparing) / len(self._preparing))}"
        yield (
            f"{once}; one cell {_milliseconds(sum(self._cells) / len(self._cells))}" if self._cells else once
        )
        if self._with_baseline:
            yield f"  SIFT: {self._theirs}"
            ratio = self._sifting / self._scanning
            yield f"    {_milliseconds(self._sifting / frames)} a frame, {ratio:.1f} times as long"


def report(
    frames: int, seed: int, own_deck: Sequence[Reference] | None = None, baseline: bool = True
) -> Iterator[str]:
    """Simulated boards of 30 cards. Without `own_deck`, decks are made up in each art style in turn."""
    contest = Contest(baseline)
    decks = "this deck" if own_deck else "made-up decks"
    smallest, largest = CARD_PIXELS
    yield f"Simulated stills at 2304 x 1296: {frames} frames, {decks}, cards {smallest} to {largest} px"
    for index, first in enumerate(range(seed, seed + frames, FRAMES_A_DECK)):
        references = own_deck or make_deck(list(STYLES)[index % len(STYLES)], first).references()
        seeds = range(first, min(first + FRAMES_A_DECK, seed + frames))
        contest.run(references, (frame(references, each) for each in seeds))
    yield from contest.lines()


def frame(references: Sequence[Reference], seed: int) -> tuple[Image, list[Label]]:
    pictures = {each.id: each.image for each in reversed(references) if not each.ignored}
    image, truth = still(pictures, _conditions(seed), seed)
    return image, [Label(each.center, each.side, each.id, (each.rotation,), each.cell) for each in truth]


def _conditions(seed: int) -> Conditions:
    """Every named condition in turn, alternating with two hardships at once."""
    if seed % 2:
        return mixed_conditions(seed)
    named = list(CONDITIONS.values())[seed // 2 % len(CONDITIONS)]
    return replace(named, card_pixels=random.Random(seed).uniform(*CARD_PIXELS))


def _milliseconds(seconds: float) -> str:
    return f"{1000 * seconds:.{1 if seconds < 0.01 else 0}f} ms"
