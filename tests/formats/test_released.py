"""A data folder as each release left it still opens whole. These folders are never edited."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from hardware.pins import BUZZER, load_pins
from tests.web.party import Party


@pytest.fixture
def party(home):
    shutil.copytree(Path(__file__).with_name("version-1"), home)
    with closing(sqlite3.connect(home / "games.sqlite3")) as database:
        database.executescript((home / "games.sql").read_text(encoding="utf-8"))
    with closing(Party(home)) as party:
        yield party


def test_the_game_in_progress_resumes_with_its_cards_and_its_redo(party):
    game, owner = party.view["game"], party.phone("owner", adult=True)
    assert party.view["warnings"] == []
    assert [(card["id"], card["cell"], card["rotation"]) for card in game["board"]] == [
        ("balls", [0, 0], 0),
        ("shaft", [0, -1], 180),
    ]
    assert ([player["hand"] for player in game["players"]], game["next"], game["pile"]) == ([4, 7], "Bo", 5)
    assert owner.get(f"/api/pictures/{game['deck']}/shaft").data.startswith(b"\x89PNG")
    party.send("redo")
    assert party.view["game"]["next"] == "Ann"


def test_a_finished_game_replays(party):
    game = party.phone().get("/api/history/1").json
    assert (game["players"], game["winners"]) == (["Ann", "Bo", "Zoë"], ["Ann"])
    assert game["steps"][-1]["scores"] == [6, 4, 2]


def test_settings_decks_packs_and_pins(party, home):
    settings, owner = party.view["settings"], party.phone("owner", adult=True)
    assert (settings["sounds"], settings["foul_delay"]) == ("fouls", 2)
    decks = {deck["key"]: deck for deck in owner.get("/api/decks").json["decks"]}
    assert (decks[settings["deck"]]["name"], decks[settings["deck"]]["size"]) == ("Attic box", 18)
    packs = {pack["key"]: pack for pack in owner.get("/api/packs").json["packs"]}
    assert sum(packs[settings["word_pack"]]["cards"].values()) == 2
    assert load_pins(home / "pins.toml").gpio[BUZZER] == 13
