"""Games of Nobs that a release followed by camera, and left on the table. Their dumps are never edited."""

import sqlite3
from contextlib import closing
from pathlib import Path

from tests.table.rig import OWNER, Rig


def opened(home, dump):
    home.mkdir(exist_ok=True)
    with closing(sqlite3.connect(home / "games.sqlite3")) as database:
        database.executescript(Path(__file__).with_name(dump).read_text(encoding="utf-8"))
    return closing(Rig(home))


def test_version_2_keeps_its_result_and_its_draws_and_is_asked_nothing_new(home):
    with opened(home, "nobs-2.sql") as rig:
        assert (rig.game["winners"], rig.hands, rig.questions) == (["Di"], [6, 4, 6, 0], [])
        rig.send("undo")
        assert (rig.hands, rig.questions) == ([6, 4, 6, 0], ["result"])
        rig.answer("Yes")
        assert rig.history.standings(OWNER)["players"][0]["name"] == "Di"


def test_version_3_keeps_a_new_name_a_penalty_and_who_came_and_went(home):
    with opened(home, "games-3.sql") as rig:
        assert (rig.game["winners"], rig.hands, rig.store.problem) == (["Di"], [6, 6, 4, 6], None)
        fouls = {row["name"]: row["fouls"] for row in rig.history.standings(OWNER)["players"]}
        assert fouls == {"Ann": 0, "Bea": 1, "Di": 0, "Ed": 0}
        for _ in range(5):
            rig.send("undo")
        assert ([player["name"] for player in rig.game["players"]], rig.hands) == (
            ["Ann", "Bo", "Cy", "Di"],
            [6, 6, 5, 5],
        )
