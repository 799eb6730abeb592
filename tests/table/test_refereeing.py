"""Camera play, from views. tests/field takes the same situations through pixels."""

import random
from dataclasses import replace

import pytest

from companion.decks.deck import load_deck
from companion.rules.nobs.moves import CannotPlay, Place
from companion.simulator.players import NAMES, play_game
from hardware.signals import Cue, Light
from tests.rules.cards import ASSHOLE, BALLS, EIGHT_BALL, FORK, GREEN, HEAD, SHAFT, SKIP
from tests.rules.cards import card as design
from tests.table.rig import OWNER, choose_deck
from vision.sightings import Reading


def row_of(rig, *cards):
    for column, card in enumerate(cards):
        rig.lay(card, column)


def test_the_camera_moves_the_game_on_and_says_what_to_do(nobs):
    nobs.lay(EIGHT_BALL, 7, 3)
    assert (nobs.board, nobs.game["next"], nobs.light) == ({(0, 0): EIGHT_BALL}, "Bo", Light.LEGAL)
    assert nobs.game["tasks"] == ["Bo and Cy: pick up one"]
    assert nobs.cues == [Cue.ALL_DRAW]


def test_a_foul_is_red_at_once_and_buzzes_once_after_standing(nobs):
    row_of(nobs, BALLS, GREEN)
    assert nobs.light is Light.FOUL
    assert nobs.game["verdict"]["faults"][0]["text"] == "Its green left edge touches pink."
    nobs.wait(0.9)
    assert Cue.FOUL not in nobs.cues
    nobs.wait(30)
    assert nobs.cues.count(Cue.FOUL) == 1
    nobs.lift((1, 0))
    assert (nobs.light, nobs.game["next"], nobs.hands) == (Light.READY, "Bo", [5, 6, 6])
    assert [player.fouls for player in nobs.session.host.record.result.players] == [0, 1, 0]


def test_a_card_turned_in_time_never_buzzes(nobs):
    nobs.lay(BALLS, 0)
    nobs.lay(SHAFT, 1, 0, 90)
    nobs.hidden = frozenset({(1, 0)})
    nobs.look()
    nobs.wait(3)
    nobs.hidden = frozenset()
    nobs.lay(SHAFT, 1)
    nobs.wait(3)
    assert Cue.FOUL not in nobs.cues
    assert nobs.game["next"] == "Cy"


def test_cards_seen_together_are_taken_in_a_legal_order(nobs):
    nobs.lay(BALLS, 0)
    for card, column in ((BALLS, 3), (HEAD, 2), (SHAFT, 1)):
        nobs.put(card, column)
    nobs.look()
    assert list(nobs.board) == [(0, 0), (1, 0), (2, 0), (3, 0)]


def test_a_card_is_not_accused_while_a_hand_may_cover_what_it_joins(nobs):
    nobs.lay(BALLS, 0)
    nobs.hidden = frozenset({(1, 0)})
    nobs.lay(HEAD, 2)
    assert nobs.pending == {(2, 0): "waiting"}
    nobs.hidden = frozenset()
    nobs.lay(SHAFT, 1)
    assert len(nobs.board) == 3


def test_lifting_the_last_card_undoes_it_with_its_effects(nobs):
    row_of(nobs, BALLS, HEAD, EIGHT_BALL)
    nobs.lift((2, 0))
    assert (nobs.hands, nobs.game["next"]) == ([5, 5, 6], "Cy")
    assert nobs.game["undo"] == "Bo played a pink head"


def test_a_card_undone_by_tap_is_not_played_again_while_it_lies_there(nobs):
    row_of(nobs, BALLS, SHAFT)
    nobs.send("undo")
    nobs.look()
    assert (nobs.pending, len(nobs.board)) == ({(1, 0): "lift"}, 1)
    nobs.send("redo")
    assert (nobs.pending, len(nobs.board)) == ({}, 2)
    nobs.send("undo")
    nobs.lift((1, 0))
    nobs.lay(SHAFT, 1)
    assert len(nobs.board) == 2


def verdicts(rig):
    return [(each["cell"][0], each["by"], each["legal"]) for each in rig.reports if each["event"] == "placed"]


@pytest.mark.parametrize("doubt", [{"sure": False}, {"askew": True}])
def test_an_unread_card_is_a_move_and_is_named_in_its_place_when_it_can_be_read(nobs, doubt):
    row_of(nobs, BALLS, FORK)
    nobs.lay(SKIP, 2, **doubt)
    assert (nobs.board[2, 0], nobs.hands, nobs.light) == (None, [5, 5, 5], Light.UNSURE)
    for seconds, aloud in ((1, 0), (5, 1)):
        nobs.wait(seconds)
        assert sum(report.get("about") == "card" for report in nobs.reports) == aloud
    nobs.lay(SHAFT, 3)
    nobs.restart()
    nobs.lay(HEAD, 1, 1, 90)
    assert (list(nobs.pending), nobs.hands, nobs.light) == ([(2, 0)], [5, 4, 4], Light.LEGAL)
    nobs.lay(SKIP, 2)
    assert list(nobs.board.values()) == [BALLS, FORK, SKIP, SHAFT, HEAD]
    assert (verdicts(nobs)[-1], nobs.hands, nobs.pending) == ((2, "Cy", True), [5, 4, 4], {})


def test_a_card_beside_an_unread_one_is_judged_on_its_other_sides(nobs):
    row_of(nobs, BALLS, FORK)
    nobs.lay(SHAFT, 1, 1, 90, sure=False)
    nobs.lay(GREEN, 2, 1)
    nobs.lay(GREEN, 2, 0)
    assert verdicts(nobs)[2:] == [(2, "Ann", True), (2, "Bo", False)]


@pytest.mark.parametrize("played_on", [False, True])
def test_an_unread_card_that_proves_a_foul_buzzes_only_if_it_can_still_be_taken_back(nobs, played_on):
    nobs.lay(BALLS, 0)
    nobs.lay(GREEN, 1, sure=False)
    if played_on:
        nobs.lay(GREEN, 2)
    nobs.lay(GREEN, 1)
    nobs.wait(5)
    assert (verdicts(nobs)[-1], Cue.FOUL in nobs.cues) == ((1, "Bo", False), not played_on)
    assert nobs.hands == ([5, 5, 5] if played_on else [5, 6, 6])


def test_an_unread_card_keeps_its_turn_when_it_is_straightened_into_another_cell(nobs):
    row_of(nobs, BALLS, FORK)
    nobs.lay(SHAFT, 2, 1, askew=True)
    nobs.lay(HEAD, 1, 1, 90)
    del nobs.cards[2, 1]
    nobs.lay(SHAFT, 2)
    assert (list(nobs.board)[2:], nobs.hands, nobs.pending) == ([(2, 0), (1, 1)], [4, 5, 5], {})


@pytest.mark.parametrize("how", ["said", "lifted"])
def test_an_unread_thing_that_was_no_move_gives_its_turn_back(nobs, how):
    row_of(nobs, BALLS)
    nobs.lay(SHAFT, 0, 1, sure=False)
    nobs.lay(SHAFT, 1)
    nobs.answer("It is not a move") if how == "said" else nobs.lift((0, 1))
    assert (nobs.hands, nobs.pending, nobs.game["disputed"]) == ([5, 5, 6], {}, [])


def test_a_game_with_an_unread_card_is_exported_and_replayed(nobs):
    nobs.lay(BALLS, 0)
    nobs.lay(SKIP, 1, sure=False)
    step = nobs.history.replay(OWNER, 1)["steps"][-1]
    assert (step["text"], step["next"], step["placed"]["id"]) == ("Bo played a card", "Ann", None)


def test_a_named_card_is_judged_like_any_other(nobs):
    nobs.lay(BALLS, 0)
    nobs.lay(SHAFT, 1, sure=False)
    nobs.send("correct_card", id=GREEN, cell=[1, 0], rotation=0)
    assert nobs.pending == {(1, 0): "foul"}


def test_a_corrected_reading_recomputes_turns_and_survives_a_restart(nobs):
    row_of(nobs, BALLS, SHAFT, SHAFT)
    nobs.send("correct_card", id=SKIP, cell=[1, 0], rotation=0)
    nobs.restart()
    nobs.look()
    assert (nobs.hands, nobs.game["next"], nobs.game["disputed"]) == ([4, 5, 6], "Bo", [])


def test_correcting_the_last_card_into_a_foul_flags_it(nobs):
    row_of(nobs, BALLS, SHAFT)
    nobs.send("correct_card", id=GREEN, cell=[1, 0], rotation=0)
    assert (nobs.pending, nobs.game["next"]) == ({(1, 0): "foul"}, "Bo")


def test_a_foul_stays_flagged_while_play_goes_on_and_can_be_accepted(nobs):
    row_of(nobs, BALLS, GREEN, GREEN)
    assert nobs.pending == {(1, 0): "foul", (2, 0): "waiting"}
    nobs.answer("Let it stand")
    assert (len(nobs.board), nobs.hands, nobs.light) == (3, [5, 5, 5], Light.LEGAL)


def test_spare_cards_are_no_moves_but_the_asshole_is(nobs):
    nobs.lay(BALLS, 0)
    nobs.lay(GREEN, 4)
    nobs.lay(GREEN, 0, 2, sure=False)
    assert (nobs.pending, nobs.light) == ({}, Light.LEGAL)
    nobs.lay(ASSHOLE, -9, askew=True)
    nobs.lay(SHAFT, 1)
    assert nobs.questions == ["victim"]
    nobs.answer("Ann")
    assert nobs.hands == [6, 5, 5]


def test_a_crooked_card_is_amber_until_straightened(nobs):
    nobs.lay(BALLS, 0)
    nobs.lay(SHAFT, 1, askew=True)
    assert (nobs.pending, nobs.light) == ({(1, 0): "askew"}, Light.UNSURE)
    nobs.lay(SHAFT, 1)
    assert (nobs.pending, len(nobs.board)) == ({}, 2)


def test_an_older_card_gone_is_shown_until_it_is_put_back_or_the_table_is_taken(nobs):
    row_of(nobs, BALLS, SHAFT, SHAFT, SHAFT)
    nobs.lift((1, 0))
    assert ([card["cell"] for card in nobs.game["disputed"]], nobs.light) == ([[1, 0]], Light.UNSURE)
    nobs.lay(SHAFT, 1)
    assert nobs.game["disputed"] == []
    nobs.lay(GREEN, 1)
    nobs.answer("Take the table as it is")
    assert (nobs.board[1, 0], len(nobs.board), nobs.game["disputed"]) == (GREEN, 4, [])


def test_sweeping_asks_once_and_never_buzzes(nobs):
    row_of(nobs, BALLS, SHAFT, SHAFT, SHAFT)
    nobs.cards.clear()
    nobs.lay(GREEN, 2, 1)
    nobs.wait(5)
    assert (nobs.questions, len(nobs.board), Cue.FOUL in nobs.cues) == (["dispute"], 4, False)
    nobs.answer("Put it back")
    nobs.lift((2, 1))
    assert nobs.questions == []


def test_after_a_restart_the_board_is_found_however_the_camera_now_sees_it(nobs):
    row_of(nobs, BALLS, SHAFT, SKIP)
    nobs.restart()
    nobs.cards.clear()
    for row, card in enumerate((BALLS, SHAFT, SKIP, HEAD)):
        nobs.put(card, 4, row - 2, 90)
    nobs.look()
    assert (nobs.board[3, 0], nobs.game["board"][-1]["rotation"], nobs.game["disputed"]) == (HEAD, 0, [])


def test_after_a_restart_a_missing_card_is_asked_about_unless_it_is_out_of_view(nobs):
    row_of(nobs, BALLS, SHAFT, SKIP)
    nobs.restart()
    nobs.lift((2, 0))
    assert (len(nobs.board), nobs.questions) == (3, ["dispute"])
    nobs.in_picture = frozenset({(0, 0), (1, 0)})
    nobs.look()
    assert nobs.questions == []


def test_another_board_after_a_restart_can_be_taken_as_it_is(nobs):
    row_of(nobs, BALLS, SHAFT, SKIP)
    nobs.restart()
    nobs.cards.clear()
    nobs.put(HEAD, 6)
    nobs.lay(EIGHT_BALL, 5)
    nobs.answer("Take the table as it is")
    assert (list(nobs.board.values()), nobs.game["disputed"]) == ([EIGHT_BALL, HEAD], [])


def test_a_move_outside_the_view_is_tapped_in(nobs):
    nobs.lay(BALLS, 0)
    nobs.send("place", id=SHAFT, cell=[1, 0], rotation=0)
    nobs.lay(HEAD, 2)
    assert (len(nobs.board), nobs.questions) == (3, [])


def test_the_last_card_rule_is_a_question_and_never_a_buzz(nobs):
    nobs.send("set_hand", name="Bo", size=1)
    row_of(nobs, BALLS, SHAFT)
    nobs.wait(5)
    assert (nobs.light, nobs.pending) == (Light.UNSURE, {(1, 0): "unsure"})
    nobs.answer("Yes, it is a foul")
    nobs.send("cannot_play")
    nobs.wait(5)
    assert (nobs.light, Cue.FOUL in nobs.cues) == (Light.FOUL, False)


@pytest.mark.parametrize("how", ["tap", "play on"])
def test_a_wrong_count_gives_way(nobs, how):
    nobs.send("set_hand", name="Bo", size=1)
    row_of(nobs, BALLS, SHAFT)
    nobs.answer("No, let it stand") if how == "tap" else nobs.lay(SHAFT, 2)
    assert (nobs.hands[1], nobs.pending, nobs.game["winners"]) == (1, {}, None)


def test_one_copy_too_many_is_a_question(nobs):
    row_of(nobs, EIGHT_BALL, HEAD, EIGHT_BALL)
    nobs.wait(5)
    assert (nobs.light, Cue.FOUL in nobs.cues) == (Light.UNSURE, False)
    nobs.answer("No, let it stand")
    assert len(nobs.board) == 3


def win(nobs):
    nobs.send("set_hand", name="Cy", size=1)
    row_of(nobs, BALLS, SHAFT, HEAD)


def test_a_win_is_asked_and_then_sweeping_changes_nothing_and_readies_a_rematch(nobs):
    win(nobs)
    assert (nobs.game["winners"], nobs.questions) == (None, ["result"])
    nobs.answer("Yes")
    nobs.lift(*list(nobs.cards))
    assert (nobs.game["winners"], nobs.questions, nobs.cues[-1]) == (["Cy"], [], Cue.WIN)
    nobs.lay(BALLS, 3)
    assert ([player["name"] for player in nobs.game["players"]], nobs.hands) == (
        ["Bo", "Cy", "Ann"],
        [5, 6, 6],
    )


def test_playing_on_past_a_supposed_win_means_the_count_was_wrong(nobs):
    win(nobs)
    nobs.lay(BALLS, 3)
    assert (nobs.hands, nobs.game["next"], nobs.questions) == ([4, 5, 1], "Bo", [])


def test_packing_up_before_the_win_is_confirmed_does_not_lose_it(nobs):
    nobs.send("set_hand", name="Bo", size=2)
    row_of(nobs, BALLS, SHAFT, SHAFT, SHAFT, HEAD)
    nobs.lift((4, 0))
    nobs.lift(*list(nobs.cards))
    nobs.answer("Yes")
    assert nobs.game["winners"] == ["Bo"]


@pytest.mark.parametrize("when", ["before", "after"])
def test_cards_that_lie_about_neither_block_the_first_card_nor_are_taken_for_it(idle, when):
    def lay_about():
        for column, card in enumerate((GREEN, BALLS, GREEN, GREEN)):
            idle.put(card, column, 6)
        idle.look()
        idle.wait(5)

    steps = [lay_about, lambda: idle.send("new_game", game="nobs", players=["Ann", "Bo"])]
    for step in steps if when == "before" else reversed(steps):
        step()
    assert (idle.board, idle.pending, idle.light) == ({}, {}, Light.READY)
    row_of(idle, BALLS, SHAFT)
    assert (verdicts(idle), idle.pending) == ([(0, "Ann", True), (1, "Bo", True)], {})


def test_balls_from_before_the_game_are_its_first_card_only_once_they_are_played_on(idle):
    idle.put(GREEN, 0, 2)
    idle.lay(BALLS, 0)
    idle.wait(5)
    idle.send("new_game", game="nobs", players=["Ann", "Bo"])
    assert idle.board == {}
    idle.lay(SHAFT, 1)
    assert verdicts(idle) == [(0, "Ann", True), (1, "Bo", True)]


def test_somebodys_own_balls_give_way_when_play_begins_elsewhere(nobs):
    nobs.lay(EIGHT_BALL, 9, 9)
    nobs.wait(5)
    row_of(nobs, BALLS, SHAFT)
    assert (nobs.board, nobs.hands) == ({(0, 0): BALLS, (1, 0): SHAFT}, [5, 5, 6])


def test_the_first_card_stays_while_the_grid_follows_other_cards(nobs):
    nobs.lay(BALLS, 0)
    nobs.wait(5)
    first, nobs.grid = nobs.cards.pop((0, 0)), 1
    nobs.cards[4, 5] = replace(first, cell=(4, 5), askew=True)
    nobs.lay(GREEN, 0)
    assert (nobs.board, nobs.pending, nobs.light) == ({(0, 0): BALLS}, {}, Light.LEGAL)


def test_with_no_players_and_no_balls_every_card_is_called_from_one_origin(idle):
    idle.send("new_game", game="nobs", players=[])
    for cell in ((3, 3), (4, 3), (1, 3), (8, 8)):
        idle.lay(SHAFT, *cell)
    called = [(it["event"], it["cell"]) for it in idle.reports]
    assert called == [("placed", [0, 0]), ("unsure", [1, 0]), ("placed", [-2, 0]), ("placed", [5, 5])]
    idle.lay(BALLS, -5, -5)
    assert (idle.board, idle.pending) == ({(0, 0): BALLS}, {})


def test_an_unread_card_beside_a_wrong_first_card_begins_no_game(idle):
    idle.send("new_game", game="nobs", players=[])
    idle.lay(SHAFT, 0)
    idle.lay(SHAFT, 1, sure=False)
    assert (idle.board, idle.pending) == ({}, {(0, 0): "foul", (1, 0): "unsure"})


def test_a_mirrored_picture_that_is_put_right_keeps_who_played_what(nobs):
    row_of(nobs, BALLS, FORK)
    nobs.lay(SKIP, 1, 1, 90)
    nobs.grid, nobs.cards = 1, {}
    for placed in ((BALLS, 0, 0, 180), (FORK, -1), (SKIP, -1, 1, 90)):
        nobs.put(*placed)
    nobs.look()
    assert (list(nobs.board), nobs.hands, nobs.questions) == ([(0, 0), (-1, 0), (-1, 1)], [5, 5, 5], [])


def test_pausing_stops_verdicts_and_resuming_catches_up(nobs):
    nobs.lay(BALLS, 0)
    nobs.send("pause", paused=True)
    nobs.lay(GREEN, 1)
    nobs.wait(5)
    nobs.lay(SHAFT, 1)
    assert (nobs.light, len(nobs.board), Cue.FOUL in nobs.cues) == (Light.PAUSED, 1, False)
    nobs.send("pause", paused=False)
    assert len(nobs.board) == 2


def test_lone_balls_start_refereeing_with_no_phone_and_clearing_up_ends_it(idle):
    idle.lay(SHAFT, 0)
    assert idle.view["mode"] == "idle"
    idle.lift((0, 0))
    row_of(idle, BALLS, SHAFT, SHAFT, GREEN)
    idle.wait(2)
    assert (idle.game["solo"], idle.cues.count(Cue.FOUL)) == (True, 1)
    idle.lift((0, 0), (3, 0))
    idle.lay(GREEN, 1, 1)
    idle.wait(2)
    idle.lift(*list(idle.cards))
    assert (idle.view["mode"], idle.cues.count(Cue.FOUL)) == ("idle", 1)


def test_a_spare_card_or_a_moments_doubt_does_not_stop_lone_balls_starting(idle):
    idle.lay(GREEN, 0)
    idle.lay(BALLS, 6, sure=False)
    idle.lay(BALLS, 6)
    assert (idle.board, idle.pending) == ({(0, 0): BALLS}, {})


def test_the_last_card_left_while_packing_up_starts_nothing(idle):
    idle.put(BALLS, 0)
    idle.lay(SHAFT, 1)
    idle.lift((1, 0))
    assert idle.view["mode"] == "idle"


def test_a_hidden_game_does_not_start_itself(idle):
    idle.send("change_settings", hide_adult_games=True)
    assert idle.session.watchlist.deck is None


def test_an_unknown_reading_is_offered_as_a_choice_with_its_picture(nobs):
    nobs.lay(BALLS, 0)
    nobs.put(SHAFT, 1, sure=False)
    nobs.cards[1, 0] = replace(
        nobs.cards[1, 0], readings=tuple(Reading(c, 0, 1) for c in (SHAFT, GREEN, SKIP))
    )
    nobs.look()
    choices = nobs.game["questions"][0]["choices"]
    assert [choice["card"]["id"] for choice in choices[:3]] == [SHAFT, GREEN, SKIP]


@pytest.mark.parametrize("seed", range(12))
def test_seven_players_who_forget_one_press_in_five(rig, seed):
    chance = random.Random(seed)
    rig.send("new_game", game="nobs", players=list(NAMES[:7]))
    turns = list(play_game(load_deck(None).cards, 7, seed))
    for turn in turns:
        if isinstance(turn.move, Place):
            placement = turn.move.placement
            rig.lay(placement.card.id, *placement.cell, placement.rotation)
        elif isinstance(turn.move, CannotPlay) and chance.random() >= 0.2 and rig.game["next"]:
            rig.send("cannot_play")
        rig.wait(3)
        assert rig.light is not Light.FOUL
        assert rig.game["winners"] is None
    assert Cue.FOUL not in rig.cues
    assert len(rig.board) >= len(turns[-1].after.board.cards) - 1


def test_a_rematch_that_cannot_be_dealt_says_so_and_the_table_goes_on(nobs):
    win(nobs)
    nobs.answer("Yes")
    choose_deck(nobs.home, [design(BALLS, 3)])
    nobs.lift(*list(nobs.cards))
    nobs.lay(BALLS, 3)
    assert "too small to deal" in nobs.view["notices"][-1]["text"]
    assert nobs.game["winners"] == ["Cy"]
