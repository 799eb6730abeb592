"""Games whose players are not known at the start, or do not stay the same."""

import json

import pytest

from companion.cli import main
from companion.table.commands import RefusedError
from hardware.signals import Press
from tests.rules.cards import BALLS, GREEN, HEAD, SHAFT, SKIP
from tests.table.rig import OWNER, PLAYER
from tests.table.test_caller import answer
from tests.table.test_turns import SEATS, draw, lay, show_pile, standing


def names(rig):
    return [player["name"] for player in rig.game["players"]]


def rounds(rig, *arms):
    for name in arms:
        lay(rig, name, SHAFT if rig.cards else BALLS)


@pytest.fixture
def three(idle):
    show_pile(idle)
    idle.send("new_game", game="nobs", players=["Ann", "Bo", "Di"])
    rounds(idle, "Ann", "Bo", "Di")
    return idle


def replayed(rig, tmp_path, capsys):
    (log := tmp_path / "game.jsonl").write_bytes(rig.history.export(OWNER, 1, "jsonl"))
    assert main(["replay", str(log), "--json"]) == 0
    return json.loads(capsys.readouterr().out.splitlines()[-1])


def test_a_newcomer_takes_six_cards_and_their_turn(three, tmp_path, capsys):
    pile = three.game["pile"]
    three.send("add_player", name="Cy", after="Bo")
    draw(three, "Cy")
    rounds(three, "Ann", "Bo", "Cy")
    three.restart()
    assert (names(three), standing(three), three.game["pile"]) == (
        list(SEATS),
        ("Di", [4, 4, 5, 5]),
        pile - 6,
    )
    assert replayed(three, tmp_path, capsys)["hands"] == [4, 4, 5, 5]
    assert three.history.page(OWNER)["games"][0]["players"] == list(SEATS)
    assert three.history.export(OWNER, 1, "csv").splitlines()[0].endswith(b"Ann,Bo,Di,Cy")


def test_a_leavers_cards_go_under_the_pile_and_they_cannot_win(three):
    three.send("set_hand", name="Ann", size=1)
    pile = three.game["pile"]
    three.send("remove_player", name="Ann")
    assert (names(three), three.game["next"], three.game["pile"]) == (["Bo", "Di"], "Bo", pile + 1)
    three.send("undo")
    assert standing(three) == ("Ann", [1, 5, 5])
    three.send("redo")
    lay(three, "Bo")
    three.send("call_stalemate")
    three.answer("Yes")
    assert (three.game["winners"], [row["name"] for row in three.view["tonight"]]) == (["Bo"], ["Bo", "Di"])
    three.send("rematch")
    assert names(three) == ["Di", "Bo"]


def test_taking_a_card_back_does_not_send_a_newcomer_away(three):
    three.send("add_player", name="Cy", after="Bo")
    three.lift((2, 0))
    assert (names(three), three.game["next"]) == (list(SEATS), "Di")


@pytest.mark.parametrize("game", ["nobs", "nobjects"])
def test_with_one_player_left_the_game_ends_unfinished(idle, game):
    idle.send("new_game", game=game, players=["Ann", "Bo", "Cy"])
    idle.send("cannot_play" if game == "nobs" else "give_up")
    for name in ("Bo", "Ann"):
        idle.send("remove_player", name=name)
    assert (idle.view["game_over"], idle.game["next"], idle.game["winners"]) == (True, None, None)
    assert not idle.history.page(OWNER)["games"][0]["finished"]
    with pytest.raises(RefusedError):
        idle.send("remove_player", name="Cy")
    idle.send("add_player", name="ann")
    assert (names(idle), idle.game["next"]) == (["Cy", "Ann"], "Cy")


@pytest.mark.parametrize("game", ["nobs", "nobjects"])
@pytest.mark.parametrize(
    ("command", "arguments"),
    [
        ("add_player", {"name": "ANN"}),
        ("add_player", {"name": " "}),
        ("add_player", {"name": "Di", "after": "Zed"}),
        ("remove_player", {"name": "Zed"}),
    ],
)
def test_a_name_that_makes_no_sense_is_refused(idle, game, command, arguments):
    idle.send("new_game", game=game, players=["Ann", "Bo", "Cy"])
    with pytest.raises(RefusedError):
        idle.send(command, **arguments)
    assert (names(idle), idle.game["undo"]) == (["Ann", "Bo", "Cy"], None)


def test_a_full_table_takes_nobody_more(idle):
    idle.send("new_game", game="nobs", players=list("ABCDEFGH"))
    with pytest.raises(RefusedError, match="8 at most"):
        idle.send("add_player", name="I")


def test_nobjects_goes_on_round_those_who_come_and_go(rig, tmp_path, capsys):
    rig.send("new_game", game="nobjects", players=["Ann", "Bo", "Cy"], options={"shared-phone": True})
    rig.send("guessed", name="Cy")
    rig.send("roll")
    word = rig.send("reveal")["concept"]
    rig.send("add_player", name="Di", after="Bo")
    assert (names(rig), rig.send("reveal")["concept"]) == (["Ann", "Bo", "Di", "Cy"], word)
    rig.send("remove_player", name="Bo")
    assert (rig.game["next"], rig.game["face"]) == ("Di", None)
    with pytest.raises(RefusedError, match="has left"):
        rig.send("guessed", name="Bo")
    rig.send("guessed", name="Ann")
    rig.restart()
    assert (rig.game["next"], [player["score"] for player in rig.game["players"]]) == ("Cy", [2, 1, 1])
    assert replayed(rig, tmp_path, capsys)["scores"] == [2, 0, 1, 1]


@pytest.mark.parametrize("pile", ["seen", "unknown"])
@pytest.mark.parametrize(
    ("said", "playing", "hands"),
    [
        ("Cy is not playing", ["Ann", "Bo", "Di"], [1, 1, 2]),
        ("Bo is not playing", ["Ann", "Cy", "Di"], [1, 1, 2]),
    ],
)
def test_a_name_whose_seat_never_plays_is_asked_about_and_given_no_cards(idle, pile, said, playing, hands):
    show_pile(idle, pile)
    idle.send("new_game", game="nobs", players=list(SEATS))
    rounds(idle, *(["Ann", "Bo", "Di"] * 5)[:-1])
    assert (idle.questions, idle.session.host.result().players) == (["absent"], ())
    idle.answer(said)
    idle.wait(1)
    assert (names(idle), idle.hands, idle.questions) == (playing, hands, [])


def test_somebody_who_only_seemed_absent_is_put_back_with_their_draws(idle):
    idle.send("new_game", game="nobs", players=list(SEATS))
    rounds(idle, *(["Ann", "Bo", "Di"] * 5)[:-1])
    idle.answer("Everyone is playing")
    idle.wait(1)
    assert (names(idle), idle.hands, idle.questions) == (list(SEATS), [1, 1, 10, 2], [])


@pytest.fixture
def nameless(idle):
    """Begun by a card, with no phone. A skip hides the third seat for a round."""
    show_pile(idle)
    for name, card in (("Ann", BALLS), ("Bo", SKIP), ("Di", SHAFT), ("Ann", SHAFT), ("Bo", SHAFT)):
        lay(idle, name, card)
    lay(idle, "Cy", GREEN)
    idle.wait(2)
    idle.lift((5, 0))
    draw(idle, "Cy", took=0.9)
    lay(idle, "Di")
    return idle


def test_with_no_phone_the_box_finds_the_seats_and_follows_turns(nameless):
    assert names(nameless) == ["Player 1", "Player 2", "Player 3", "Player 4"]
    assert (standing(nameless), nameless.questions) == (("Player 1", [4, 4, 7, 4]), [])
    nameless.restart()
    assert (nameless.game["seat_in_turn"], nameless.hands) == (1, [4, 4, 7, 4])


def test_names_can_be_put_to_the_seats_during_the_game_and_after_it(nameless, tmp_path, capsys):
    nameless.send("take_seat", PLAYER, name="Player 3")
    nameless.send("rename_player", name="Player 3", to="Cy")
    lay(nameless, "Ann")
    nameless.send("call_stalemate")
    answer(nameless, Press.ROLL)
    assert (nameless.game["winners"], nameless.view_of(PLAYER)["you"]["seat"]) == (["Player 1"], "Cy")
    with pytest.raises(RefusedError, match="already"):
        nameless.send("rename_player", name="Player 1", to="cy")
    nameless.send("rename_player", name="Player 1", to="Ann")
    rows = nameless.history.standings(OWNER)["players"]
    assert [(row["name"], row["wins"], row["fouls"]) for row in rows] == [("Ann", 1, 0), ("Cy", 0, 1)]
    assert replayed(nameless, tmp_path, capsys)["winners"] == ["Ann"]


def test_numbered_seats_keep_their_numbers_when_play_starts_again_unconfirmed(nameless):
    nameless.send("call_stalemate")
    nameless.lift(*list(nameless.cards))
    rounds(nameless, "Cy", "Di", "Ann", "Bo", "Cy")
    assert (nameless.game["id"], names(nameless)) == (2, ["Player 3", "Player 4", "Player 1", "Player 2"])


def test_one_press_ends_a_game_with_no_names_once_the_table_is_cleared(nameless):
    lay(nameless, "Ann", HEAD)
    nameless.lift(*list(nameless.cards))
    answer(nameless, Press.ROLL)
    assert nameless.view["mode"] == "idle"
