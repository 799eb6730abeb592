"""Nobjects, as the table's list of games knows it."""

from collections.abc import Mapping, Sequence
from typing import Any

from companion.games.nobjects import buttons, dealing
from companion.games.nobjects.commands import COMMANDS
from companion.games.nobjects.gallery import DRAWING, LIVE_TRAIL, ended_drawings
from companion.games.nobjects.host import BEST_TOGETHER, NobjectsHost, round_text
from companion.rules.log import Line, read_flag
from companion.rules.match import Match
from companion.rules.nobjects.game import FEWEST_PLAYERS, MOST_PLAYERS, Nobjects
from companion.store.records import GameRecord
from companion.table.button_menu import MenuItem
from companion.table.commands import Answer
from companion.table.host import GameKind
from companion.table.room import Room
from companion.table.wording import coming_or_going


class NobjectsKind(GameKind[Nobjects]):
    key = "nobjects"
    title = "Nobjects"
    fewest_players, most_players = FEWEST_PLAYERS, MOST_PLAYERS
    commands = COMMANDS
    own_notes = (BEST_TOGETHER,)

    def host(self, room: Room, record: GameRecord) -> NobjectsHost:
        return NobjectsHost(self, room, record)

    def equip(self, room: Room, options: dict[str, Any]) -> dict[str, Any]:
        live = read_flag(options, LIVE_TRAIL)
        options.pop(LIVE_TRAIL, None)
        cards = {} if read_flag(options, "boxed") else dealing.shuffle(room)
        return {**cards, LIVE_TRAIL: True} if live else cards

    def options_of(self, record: GameRecord) -> dict[str, Any]:
        live = {LIVE_TRAIL: True} if record.equipment.get(LIVE_TRAIL) else {}
        return {**super().options_of(record), **live}

    def start(self, header: Line, used: Line) -> Nobjects:
        return Nobjects.from_header(header, dealing.stored_cards(used))

    def menu_items(self) -> Sequence[MenuItem]:
        return list(buttons.starts(self.key))

    def is_move(self, line: Line) -> bool:
        return "guessed_by" in line or "unguessed" in line

    def narrate(self, before: Nobjects, line: Line, after: Nobjects) -> Answer:
        if "join" in line or "leave" in line:
            return {"text": coming_or_going(line)}
        if "roll" in line:
            return {"text": f"{before.next or 'Somebody'} rolled {line['roll']}"}
        if "score" in line:
            return {"text": f"{line['of']}'s score was corrected to {line['score']}"}
        if "easy" in line:
            return {"text": f"{line['of']} {'keeps to' if line['easy'] else 'may leave'} the easy deck"}
        if after is before or not after.last_round:
            return {"text": f"{line.get('guessed_by', 'Nobody')} guessed"}
        return {"text": round_text(after.last_round), "round": after.rounds_played}

    def show_drawings(self, match: Match[Nobjects], drawings: Mapping[int, Any]) -> list[Answer]:
        return ended_drawings(match, drawings)

    def exported(self, line: Line, after: Nobjects) -> Line:
        """A round's concept is written out only once the round has ended."""
        if "roll" in line:
            return {key: value for key, value in line.items() if key not in ("dealt", DRAWING)}
        ended = after.last_round if self.is_move(line) else None
        return {**line, "concept": ended.concept} if ended and ended.concept else line
