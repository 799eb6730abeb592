"""Who did what, from arms and the pile alone. tests/field takes whole games through pixels."""

import math
import random

import pytest

from companion.decks.deck import load_deck
from companion.rules.nobs.moves import CannotPlay, Place
from companion.simulator.players import NAMES, play_game
from hardware.signals import Cue, Light, Press
from tests.rules.cards import ASSHOLE, BALLS, EIGHT_BALL, GREEN, HEAD, SHAFT
from tests.table.rig import OWNER
from vision.sightings import Pile, PileVisit, Visibility

SEATS = {"Ann": 180, "Bo": 270, "Cy": 0, "Di": 90}


def place_at(angle):
    return 0.5 + math.sin(math.radians(angle)) * 9 / 16, 0.5 - math.cos(math.radians(angle))


def lay(rig, name, card=SHAFT, cell=None):
    rig.wait(2)
    rig.lay(card, *(cell or (len(rig.cards), 0)), laid_from=place_at(SEATS[name]))


def draw(rig, name, took=0.8):
    rig.wait(2)
    rig.step(PileVisit(rig.now, place_at(SEATS[name]), took))


def show_pile(rig, state="seen"):
    rig.step(Pile(rig.now, (0.2, 0.5), state))


def standing(rig):
    return rig.game["next"], rig.hands


def told(rig, event):
    return [it.get("by") for it in rig.reports if it["event"] == event and it.get("about") != "seats"]


@pytest.fixture
def dealt(idle):
    show_pile(idle)
    idle.send("new_game", game="nobs", players=list(SEATS))
    return idle


@pytest.fixture
def seated(dealt):
    """After one round: it is Ann's go, and everyone holds five."""
    for name, card in zip(SEATS, (BALLS, SHAFT, SHAFT, SHAFT), strict=True):
        lay(dealt, name, card)
    return dealt


def test_the_first_round_shows_the_seats(seated):
    assert {seat["name"]: seat["angle"] for seat in seated.game["seats"]} == SEATS


def test_a_draw_in_turn_is_a_move_that_is_marked_and_can_be_undone_for_good(seated):
    draw(seated, "Ann")
    assert (standing(seated), told(seated, "drew")) == (("Bo", [6, 5, 5, 5]), ["Ann"])
    assert seated.game["tasks"] == []
    assert seated.history.export(OWNER, 1, "jsonl").endswith(b'{"cannot_play": true, "inferred": true}\n')
    seated.send("undo")
    draw(seated, "Cy")
    seated.restart()
    assert standing(seated) == ("Ann", [5, 5, 5, 5])


def test_touching_the_pile_out_of_turn_is_no_draw(seated):
    draw(seated, "Bo", took=0.7)
    assert (standing(seated), told(seated, "drew")) == (("Ann", [5, 5, 5, 5]), [])


@pytest.mark.parametrize("order", [("press", "draw"), ("draw", "press")])
def test_a_press_with_its_draw_is_one_move(seated, order):
    for deed in order:
        draw(seated, "Ann") if deed == "draw" else seated.step(Press.PASS)
    assert standing(seated) == ("Bo", [6, 5, 5, 5])
    draw(seated, "Bo")
    assert standing(seated) == ("Cy", [6, 6, 5, 5])


def test_a_press_long_after_a_draw_is_the_next_players(seated):
    draw(seated, "Ann")
    seated.wait(30)
    seated.step(Press.PASS)
    assert standing(seated) == ("Cy", [6, 6, 5, 5])


def test_a_press_made_while_a_card_waits_to_be_read_comes_after_it(seated):
    seated.wait(2)
    seated.put(SHAFT, 4, since=seated.now)
    seated.wait(1)
    seated.step(Press.PASS)
    seated.look()
    assert standing(seated) == ("Cy", [4, 6, 5, 5])


def test_the_eight_balls_draws_come_in_any_order_and_the_forgetful_are_reminded(seated):
    lay(seated, "Ann", HEAD)
    lay(seated, "Bo", EIGHT_BALL)
    draw(seated, "Ann")
    draw(seated, "Cy")
    seated.wait(6)
    assert standing(seated) == ("Cy", [5, 4, 6, 6])
    assert seated.game["tasks"][-1] == "Di: you still owe a card"
    draw(seated, "Di")
    assert "owe" not in str(seated.game["tasks"])
    draw(seated, "Cy")
    assert standing(seated) == ("Di", [5, 4, 7, 6])


def test_whoever_draws_after_the_asshole_is_its_victim(seated):
    lay(seated, "Ann", ASSHOLE, (0, 3))
    assert told(seated, "asked") == []
    draw(seated, "Bo")
    assert (standing(seated), told(seated, "asked")) == (("Bo", [4, 6, 5, 5]), [])


def test_a_victim_who_is_not_seen_is_asked_for(seated):
    lay(seated, "Ann", ASSHOLE, (0, 3))
    seated.wait(20)
    assert (seated.questions, len(told(seated, "asked"))) == (["victim"], 1)


def test_an_asshole_clear_of_the_board_from_another_seat_is_no_move(seated):
    lay(seated, "Cy", ASSHOLE, (0, 3))
    assert (len(seated.board), seated.pending, seated.light) == (4, {}, Light.LEGAL)


def test_with_the_pile_hidden_a_later_seat_means_that_those_between_drew(seated):
    show_pile(seated, "hidden")
    lay(seated, "Cy")
    assert (standing(seated), seated.light, seated.questions) == (("Di", [6, 6, 4, 5]), Light.LEGAL, [])
    seated.lift((4, 0))
    assert standing(seated) == ("Ann", [5, 5, 5, 5])


@pytest.mark.parametrize(("pile", "hands"), [("seen", [1, 5, 5, 5]), ("hidden", [1, 6, 6, 6])])
def test_one_answer_mends_the_counts_even_after_whole_rounds_went_unseen(dealt, pile, hands):
    show_pile(dealt, pile)
    for name, card in zip(SEATS, (BALLS, SHAFT, SHAFT, SHAFT), strict=True):
        lay(dealt, name, card)
    dealt.send("set_hand", name="Ann", size=1)
    dealt.wait(20)
    lay(dealt, "Ann")
    dealt.answer("No, 1 left")
    assert (standing(dealt), dealt.questions) == (("Bo", hands), [])


def test_with_the_pile_empty_a_long_silence_asks_whether_everyone_is_stuck(seated):
    seated.send("set_hand", name="Ann", size=5 + seated.game["pile"])
    seated.wait(40)
    assert seated.questions == []
    seated.wait(10)
    seated.answer("Yes, nobody can play")
    seated.answer("Yes")
    assert seated.game["winners"] == ["Bo", "Cy", "Di"]


def test_a_foul_from_a_later_seat_is_that_players(seated):
    show_pile(seated, "hidden")
    lay(seated, "Bo", GREEN)
    assert seated.game["prompt"].startswith("Bo: take that card back")


def test_out_of_turn_is_amber_and_a_word_until_the_card_is_taken_back(seated):
    lay(seated, "Bo")
    seated.wait(5)
    assert (seated.light, Cue.FOUL in seated.cues, told(seated, "drew")) == (Light.UNSURE, False, [])
    assert seated.game["verdict"]["text"] == "That card came from Bo's seat, but it was Ann's go."
    seated.lift((4, 0))
    assert (standing(seated), seated.questions) == (("Ann", [5, 5, 5, 5]), [])


@pytest.mark.parametrize(
    ("answer", "after"),
    [("Yes, Ann picked up", ("Cy", [6, 4, 5, 5])), ("It was Ann's card", ("Bo", [4, 5, 5, 5]))],
)
def test_out_of_turn_takes_one_tap(seated, answer, after):
    lay(seated, "Bo")
    seated.answer(answer)
    assert (standing(seated), seated.questions, seated.light) == (after, [], Light.LEGAL)


@pytest.mark.parametrize(("took", "player", "hands"), [(0.8, "Ann", [4, 5, 5, 5]), (0.1, "Bo", [6, 4, 5, 5])])
def test_the_next_card_mends_a_wrong_guess_about_a_draw(seated, took, player, hands):
    draw(seated, "Ann", took)
    lay(seated, player)
    assert (seated.hands, seated.light) == (hands, Light.LEGAL)


@pytest.mark.parametrize("mend", [("played_by", {"name": "Di"}), ("set_seat", {"name": "Bo", "angle": 270})])
def test_one_tap_mends_a_first_name_who_had_no_balls(dealt, mend):
    dealt.says_who_began = False
    for name, card in (("Bo", BALLS), ("Cy", SHAFT), ("Di", SHAFT)):
        lay(dealt, name, card)
    dealt.send(mend[0], **mend[1])
    assert standing(dealt) == ("Ann", [6, 5, 5, 5])


def test_people_who_change_places_say_so_with_one_tap(seated):
    for name in SEATS:
        lay(seated, name)
    seated.send("set_seat", name="Ann", angle=SEATS["Cy"])
    draw(seated, "Cy")  # Ann's arm, from Cy's old seat
    assert standing(seated) == ("Bo", [5, 4, 4, 4])


def test_seats_and_draws_survive_a_restart(seated):
    draw(seated, "Ann")
    seated.restart()
    seated.look()
    show_pile(seated)
    draw(seated, "Bo")
    assert standing(seated) == ("Cy", [6, 6, 5, 5])


def test_a_rematch_knows_the_seats_and_so_who_had_no_balls(seated):
    seated.send("end_game")
    seated.lift(*list(seated.cards))
    seated.send("new_game", game="nobs", players=list(SEATS), first="Bo")
    lay(seated, "Cy", BALLS)
    assert standing(seated) == ("Di", [6, 5, 6, 6])


def test_the_setting_turns_it_all_off(seated):
    seated.send("change_settings", follow_turns=False)
    draw(seated, "Ann")
    lay(seated, "Cy")
    assert (standing(seated), seated.game["seats"], seated.questions) == (("Bo", [4, 5, 5, 5]), [], [])


def test_blindness_has_its_own_light_and_words_and_clears_by_itself(seated):
    seated.step(Visibility("hand", seated.now, (4, 0)))
    assert (seated.light, seated.view["blind"]["why"]) == (Light.BLIND, "hand")
    assert seated.game["covered"]["cell"] == [4, 0]
    seated.step(Visibility(None, seated.now))
    assert (seated.light, seated.view["blind"], seated.game["covered"]) == (Light.LEGAL, None, None)
    assert [report["event"] for report in seated.reports[-2:]] == ["blind", "clear"]


@pytest.mark.parametrize("seed", range(7))
def test_whole_games_with_stray_touches_and_faint_draws(rig, seed):
    chance, count = random.Random(seed), 2 + seed
    angles = [(seat + chance.uniform(-0.15, 0.15)) * 360 / count * (-1) ** seed for seat in range(count)]

    def arm(player):
        rig.wait(2)
        return place_at(chance.gauss(angles[player], 5))

    def visit(player, took):
        seat = arm(player)
        rig.step(PileVisit(rig.now, seat, took))

    games = (list(play_game(load_deck(None).cards, count, deal)) for deal in range(10 * seed, 999))
    turns = next(turns for turns in games if isinstance(turns[0].move, Place))[:40]
    while not isinstance(turns[-1].move, Place) or turns[-1].after.effects.draws:
        turns.pop()
    show_pile(rig)
    rig.send("new_game", game="nobs", players=list(NAMES[:count]))
    for turn in turns:
        if isinstance(turn.move, Place):
            laid = turn.move.placement
            rig.lay(laid.card.id, *laid.cell, laid.rotation, laid_from=arm(turn.before.turn))
        if isinstance(turn.move, Place | CannotPlay):
            for player, _ in chance.sample(turn.after.effects.draws, len(turn.after.effects.draws)):
                visit(player, chance.choice([0.3, 0.5, 0.9]))
        if chance.random() < 0.1:
            visit(chance.randrange(count), 0.2)
    assert rig.hands == list(turns[-1].after.hands)
    assert (rig.game["next"], Cue.FOUL in rig.cues) == (turns[-1].after.next, False)


def test_a_table_whose_draws_go_unseen_is_told_so_once(seated):
    show_pile(seated, "hidden")
    for name in ("Bo", "Di"):
        lay(seated, name)
    said = [each["text"] for each in seated.view["announcements"]]
    assert sum("Put the pile in my picture" in text for text in said) == 1


def test_a_misread_arm_that_is_put_right_does_not_move_the_seats(seated):
    lay(seated, "Bo")
    seated.answer("It was Ann's card")
    assert standing(seated) == ("Bo", [4, 5, 5, 5])
    assert [round(seat["angle"]) for seat in seated.game["seats"]] == list(SEATS.values())


def test_a_draw_by_an_unseen_arm_is_the_players_in_turn(seated):
    seated.step(PileVisit(seated.now, None, 0.5))
    lay(seated, "Bo")
    assert (standing(seated), seated.questions) == (("Cy", [6, 4, 5, 5]), [])


def test_no_foul_is_called_and_no_card_lifted_while_the_picture_is_spoilt(seated):
    seated.step(Visibility("dark", seated.now))
    seated.lift((3, 0))
    seated.lay(GREEN, 1, 1)
    seated.wait(5)
    assert (len(seated.board), seated.light, Cue.FOUL in seated.cues) == (4, Light.BLIND, False)
    seated.step(Visibility(None, seated.now))
    assert (len(seated.board), seated.light) == (3, Light.FOUL)


def test_the_eight_balls_draws_are_not_passes_though_only_they_reveal_the_pile(seated):
    show_pile(seated, "unknown")
    lay(seated, "Ann", HEAD)
    lay(seated, "Bo", EIGHT_BALL)
    draw(seated, "Cy")
    show_pile(seated)
    draw(seated, "Di")
    draw(seated, "Ann")
    assert standing(seated) == ("Cy", [5, 4, 6, 6])


def test_a_later_touch_of_the_pile_does_not_change_the_assholes_victim(seated):
    lay(seated, "Ann", ASSHOLE, (0, 3))
    draw(seated, "Di", took=0.4)
    lay(seated, "Bo", cell=(4, 0))
    draw(seated, "Bo", took=0.5)
    assert seated.hands == [4, 4, 5, 6]


def test_one_missed_draw_does_not_make_a_recount_everyones(seated):
    lay(seated, "Bo")
    seated.answer("Yes, Ann picked up")
    seated.send("set_hand", name="Cy", size=1)
    lay(seated, "Cy")
    seated.answer("No, 2 left")
    assert seated.hands == [6, 4, 2, 5]


def test_a_card_that_seems_to_go_for_a_moment_is_not_asked_about_aloud(seated):
    seated.lift((1, 0))
    seated.wait(1)
    seated.lay(SHAFT, 1)
    assert told(seated, "asked") == []
    seated.lift((1, 0))
    seated.wait(3)
    assert len(told(seated, "asked")) == 1


def leave_in_pile(rig, cards):
    rig.send("set_hand", name="Di", size=5 + rig.game["pile"] - cards)


@pytest.mark.parametrize(("state", "pile"), [("gone", 0), ("hidden", 1)])
def test_a_pile_that_runs_out_shows_that_a_doubtful_touch_took_its_last_card(seated, state, pile):
    leave_in_pile(seated, 1)
    draw(seated, "Ann", took=0.1)
    show_pile(seated, state)
    seated.restart()
    assert seated.game["pile"] == pile


def test_a_pile_that_is_carried_off_and_back_has_lost_no_card(seated):
    leave_in_pile(seated, 1)
    draw(seated, "Ann", took=0.1)
    show_pile(seated, "gone")
    show_pile(seated)
    assert (seated.game["pile"], seated.game["next"]) == (1, "Ann")


def test_a_count_that_is_put_right_during_play_changes_nothing_else(seated):
    leave_in_pile(seated, 0)
    seated.wait(2)
    seated.lay(SHAFT, 4, 0, laid_from=place_at(225))
    seated.send("set_hand", name="Bo", size=4)
    assert (seated.game["next"], seated.hands[:2]) == ("Bo", [4, 4])
