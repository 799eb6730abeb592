from dataclasses import replace

import pytest

from companion.rules.log import BadLineError
from companion.rules.nobs.game import Nobs
from tests.rules.cards import ASSHOLE, BALLS, DECK, EIGHT_BALL, GREEN, HEAD, REVERSE, SHAFT, SKIP, card, place

PASS = {"cannot_play": True}


def start(players=("Ann", "Bo", "Cy"), deck=DECK, **options):
    return Nobs.from_header({"players": list(players), "options": options}, deck)


def play(game, *lines):
    for line in lines:
        game, reasons = game.follow(line)
        assert not reasons, line
    return game


def hand(name, size):
    return {"hand": size, "of": name}


@pytest.mark.parametrize("count", [2, 8])
def test_six_cards_each_and_the_rest_are_the_pile(count):
    game = start(map(str, range(count)))
    assert game.report() == {"next": "0", "hands": [6] * count, "pile": 74 - 6 * count, "winners": None}


@pytest.mark.parametrize("players", ["A", "ABCDEFGHI", "AA"])
def test_two_to_eight_different_players(players):
    with pytest.raises(BadLineError):
        start(players)


def test_a_foul_changes_nothing():
    game = play(start(), place(BALLS, 0))
    assert game.follow(place(GREEN, 1))[0] is game


def test_on_an_empty_board_each_player_passes_once_before_drawing():
    assert play(start(), PASS, PASS, PASS).hands == (6, 6, 6)
    assert play(start(), PASS, PASS, PASS, PASS).hands == (7, 6, 6)


def test_cannot_play_draws_one_and_ends_the_turn():
    game = play(start(), place(BALLS, 0), PASS)
    assert (game.hands, game.pile, game.next) == ((5, 7, 6), 55, "Cy")


@pytest.mark.parametrize(
    ("players", "action", "following"),
    [("ABC", SKIP, "A"), ("AB", SKIP, "B"), ("ABC", REVERSE, "A"), ("AB", REVERSE, "A"), ("ABCD", SKIP, "D")],
)
def test_skip_and_reverse(players, action, following):
    assert play(start(players), place(BALLS, 0), place(action, 1)).next == following


def test_the_eight_ball_makes_the_others_draw_in_order_while_the_pile_lasts():
    assert play(start(), place(EIGHT_BALL, 0)).hands == (5, 7, 7)
    assert play(replace(start(), pile=1, direction=-1), place(EIGHT_BALL, 0)).hands == (5, 6, 7)


def test_the_assholes_victim_draws_and_it_counts_as_the_turn():
    game = play(start(), place(BALLS, 0))
    after = play(game, place(ASSHOLE, 4, target="Ann"))
    assert (after.hands, after.next) == ((6, 5, 6), "Cy")
    assert game.follow(place(ASSHOLE, 4, target="Bo"))[1] == ("bad-target",)


def test_the_victim_can_be_named_late():
    game = play(start(), place(BALLS, 0), place(ASSHOLE, 4), place(SHAFT, 1))
    assert game.follow({"victim": "Bo"})[1] == ("bad-target",)
    named = play(game, {"victim": "Cy"})
    assert (named.hands, named.next) == ((5, 5, 6), "Ann")
    assert named.follow({"victim": "Cy"})[1] == ("bad-target",)


def test_the_first_out_wins_and_must_finish_with_a_head():
    game = play(start(), place(BALLS, 0), hand("Bo", 1))
    assert game.follow(place(SHAFT, 1))[1] == ("must-finish-with-head",)
    won = play(game, place(HEAD, 1))
    assert (won.winners, won.next) == (("Bo",), None)
    assert won.follow(PASS)[1] == won.follow(place(BALLS, 0))[1] == ("game-over",)


def test_a_called_stalemate_goes_to_the_fewest_cards_and_ties_share():
    game = play(start(), place(BALLS, 0), place(SHAFT, 1))
    assert play(game, {"stalemate": True}).winners == ("Ann", "Bo")
    assert play(game, place(HEAD, 2)).follow({"stalemate": True})[1] == ("stalemate-not-allowed",)


def test_play_out_the_pile_forbids_calling_while_it_lasts():
    game = play(start(**{"play-out-the-pile": True}), place(BALLS, 0))
    assert game.follow({"stalemate": True})[1] == ("stalemate-not-allowed",)
    assert play(replace(game, pile=0), {"stalemate": True}).winners == ("Ann",)


def test_stalemate_once_all_have_found_the_pile_empty():
    game = play(replace(start(), pile=1), place(BALLS, 0), PASS, PASS, PASS)
    assert game.winners is None
    assert play(game, PASS).winners == ("Ann",)


def test_stalemate_once_nothing_off_the_board_fits_but_the_asshole_always_does():
    deck = [card(BALLS), card(GREEN, 20)]
    assert play(start(deck=deck), place(BALLS, 0)).winners == ("Ann",)
    assert play(start(deck=[*deck, card(ASSHOLE)]), place(BALLS, 0)).winners is None


def test_blue_balls_goes_on_among_those_still_in():
    game = play(start(**{"blue-balls": True}), place(BALLS, 0), hand("Bo", 1), place(HEAD, 1))
    assert (game.winners, game.next) == (None, "Cy")
    assert game.follow(place(ASSHOLE, 9, target="Bo"))[1] == ("bad-target",)
    game = play(game, place(EIGHT_BALL, 2))
    assert game.hands == (6, 0, 5)
    game = play(game, place(SKIP, 3), hand("Ann", 1), place(HEAD, 4), hand("Cy", 0))
    assert (game.finished, game.winners) == ((1, 0, 2), ("Bo",))


def test_blue_balls_can_be_agreed_after_the_win():
    won = play(start(), place(BALLS, 0), hand("Bo", 1), place(HEAD, 1))
    assert play(won, {"blue_balls": True}).next == "Cy"


def test_draw_until_head_is_a_house_rule():
    several = {**PASS, "drew": 3}
    assert play(start(draw_until_head=True), place(BALLS, 0), hand("Bo", 1), several).hands[1] == 4
    with pytest.raises(BadLineError, match="draw-until-head"):
        start().follow(several)


def test_options_may_be_a_list():
    assert Nobs.from_header(
        {"players": ["A", "B"], "options": ["balls-may-join"]}, DECK
    ).house_rules.balls_may_join


def test_setting_a_hand_invents_no_card():
    game = play(replace(start(), pile=1), hand("Ann", 10))
    assert (game.hands, game.pile) == ((10, 4, 5), 0)


def test_a_reverse_lasts_and_a_skip_follows_it():
    game = play(start("ABCD"), place(BALLS, 0), place(REVERSE, 1), place(SKIP, 2))
    assert (game.next, play(game, PASS).next) == ("C", "B")


def test_a_player_with_only_balls_waits_and_a_stuck_last_card_draws_one():
    game = play(start(), place(BALLS, 0), hand("Bo", 1))
    assert game.follow(place(BALLS, 0, 1))[1] == ("nob-still-open",)
    assert game.follow(place(ASSHOLE, 9, target="Ann"))[1] == ("must-finish-with-head",)
    assert (play(game, PASS).hands[1], play(game, PASS).next) == (2, "Cy")


def test_an_empty_pile_gives_nothing():
    game = play(replace(start(), pile=0), place(EIGHT_BALL, 0), place(ASSHOLE, 4, target="Ann"), PASS)
    assert (game.hands, game.pile) == ((5, 5, 6), 0)


def test_a_card_laid_breaks_a_round_of_being_stuck():
    game = play(replace(start(), pile=0), place(BALLS, 0), PASS, PASS, place(SHAFT, 1), PASS, PASS)
    assert (game.winners, play(game, PASS).winners) == (None, ("Ann",))


def test_a_blue_balls_stalemate_counts_those_still_in_and_the_first_out_wins():
    game = play(start(**{"blue-balls": True}), place(BALLS, 0), hand("Bo", 1), place(HEAD, 1))
    game = play(replace(game, pile=0), PASS)
    assert (game.winners, play(game, PASS).winners) == (None, ("Bo",))


def test_a_bad_target_is_listed_with_other_reasons_but_not_with_those_that_stand_alone():
    game = play(start(), place(BALLS, 0))
    assert game.follow(place(ASSHOLE, 1, target="Bo"))[1] == ("connector-on-blank", "bad-target")
    assert game.follow(place(ASSHOLE, 0, target="Bo"))[1] == ("cell-taken",)
