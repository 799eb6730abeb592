"""How simulated games of the built-in deck end, and how many of them fit in a camera's view."""

import click
import numpy as np

from companion.decks.deck import load_deck
from companion.rules.nobs.game import Ending
from companion.rules.nobs.house_rules import HouseRules
from companion.simulator.players import play_game

_GAMES = 300
_VIEWS = ((15, 11), (21, 12), (31, 18))


def main() -> None:
    deck, boards = load_deck(None).cards, []
    for rules in (HouseRules(play_out_the_pile=True), HouseRules(play_out_the_pile=False)):
        for players in (2, 4, 8):
            ends = [list(play_game(deck, players, seed, rules))[-1].after for seed in range(_GAMES)]
            out = np.mean([end.ending is Ending.WENT_OUT for end in ends])
            click.echo(f"{players} players, playing out the pile {rules.play_out_the_pile}: {out:.0%} go out")
            boards += [np.array(list(end.board.cards)) for end in ends if rules.play_out_the_pile]
    unmoved = np.array([2 * np.abs(cells - cells[0]).max(axis=0) + 1 for cells in boards])
    slid = np.array([np.ptp(cells, axis=0) + 1 for cells in boards])
    for view in _VIEWS:
        as_laid, if_slid = ((needed <= view).all(axis=1).mean() for needed in (unmoved, slid))
        click.echo(
            f"{view[0]} by {view[1]} cards: {as_laid:.0%} fit as they lie, {if_slid:.0%} if slid along"
        )


if __name__ == "__main__":
    main()
