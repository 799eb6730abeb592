"""What Nobs says of corrections, wins and past games is what happened."""

import json

import pytest

from companion.cli import main
from companion.keys import BUILT_IN
from companion.table.commands import RefusedError
from tests.rules.cards import BALLS, GREEN, HEAD, SHAFT, card
from tests.table.rig import OWNER, PLAYER, choose_deck
from tests.table.test_tapping import begin, tap


def story(rig):
    return [step["text"] for step in rig.history.replay(OWNER, rig.game["id"])["steps"]]


def fouls(rig):
    return sum(player.fouls for player in rig.session.host.record.result.players)


@pytest.mark.parametrize("camera", [False, True])
def test_whoever_forgot_to_press_is_named_and_the_result_is_shown_first(idle, camera):
    begin(idle, camera=camera)
    for column, card_id in enumerate((BALLS, SHAFT, SHAFT)):
        idle.lay(card_id, column) if camera else tap(idle, card_id)
    idle.send("cannot_play")
    before = idle.game
    offered = {each["name"]: (each["hands"], each["next"]) for each in idle.send("missed_draws")["outcomes"]}
    assert (offered["Ann"], idle.game) == (([6, 6, 5], "Cy"), before)
    for name, outcome in offered.items():
        idle.send("missed_draw", name=name)
        assert (idle.hands, idle.game["next"]) == outcome
        idle.send("undo")


def test_a_seated_phone_that_moves_for_another_is_announced(nobs):
    nobs.send("take_seat", PLAYER, name="Bo")
    nobs.send("place", PLAYER, id=BALLS, cell=[0, 0], rotation=0)
    nobs.send("cannot_play", PLAYER)
    nobs.send("cannot_play", PLAYER)
    warnings = [notice["text"].split(".")[0] for notice in nobs.view["notices"] if notice["tone"] == "warn"]
    assert warnings == ["Bo's phone made that move for Ann", "Bo's phone made that move for Cy"]


def test_the_first_out_under_blue_balls_is_announced_and_keeps_the_win(idle):
    begin(idle, **{"blue-balls": True})
    idle.send("set_hand", name="Bo", size=1)
    tap(idle, BALLS, HEAD)
    assert "Bo wins! The rest play on." in [notice["text"] for notice in idle.view["notices"]]
    assert story(idle)[-1].endswith("Bo is out first")
    idle.send("delete_history", all=True)
    idle.send("end_game")
    assert idle.history.page(OWNER)["games"][0]["winners"] == ["Bo"]


def test_trying_a_card_gives_the_reason_and_counts_no_foul(idle):
    begin(idle)
    tap(idle, BALLS)
    assert "green left edge touches pink" in idle.send("try_card", id=GREEN, cell=[1, 0], rotation=0)["text"]
    assert fouls(idle) == 0


def test_only_a_vote_lets_a_card_stand(idle):
    begin(idle)
    tap(idle, BALLS, SHAFT, SHAFT)
    idle.send("place", id=GREEN, cell=[3, 0], rotation=0, accepted=True)
    idle.send("correct_card", id=GREEN, cell=[1, 0], rotation=0)
    assert ["let stand" in text for text in story(idle)] == [False, False, False, True]
    idle.send("correct_card", id=SHAFT, cell=[1, 0], rotation=0)
    assert not any("correction" in text for text in story(idle))


def test_history_names_a_stalemate_that_nobody_called(rig):
    choose_deck(rig.home, [card(BALLS), card(GREEN, 30)])
    rig.wait(0.1)
    begin(rig)
    tap(rig, BALLS)
    assert story(rig)[-1].endswith("Stalemate: no card that is left fits anywhere")


def test_a_log_names_its_deck_and_is_refused_with_another(idle, tmp_path, capsys):
    begin(idle)
    idle.send("cannot_play")
    log = tmp_path / "game.jsonl"
    log.write_bytes(idle.history.export(OWNER, 1, "jsonl"))
    assert main(["replay", str(log), "--deck", BUILT_IN]) != 0
    assert "another deck, 'Test'" in capsys.readouterr().err
    header, line = map(json.loads, log.read_text().splitlines())
    unnamed = {key: value for key, value in header.items() if "deck" not in key}
    log.write_text(f"{json.dumps(unnamed)}\n{json.dumps(line)}")
    assert main(["replay", str(log)]) == 0


def test_the_turn_clock_runs_on_after_a_restart_and_waits_behind_the_tools(idle):
    begin(idle, **{"turn-seconds": 20})
    tap(idle, BALLS)
    idle.wait(6)
    idle.restart()
    assert (idle.view["timer"]["state"], round(idle.view["timer"]["remaining"])) == ("running", 15)
    idle.send("set_mode", mode="tools")
    idle.restart()
    idle.wait(60)
    idle.send("set_mode", mode="play")
    assert (idle.view["timer"]["state"], round(idle.view["timer"]["remaining"])) == ("running", 15)


def test_a_foul_goes_with_the_board_that_it_was_called_on(idle):
    begin(idle)
    tap(idle, BALLS, SHAFT)
    with pytest.raises(RefusedError):
        tap(idle, GREEN)
    for command, counted in (("missed_draw", 1), ("undo", 1), ("undo", 0), ("redo", 1), ("undo", 0)):
        revision = idle.view["revision"]
        idle.send(command)
        assert (fouls(idle), idle.view["revision"] == revision) == (counted, False)
    tap(idle, HEAD)
    assert (fouls(idle), len(story(idle))) == (0, 2)
