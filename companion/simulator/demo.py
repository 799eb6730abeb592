"""The demo's players. The referee learns of their cards, draws and doodles through pixels alone."""

import random
import time
from contextlib import suppress
from typing import Any

from companion.decks.deck import Deck
from companion.games.catalogue import GAMES
from companion.games.nobjects.kind import NobjectsKind
from companion.rules.log import read_flag
from companion.rules.nobjects.cards import Level
from companion.rules.nobs.board import Cell
from companion.rules.nobs.moves import Place
from companion.simulator.doodles import DOODLES, arc, draw_doodle
from companion.simulator.gestures import wipe
from companion.simulator.people import RIGHT, SHOULDER_DEGREES, SKIN_TONES, Person, outside
from companion.simulator.players import NAMES
from companion.simulator.source import FRAME_SECONDS, PLAYERS, Script, SimulatedTable, at_leisure
from companion.store.records import GameRecord
from companion.table.commands import Actor, RefusedError
from companion.table.room import Room
from companion.table.table import Table

_PHONE = Actor("simulated players", adult=True)
_SIMULATED = "simulated"
_OPTIONS = {"nobs": {"camera": True, "play-out-the-pile": True}, "nobjects": {_SIMULATED: True}}
_DOODLE_SIZE = 4  # card sides from its middle
_LOOKS = ((2, (120, 70, 40)), (5, None), (7, (235, 235, 235)), (0, (60, 60, 170)))  # skin and shirt


class DemoNobjects(NobjectsKind):
    """One more option hands a game to the simulated players, and deals only what they can draw."""

    def equip(self, room: Room, options: dict[str, Any]) -> dict[str, Any]:
        simulated = read_flag(options, _SIMULATED)
        options.pop(_SIMULATED, None)
        used = super().equip(room, options)
        if not simulated:
            return used
        options.update({"boxed": False, "shared-phone": True})
        cards = [[f"demo-{level}", level, list(DOODLES)] for level in Level]
        return {**used, "cards": cards, _SIMULATED: True}

    def options_of(self, record: GameRecord) -> dict[str, Any]:
        return super().options_of(record) | ({_SIMULATED: True} if _SIMULATED in record.equipment else {})


DEMO_GAMES = [DemoNobjects() if isinstance(kind, NobjectsKind) else kind for kind in GAMES]


class DemoPlayers:
    """They play game after game, and tap only what a camera cannot see. A visitor's own game stops them."""

    def __init__(self, deck: Deck, seed: int, game: str = "nobs") -> None:
        self._deck, self._seed, self._key = deck, seed, game
        self._chance = random.Random(seed)
        self._table: Table | None = None
        self._game_id: int | None = None

    def camera(self) -> SimulatedTable:
        return SimulatedTable(self._deck, self._seed, self._evening)

    def sit_down(self, table: Table) -> None:
        self._new_game(table)
        self._table = table

    def _new_game(self, table: Table) -> None:
        players, options = list(NAMES[:PLAYERS]), _OPTIONS[self._key]
        table.send(_PHONE, "new_game", {"game": self._key, "players": players, "options": options})
        self._game_id = table.view(_PHONE)["game"].get("id")

    def _evening(self, simulated: SimulatedTable) -> Script:
        while not (table := self._table):
            yield FRAME_SECONDS
        while True:
            if _is_simulated(view := table.view(_PHONE)):
                self._game_id = view["game"]["id"]
                yield from self._nobjects(table, simulated)
            else:
                yield from self._game(table, simulated)
                simulated.scene.sweep()
            yield 2.0
            while not (_is_simulated(view := table.view(_PHONE)) and not view["game_over"]):
                if view["mode"] == "idle" or self._is_ours(view):
                    with suppress(RefusedError):
                        self._new_game(table)
                    break
                yield 1.0

    def _is_ours(self, view: dict[str, Any]) -> bool:
        return bool(view["game"]) and view["game"].get("id") == self._game_id

    def _game(self, table: Table, simulated: SimulatedTable) -> Script:
        players, turns = simulated.deal()
        for turn in turns:
            while self._is_ours(view := table.view(_PHONE)) and (
                view["mode"] != "game" or view["game"]["paused"]
            ):
                yield 0.5
            if not self._is_ours(view):
                return
            yield from at_leisure(players, turn)
            if isinstance(turn.move, Place):
                yield from _until_shown(table, turn.move.placement.cell)
                if not turn.before.board.cards:
                    self._tap(table, "played_by", name=turn.before.next, first=True)
        yield 2.0
        self._tap(table, "confirm_result")
        yield 8.0

    def _nobjects(self, table: Table, simulated: SimulatedTable) -> Script:
        simulated.scene.pile, simulated.scene.clutter = None, []
        while self._is_ours(view := table.view(_PHONE)) and not view["game_over"]:
            yield 1.0
            if view["mode"] == "game":
                yield from self._round(table, simulated, view["game"])
        for _ in range(20):  # time to look at the gallery
            if self._is_ours(table.view(_PHONE)):
                yield 1.0

    def _round(self, table: Table, simulated: SimulatedTable, game: dict[str, Any]) -> Script:
        names, scene = sorted(player["name"] for player in game["players"]), simulated.scene
        seat = names.index(game["next"]) % len(_LOOKS)
        shoulders = (
            outside(90 * (seat + 1) + side * SHOULDER_DEGREES, scene.optics) for side in (RIGHT, -RIGHT)
        )
        skin, shirt = _LOOKS[seat]
        drawer = Person(
            next(shoulders), next(shoulders), SKIN_TONES[skin], shirt, side=RIGHT, size=1.4, bend=0.2
        )
        self._tap(table, "roll")
        concept = self._tap(table, "reveal").get("concept")
        if concept not in DOODLES:  # a visitor has moved the game on
            return
        yield 1.0
        if game["round"] % 3 == 2:  # a false start
            draw_doodle(scene, drawer, [arc(0, 0.7, 0, 300)], _DOODLE_SIZE)
            x, y = scene.optics.to_table((scene.optics.size[0] / 2, scene.optics.size[1] / 2))
            wipe(scene, drawer, (x - 2, y - 1), (x + 2, y + 1))
        draw_doodle(scene, drawer, DOODLES[concept], _DOODLE_SIZE)
        yield 1.0
        if (table.view(_PHONE)["game"] or {}).get("round") == game["round"]:
            self._tap(table, "guessed", name=self._chance.choice([n for n in names if n != game["next"]]))
        yield 6.0

    def _tap(self, table: Table, command: str, /, **arguments: Any) -> dict[str, Any]:
        # Visitors tap too, and may have got there first.
        with suppress(RefusedError):
            if self._is_ours(table.view(_PHONE)):
                return table.send(_PHONE, command, arguments)
        return {}


def _is_simulated(view: dict[str, Any]) -> bool:
    return _SIMULATED in (view["game"] or {}).get("options", ())


def _until_shown(table: Table, cell: Cell, patience: float = 10.0) -> Script:
    """The next player looks for the green light before moving, which matters on a slow machine."""
    deadline = time.monotonic() + patience
    while time.monotonic() < deadline:
        if any(card["cell"] == list(cell) for card in (table.view(_PHONE)["game"] or {}).get("board", ())):
            return
        yield FRAME_SECONDS
