"""Wrong buzzes, ambers, latency and cost over simulated games: `python -m companion.bench.play`."""

from collections import Counter
from collections.abc import Iterator
from statistics import fmean, median, quantiles

import click
import cv2

from companion.bench.play_games import Game, Score
from companion.bench.running import beside_sift, sift_pass
from companion.simulator.art import STYLES
from companion.simulator.conditions import CONDITIONS, mixed_conditions
from companion.simulator.decks import make_deck
from companion.simulator.rehearsal import Rehearsal
from companion.simulator.stills import still

FULL_BOARD = 40  # cards
OUTCOMES = ("right", "amber", "missed", "misread", "false foul", "foul passed")


def play(placements: int, first_seed: int = 0) -> Score:
    """Each game has a deck, table, lamp and camera of its own, which follow from its seed."""
    score, seed = Score(), first_seed
    while score.counts["placements"] < placements:
        deck = make_deck(list(STYLES)[seed % len(STYLES)], seed)
        Game(deck, Rehearsal(deck, mixed_conditions(seed), seed), seed, score).play()
        seed += 1
    return score


def report(placements: int = 30, first_seed: int = 0, faults: bool = False) -> Iterator[str]:
    score = play(placements, first_seed)
    counts = score.counts
    yield "Simulated play at 2304 x 1296: " + _listed(counts, ("games", "placements", "fouls"))
    yield f"  wrong buzzes: {counts['wrong buzz']} ({counts['wrong buzz'] / counts['games']:.3f} a game)"
    yield "  " + ", ".join(
        f"{name} {counts[name]} ({counts[name] / counts['placements']:.2%})" for name in OUTCOMES
    )
    yield "  " + _listed(counts, ("mishaps", "stray event", "left over", "given up"))
    if len(score.latencies) > 1:
        yield from _timings(score)
    if faults:
        yield from score.faults


def _timings(score: Score) -> Iterator[str]:
    yield f"  verdict after the hand leaves the card: {_spread(score.latencies, 0)}"
    yield f"  idle frame: mean {1000 * fmean(score.idle_costs):.2f} ms, {_spread(score.idle_costs, 2)}"
    yield f"  new card: {_spread([cost for _, cost in score.card_costs], 1)}"
    if len(late := [cost for cards, cost in score.card_costs if cards >= FULL_BOARD]) > 1:
        yield f"  new card with {FULL_BOARD} or more on the board: {_spread(late, 1)}"
    deck = make_deck()
    sift = sift_pass(deck.references(), still(deck.pictures, CONDITIONS["plain"], 0)[0])
    yield f"  every frame of laying a card: {beside_sift(fmean(score.placement_costs), sift)}"
    yield f"  with every start, mishap and sweep: {beside_sift(score.cost / score.counts['events'], sift)}"


def _listed(counts: Counter[str], names: tuple[str, ...]) -> str:
    return ", ".join(f"{name} {counts[name]}" for name in names)


def _spread(seconds: list[float], digits: int) -> str:
    usual, most = 1000 * median(seconds), 1000 * quantiles(seconds, n=20)[-1]
    return f"median {usual:.{digits}f} ms, 95% within {most:.{digits}f} ms"


@click.command()
@click.option("--placements", default=5000, show_default=True, help="Play whole games until this many.")
@click.option("--seed", default=1000, show_default=True, help="The first game's.")
@click.option("--faults", is_flag=True, help="List everything that was not right.")
def main(placements: int, seed: int, faults: bool) -> None:
    cv2.setNumThreads(1)
    for line in report(placements, seed, faults):
        click.echo(line)


if __name__ == "__main__":
    main()
