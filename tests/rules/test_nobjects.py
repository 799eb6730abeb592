import random
from dataclasses import replace

import pytest

from companion.rules.log import BadLineError
from companion.rules.nobjects.cards import ConceptCard, Level
from companion.rules.nobjects.game import Nobjects

MISSED = {"unguessed": True}


def pack(each):
    names = ((level, f"{level} {number}") for level in Level for number in range(each))
    return [
        ConceptCard(name, level, tuple(f"{name}/{face}" for face in range(1, 7))) for level, name in names
    ]


def start(cards=(), players="ABC"):
    return Nobjects.from_header({"players": list(players)}, cards)


def ids(game, level):
    return [card.id for card in game.piles.decks[level]]


@pytest.mark.parametrize("players", ["AB", "ABCDEFGHIJK"])
def test_three_to_ten_players(players):
    with pytest.raises(BadLineError, match="3 to 10"):
        start(players=players)


@pytest.mark.parametrize(("score", "deck"), [*enumerate(["easy"] * 2 + ["hard"] * 3 + ["challenging"])])
def test_the_drawers_score_picks_the_deck(score, deck):
    assert replace(start(), scores=(score, 0, 0)).level == deck


def test_the_die_picks_the_concept():
    game = start(pack(2))
    assert game.concept is None
    assert game.follow({"roll": 4})[0].concept == "easy 0/4"


def test_a_guess_scores_for_both_and_takes_two_cards_out_of_the_decks():
    game, _ = start(pack(2)).follow({"guessed_by": "C"})
    assert game.report() == {"next": "B", "scores": [1, 0, 1], "deck": "easy", "winners": None}
    assert (ids(game, Level.EASY), ids(game, Level.CHALLENGING)) == (["easy 1"], ["challenging 1"])


def test_the_drawer_cannot_guess():
    assert start().follow({"guessed_by": "A"}) == (start(), ("guesser-is-drawer",))


def test_an_unguessed_card_scores_nothing_and_goes_to_the_bottom():
    game, _ = start(pack(2)).follow(MISSED)
    assert (game.scores, game.next, ids(game, Level.EASY)) == ((0, 0, 0), "B", ["easy 1", "easy 0"])


@pytest.mark.parametrize(
    ("scores", "winners"), [((5, 0, 0), ["A"]), ((0, 5, 0), ["B"]), ((5, 5, 0), ["A", "B"])]
)
def test_six_points_win_and_may_be_shared(scores, winners):
    game, _ = replace(start(), scores=scores).follow({"guessed_by": "B"})
    assert (game.report()["winners"], game.next, game.level) == (winners, None, None)
    assert game.follow(MISSED)[1] == ("game-over",)


def test_an_emptied_deck_is_refilled_from_cards_out_of_play_then_the_nearest_deck():
    game, _ = start(pack(1)).follow({"guessed_by": "C"})
    assert game.piles.draw(Level.CHALLENGING)[0].id == "challenging 0"
    assert game.piles.draw(Level.EASY)[0].id == "hard 0"


@pytest.mark.parametrize("size", [1, 2, 5, 9])
def test_even_a_tiny_pack_lasts_a_game_and_loses_no_card(size):
    chance = random.Random(size)
    game = start(chance.sample(pack(3), size), "ABCDEFG")
    while not game.winners:
        game, _ = game.follow({"roll": chance.randint(1, 6)})
        assert game.concept
        game, _ = game.follow(chance.choice([MISSED, {"guessed_by": chance.choice(game.players)}]))
        assert sum(map(len, (*game.piles.decks.values(), game.piles.out_of_play, game.piles.kept))) == size
