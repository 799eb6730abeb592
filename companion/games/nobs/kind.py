"""Nobs, as the table's list of games knows it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from companion.decks.deck import load_deck
from companion.games.nobs import equipment, results, wording
from companion.games.nobs.commands import COMMANDS
from companion.games.nobs.host import ASKS_SEATS, COUNT_PLAYERS, NobsHost
from companion.games.nobs.opening import lone_balls_laid
from companion.rules.log import BadLineError, Line, read_flag, read_number
from companion.rules.match import Match
from companion.rules.nobs.cards import Card
from companion.rules.nobs.game import Nobs
from companion.rules.nobs.moves import FEWEST_PLAYERS, MOST_PLAYERS
from companion.store.records import GameRecord
from companion.table.commands import Answer
from companion.table.host import GameKind
from companion.table.room import Room
from vision.observer import WatchedDeck, Watchlist
from vision.sightings import Reference, View


@dataclass(frozen=True)
class LentDeck:
    """Cards to play with that are not in the owner's library."""

    cards: tuple[Card, ...]
    references: list[Reference]


class NobsKind(GameKind[Nobs]):
    key = "nobs"
    title = "Nobs"
    fewest_players, most_players = FEWEST_PLAYERS, MOST_PLAYERS
    commands = COMMANDS
    adult = True
    own_results = ("fouls", "longest_nob", "chodes")

    def __init__(self, lent: LentDeck | None = None) -> None:
        self._lent = lent

    def host(self, room: Room, record: GameRecord) -> NobsHost:
        lent = self._lent
        watched = WatchedDeck("lent", 0, lambda: lent.references) if lent else None
        return NobsHost(self, room, record, watched)

    def equip(self, room: Room, options: dict[str, Any]) -> dict[str, Any]:
        camera = read_flag(options, "camera", default=room.camera_works)
        table = {
            "camera": camera,
            "first seat": read_number(options, "first-seat", 1, MOST_PLAYERS, default=1),
            COUNT_PLAYERS: read_flag(options, COUNT_PLAYERS),
            ASKS_SEATS: True,
        }
        for name in ("camera", "first-seat", COUNT_PLAYERS):
            options.pop(name, None)
        if self._lent:
            return {"key": "", "deck": "", "cards": equipment.store_cards(self._lent.cards), **table}
        return {**equipment.equip(room), **table}

    def options_of(self, record: GameRecord) -> dict[str, Any]:
        counting = {COUNT_PLAYERS: True} if record.equipment.get(COUNT_PLAYERS) else {}
        return {**super().options_of(record), "camera": record.equipment["camera"], **counting}

    def lend_equipment(self, deck_folder: Path | None) -> Line:
        return {"cards": equipment.store_cards(load_deck(deck_folder).cards)}

    def show_equipment(self, used: Line) -> Answer:
        return {"deck": used["deck"], "cards": used["cards"]}

    def start(self, header: Line, used: Line) -> Nobs:
        if header.get("deck_digest") not in (None, equipment.digest(used)):
            deck = header.get("deck")
            raise BadLineError(f"this game was played with another deck, {deck!r}; choose it with --deck")
        return Nobs.from_header(header, equipment.stored_cards(used))

    def narrate(self, before: Nobs, line: Line, after: Nobs) -> Answer:
        step: Answer = {
            "text": ". ".join([wording.narrate(before, line, after), *wording.outcome(before, after)])
        }
        if "place" in line:
            card = {"id": line["place"], "cell": line["cell"], "rotation": line["rotation"]}
            step["tried" if line.get("foul") else "placed"] = card
        if line.get("foul"):
            step["text"] += f". {wording.reasons_text(line['foul'])}"
        return step

    def show_cards(self, equipment: Answer, game: Answer) -> Answer:
        played = [card["id"] for card in game["board"]]
        cards = equipment["cards"].items()
        return {key: {**card, "left": max(0, card["copies"] - played.count(key))} for key, card in cards}

    def summarise(self, match: Match[Nobs]) -> Answer:
        return results.summarise(match)

    def exported_header(self, record: GameRecord) -> Line:
        used = record.equipment
        return {**record.header, "deck": used.get("name", used["key"]), "deck_digest": equipment.digest(used)}

    def exported(self, line: Line, after: Nobs) -> Line:
        """Without what the camera noted for its own use."""
        return {key: value for key, value in line.items() if key not in ("at", "from", "unseen")}

    def idle_watchlist(self, room: Room) -> Watchlist:
        return Watchlist(equipment.watched_deck(room, room.settings.deck), hands=True)

    def starts_itself(self, room: Room, before: View | None, view: View) -> bool:
        _, deck = equipment.chosen_deck(room.home, room.settings.deck)
        return lone_balls_laid(before, view, deck.cards)
