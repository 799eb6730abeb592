"""What the benchmarks of watching share."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from time import thread_time
from timeit import repeat

import click
import cv2

from companion.bench.baseline import SiftBaseline
from vision.sightings import Image, Reference


def beside_sift(each: float, sift: float) -> str:
    """The cost of an event beside that of one pass of the baseline, both in seconds."""
    return (
        f"{1000 * each:.0f} ms an event; one SIFT pass: {1000 * sift:.0f} ms, {sift / each:.1f} times as much"
    )


def sift_pass(references: Sequence[Reference], image: Image) -> float:
    """Processor seconds for the baseline to read one frame, its index already built: the best of three."""
    baseline = SiftBaseline(references)
    return min(repeat(lambda: baseline.scan(image), timer=thread_time, repeat=3, number=1))


def run_on_folder(report: Callable[[Path], Iterator[str]]) -> None:
    @click.command()
    @click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
    def main(folder: Path) -> None:
        cv2.setNumThreads(1)
        for line in report(folder):
            click.echo(line)

    main()
