"""Tonight's table, the players' colours and the banter."""

import random
import time

import pytest

from companion.decks.deck import load_deck
from companion.games.nobjects.host import BANTER
from companion.games.nobs import caller
from companion.rules.nobs.moves import CannotPlay, Place
from companion.simulator.players import NAMES, play_game
from companion.table.evening import LONGEST_BREAK_SECONDS
from tests.rules.cards import BALLS, HEAD
from tests.table.rig import CHILD, OWNER

FAMILY = ["Ann", "Bo", "Kid"]


def win_nobjects(rig, winner, players=FAMILY):
    rig.send("new_game", game="nobjects", players=players)
    rig.send("give_up")
    rig.send("set_score", name=winner, score=6)


def win_nobs(rig):
    """Uncle goes out with a chode."""
    rig.send("new_game", game="nobs", players=["ann", "Uncle"], options={"camera": False})
    rig.send("place", id=BALLS, cell=[0, 0], rotation=0)
    rig.send("set_hand", name="Uncle", size=1)
    rig.send("place", id=HEAD, cell=[1, 0], rotation=0)


def tonight(rig, actor=OWNER):
    return [(row["name"], row["games"], row["wins"]) for row in rig.view_of(actor)["tonight"]]


def said(rig, actor=OWNER):
    return [line["text"] for line in rig.view_of(actor)["announcements"] if not line["stale"]]


def test_finished_games_count_once_and_a_child_is_told_only_of_family_games(idle):
    win_nobjects(idle, "Kid")
    idle.send("undo")
    assert tonight(idle) == []
    idle.send("redo")
    idle.send("rematch")
    idle.send("give_up")
    win_nobs(idle)
    assert said(idle)[-1] == "Wins tonight: Kid 1 and Uncle 1."
    assert "Uncle" not in str(idle.view_of(CHILD))
    idle.restart()
    assert tonight(idle) == [("Kid", 1, 1), ("Uncle", 1, 1), ("Bo", 1, 0), ("Ann", 2, 0)]
    assert tonight(idle, CHILD) == [("Kid", 1, 1), ("Ann", 1, 0), ("Bo", 1, 0)]
    assert [row.get("longest_nob") for row in idle.view["tonight"]] == [None, 2, None, 0]
    assert idle.view["tonight"][1]["chodes"] == 1
    idle.send("delete_history", id=1)
    assert tonight(idle) == [("Uncle", 1, 1), ("ann", 1, 0)]


def test_standings_are_by_game_and_leave_out_abandoned_ones(idle):
    win_nobjects(idle, "Kid")
    idle.send("rematch")
    idle.send("give_up")
    win_nobs(idle)
    standings = idle.history.standings(OWNER)
    nobs, nobjects = (game["players"] for game in standings["games"])
    assert nobs[0] == {"name": "Uncle", "games": 1, "wins": 1, "fouls": 0, "longest_nob": 2}
    assert nobjects[0] == standings["players"][0] == {"name": "Kid", "games": 1, "wins": 1}
    assert [row["games"] for row in standings["players"]] == [1, 1, 1, 2]
    assert [game["key"] for game in idle.history.standings(CHILD)["games"]] == ["nobjects"]


def test_an_evening_ends_after_a_long_break(rig, monkeypatch):
    win_nobjects(rig, "Kid")
    later = time.time() + LONGEST_BREAK_SECONDS + 1
    monkeypatch.setattr("time.time", lambda: later)
    rig.wait(1)
    rig.restart()
    assert (tonight(rig), rig.game["winners"]) == ([], ["Kid"])


@pytest.mark.parametrize("in_mid_game", [True, False])
def test_switching_on_begins_a_new_evening_unless_a_game_was_cut_short(rig, in_mid_game):
    rig.wait(1000)
    win_nobjects(rig, "Kid")
    if in_mid_game:
        rig.send("rematch")
    rig.now = 30
    rig.restart()
    assert bool(tonight(rig)) == in_mid_game


@pytest.mark.parametrize("game", ["nobs", "nobjects"])
def test_players_keep_their_colours_through_rematches(rig, game):
    rig.send("new_game", game=game, players=FAMILY)
    for _ in range(2):
        rig.send("rematch")
        rig.restart()
    assert [(it["name"], it["colour"]) for it in rig.game["players"]] == [("Kid", 2), ("Ann", 0), ("Bo", 1)]


def jokes_in(lines, banter, names):
    """The jokes among these lines, whoever they were about."""
    jokes = {
        joke.format(name=name): joke for each in banter.lines.values() for joke in each for name in names
    }
    return [jokes[text] for text in lines if text in jokes]


def test_no_joke_comes_twice_in_five_games_of_nobjects_and_they_last_to_the_end(rig):
    chance, heard = random.Random(5), []
    for game in range(5):
        rig.send("new_game", game="nobjects", players=FAMILY)
        rig.restart()
        lines = {}
        while not rig.game["winners"]:
            guesser = chance.choice([name for name in FAMILY if name != rig.game["next"]])
            rig.send("guessed", name=guesser) if chance.random() < 0.7 else rig.send("give_up")
            lines |= {line["id"]: line["text"] for line in rig.view_of(CHILD)["announcements"]}
        jokes = jokes_in(lines.values(), BANTER, FAMILY)
        assert len(jokes) >= 3, game
        heard += jokes
    assert len(set(heard)) == len(heard)


def test_no_joke_comes_twice_in_five_simulated_games_of_nobs_and_they_last_to_the_end(rig):
    names, heard = list(NAMES[:4]), []
    for seed in range(5):
        rig.send("new_game", game="nobs", players=names, options={"camera": False, "play-out-the-pile": True})
        first, lines = rig.room.announcements.last_id, {}
        for turn in play_game(load_deck(None).cards, len(names), seed=seed):
            if isinstance(move := turn.move, Place):
                card = move.placement
                rig.send("place", id=card.card.id, cell=list(card.cell), rotation=card.rotation)
                if move.target is not None:
                    rig.send("name_victim", name=names[move.target])
            else:
                rig.send("cannot_play" if isinstance(move, CannotPlay) else "call_stalemate")
            lines |= {line.id: line.text for line in rig.room.announcements.lines if line.id > first}
        jokes = jokes_in(lines.values(), caller.BANTER, names)
        assert len(jokes) >= 2, seed
        heard += jokes
    assert len(set(heard)) == len(heard)
