"""Whatever happens to the files, what was answered as done is still there, or the table says so."""

import random
import sqlite3
from contextlib import ExitStack, closing, contextmanager

import pytest

from companion.home import remove_drafts
from companion.store.games import FILE_NAME
from companion.table.commands import RefusedError
from tests.rules.cards import BALLS, DECK, HEAD, SHAFT
from tests.table.rig import CHILD, OWNER, PLAYER, Rig, choose_deck

NAMES = ["Ann", "Bo", "Cy"]


@pytest.fixture
def rig(home, monkeypatch):
    monkeypatch.setattr("companion.store.games._LOCK_SECONDS", 0)
    choose_deck(home, DECK)
    with closing(Rig(home)) as rig:
        rig.send("sheet_add", name="Di")
        rig.send("new_game", game="nobjects", players=NAMES)
        for name in ("Bo", "Cy", "Ann"):
            rig.send("guessed", name=name)
        yield rig


@contextmanager
def opened_with(rig, pragma):
    """Every connection, from now on, gives the very error that such a disk does."""
    connect = sqlite3.connect

    def hampered(*arguments, **options):
        database = connect(*arguments, **options)
        if arguments[0] != ":memory:":
            database.execute(pragma)
        return database

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sqlite3, "connect", hampered)
        rig.store.close()
        yield
    rig.store.close()


def read_only(rig):
    return opened_with(rig, "PRAGMA query_only = ON")


def full(rig):
    return opened_with(rig, "PRAGMA max_page_count = 1")


@contextmanager
def locked(rig):
    """Against readers too."""
    rig.store.close()
    with closing(sqlite3.connect(rig.home / FILE_NAME)) as other:
        other.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE;")
        yield


def delete_file(rig):
    for path in rig.home.glob(f"{FILE_NAME}*"):
        path.unlink()


def spoil(rig, statement):
    rig.close()
    with closing(sqlite3.connect(rig.home / FILE_NAME)) as database, database:
        database.execute(statement)
    rig.restart()


def kept(rig):
    """What a restart must not change."""
    view = rig.view
    game = view["game"] and {
        name: view["game"].get(name) for name in ("players", "next", "board", "undo", "redo")
    }
    return game, view["mode"], view["sheet"], view["settings"], view["recent_names"]


@pytest.mark.parametrize("fault", [locked, read_only, full])
def test_a_fault_at_the_start_loses_neither_the_game_nor_the_sheet(rig, fault):
    before = kept(rig)
    with fault(rig):
        rig.restart()
        rig.wait(2)
        assert kept(rig) == before or rig.store.problem
    rig.wait(1)
    assert (kept(rig), rig.store.problem) == (before, None)
    rig.restart()
    assert kept(rig) == before


def test_a_lock_at_the_start_does_not_lose_the_evening(rig):
    rig.send("set_score", name="Bo", score=6)
    with locked(rig):
        rig.restart()
    rig.wait(1)
    assert rig.view["tonight"][0] == {"name": "Bo", "games": 1, "wins": 1}


def test_what_was_begun_while_the_file_was_locked_joins_what_was_in_it(rig):
    with locked(rig):
        rig.restart()
        assert rig.send("sheet_add", name="Ed") == {"stored": False}
        rig.send("new_game", game="nobjects", players=list("ABC"))
        rig.send("give_up")
    rig.wait(1)
    rig.restart()
    assert [row["name"] for row in rig.view["sheet"]] == ["Di", "Ed"]
    assert [game["moves"] for game in rig.history.page(OWNER)["games"]] == [1, 3]


@pytest.mark.parametrize(
    ("old", "new", "round_number"), [("'}]'", "'}x'", 3), ("'Ann\"'", "'Anm\"'", 3), ("'end'", "x'ff'", 4)]
)
def test_one_bad_byte_costs_only_the_lines_from_there_on(rig, old, new, round_number):
    spoil(rig, f"UPDATE entries SET entry = replace(entry, {old}, {new}) WHERE number = 2")
    rig.send("give_up")
    assert bool(rig.session.resume_problem) == (round_number == 3)
    rig.restart()
    assert (rig.game["round"], len(rig.view["sheet"])) == (round_number + 1, 1)
    rig.send("set_score", name="Bo", score=6)
    assert {row["games"] for row in rig.history.standings(OWNER)["players"]} == {1}


@pytest.mark.parametrize("damage", ["header = replace(header, 'players', 'playerz')", "winners = '[x'"])
def test_one_damaged_game_leaves_the_rest_of_history_readable(rig, damage):
    rig.send("new_game", game="nobjects", players=NAMES)
    rig.send("give_up")
    spoil(rig, f"UPDATE games SET {damage} WHERE id = 1")
    assert [game["id"] for game in rig.history.page(OWNER)["games"]] == [2]


def test_a_damaged_note_costs_only_itself(rig):
    spoil(rig, "UPDATE notes SET body = '{' WHERE name = 'game'")
    assert (rig.game["round"], len(rig.view["sheet"]), "damaged" in rig.store.damage) == (4, 1, True)


@pytest.mark.parametrize("pattern", ["*", "", "-wal"])
def test_moves_after_the_file_is_deleted_are_kept(rig, pattern):
    for path in rig.home.glob(FILE_NAME + pattern):
        path.unlink()
    assert rig.send("give_up") == {}
    assert ("was deleted" in (rig.store.damage or "")) == (pattern != "-wal")
    before = kept(rig)
    with closing(Rig(rig.home)) as after_a_kill:
        assert kept(after_a_kill) == before


def test_a_deletion_that_did_not_happen_is_refused(rig):
    rig.send("end_game")
    with pytest.raises(RefusedError, match="no such game"):
        rig.send("delete_history", id=7)
    with locked(rig), pytest.raises(RefusedError, match="nothing was deleted"):
        rig.send("delete_history", all=True)
    assert rig.view["recent_names"] == NAMES
    assert rig.send("delete_history", all=True) == {"deleted": 1}


def test_a_kept_deck_goes_with_the_last_game_that_used_it(rig, monkeypatch):
    monkeypatch.setattr("threading.Thread.start", lambda thread: thread.run())
    for _ in range(2):
        rig.send("new_game", game="nobs", players=NAMES)
        rig.send("cannot_play")
    rig.send("end_game")
    for game_id, decks in ((2, 1), (3, 0)):
        rig.send("delete_history", id=game_id)
        assert len(list((rig.home / "kept").iterdir())) == decks


def test_drafts_that_a_kill_left_are_removed_and_nothing_else(home):
    names = [
        ".settings.toml.ab_12cd9",
        "words/.x.json.12345678",
        "decks/.draft-12345678/a",
        *(f"decks/a/remembered/b/.000001.{kind}.12345678" for kind in ("picture", "named", "sure")),
        ".notes",
        "words/x.json",
    ]
    for name in names:
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).touch()
    remove_drafts(home)
    assert [name for name in names if (home / name).exists()] == names[-2:]


def any_arguments(chance):
    """Something for every command to find, often of use and sometimes not."""
    return {
        "game": chance.choice(["nobs", "nobjects"]),
        "players": NAMES,
        "options": {},
        "name": chance.choice([*NAMES, "ann", "", 3]),
        "mode": chance.choice(["play", "play", "tools"]),
        "id": chance.choice([BALLS, SHAFT, HEAD, 1, 2, 3]),
        "cell": [chance.randrange(3), 0],
        "rotation": 0,
        "accepted": chance.random() < 0.5,
        "button": chance.choice(["roll", "timer", "cannot_play", "undo"]),
        **{key: chance.randint(0, 6) for key in ("face", "by", "size", "seconds")},
    }


@pytest.mark.parametrize("seed", range(3))
def test_whatever_was_answered_as_done_survives_odd_orders_restarts_and_faults(rig, seed):
    chance, faults, faulty = random.Random(seed), ExitStack(), False
    offered = {name for _, commands in rig.engine.router._offered for name in commands} - {"change_settings"}
    promised, done = [kept(rig)], 0  # the last state that was called stored, and any since
    with faults:
        for _ in range(250):
            luck = chance.random()
            if luck < 0.08:
                rig.restart()
                if not rig.store.resumed:
                    faults.close()
                    faulty = False
                    rig.wait(1)
                assert kept(rig) in promised
                promised = [kept(rig)]
                continue
            if luck < 0.14:
                faults.close()
                if faulty := not faulty:
                    faults.enter_context(chance.choice([locked, read_only, full])(rig))
                stored = False
            elif luck < 0.15 and not faulty:
                delete_file(rig)
                rig.wait(1)
                stored = True
            elif luck < 0.2:
                rig.wait(chance.choice([1, 61]))
                stored = not rig.store.problem
            else:
                name = chance.choice(
                    sorted({*offered, *rig.session.activity.commands, *rig.session.tools.commands})
                )
                actor, before = chance.choice([OWNER, PLAYER, CHILD]), kept(rig)
                try:
                    stored = rig.send(name, actor, **any_arguments(chance)).get("stored", True)
                    done += kept(rig) != before
                except RefusedError:
                    assert kept(rig) == before, f"{name} was refused, yet changed the table"
                    continue
            promised = [kept(rig)] if stored else [*promised, kept(rig)]
    assert done >= 10


@pytest.mark.parametrize("fault", [read_only, full])
def test_an_upgrade_that_cannot_be_written_still_resumes_the_game_and_shows_history(rig, fault):
    before, history = kept(rig), rig.history.replay(OWNER, 1)
    rig.close()
    with closing(sqlite3.connect(rig.home / FILE_NAME)) as database:
        database.executescript("DROP TABLE drawings; PRAGMA user_version = 1; VACUUM")
    with fault(rig):
        rig.restart()
        assert (kept(rig), rig.history.replay(OWNER, 1), rig.history.drawings(OWNER, 1)) == (
            before,
            history,
            [],
        )
        assert rig.send("give_up") == {"stored": False}
    rig.wait(1)
    rig.restart()
    assert (rig.game["round"], rig.store.problem) == (5, None)


def test_a_disk_with_no_room_for_even_the_journals_index_is_still_read(rig):
    before = kept(rig)
    rig.close()
    (index := rig.home / f"{FILE_NAME}-shm").symlink_to(rig.home / "no such folder/index")
    rig.restart()
    assert (kept(rig), len(rig.history.page(OWNER)["games"]), bool(rig.store.problem)) == (before, 1, True)
    index.unlink()
    assert rig.send("give_up") == {}
