"""Nobjects at the table, and the die, timer and sheet on their own."""

from collections import Counter

import pytest

from companion.games.nobjects.dealing import stored_cards
from companion.table.commands import Actor, RefusedError
from hardware.signals import Cue, Press
from tests.table.rig import OWNER
from vision.sightings import Thrown

ANN, BO = Actor("Ann's phone"), Actor("Bo's phone")


@pytest.fixture
def game(rig):
    rig.send("new_game", game="nobjects", players=["Ann", "Bo", "Cy"])
    rig.send("take_seat", ANN, name="Ann")
    rig.send("take_seat", BO, name="Bo")
    return rig


def scores(rig):
    return [player["score"] for player in rig.game["players"]]


def everything_told(rig, actor):
    number = rig.game["id"]
    exports = [rig.history.export(actor, number, form).decode() for form in ("jsonl", "csv")]
    return str([rig.view_of(actor), rig.history.replay(actor, number), exports])


def test_the_concept_is_the_drawers_alone_until_the_round_ends_and_again_after_an_undo(game):
    game.send("roll")
    concept = game.send("reveal", ANN)["concept"]
    for other in (BO, OWNER):
        assert concept not in everything_told(game, other)
        with pytest.raises(RefusedError):
            game.send("reveal", other)
    game.send("guessed", name="Cy")
    assert game.game["last_round"]["concept"] == concept
    game.send("undo")
    assert concept not in everything_told(game, BO)


def test_a_held_seat_needs_its_holder_or_the_owner_and_is_announced(game):
    game.send("take_seat", BO, name="Ann")
    assert (game.view_of(BO)["you"]["seat"], game.view_of(BO)["game"]["questions"]) == ("Bo", [])
    with pytest.raises(RefusedError):
        game.send("give_seat", BO, name="Ann")
    game.send("give_seat", ANN, name="Ann")
    assert game.view_of(BO)["you"]["seat"] == "Ann"
    assert game.view["notices"][-1]["text"] == "Bo's phone has taken Ann's seat."
    game.send("take_seat", OWNER, name="Ann")
    game.restart()
    assert game.view["you"]["seat"] == "Ann"


def test_a_shared_phone_needs_no_seat_and_the_box_keeps_its_own_words(rig):
    rig.send("new_game", game="nobjects", players=list("ABC"), options={"shared-phone": True})
    rig.send("roll")
    assert rig.send("reveal", BO)["concept"]
    rig.send("new_game", game="nobjects", players=list("ABC"), first="B", options={"boxed": True})
    assert rig.game["prompt"] == "B: take a card from the easy deck, then roll."


def test_a_round_has_one_roll(game):
    game.send("roll")
    die = game.view["die"]
    game.wait(5)
    game.send("roll")
    game.step(Thrown((die["faces"][0] % 6 + 1,), sure=True, time=game.now))
    with pytest.raises(RefusedError, match="one roll"):
        game.send("set_die", face=1)
    assert game.view["die"] == die


def test_a_thrown_die_is_the_roll_and_one_tap_corrects_it(game):
    game.step(Thrown((3,), sure=False, time=game.now))
    assert (game.view["die"]["unsure"], game.game["face"]) == (True, None)
    game.step(Thrown((5,), sure=True, time=game.now))
    assert game.game["face"] == 5
    game.send("set_die", face=4)
    assert (game.game["face"], game.view["die"]["faces"]) == (4, [4])


def test_the_timer_ticks_ten_times_ends_the_round_and_allows_a_late_guess(game):
    game.send("roll")
    game.wait(100)
    assert game.view["timer"]["state"] == "idle"
    game.send("timer_start", BO)
    game.wait(49.9)
    assert game.cues == []
    game.wait(10.2)
    assert game.cues == [Cue.TICK] * 10 + [Cue.TIME_UP]
    assert (game.game["next"], scores(game)) == ("Bo", [0, 0, 0])
    game.send("roll")
    game.send("guessed_late", name="Cy")
    assert (game.game["next"], scores(game), bool(game.game["face"])) == ("Bo", [1, 0, 1], True)


def test_the_timer_pauses_resets_and_comes_back_paused(game):
    game.send("timer_start")
    game.wait(20)
    game.send("timer_pause")
    game.wait(100)
    assert game.view["timer"]["remaining"] == pytest.approx(40)
    game.send("timer_start")
    game.wait(12)
    game.restart()
    assert (game.view["timer"]["state"], game.view["timer"]["remaining"]) == ("paused", 30)
    game.send("timer_reset", seconds=90)
    assert game.view["timer"]["remaining"] == 90


def test_cards_played_recently_are_dealt_last(rig):
    concepts = []
    for _ in range(3):
        rig.send("new_game", game="nobjects", players=list("ABC"), options={"shared-phone": True})
        for _ in range(10):
            rig.send("set_die", face=1)
            concepts.append(rig.send("reveal")["concept"])
            rig.send("give_up")
    assert len(set(concepts)) == 30


def test_the_faces_are_uniform(rig):
    faces = Counter()
    for _ in range(6000):
        rig.now += 1
        rig.step(Press.ROLL)
        faces.update(rig.session.tools.die.faces)
    assert sorted(faces) == [1, 2, 3, 4, 5, 6]
    # Chi-squared with five degrees of freedom passes 20.5 once in a thousand.
    assert sum((count - 1000) ** 2 / 1000 for count in faces.values()) < 20.5


def test_tools_stand_alone_and_leave_the_game_untouched(game):
    game.send("timer_start")
    game.send("set_mode", ANN, mode="tools")
    game.send("roll")
    first = game.view["die"]
    game.send("roll")
    assert game.view["die"] == first
    game.send("sheet_add", name="Di")
    game.send("sheet_score", name="Di", by=-3)
    game.step(Thrown((2, 2, 6), sure=True, time=game.now))
    game.send("set_die", face=3, index=1)
    assert game.view["die"]["faces"] == [2, 3, 6]
    game.wait(100)
    game.restart()
    assert game.view["mode"] == "tools"
    assert (game.view["sheet"], game.game["face"], game.game["round"]) == (
        [{"name": "Di", "score": -3}],
        None,
        1,
    )


def test_a_timer_left_running_does_not_sound_after_the_game_that_interrupted_it(rig):
    rig.send("timer_start")
    rig.send("new_game", game="nobjects", players=list("ABC"))
    rig.wait(100)
    rig.send("end_game")
    assert (rig.view["timer"]["state"], rig.cues) == ("paused", [])


def test_a_card_seen_in_an_abandoned_round_counts_as_played(game):
    game.send("roll")
    card = game.session.host.game.card
    game.send("rematch")
    assert game.session.host.game.piles.decks[card.level][-1] == card


def test_with_no_timer_a_round_ends_only_by_a_guess_or_giving_up(rig):
    rig.send("new_game", game="nobjects", players=list("ABC"), options={"seconds": 0})
    with pytest.raises(RefusedError, match="timer is off"):
        rig.send("timer_start")
    rig.send("give_up")
    assert (rig.game["next"], scores(rig), rig.game["may_guess_late"]) == ("B", [0, 0, 0], False)


def test_a_late_guess_that_changes_the_next_drawers_deck_takes_their_roll_back(game):
    for guesser in ("Bo", None, None):
        game.send("guessed", name=guesser) if guesser else game.send("give_up")
    game.send("roll")
    game.send("timer_start")
    game.wait(61)
    game.send("roll")
    game.send("guessed_late", name="Bo")
    assert (scores(game), game.game["level"], game.game["face"]) == ([2, 2, 0], "hard", None)
    assert "That changes Bo's round, so the word is withdrawn. Roll again." in str(game.view["notices"])


def run_out(rig):
    rig.send("timer_start")
    rig.wait(61)


def test_time_that_runs_out_before_the_roll_costs_no_turn_with_dealt_cards(game):
    run_out(game)
    assert (game.game["next"], game.game["round"], game.game["may_guess_late"]) == ("Ann", 1, False)
    game.send("roll")
    assert (game.view["timer"]["state"], game.view["timer"]["remaining"]) == ("idle", 60)


def test_the_dial_shows_nothing_left_at_time_up(game):
    game.send("roll")
    run_out(game)
    assert (game.view["timer"]["state"], game.view["timer"]["remaining"]) == ("done", 0)


def test_a_rematch_keeps_the_timers_length(game):
    game.send("timer_reset", seconds=90)
    game.send("rematch")
    assert game.view["timer"]["seconds"] == 90


def test_a_card_that_was_read_before_a_late_guess_goes_to_nobody_else(game):
    for guesser in ("Bo", None, None):
        game.send("guessed", name=guesser) if guesser else game.send("give_up")
    game.send("roll")
    run_out(game)
    game.send("set_die", face=1)
    read = game.send("reveal", BO)["concept"]
    game.send("guessed_late", name="Bo")
    game.send("give_up")
    game.send("set_die", face=2)
    host = game.session.host
    card = next(card for card in stored_cards(host.record.equipment) if read in card.concepts)
    assert (host.game.level, host.game.concept in card.concepts) == (card.level, False)


def test_a_small_pack_uses_up_a_deck_before_the_next_and_every_word_before_any_twice(rig, monkeypatch):
    cards = [[level, level, [f"{level} {n}" for n in range(6)]] for level in ("easy", "hard", "challenging")]
    monkeypatch.setattr("companion.games.nobjects.dealing.shuffle", lambda room: {"cards": cards})
    rig.send("new_game", game="nobjects", players=list("ABC"), options={"shared-phone": True})
    dealt = []
    for number in range(18):
        rig.send("set_die", face=3)
        dealt.append(rig.send("reveal")["concept"])
        rig.send("guessed", name="B") if number == 0 else rig.send("give_up")
    assert (dealt[0], len(set(dealt))) == ("easy 2", 18)
    assert all(word.startswith("easy") for word in dealt[:6])


def test_a_peek_from_a_second_phone_is_announced_in_a_shared_phone_game(rig):
    rig.send("new_game", game="nobjects", players=list("ABC"), options={"shared-phone": True})
    rig.send("roll")
    rig.send("reveal", ANN)
    rig.send("reveal", ANN)
    assert rig.view["notices"] == []
    rig.restart()
    rig.send("reveal", BO)
    assert rig.view["notices"][-1]["text"] == "A different phone has looked at A's word."


def test_a_player_who_slips_into_the_drawers_seat_is_named(game):
    game.send("leave_seat", ANN)
    game.send("leave_seat", BO)
    game.send("take_seat", BO, name="Ann")
    assert game.view["notices"][-1]["text"] == "Bo's phone has taken Ann's seat."


def test_tools_that_are_put_away_leave_no_timer_running(rig):
    rig.send("set_mode", mode="tools")
    rig.send("timer_start")
    rig.send("set_mode", mode="play")
    rig.wait(100)
    assert rig.cues == []


def test_points_from_two_phones_all_count(rig):
    for name in ("Ann", "Bo"):
        rig.send("sheet_add", name=name)
    revision = rig.view["revision"]
    for phone, name in [(ANN, "Ann"), (BO, "Bo")] * 10:
        rig.send("sheet_score", phone, None, revision, name=name, by=1)
    assert [row["score"] for row in rig.view["sheet"]] == [10, 10]


@pytest.mark.parametrize("again", ["ann lee", "Ann \u200b Lee", "Ann\u200d Lee\ufe0f", "ANN\u00a0LEE"])
def test_a_name_is_one_person_however_it_is_typed(rig, again):
    for name in (again, "Ann Lee"):
        rig.send("sheet_add", name=name)
        rig.send("new_game", game="nobjects", players=[name, "B", "C"])
        rig.send("give_up")
        rig.send("set_score", name="B", score=6)
    (row,) = rig.view["sheet"]
    rig.send("sheet_score", name=row["name"], by=1)
    rig.send("sheet_remove", name="Ann Lee")
    assert (rig.view["sheet"], rig.view["recent_names"]) == ([], ["Ann Lee", "B", "C"])
    assert [player["games"] for player in rig.history.standings(OWNER)["players"]] == [2, 2, 2]


@pytest.mark.parametrize("name", ["\u200b", "\u3164", "\u2800 \u2800", "\ufe0f", "\u0301", "\uffa0\u200d"])
def test_a_name_that_cannot_be_seen_is_refused(rig, name):
    with pytest.raises(RefusedError, match="A name needs"):
        rig.send("sheet_add", name=name)


def test_a_mistyped_number_is_refused_in_plain_words(rig):
    with pytest.raises(RefusedError, match=r"^Give a whole number of seconds, from 0 to 3600\.$"):
        rig.send("timer_reset", seconds=1.5)


def play_together(rig, points):
    """The rest of a team's game, in which the first rounds are guessed. Gives the deck of each."""
    levels = []
    while not rig.game["winners"]:
        levels.append(rig.game["level"])
        other = next(player["name"] for player in rig.game["players"] if player["name"] != rig.game["next"])
        rig.send("guessed", name=other) if len(levels) <= points else rig.send("give_up")
    return levels


def test_two_play_together_for_twelve_rounds_and_their_best_is_kept(rig):
    with pytest.raises(RefusedError, match="3 to 10 players"):
        rig.send("new_game", game="nobjects", players=["Ann", "Bo"])
    rig.send("new_game", game="nobjects", players=["Ann", "Bo"], options={"together": True})
    assert play_together(rig, 10) == ["easy"] * 4 + ["hard"] * 6 + ["challenging"] * 2
    rig.restart()
    assert (scores(rig), rig.game["prompt"]) == ([10, 10], "Together you got 10 of 12. A new best!")
    rig.send("set_score", name="Bo", score=9)
    rig.send("rematch")
    play_together(rig, 9)
    assert rig.game["prompt"] == "Together you got 9 of 12. Your best is 9."
    assert [(row["games"], row["wins"]) for row in rig.history.standings(OWNER)["players"]] == [(2, 1)] * 2
    rig.send("new_game", game="nobjects", players=["Ann", "Cy"], options={"together": True})
    assert rig.game["team"] == {"rounds": 12, "best": 0}


def test_a_child_is_held_at_the_easy_deck_also_in_a_rematch(game):
    game.send("set_score", name="Ann", score=5)
    assert game.game["level"] == "challenging"
    game.send("keep_easy", name="Ann")
    assert game.game["level"] == "easy"
    game.send("rematch")
    assert [player["name"] for player in game.game["players"] if player["easy"]] == ["Ann"]
    game.send("keep_easy", name="Ann", easy=False)
    game.send("rematch")
    assert not any(player["easy"] for player in game.game["players"])
    with pytest.raises(RefusedError, match="list of players"):
        game.send("new_game", game="nobjects", players=list("ABC"), options={"easy": ["Ann"]})


def test_the_drawer_swaps_their_word_once_a_round_and_neither_word_gets_out(game):
    game.send("set_die", face=2)
    first = game.send("reveal", ANN)["concept"]
    with pytest.raises(RefusedError, match="drawer's phone"):
        game.send("another_word", BO)
    game.send("another_word", ANN)
    second = game.send("reveal", ANN)["concept"]
    assert (second != first, game.game["face"], game.game["may_swap"]) == (True, 2, False)
    assert [word for word in (first, second) if word in everything_told(game, BO)] == []
    game.send("set_die", face=3)
    game.restart()
    with pytest.raises(RefusedError, match="once a round"):
        game.send("another_word", ANN)
    game.send("give_up")
    game.send("roll")
    game.send("another_word", BO)


def test_a_corrected_score_keeps_the_round_in_play_and_can_make_or_unmake_a_win(game):
    game.send("roll")
    concept = game.send("reveal", ANN)["concept"]
    game.send("set_score", name="Cy", score=5)
    assert (scores(game), game.send("reveal", ANN)["concept"]) == ([0, 0, 5], concept)
    game.send("guessed", name="Cy")
    game.send("set_score", name="Cy", score=5)
    assert (game.game["winners"], game.history.page(OWNER)["games"][0]["finished"]) == (None, False)
    for wrong in ({"name": "Cy", "score": 7}, {"name": "Di", "score": 1}, {"name": "Cy"}):
        with pytest.raises(RefusedError):
            game.send("set_score", **wrong)
    game.send("set_score", name="Bo", score=6)
    assert game.view["notices"][-1]["text"] == "Bo wins!"
    game.send("undo")
    assert game.history.replay(OWNER, 1)["steps"][-1]["text"] == "Cy's score was corrected to 5"


@pytest.mark.parametrize("game", [None, "nobs"])
def test_the_die_is_still_there_after_a_restart(rig, game):
    if game:
        rig.send("new_game", game=game, players=["Ann", "Bo"])
    rig.send("set_die", face=5)
    rig.restart()
    assert (rig.view["die"]["faces"], rig.view["die"]["source"]) == ([5], "typed")


def test_two_people_who_start_or_pause_the_timer_at_once_do_so_once(game):
    for tap, state in (("timer_start", "running"), ("timer_pause", "paused")):
        game.send(tap)
        game.wait(0.6)
        game.step(Press.TIMER)
        assert game.view["timer"]["state"] == state
    game.wait(1)
    for _ in range(2):
        game.step(Press.TIMER)
    assert game.view["timer"]["state"] == "running"


def test_after_the_game_roll_and_timer_are_a_die_and_a_timer(game):
    game.send("set_score", name="Bo", score=6)
    assert not game.view["die_or_timer_in_use"]
    game.step(Press.ROLL)
    game.step(Press.TIMER)
    game.wait(61)
    view = game.view
    assert (len(view["die"]["faces"]), view["timer"]["state"], view["die_or_timer_in_use"]) == (
        1,
        "done",
        True,
    )
    assert (game.game["winners"], game.game["undo"], game.cues[-1]) == (
        ["Bo"],
        "a corrected score",
        Cue.TIME_UP,
    )
    game.wait(30)
    assert not game.view["die_or_timer_in_use"]


def press(rig, *buttons):
    for button in buttons:
        rig.step(button)


def test_the_buttons_enter_a_late_guess_and_end_a_game(game):
    game.send("roll")
    run_out(game)
    press(game, Press.PASS, Press.PASS, Press.PASS, Press.ROLL)
    assert scores(game) == [1, 0, 1]
    press(game, Press.PASS, Press.PASS, Press.ROLL)
    assert game.view["mode"] == "idle"
    press(game, Press.PASS, Press.ROLL)
    assert (game.game["options"], len(game.game["players"])) == ({"boxed": True, "together": True}, 2)


def test_the_button_menu_closes_when_it_is_left_alone_or_a_phone_gets_there_first(game):
    game.send("roll")
    game.send("timer_start")
    press(game, Press.PASS)
    game.wait(21)
    assert (game.engine.menu, game.view["timer"]["state"]) == (None, "running")
    press(game, Press.PASS)
    game.send("guessed", name="Cy")
    press(game, Press.ROLL)
    assert (scores(game), game.view["timer"]["state"]) == ([1, 0, 1], "idle")
