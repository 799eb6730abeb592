"""Records the turn filter's clues from simulated games and films, and fits its rates to the recordings."""

import json
import math
import pickle
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import asdict, replace
from pathlib import Path

import click
import cv2

from companion.bench.play import games_from
from companion.decks.deck import load_deck
from companion.decks.references import references_of
from companion.games.nobs.clues import Clue
from companion.games.nobs.turn_filter import Belief
from companion.games.nobs.turn_rates import FITTED, FITTED_FILE, Rates
from companion.games.nobs.watching import WatchedGame
from companion.rules.nobs.moves import SetHands
from hardware.sources import open_source
from vision.pictures import read_picture

Recording = tuple[Belief, list[Clue]]
HYPOTHESES = 12  # fewer than in play, for speed
STEP = 0.3  # in log odds
# The simulator is kinder than a real table, so a rate's log odds stay this near to the first guess.
FURTHEST = 0.65


@click.group()
def main() -> None:
    """Record, which is slow and keeps what it has done, and then fit."""


@main.command()
@click.argument("folder", type=click.Path(path_type=Path))
@click.argument("films", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--games", default=0, help="How many simulated games.")
@click.option("--seed", default=7000, show_default=True)
def record(folder: Path, films: Sequence[Path], games: int, seed: int) -> None:
    """Keep each game's clues in FOLDER, with the true counts at its end as the last."""
    cv2.setNumThreads(1)
    folder.mkdir(parents=True, exist_ok=True)

    def keep(name: str, game: WatchedGame, hands: Sequence[int]) -> None:
        weighed = game.host.turns.filter
        clues = [clue for clue in weighed.clues if not isinstance(clue.move, SetHands)]
        truth = Clue(0, move=SetHands(dict(enumerate(hands))))
        (folder / f"{name}.clues").write_bytes(pickle.dumps((weighed.beliefs[0], [*clues, truth])))

    for film in (film for film in films if not (folder / f"{film.stem}.clues").exists()):
        truth, deck = json.loads(film.with_suffix(".json").read_bytes()), load_deck(film.with_name("deck"))
        game = WatchedGame(deck.cards, references_of(deck), truth["players"])
        with closing(open_source(str(film), read_picture)) as source:
            for frame in iter(source.read, None):
                game.see(frame)
        keep(film.stem, game, truth["summary"]["hands"])
    seeds = [each for each in range(seed, seed + games) if not (folder / f"{each}.clues").exists()]
    for each, players in zip(seeds, games_from(seeds), strict=True):
        players.play()
        keep(str(each), players.game, players.turns[-1].after.hands)


@main.command()
@click.argument("folders", nargs=-1, type=click.Path(exists=True, file_okay=False, path_type=Path))
def fit(folders: Sequence[Path]) -> None:
    """Write the rates under which the recordings in FOLDERS are likeliest."""
    recordings = [
        pickle.loads(path.read_bytes()) for folder in folders for path in sorted(folder.glob("*.clues"))
    ]
    for rates, score in improve(recordings, FITTED, rounds=2):
        FITTED_FILE.write_text(json.dumps(asdict(rates), indent=2) + "\n")
        click.echo(f"log likelihood {score:.1f} over {len(recordings)} games")


def improve(recordings: Sequence[Recording], rates: Rates, rounds: int) -> Iterator[tuple[Rates, float]]:
    """Move one rate at a time, for as long as that helps, and yield each gain."""
    best = _log_likelihood(recordings, rates)
    first_guesses: Mapping[str, float] = asdict(Rates())
    for name in [*first_guesses] * rounds:
        for step in (STEP, -STEP):
            before = best
            while (
                abs((moved := _log_odds(getattr(rates, name)) + step) - _log_odds(first_guesses[name]))
                < FURTHEST
            ):
                tried = replace(rates, **{name: round(1 / (1 + math.exp(-moved)), 4)})
                if (score := _log_likelihood(recordings, tried)) <= best:
                    break
                rates, best = tried, score
                yield rates, best
            if best > before:
                break


def _log_odds(rate: float) -> float:
    return math.log(rate / (1 - rate))


def _log_likelihood(recordings: Sequence[Recording], rates: Rates) -> float:
    total = 0.0
    for belief, clues in recordings:
        for clue in clues:
            belief = belief.after(clue, rates, HYPOTHESES)
        total += belief.log_evidence
    return total


if __name__ == "__main__":
    main()
