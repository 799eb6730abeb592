"""No winner is named on a guess: the seats, the counts at the end, and putting either right."""

import pytest

from companion.decks.kept import find_kept
from companion.decks.library import Library
from companion.table.commands import RefusedError
from hardware.signals import Cue, Light, Press
from tests.rules.cards import ASSHOLE, BALLS, GREEN, HEAD, SHAFT
from tests.table.rig import OWNER, PLAYER
from tests.table.test_caller import answer, heard
from tests.table.test_turns import SEATS, dealt, draw, lay, seated, show_pile, standing, told  # noqa: F401
from tests.waiting import wait_for
from vision.sightings import CameraMoved


def caption(rig):
    return " ".join(line["text"] for line in rig.view["announcements"] if not line["stale"])


def wins(rig):
    return {row["name"]: row["wins"] for row in rig.history.standings(OWNER)["players"] if row["wins"]}


@pytest.fixture
def table(request):
    """After one round: it is Ann's go, and everyone holds five."""
    return request.getfixturevalue("seated")


@pytest.fixture
def passed(request):
    """Ann had no balls and said so. Bo began, Cy fouled, and nobody has answered the box."""
    rig = request.getfixturevalue("dealt")
    rig.says_who_began = False
    lay(rig, "Bo", BALLS)
    lay(rig, "Cy", GREEN)
    rig.wait(2)
    rig.lift((1, 0))
    for name in ("Cy", "Di", "Ann"):
        lay(rig, name)
    return rig


def test_the_first_card_asks_once_who_laid_it_and_play_goes_on(passed):
    assert [it["about"] for it in passed.reports if it["event"] == "asked"] == ["seats"]
    assert (passed.questions, passed.light, len(passed.board)) == (["seats"], Light.LEGAL, 4)
    draw(passed, "Bo")
    passed.answer("Bo")
    assert (standing(passed), passed.questions) == (("Cy", [5, 6, 5, 5]), [])
    assert {seat["name"]: seat["angle"] for seat in passed.game["seats"]} == SEATS
    story = [step["text"] for step in passed.history.replay(OWNER, 1)["steps"]]
    assert [text.split(" a ")[0] for text in story[2:4]] == ["Cy tried", "Cy played"]
    passed.send("undo")
    assert (passed.questions, passed.session.host.match.fouls[0]["by"]) == (["seats"], "Bo")


def test_names_reach_no_result_and_no_later_game_until_the_seats_are_answered(passed):
    passed.send("set_hand", name="Ann", size=1)
    lay(passed, "Bo", HEAD)
    passed.send("confirm_result")
    assert (passed.game["winners"], passed.view["tonight"], wins(passed)) == (None, [], {})
    assert (passed.questions, "win" in caption(passed), Cue.WIN in passed.cues) == (["seats"], False, False)
    assert passed.history.export(OWNER, None, "csv").count(b"\n") == 1
    passed.send("rematch")
    passed.lift(*list(passed.cards))
    lay(passed, "Bo", BALLS)
    assert passed.questions == ["seats"]


def test_the_seats_can_be_answered_after_the_result(dealt):  # noqa: F811
    dealt.says_who_began = False
    for turn, card in enumerate((BALLS, *[SHAFT] * 19, HEAD)):
        lay(dealt, list(SEATS)[(turn + 2) % 4], card)
    dealt.send("confirm_result")
    dealt.restart()
    dealt.answer("Cy")
    dealt.wait(1)
    assert (dealt.game["winners"], wins(dealt), "Cy wins!" in caption(dealt)) == (["Cy"], {"Cy": 1}, True)


def test_the_buttons_say_who_began(dealt):  # noqa: F811
    dealt.says_who_began = False
    lay(dealt, "Cy", BALLS)
    assert heard(dealt)[-1] == "Who laid the first card? Was it Ann? Press roll for yes, or timer for no."
    for press, pips in ((Press.TIMER, 2), (Press.TIMER, 3), (Press.ROLL, 4)):
        answer(dealt, press)
        assert dealt.game["seat_in_turn"] == pips
    assert (standing(dealt), dealt.questions) == (("Di", [6, 6, 5, 6]), [])


@pytest.mark.parametrize(
    ("between", "arms", "asked"),
    [
        (None, ("Bo", "Cy", "Di", "Ann", "Bo"), []),
        (None, ("Cy", "Di", "Ann", "Bo", "Cy"), []),
        (None, ("Bo", "Ann", "Di", "Cy", "Bo"), ["seats"]),
        ("many corrections", ("Bo",), ["seats"]),
        ("a night", ("Bo",), ["seats"]),
        ("a moved camera", ("Bo",), ["seats"]),
    ],
)
def test_a_rematch_asks_only_if_the_seats_may_have_changed(table, between, arms, asked):
    table.send("set_hands", hands={"Ann": 1 if between == "many corrections" else 4})
    table.send("rematch")
    table.lift(*list(table.cards))
    table.says_who_began = False
    table.now += 8 * 3600 * (between == "a night")
    table.step(CameraMoved(table.now, None) if between == "a moved camera" else None)
    for number, name in enumerate(arms):
        lay(table, name, SHAFT if number else BALLS)
    assert table.questions == asked


def test_a_stalemate_asks_for_the_counts_and_names_nobody_until_then(table):
    draw(table, "Ann")
    lay(table, "Bo")
    table.send("call_stalemate")
    (asked,) = table.game["questions"]
    assert (
        asked["text"] == "Stalemate. Count your cards. I make it Ann 6, Bo 4, Cy 5 and Di 5. Is that right?"
    )
    assert (asked["about"], table.game["winners"], "win" in caption(table)) == ("ending", None, False)
    answer(table, Press.ROLL)
    assert wins(table) == {"Bo": 1}


def test_counts_entered_together_decide_even_with_the_pile_empty(table):
    table.send("set_hand", name="Di", size=5 + table.game["pile"])
    table.send("call_stalemate")
    table.send("set_hands", hands={"Ann": 6, "Bo": 6}, confirm=True)
    assert (table.hands[:3], table.hands[3] > 50, table.game["winners"]) == ([6, 6, 5], True, ["Cy"])


def test_two_buttons_correct_a_stalemates_counts(table):
    table.send("call_stalemate")
    no, yes = Press.TIMER, Press.ROLL
    for press in (no, yes, no, yes, no, no, yes, yes):
        answer(table, press)
    assert (table.hands, table.game["winners"]) == ([5, 6, 4, 5], ["Cy"])


@pytest.mark.parametrize("hands", [{"Ann": 70}, {"Zed": 1}, {"Ann": -1}, [1, 2], {"Ann": "3"}])
def test_impossible_counts_are_refused(table, hands):
    with pytest.raises(RefusedError):
        table.send("set_hands", hands=hands)
    assert table.hands == [5, 5, 5, 5]


def test_true_counts_are_taken_though_an_unread_move_was_no_card(table):
    table.lay(SHAFT, 4, sure=False)
    table.send("set_hands", hands={"Ann": 55, "Bo": 5, "Cy": 5, "Di": 5})
    assert (table.hands, table.game["pile"]) == ([55, 5, 5, 5], 0)


def test_a_stalemate_waits_for_the_assholes_victim(table):
    lay(table, "Ann", ASSHOLE, (0, 1))
    table.send("call_stalemate")
    with pytest.raises(RefusedError, match="victim"):
        table.send("confirm_result")
    assert table.questions == ["victim"]


def test_a_last_card_can_be_somebody_elses(table):
    table.send("set_hand", name="Ann", size=1)
    lay(table, "Ann", HEAD)
    table.answer("That was not Ann's card")
    assert (table.questions, table.session.host.game.ending) == (["turn"], None)
    table.answer("Bo")
    assert (standing(table), table.questions) == (("Cy", [2, 4, 5, 5]), [])


def test_under_blue_balls_the_first_out_wins_only_once_somebody_says_so(idle):
    idle.send("new_game", game="nobs", players=["Ann", "Bo", "Cy"], options={"blue-balls": True})
    idle.send("set_hand", name="Bo", size=1)
    idle.lay(BALLS, 0)
    idle.lay(HEAD, 1)
    assert (wins(idle), "wins" in caption(idle)) == ({}, False)
    idle.answer("Yes")
    assert (wins(idle), "Bo wins!" in caption(idle)) == ({"Bo": 1}, True)


@pytest.fixture
def won(table):
    table.send("set_hand", name="Ann", size=1)
    lay(table, "Ann", HEAD)
    table.answer("Yes")
    return table


@pytest.mark.parametrize(
    ("command", "arguments"),
    [
        ("missed_draw", {"name": "Ann"}),
        ("correct_card", {"id": SHAFT, "cell": [4, 0], "rotation": 0}),
        ("set_hands", {"hands": {"Ann": 2}}),
        ("played_by", {"name": "Bo"}),
    ],
)
def test_a_false_win_can_be_corrected_after_it_was_confirmed(won, command, arguments):
    assert won.send("missed_draws")["outcomes"]
    won.send(command, **arguments)
    assert (won.game["winners"], wins(won), "wins" in caption(won)) == (None, {}, False)
    won.send("undo")
    assert wins(won) == {"Ann": 1}


def test_blue_balls_is_offered_once(won):
    assert won.game["may_vote_blue_balls"]
    won.send("blue_balls")
    lay(won, "Bo", BALLS)
    won.send("call_stalemate")
    won.answer("Yes")
    assert (won.game["winners"], won.game["may_vote_blue_balls"]) == (["Ann"], False)


def test_captions_do_not_outlive_their_corrections_or_their_game(idle):
    idle.send("new_game", game="nobs", players=["Ann", "Bo"], options={"camera": False})
    idle.send("place", id=BALLS, cell=[0, 0], rotation=0)
    idle.send("cannot_play")
    idle.send("set_hand", name="Bo", size=1)
    assert ("Last card, Bo!" in caption(idle), "picks up" in caption(idle)) == (True, False)
    idle.send("set_hand", name="Bo", size=7)
    idle.send("call_stalemate")
    assert ("Last card" in caption(idle), "Ann wins!" in caption(idle)) == (False, True)
    idle.send("set_hand", name="Bo", size=2)
    assert ("Ann wins!" in caption(idle), "Bo wins!" in caption(idle)) == (False, True)
    idle.send("end_game")
    assert caption(idle) == ""


def test_nobody_on_their_last_card_is_asked_for_balls(table):
    table.send("set_hand", name="Bo", size=1)
    lay(table, "Ann", HEAD)
    assert heard(table)[-1] == "Bo's go."


def test_a_count_stepped_to_none_and_back_costs_no_turn(table):
    for size in (1, 0, 1):
        table.send("set_hand", name="Ann", size=size)
    assert standing(table) == ("Ann", [1, 5, 5, 5])


def test_undoing_a_count_leaves_no_debt_and_the_next_draw_counts(table):
    draw(table, "Ann")
    table.send("set_hand", name="Ann", size=4)
    table.send("undo")
    table.wait(10)
    assert "owe" not in caption(table)
    draw(table, "Bo")
    assert standing(table) == ("Cy", [6, 6, 5, 5])


def test_a_card_taken_from_another_hand_is_announced(table):
    table.send("set_hand", name="Di", size=5 + table.game["pile"])
    table.send("set_hand", name="Ann", by=1)
    assert "out of another hand" in table.view["notices"][-1]["text"]


def test_a_doubtful_draw_is_not_told_until_the_next_card_shows_it(table):
    draw(table, "Ann", took=0.2)
    assert (table.game["next"], told(table, "drew"), table.game["players"][0]["sure"]) == ("Ann", [], False)
    lay(table, "Bo")
    assert (standing(table), told(table, "drew")) == (("Cy", [6, 4, 5, 5]), ["Ann"])


def test_a_card_that_is_handed_over_is_the_draw_of_whoever_is_due_one(table):
    lay(table, "Ann")
    draw(table, "Di", took=0.97)
    lay(table, "Cy")
    assert (table.hands, told(table, "drew"), table.questions) == ([4, 6, 4, 5], ["Bo"], [])


@pytest.mark.parametrize("camera", [True, False])
def test_the_house_rule_gives_a_foul_a_penalty_card(idle, camera):
    show_pile(idle)
    idle.send("new_game", game="nobs", players=list(SEATS), options={"penalty-card": True, "camera": camera})
    idle.send("place", id=BALLS, cell=[0, 0], rotation=0)
    if camera:
        idle.lay(BALLS, 0)
        lay(idle, "Bo", GREEN)
        idle.wait(2)
        assert "Take it back, and pick up one." in caption(idle)
        draw(idle, "Bo", took=0.9)
        idle.lift((1, 0))
    else:
        with pytest.raises(RefusedError):
            idle.send("place", id=GREEN, cell=[1, 0], rotation=0)
    assert standing(idle) == ("Bo", [5, 7, 6, 6])
    assert idle.history.replay(OWNER, 1)["steps"][-1]["text"] == "Bo picked up a penalty card"


def test_a_game_that_lost_its_copy_of_the_deck_to_a_power_cut_makes_it_again(nobs):
    token, kept = nobs.game["deck"], nobs.home / "kept"
    wait_for((kept / token / "deck.toml").exists)
    kept.rename(nobs.home / "lost")
    nobs.restart()
    wait_for((kept / token / "deck.toml").exists)
    Library(nobs.home).delete(nobs.room.settings.deck)
    assert find_kept(nobs.home, token).name == "Test"


def test_deleting_everything_leaves_no_name_on_the_disk(won):
    won.send("take_seat", PLAYER, name="Ann")
    won.room.notes["seat angles"] = {"Ann": 90}  # as release 2 kept them
    won.send("delete_history", all=True)
    with won.store.reading() as database:
        assert "Ann" not in str(database.execute("SELECT * FROM notes").fetchall())
