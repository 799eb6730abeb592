"""The box's own voice and its button menu, on the real threads and mock pins, with no page open."""

import threading
import time
from contextlib import closing

import pytest

from companion.games.catalogue import GAMES
from companion.table.table import Table
from hardware.errors import HardwareError
from hardware.patterns import FACES
from tests.table.rig import OWNER, PLAYER
from tests.table.test_table import Pins
from tests.waiting import wait_for

NAMES = ["Ann", "Bo", "Cy"]


class Ear:
    """Stands in for the speech engine. While `slow` is set, a line lasts until it is no longer wanted."""

    def __init__(self):
        self.lines, self.cut, self.slow, self._read = [], [], threading.Event(), 0

    def __call__(self, text, wanted):
        slow = self.slow.is_set()
        self.lines.append(text)
        while slow and self.slow.is_set():
            if not wanted():
                return self.cut.append(text)
            time.sleep(0.005)
        return None

    def until(self, words):
        """The lines since this was last asked, up to the one with these words."""
        start = self._read
        self._read = wait_for(
            lambda: next((n for n, it in enumerate(self.lines, 1) if n > start and words in it), 0)
        )
        return self.lines[start : self._read]


@pytest.fixture
def box(home):
    pins, ear = Pins(), Ear()
    with closing(Table(home, GAMES, None, pins.factory, say=ear)) as table:
        table.start()
        table.pins, table.ear = pins, ear
        table.do = lambda command, **arguments: table.send(OWNER, command, arguments)
        yield table


def test_a_whole_game_of_nobjects_and_its_rematch_from_three_buttons(box, monkeypatch):
    monkeypatch.setattr("hardware.patterns.TUMBLE_SECONDS", 0.05)
    pins, ear = box.pins, box.ear

    def press(button, words, pips):
        pins.press(button)
        said = ear.until(words)
        face = int(said[-1].partition("rolled ")[2][0]) if pips == "die" else pips
        wait_for(lambda: pins.pips == set(FACES.get(face, ())))
        return said

    how = " Roll for yes, or this button for the next."
    assert press("cannot_play", "?", 2) == [f"Nobjects for 2, as a team?{how}"]
    wait_for(lambda: pins["amber"].state and pins["green"].state)
    assert press("cannot_play", "?", 3) == ["3 players?"]
    assert press("roll", "draws", 1) == ["Player 1 draws, from the easy deck."]

    press("roll", "Player 1 rolled", "die")
    pins.press("timer")
    wait_for(lambda: box.view(OWNER)["timer"]["state"] == "running")
    assert press("cannot_play", "?", 2) == [f"Player 2 guessed it?{how}"]
    assert box.view(OWNER)["timer"]["state"] == "paused"
    press("timer", "Never mind.", box.view(OWNER)["game"]["face"])
    assert box.view(OWNER)["timer"]["state"] == "running"
    for words, number in (("Player 2", 2), ("Player 3", 3), ("Give up?", None)):
        press("cannot_play", words, number)
    assert press("roll", "draws", 2)[0] == "Nobody guessed Player 1's drawing."

    for drawer in (2, 3, 1, 2, 3, 1):
        guesser = 2 if drawer == 1 else 1
        press("roll", f"Player {drawer} rolled", "die")
        press("cannot_play", f"Player {guesser} guessed it?", guesser)
        pins.press("roll")
        assert ear.until("A point each")[0] == f"Player {guesser} guessed Player {drawer}'s drawing."
        if drawer == 3:
            ear.until("Player 1 draws")
            press("cannot_play", "and Player 3 has", None)
    assert "Player 1 has 5, Player 2 has 3 and Player 3 has 2. Play on?" + how in ear.lines
    ear.until("Player 1 wins!")
    assert (pins.has_been_on("buzzer"), pins.has_been_on("red")) == (True, False)

    pins.press("roll")
    wait_for(lambda: pins.pips and box.view(OWNER)["die"]["faces"])
    assert press("cannot_play", "A rematch?", None)[-1].startswith(
        "Player 1 has 6, Player 2 has 4 and Player 3"
    )
    press("roll", "Player 2 draws, from the easy deck.", 2)
    view = box.view(OWNER)
    assert view["tonight"][0] == {"name": "Player 1", "games": 1, "wins": 1}
    assert (view["recent_names"], box.history.standings(OWNER)["players"]) == ([], [])


def test_play_never_waits_for_speech_and_what_is_no_longer_true_is_cut_or_dropped(box):
    ear = box.ear
    ear.slow.set()
    box.do("new_game", game="nobjects", players=NAMES, options={"shared-phone": True})
    ear.until("Ann draws")
    box.do("give_up")
    assert ear.until("Nobody") == ["Nobody guessed Ann's drawing."]
    box.do("roll")
    concept = box.do("reveal")["concept"]
    box.do("give_up")
    box.do("undo")
    ear.slow.clear()
    said = ear.until("Bo rolled")
    assert (ear.cut, said[:-1]) == (
        ["Ann draws, from the easy deck."],
        ["Nobody guessed Bo's drawing.", "Undone: the end of Bo's round."],
    )
    assert concept not in str(ear.lines)


def test_the_box_is_silent_while_a_page_speaks_and_takes_over_when_that_falls_asleep(box, monkeypatch):
    box.send(PLAYER, "set_voice", {"page": "phone", "level": "essentials"})
    box.do("new_game", game="nobjects", players=NAMES)
    with monkeypatch.context() as patch:
        patch.setattr("companion.table.table.VOICE_SECONDS", 0)
        box.post(None)
        wait_for(lambda: box.view(OWNER)["voice"] is None)
    box.do("give_up")
    assert box.ear.until("Nobody") == ["Nobody guessed Ann's drawing."]


def test_hiding_the_adult_game_and_the_sound_setting_are_obeyed(box):
    ear = box.ear
    ear.slow.set()
    box.do("new_game", game="nobs", players=NAMES)
    ear.until("Ann's go")
    box.do("change_settings", hide_adult_games=True)
    wait_for(lambda: ear.cut)
    ear.slow.clear()
    for sounds in ("off", "fouls"):
        box.do("change_settings", sounds=sounds)
        box.do("new_game", game="nobjects", players=NAMES)
        box.post(lambda: box._room.announce(f"Ten seconds, with {box._room.settings.sounds}.", topic="timer"))
    assert ear.until("Ten seconds") == ["Ten seconds, with fouls."]


def test_with_no_speaker_nothing_changes(home):
    tried = []

    def say(text, wanted):
        tried.append(text)
        raise HardwareError("no speaker would play")

    with closing(Table(home, GAMES, None, Pins().factory, say=say)) as table:
        table.start()
        table.send(OWNER, "new_game", {"game": "nobjects", "players": NAMES})
        table.send(OWNER, "give_up", {})
        wait_for(lambda: "Bo draws, from the easy deck." in tried)
        assert (table.view(OWNER)["warnings"], table.view(OWNER)["voice"]) == ([], None)
