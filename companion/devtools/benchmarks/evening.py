"""Memory over a long evening of simulated play (Linux only)."""

import itertools
import resource
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import click
import cv2

from companion.bench.play_answers import deal
from companion.bench.play_games import SimulatedGame
from companion.simulator.conditions import CONDITIONS
from companion.simulator.decks import make_deck
from companion.simulator.rehearsal import Moment, Rehearsal
from companion.table.bundle import FrameRing
from vision.sightings import Image

THINKING_SECONDS = 20  # before each turn, as at a table where people talk


class _Evening(Rehearsal):
    """Also feeds the ring of recent frames, as the service does."""

    ring: FrameRing

    def look(self, image: Image) -> Moment:
        moment = super().look(image)
        self.ring.add(image, moment.time, self.game.observer.changed_at)
        self.ring.flush()
        return moment


def _resident_megabytes() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() / 1e6


def report(hours: float) -> Iterator[str]:
    """One watcher all evening. The figures include the simulator, which a real table does without."""
    deck, counts = make_deck(), Counter[str]()
    table = _Evening(deck)
    table.ring = FrameRing()
    for seed in itertools.count():
        game = SimulatedGame(deck.pictures, table, CONDITIONS["plain"], deal(deck.cards, seed), seed)
        game.thinking_seconds = THINKING_SECONDS
        counts += game.play().counts
        yield f"{table.time / 3600:4.2f} h: {_resident_megabytes():.0f} MB resident"
        if table.time >= hours * 3600:
            break
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6
    yield f"Peak {peak:.0f} MB; {counts['right']} of {counts['placements']} placements right"


@click.command()
@click.option("--hours", default=3.0, show_default=True, help="Of simulated time.")
def main(hours: float) -> None:
    cv2.setNumThreads(1)
    for line in report(hours):
        click.echo(line)


if __name__ == "__main__":
    main()
