"""What the caller says, and what the box's buttons answer."""

from base64 import b64decode

import cv2
import numpy as np
import pytest

from companion.table.commands import RefusedError
from hardware.signals import Cue, Press
from tests.rules.cards import BALLS, EIGHT_BALL, GREEN, HEAD, REVERSE, SHAFT, SKIP
from tests.table.rig import CHILD, OWNER, PLAYER
from tests.table.test_turns import SEATS, draw, lay, show_pile
from vision.sightings import View, Visibility


def heard(rig, actor=OWNER):
    """The lines that still hold, of those said since this was last asked, without the jokes."""
    last, lines = getattr(rig, "last_heard", 0), rig.view_of(actor)["announcements"]
    rig.last_heard = rig.room.announcements.last_id
    jokes = {line.id for line in rig.room.announcements.lines if line.topic == "banter"}
    return [
        line["text"] for line in lines if line["id"] > last and not (line["stale"] or line["id"] in jokes)
    ]


def answer(rig, button):
    rig.wait(1)
    rig.step(button)


def test_each_card_brings_what_people_must_do_and_whose_go_it_is(nobs):
    assert heard(nobs) == ["On the box, Ann is 1, Bo is 2 and Cy is 3.", "Ann's go: balls to start."]
    nobs.lay(EIGHT_BALL, 0)
    assert heard(nobs) == ["Bo and Cy: pick up one.", "Bo's go."]
    nobs.lay(SKIP, 1)
    assert heard(nobs) == ["Cy: miss a go.", "Ann's go."]
    nobs.lay(REVERSE, 2)
    assert heard(nobs) == ["Play now goes the other way.", "Cy's go."]
    nobs.step(Press.PASS)
    assert heard(nobs) == ["Cy picks up one.", "Bo's go."]
    nobs.lay(HEAD, 3)
    assert heard(nobs) == ["Nob finished: 4 cards long!", "Ann's go: new balls, please."]
    assert nobs.cues == [Cue.ALL_DRAW, Cue.SKIP, Cue.REVERSE, Cue.FANFARE]
    said = nobs.room.announcements.lines
    nobs.wait(60)
    nobs.look()
    assert nobs.room.announcements.lines is said
    assert nobs.view_of(CHILD)["announcements"] == []


def test_a_foul_is_said_with_the_buzzer_and_goes_stale_when_it_is_lifted(nobs):
    nobs.lay(BALLS, 0)
    heard(nobs)
    nobs.lay(GREEN, 1)
    assert (heard(nobs) == []) == (Cue.FOUL not in nobs.cues)
    nobs.wait(3)
    nobs.lift((1, 0))
    foul, _joke, turn = nobs.view["announcements"][-3:]
    assert (foul["text"], foul["stale"]) == (
        "Foul, Bo! Its green left edge touches pink. Take it back.",
        True,
    )
    assert (turn["text"], turn["stale"], nobs.game["tried"]) == ("Bo's go.", False, None)


def plain(*colour):
    return np.full((48, 48, 3), colour, np.uint8)


@pytest.mark.parametrize("camera_turned", [False, True])
def test_a_foul_is_replayed_to_adults_with_only_the_cards_in_question_until_the_next_move(
    nobs, camera_turned
):
    blue, green, grey = (255, 0, 0), (0, 255, 0), (128, 128, 128)
    foul = plain(*green)
    foul[:, :8] = 0  # the edge that touches the shaft
    cards = [(BALLS, plain(*grey)), (SHAFT, plain(*blue)), (GREEN, foul)]
    for column, (card, picture) in enumerate(cards[:2]):
        nobs.lay(card, column, picture=picture)
    if camera_turned:
        nobs.cards, nobs.grid = {}, nobs.grid + 1
        for row, (card, picture) in enumerate(cards):
            nobs.put(card, 0, row, 90, picture=np.rot90(picture, -1))
            if row:
                nobs.look()
    else:
        nobs.lay(GREEN, 2, picture=foul)
    nobs.wait(4)
    nobs.lift(list(nobs.cards)[-1])
    replay = nobs.game["foul_replay"]
    picture = cv2.imdecode(np.frombuffer(b64decode(replay["jpeg"]), np.uint8), cv2.IMREAD_COLOR)
    assert (picture.shape[:2], replay["text"]) == ((184, 344), "Its green left edge touches pink.")
    across = picture[92, [60, 132, 160, 184, 212, 280]]
    assert np.abs(across - np.array([blue, (40, 30, 230), blue, (0, 0, 0), (40, 30, 230), green])).max() < 70
    assert replay["jpeg"][-60:] not in str(nobs.view_of(CHILD))
    assert not any(replay["jpeg"][-60:].encode() in path.read_bytes() for path in nobs.home.glob("games.*"))
    nobs.step(Press.PASS)
    assert nobs.game["foul_replay"] is None


def test_a_tapped_foul_is_shown_to_all_until_the_next_move(nobs):
    nobs.lay(BALLS, 0)
    with pytest.raises(RefusedError):
        nobs.send("place", id=GREEN, cell=[1, 0], rotation=0)
    assert heard(nobs)[-1] == "Foul! Bo tried a green shaft. Its green left edge touches pink."
    assert (nobs.game["tried"]["id"], nobs.game["tried"]["cell"]) == (GREEN, [1, 0])
    nobs.step(Press.PASS)
    assert nobs.game["tried"] is None


def test_a_second_thought_is_said_once_and_a_guess_is_not_told(idle):
    show_pile(idle)
    idle.send("new_game", game="nobs", players=list(SEATS))
    for name, card in zip(SEATS, (BALLS, SHAFT, SHAFT, SHAFT), strict=True):
        lay(idle, name, card)
    heard(idle)
    lay(idle, "Bo")
    assert heard(idle) == ["That card came from Bo's seat, but it was Ann's go."]
    answer(idle, Press.ROLL)
    assert (heard(idle)[-1], idle.hands) == ("Cy's go.", [6, 4, 5, 5])
    draw(idle, "Cy", took=0.6)
    assert heard(idle) == ["Cy picks up one.", "Di's go."]
    lay(idle, "Cy")
    assert heard(idle) == ["On second thoughts, Cy did not pick up.", "Di's go."]


def test_what_cannot_be_seen_is_said_once(idle):
    idle.step(Visibility("dark", 0))
    assert heard(idle) == []
    idle.send("new_game", game="nobs", players=["Ann", "Bo"])
    assert heard(idle, CHILD) == ["I cannot see. It is too dark. Switch on a lamp."]
    idle.step(Visibility(None, 0))
    idle.put(BALLS, 0)
    for near_edge in (True, False, True):
        idle.step(View(dict(idle.cards), 0, idle.in_picture, near_edge=near_edge))
    assert sum("edge" in line for line in heard(idle)) == idle.cues.count(Cue.EDGE) == 1


def test_the_buttons_deny_a_win_confirm_one_and_start_a_rematch(nobs):
    nobs.lay(BALLS, 0)
    nobs.send("set_hand", name="Bo", size=1)
    assert "Last card, Bo!" in heard(nobs)
    nobs.lay(HEAD, 1)
    assert heard(nobs)[-1] == "Was that Bo's last card? Press roll for yes, or timer for no."
    answer(nobs, Press.TIMER)
    assert (nobs.hands[1], nobs.session.activity.seat) == (1, 3)
    nobs.send("undo")
    answer(nobs, Press.ROLL)
    nobs.step(Press.ROLL)
    nobs.step(Press.TIMER)
    assert (nobs.game["winners"], len(nobs.view["die"]["faces"])) == (["Bo"], 1)
    assert nobs.view["timer"]["state"] == "running"
    summary = nobs.history.replay(OWNER, 1)["summary"]
    assert summary == nobs.game["summary"]
    assert (summary["longest_nob"], summary["chodes"]) == ({"cards": 2, "by": "Bo"}, ["Bo"])
    assert [(row["name"], row["place"]) for row in summary["order"]] == [("Bo", 1), ("Ann", 2), ("Cy", 3)]
    nobs.lift(*nobs.cards)
    nobs.step(Press.PASS)
    nobs.step(Press.ROLL)
    nobs.restart()
    assert (nobs.game["next"], nobs.game["seat_in_turn"]) == ("Bo", 2)


def test_the_names_outlast_a_game_that_the_buttons_end(nobs):
    for column, card in enumerate((BALLS, SHAFT, SHAFT, SHAFT)):
        nobs.lay(card, column)
    nobs.lift(*nobs.cards)
    answer(nobs, Press.ROLL)
    assert nobs.view["mode"] == "idle"
    nobs.lay(BALLS, 9)
    assert (nobs.game["next"], nobs.hands) == ("Cy", [5, 6, 6])


def test_a_round_of_nobjects_and_its_secret(rig):
    rig.send("new_game", game="nobjects", players=["Ann", "Bo", "Cy"], options={"shared-phone": True})
    assert heard(rig, CHILD) == ["Ann draws, from the easy deck."]
    rig.send("set_die", face=2)
    concept = rig.send("reveal")["concept"]
    rig.send("timer_start")
    rig.wait(55)
    assert heard(rig) == ["Ann rolled 2. Everyone else: guess!", "Ten seconds."]
    rig.wait(5)
    ended, word, turn = heard(rig)
    assert (ended, word) == ("Time ran out on Ann's drawing.", f"It was: {concept}.")
    assert turn == "Bo draws, from the easy deck."
    rig.send("undo")
    assert concept not in str(rig.view["announcements"])
    rig.send("guessed", name="Cy")
    assert "A point each: Ann has 1 and Cy has 1." in heard(rig)


def test_one_page_is_the_voice(nobs):
    nobs.send("set_voice", PLAYER, page="television", level="everything")
    nobs.send("set_voice", PLAYER, page="phone", level="essentials")
    nobs.send("set_voice", PLAYER, page="television", level="off")
    for actor, page, level in ((CHILD, "toy", "everything"), (PLAYER, "x" * 65, "off"), (PLAYER, "a", [])):
        with pytest.raises(RefusedError):
            nobs.send("set_voice", actor, page=page, level=level)
    assert nobs.view["voice"] == {"page": "phone", "level": "essentials"}
