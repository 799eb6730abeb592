"""Whole simulated games, through pixels and the real engine: `python -m companion.bench.play`."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from statistics import median, quantiles
from typing import Any

import click
import cv2

from companion.bench.play_answers import HonestPlayers, deal
from companion.bench.play_clues import ClueGame
from companion.bench.play_games import SILENCE_SECONDS, SimulatedGame
from companion.bench.play_score import Score
from companion.decks.deck import load_deck
from companion.simulator.art import STYLES
from companion.simulator.conditions import mixed_conditions
from companion.simulator.decks import make_deck
from companion.simulator.rehearsal import FRAMES_A_SECOND, Rehearsal

OUTCOMES = ("right", "amber", "missed", "misread", "false foul", "foul passed")
CARD_PIXELS = (60, 64, 68, 72)  # the small end of what play needs, which is both harder and quicker


def games_from(
    seeds: Iterable[int],
    *,
    pixels: bool = True,
    pile: bool = True,
    comings: bool = False,
    fps: float = FRAMES_A_SECOND,
    **camera: Any,
) -> Iterator[HonestPlayers]:
    """Games to be played in turn, whose deck, table, lamp, camera and players all follow from their seeds.

    An odd seed is a rematch of the one before, unless people come and go. `camera` overrides the conditions.
    """
    last: tuple[int, HonestPlayers] | None = None
    for seed in seeds:
        deck = make_deck(list(STYLES)[seed % len(STYLES)], seed) if pixels else None
        turns = deal(deck.cards if deck else load_deck(None).cards, seed, comings=comings)
        if deck:
            size = CARD_PIXELS[seed // len(STYLES) % len(CARD_PIXELS)]
            conditions = replace(replace(mixed_conditions(seed), card_pixels=size), **camera)
            table = Rehearsal(deck, size=(64, 64), frames_a_second=fps)  # the game brings its own table
            players: HonestPlayers = SimulatedGame(deck.pictures, table, conditions, turns, seed, pile)
        else:
            players = ClueGame(turns, seed, pile)
        if last and last[0] == seed - 1 and seed % 2 and not comings:
            room = last[1].game.engine.room
            players.game.engine.room.seats.remember_angles(room.seats.recent_angles(room.now), 0)
        yield players
        last = seed, players


def report(first_seed: int = 0) -> Iterator[str]:
    """The short form: one game."""
    yield from summary(next(games_from([first_seed])).play())


def summary(score: Score) -> Iterator[str]:
    counts = score.counts

    def listed(names: Iterable[str]) -> str:
        return ", ".join(f"{name} {counts[name]}" for name in names)

    def each_game(name: str) -> str:
        return f"{counts[name] / counts['games']:.2f}"

    taps = sorted(name for name in counts if name.startswith("tap: ") and name != "tap: habit")
    yield "Simulated play: " + listed(("games", "turns", "placements", "fouls", "mishaps"))
    kinds = (kind for kind in ("first games", "rematches") if counts[kind])
    yield "  presses and taps: " + ", ".join(
        f"{counts[f'taps in {it}'] / counts[it]:.2f} in {it}" for it in kinds
    )
    yield from (f"    {name.removeprefix('tap: ')}: {each_game(name)} a game" for name in taps)
    yield f"  questions a game, besides the seats and the ending: {each_game('other questions')}"
    yield f"  turns given to the right player: {counts['turns right'] / counts['turns']:.2%}"
    bands = sorted(
        (name.split()[-1] for name in counts if name.startswith("held at")), key=float, reverse=True
    )
    for band in bands:
        right, held = counts[f"right at {band}"], counts[f"held at {band}"]
        yield f"  counts in the band of certainty from {float(band):.0%}: {right / held:.1%} of {held} right"
    yield "  " + listed(
        ("wrong winners", "false last cards", "endings missed", "wrong guesses at a stalemate")
    )
    yield "  " + listed(("draws told", "false draws", "wrong buzzes", "stray moves", "given up"))
    if not counts["frames"]:
        return
    yield "  placements: " + listed((*OUTCOMES, "laid again", "fouls buzzed"))
    yield f"  placements with neither verdict nor reason for {SILENCE_SECONDS:g} s: {counts['silent']}"
    yield f"  warnings a game: {each_game('warnings')}, of which needless: {each_game('needless warnings')}"
    yield "  " + listed(["frames taken for mirrored or of another deck"])
    if len(score.latencies) > 1:
        usual, most = 1000 * median(score.latencies), 1000 * quantiles(score.latencies, n=20)[-1]
        yield f"  verdict after the hand leaves the card: median {usual:.0f} ms, 95% within {most:.0f} ms"
    frame, card = (counts["microseconds"] / 1000 / max(counts[name], 1) for name in ("frames", "placements"))
    yield f"  vision and the engine: {frame:.2f} ms a frame, {card:.0f} ms a placement"


@click.command()
@click.option("--games", type=click.IntRange(1), default=200, show_default=True)
@click.option("--seed", type=click.IntRange(0), default=1000, show_default=True, help="The first game's.")
@click.option("--pile/--no-pile", default=True, show_default=True, help="Whether the picture shows it.")
@click.option(
    "--pixels/--no-pixels", default=True, show_default=True, help="Or else vision's reports are made up."
)
@click.option("--comings", is_flag=True, help="People join and leave.")
@click.option("--fps", type=click.FloatRange(1, 120), default=FRAMES_A_SECOND, show_default=True)
@click.option("--tilt", type=click.FloatRange(0, 60), help="The camera's, in degrees from straight down.")
@click.option("--card-pixels", type=click.IntRange(20, 200), help="Across a card in the middle.")
@click.option("--faults", is_flag=True, help="List everything that was not right, as it happens.")
@click.option("--save", type=click.Path(dir_okay=False, path_type=Path), help="Keep the score, game by game.")
@click.argument("saved", nargs=-1, type=click.Path(exists=True, dir_okay=False, path_type=Path))
def main(
    games: int,
    seed: int,
    pile: bool,
    pixels: bool,
    comings: bool,
    fps: float,
    faults: bool,
    save: Path | None,
    saved: tuple[Path, ...],
    **camera: float | None,
) -> None:
    """Play games, or add up the SAVED scores of other runs."""
    cv2.setNumThreads(1)
    total = Score()
    seeds = range(seed, seed + games)
    chosen = {name: value for name, value in camera.items() if value is not None}
    tables = games_from(seeds, pixels=pixels, pile=pile, comings=comings, fps=fps, **chosen)
    played = (each.play() for each in tables)
    for score in map(Score.load, saved) if saved else played:
        total.add(score)
        if faults and score.faults:
            click.echo("\n".join(score.faults))
        if save:
            total.save(save)
    click.echo("\n".join(summary(total)))


if __name__ == "__main__":
    main()
