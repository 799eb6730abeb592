import csv
import io
import json
import re
from dataclasses import replace

import pytest

from companion.cli import main
from companion.decks.library import Library
from companion.errors import BadInputError
from companion.table.commands import RefusedError
from tests.rules.cards import BALLS, GREEN, HEAD, SHAFT
from tests.table.rig import OWNER, PLAYER
from tests.table.test_turns import SEATS, lay, show_pile

FORMULA = "=1+1"


@pytest.fixture
def played(idle):
    """A game of Nobs with a foul, an undo and a winner, then a round of Nobjects."""
    idle.send("new_game", game="nobs", players=[FORMULA, "Zoë"])
    idle.send("set_hand", name=FORMULA, size=2)
    idle.lay(BALLS, 0)
    idle.lay(GREEN, 1)
    idle.wait(2)
    idle.send("cannot_play")
    idle.send("undo")
    idle.lay(SHAFT, 1)
    idle.lay(HEAD, 2)
    idle.answer("Yes")
    idle.send("new_game", game="nobjects", players=[FORMULA, "Zoë", "Cy"])
    idle.send("guessed", name="Cy")
    return idle


def rows(content):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"))))


def test_results_and_standings_span_both_games(played):
    games = played.history.page(PLAYER)["games"]
    assert [(game["title"], game["winners"]) for game in games] == [("Nobjects", None), ("Nobs", [FORMULA])]
    assert played.history.standings(PLAYER)["players"] == [
        {"name": FORMULA, "games": 1, "wins": 1, "fouls": 0, "longest_nob": 3},
        {"name": "Zoë", "games": 1, "wins": 0, "fouls": 1, "longest_nob": 0},
    ]


def test_history_and_its_replays_count_moves_alike(played):
    played.send("roll")
    played.send("set_score", name="Cy", score=3)
    for game in played.history.page(PLAYER)["games"]:
        steps = played.history.replay(PLAYER, game["id"])["steps"]
        assert steps[-1]["move"] == game["moves"] < len(steps)


def test_an_exported_game_replays_as_history_shows_it(played, tmp_path, capsys):
    (tmp_path / "game.jsonl").write_bytes(played.history.export(PLAYER, 1, "jsonl"))
    deck = Library(played.home).get(played.room.settings.deck).folder
    assert main(["replay", str(tmp_path / "game.jsonl"), "--deck", str(deck), "--json"]) == 0
    verdicts = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    steps = played.history.replay(PLAYER, 1)["steps"]
    assert [verdict["legal"] for verdict in verdicts] == [True, True, False, True, True, True]
    assert [verdict["hands"] for verdict in verdicts] == [step["hands"] for step in steps]
    assert verdicts[-1]["winners"] == [FORMULA]


@pytest.mark.parametrize("game", [None, 1, 2])
def test_a_name_starting_with_equals_stays_text_in_a_spreadsheet(played, game):
    cells = [cell for row in rows(played.history.export(PLAYER, game, "csv")) for cell in row]
    assert {f"'{FORMULA}", "Zoë"} <= set(cells)
    assert not [cell for cell in cells if cell.startswith("=")]


def test_only_the_owner_deletes_and_the_game_in_progress_is_spared(played):
    for actor, arguments in ((PLAYER, {"all": True}), (OWNER, {"id": 2})):
        with pytest.raises(RefusedError):
            played.send("delete_history", actor, **arguments)
    played.send("delete_history", all=True)
    played.restart()
    assert [game["id"] for game in played.history.page(OWNER)["games"]] == [played.game["id"]] == [2]


@pytest.mark.parametrize("hidden", [True, False])
def test_delete_all_deletes_only_what_is_listed(played, hidden):
    played.send("end_game")
    played.send("change_settings", hide_adult_games=hidden)
    owner = replace(OWNER, adult=hidden)  # or they have not confirmed 18+
    with pytest.raises(RefusedError, match="no such game"):
        played.send("delete_history", owner, id=1)
    assert played.send("delete_history", owner, all=True) == {"deleted": 1}
    played.send("change_settings", hide_adult_games=False)
    assert [game["title"] for game in played.history.page(OWNER)["games"]] == ["Nobs"]
    assert (len(played.view["tonight"]), "Cy" in stored_text(played)) == (2, False)


def stored_text(rig):
    with rig.store.reading() as database:
        return "".join(database.iterdump())


def test_delete_all_leaves_no_name_behind(idle):
    show_pile(idle)
    idle.send("new_game", game="nobs", players=list(SEATS))
    idle.send("take_seat", name="Ann")
    for name, card in zip(SEATS, (BALLS, SHAFT, SHAFT, SHAFT), strict=True):
        lay(idle, name, card)
    idle.send("new_game", game="nobjects", players=["Ann", "Bo"], options={"together": True})
    for _ in range(12):
        idle.send("give_up")
    idle.send("delete_history", all=True)
    assert re.findall(r"(?i)\b(Ann|Bo|Cy|Di)\b", stored_text(idle)) == []


def test_history_comes_in_pages(rig):
    for _ in range(35):
        rig.send("new_game", game="nobjects", players=list("ABC"), options={"boxed": True})
        rig.send("give_up")
    first = rig.history.page(OWNER)
    second = rig.history.page(OWNER, first["games"][-1]["id"])
    assert [game["id"] for game in first["games"] + second["games"]] == list(range(35, 0, -1))
    assert (first["more"], second["more"]) == (True, False)


@pytest.mark.parametrize("command", ["rematch", "end_game"])
def test_a_resumed_game_stays_in_history_when_it_is_closed(played, command):
    before = played.history.page(OWNER)
    played.restart()
    played.send(command)
    assert played.history.page(OWNER) == before


def test_a_number_that_no_game_could_have_is_bad_input(played):
    with pytest.raises(BadInputError, match="too large"):
        played.history.replay(OWNER, 10**30)
