"""Fits `vision/hands/draws.py` on simulated parties: `python -m companion.devtools.draw_weights`."""

import itertools
from collections.abc import Iterator
from dataclasses import replace
from unittest.mock import patch

import click
import cv2
import numpy as np

from companion.devtools.fitting import fit_logistic
from companion.simulator.art import STYLES
from companion.simulator.conditions import mixed_conditions
from companion.simulator.decks import make_deck
from companion.simulator.party import PartyGuests
from companion.simulator.players import play_game
from companion.simulator.seated import Habits, table_to_fit
from vision.hands import draws
from vision.observer import Observer, WatchedDeck, Watchlist

TURNS = 30  # of each game
STRONGEST = 4  # log odds: a sign that is never wrong in the simulator will be at a real table
SAME_MOMENT = 0.6  # seconds between a card leaving the pile and the end of the visit that took it


def visits_in(seed: int) -> Iterator[tuple[draws.Signs | None, bool]]:
    """Each visit to the pile, and whether it took a card. A draw that was not seen has no signs."""
    deck = make_deck(list(STYLES)[seed % len(STYLES)], seed)
    turns = list(play_game(deck.cards, 2 + seed % 7, seed))[:TURNS]
    table = table_to_fit(
        deck.pictures, turns, replace(mixed_conditions(seed), card_pixels=50 + seed % 20), seed
    )
    guests, observer = PartyGuests(table, turns, seed, habits=Habits(foul=0)), Observer()
    observer.watch(Watchlist(WatchedDeck(seed, 0, deck.references), hands=True))
    clock, taken = itertools.count(0, 1 / (10 if seed % 3 else 6)), []
    with patch.object(draws.DrawWatcher, "_visit", return_value=[]) as visit:
        for beat in itertools.chain(guests.arrive(turns), *map(guests.play, turns)):
            frames = round(10 * beat) if isinstance(beat, float) else 0
            while table.busy or (frames := frames - 1) >= 0:
                time, count = next(clock), guests.pile.count
                observer.observe(table.frame(time), time)
                taken += [time] * (count - guests.pile.count)
    seen = [(time, signs) for time, _, signs in (call.args for call in visit.call_args_list)]
    takers = {
        min(seen, key=lambda each: abs(each[0] - time) - each[1].paused / 4, default=None): time
        for time in taken
    }
    took = {each for each, time in takers.items() if each and abs(each[0] - time) < SAME_MOMENT}
    yield from ((each[1], each in took) for each in seen)
    yield from [(None, True)] * (len(taken) - len(took))


@click.command()
@click.option("--games", default=60, show_default=True)
@click.option("--seed", default=2000, show_default=True)
def main(games: int, seed: int) -> None:
    cv2.setNumThreads(1)
    visits = [visit for each in range(seed, seed + games) for visit in visits_in(each)]
    signs, took = map(np.array, zip(*(each for each in visits if each[0]), strict=True))
    weights = fit_logistic(signs, took).clip(-STRONGEST, STRONGEST)
    right = ((signs @ weights > 0) == took).mean()
    weights[0] -= np.log(took.sum() / (~took).sum())
    click.echo(
        f"{took.sum()} draws, {len(visits) - len(took)} unseen, {(~took).sum()} others; {right:.1%} right"
    )
    click.echo(f"WEIGHTS = Signs{tuple(weights.round(2).tolist())}")


if __name__ == "__main__":
    main()
