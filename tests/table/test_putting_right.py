"""Questions answered late, and corrections made in odd orders."""

import pytest

from hardware.signals import Cue
from tests.rules.cards import ASSHOLE, BALLS, EIGHT_BALL, GREEN, HEAD, SHAFT, card
from tests.table.rig import choose_deck


def begin(rig, players=("Ann", "Bo", "Cy"), **options):
    rig.send("new_game", game="nobs", players=list(players), options=options)


def notices(rig):
    return [notice["text"] for notice in rig.view["notices"]]


@pytest.mark.parametrize("camera", [True, False])
def test_when_the_asshole_brings_a_stalemate_its_victim_still_counts(rig, camera):
    choose_deck(rig.home, [card(BALLS), card(ASSHOLE), card(GREEN, 20)])
    rig.wait(0.1)
    begin(rig, ["Ann", "Bo"], camera=camera)
    rig.send("place", id=BALLS, cell=[0, 0], rotation=0)
    rig.send("place", id=ASSHOLE, cell=[0, 1], rotation=0)
    assert (rig.game["winners"], rig.questions) == (None, ["result" if camera else "victim"])
    rig.answer("Yes" if camera else "Ann")
    assert rig.game["winners"] == ["Bo"]


def test_nobody_is_asked_for_a_victim_when_the_pile_is_empty(nobs):
    nobs.send("set_hand", name="Ann", size=62)
    nobs.lay(BALLS, 0)
    nobs.lay(ASSHOLE, -1)
    assert nobs.questions == []


def test_a_late_victim_outlasts_the_take_back_of_a_later_card(nobs):
    nobs.lay(BALLS, 0)
    nobs.lay(ASSHOLE, -1)
    nobs.lay(SHAFT, 1)
    nobs.answer("Ann")
    nobs.lift((1, 0))
    assert (nobs.hands, nobs.questions) == ([6, 5, 6], [])
    nobs.lift((-1, 0))
    assert (nobs.hands, nobs.game["next"]) == ([5, 6, 6], "Bo")


def test_the_draws_for_a_head_can_be_counted_late_and_past_eight(idle):
    begin(idle, **{"draw-until-head": True})
    idle.lay(BALLS, 0)
    idle.send("set_hand", name="Bo", size=1)
    idle.send("cannot_play")
    idle.lay(SHAFT, 1)
    idle.answer("9 or more")
    idle.answer("11")
    assert (idle.hands, idle.game["next"], idle.questions) == ([5, 12, 5], "Ann", [])


def test_one_draw_for_a_head_is_an_answer_too(idle):
    begin(idle, **{"draw-until-head": True})
    idle.lay(BALLS, 0)
    idle.send("set_hand", name="Bo", size=1)
    idle.send("cannot_play", drew=1)
    assert idle.questions == []


@pytest.mark.parametrize("first", [None, "No, let it stand", "No, Bo picked up"])
def test_a_missed_draw_on_a_last_card_gives_true_counts_whatever_was_answered(nobs, first):
    nobs.send("set_hand", name="Bo", size=1)
    nobs.lay(BALLS, 0)
    nobs.lay(SHAFT, 1)
    if first:
        nobs.answer(first)
    if first != "No, Bo picked up":
        nobs.send("missed_draw")
    assert (nobs.hands, nobs.game["next"], nobs.pending) == ([5, 2, 5], "Ann", {})


def test_a_missed_draw_after_a_supposed_win_is_kept(nobs):
    nobs.send("set_hand", name="Bo", size=1)
    for column, card_id in enumerate((BALLS, HEAD, BALLS)):
        nobs.lay(card_id, column)
    nobs.send("missed_draw")
    assert nobs.hands == [4, 1, 7]


def test_a_missed_draw_goes_before_a_foul_and_moves_the_blame(nobs):
    nobs.lay(BALLS, 0)
    nobs.lay(GREEN, 1)
    nobs.send("missed_draw")
    assert (nobs.hands, nobs.game["prompt"]) == ([5, 7, 6], "Cy: take that card back, or turn it.")


def test_the_last_card_question_keeps_its_player_when_the_turn_moves_on(nobs):
    nobs.send("set_hand", name="Bo", size=1)
    nobs.lay(BALLS, 0)
    nobs.lay(SHAFT, 1)
    nobs.send("cannot_play")
    assert nobs.game["questions"][0]["text"].startswith("Is that Bo's last card?")


def test_a_card_is_recorded_though_two_hands_were_set_to_none(nobs):
    nobs.lay(BALLS, 0)
    for name in ("Bo", "Cy"):
        nobs.send("set_hand", name=name, size=0)
    nobs.lay(SHAFT, 1)
    assert (len(nobs.board), nobs.game["finished"]) == (2, [])


def test_under_blue_balls_going_out_is_asked_about_once(idle):
    begin(idle, **{"blue-balls": True})
    idle.send("set_hand", name="Bo", size=1)
    idle.lay(BALLS, 0)
    idle.lay(HEAD, 1)
    idle.lay(BALLS, 2)
    assert idle.game["questions"][0]["text"] == "Was that Bo's last card?"
    idle.answer("Yes")
    idle.restart()
    assert (idle.questions, idle.game["finished"]) == ([], ["Bo"])


def test_a_card_laid_before_blue_balls_was_tapped_is_judged_at_once(nobs):
    nobs.send("set_hand", name="Bo", size=1)
    nobs.lay(BALLS, 0)
    nobs.lay(HEAD, 1)
    nobs.answer("Yes")
    nobs.lay(BALLS, 2)
    nobs.send("blue_balls")
    assert (nobs.hands, nobs.questions) == ([5, 0, 5], [])


def test_an_undo_during_a_pause_is_not_played_again(nobs):
    nobs.lay(BALLS, 0)
    nobs.lay(SHAFT, 1)
    nobs.send("pause", paused=True)
    nobs.send("undo")
    nobs.send("pause", paused=False)
    assert (nobs.pending, len(nobs.board)) == ({(1, 0): "lift"}, 1)


def test_lifting_one_of_the_cards_taken_from_the_table_leaves_the_others(nobs):
    for column, card_id in enumerate((BALLS, GREEN, GREEN)):
        nobs.put(card_id, column)
    nobs.look()
    nobs.send("take_table")
    nobs.lift((2, 0))
    assert (len(nobs.board), nobs.pending) == (2, {})


def test_a_sweep_asks_once_however_slowly_it_goes_and_a_later_one_asks_again(nobs):
    for column, card_id in enumerate((BALLS, *[SHAFT] * 5)):
        nobs.lay(card_id, column)
    whole = dict(nobs.cards)
    for _ in range(2):
        nobs.lift(*list(whole)[:4])
        nobs.answer("Put it back")
        nobs.lift((4, 0))
        nobs.lift((5, 0))
        assert nobs.questions == []
        nobs.cards = dict(whole)
        nobs.look()
    nobs.lift(*whole)
    assert nobs.questions == ["dispute"]


def test_cards_seen_together_each_get_their_news(nobs):
    nobs.lay(BALLS, 0)
    for column, card_id in enumerate((HEAD, EIGHT_BALL, SHAFT), 1):
        nobs.put(card_id, column)
    nobs.look()
    assert notices(nobs) == ["A chode!", "Ann and Bo: pick up one."]


def test_a_take_back_that_leaves_the_game_ended_names_no_turn(nobs):
    nobs.send("set_hand", name="Bo", size=1)
    for column, card_id in enumerate((BALLS, HEAD, BALLS)):
        nobs.lay(card_id, column)
    nobs.lift((2, 0))
    assert (notices(nobs)[-1], nobs.questions) == ("Card taken back.", ["result"])


def test_a_challenge_does_not_hold_a_whole_hand_to_the_next_players_last_card(nobs):
    nobs.send("set_hand", name="Cy", size=1)
    nobs.lay(BALLS, 0)
    nobs.send("cannot_play")
    assert [play["id"] for play in nobs.send("hints", cards=[GREEN, SHAFT])["plays"]] == [SHAFT]
    assert "As Cy's last card" in nobs.send("hints", cards=[SHAFT])["text"]
    assert nobs.send("hints", cards=[SHAFT], name="Cy")["plays"] == []


def test_a_shaft_tried_as_a_last_card_is_given_that_reason(nobs):
    nobs.lay(BALLS, 0, 0, 90)
    nobs.send("set_hand", name="Bo", size=1)
    hint = nobs.send("hints", cards=[SHAFT], name="Bo")
    assert "last card must be a head" in hint["text"]
    assert nobs.send("try_card", **hint["barred"][0])["faults"][0]["reason"] == "must-finish-with-head"


def test_a_called_stalemate_can_be_challenged(nobs):
    nobs.lay(BALLS, 0)
    nobs.send("call_stalemate")
    assert nobs.send("hints", cards=[SHAFT])["plays"]


def test_an_undo_leaves_time_for_a_redo_before_a_waiting_card_is_judged_again(nobs):
    nobs.lay(BALLS, 0)
    nobs.send("set_hand", name="Bo", size=1)
    nobs.lay(SHAFT, 1)
    for command in ("undo", "redo", "undo"):
        nobs.send(command)
        assert nobs.pending == {(1, 0): "unsure"}
    nobs.wait(4)
    assert (nobs.pending, nobs.hands) == ({}, [5, 5, 6])


def test_a_correction_buys_no_time(idle):
    begin(idle, **{"turn-seconds": 20})
    idle.lay(BALLS, 0)
    idle.wait(15)
    idle.send("set_hand", name="Cy", size=4)
    assert idle.view["timer"]["remaining"] == pytest.approx(5)


def test_the_turn_limit_does_not_buzz_at_people_packing_up(idle):
    begin(idle, **{"turn-seconds": 20})
    for column, card_id in enumerate((BALLS, SHAFT, SHAFT)):
        idle.lay(card_id, column)
    idle.lift(*list(idle.cards))
    idle.wait(30)
    assert idle.cues == [Cue.LEGAL] * 3
