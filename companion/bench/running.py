"""The command line of a benchmark that scores a folder."""

from collections.abc import Callable, Iterator
from pathlib import Path

import click
import cv2


def run_on_folder(report: Callable[[Path], Iterator[str]]) -> None:
    @click.command()
    @click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
    def main(folder: Path) -> None:
        cv2.setNumThreads(1)
        for line in report(folder):
            click.echo(line)

    main()
