"""A game of Nobs that release 2 followed by camera, and left on the table."""

import sqlite3
from contextlib import closing
from pathlib import Path

from tests.table.rig import OWNER, Rig


def test_it_keeps_its_result_and_its_draws_and_is_asked_nothing_new(home):
    home.mkdir(exist_ok=True)
    with closing(sqlite3.connect(home / "games.sqlite3")) as database:
        database.executescript(Path(__file__).with_name("nobs-2.sql").read_text(encoding="utf-8"))
    with closing(Rig(home)) as rig:
        assert (rig.game["winners"], rig.hands, rig.questions) == (["Di"], [6, 4, 6, 0], [])
        rig.send("undo")
        assert (rig.hands, rig.questions) == ([6, 4, 6, 0], ["result"])
        rig.answer("Yes")
        assert rig.history.standings(OWNER)["players"][0]["name"] == "Di"
