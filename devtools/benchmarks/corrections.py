"""The processor time of each command in a long camera game: eight players, 100 turns and 600 pile visits."""

import gc
import random
import time
from typing import Any

from companion.bench.play_answers import deal
from companion.bench.play_clues import MadeUpVision
from companion.decks.deck import load_deck
from companion.games.nobs.watching import WatchedGame
from companion.rules.nobs.cards import Action
from companion.table.commands import BOX, Request
from companion.table.engine import Event
from vision.sightings import PileVisit

PLAYERS, TURNS, VISITS_A_TURN = 8, 100, 6


def main() -> None:
    cards, chance = load_deck(None).cards, random.Random(1)
    turns = next(it for seed in range(99) if len(it := deal(cards, seed, PLAYERS)) > TURNS)[:TURNS]
    game, vision = WatchedGame(cards, [], turns[0].before.players), MadeUpVision(turns, 1, 1)

    def milliseconds(event: Event) -> float:
        started = time.thread_time()
        game.engine.step(event, vision.time)
        game.engine.snapshot()
        return 1000 * (time.thread_time() - started)

    gc.freeze()  # as `serve` does
    seen = [*map(milliseconds, vision.start())]
    for turn in turns:
        seen += map(milliseconds, vision.watch(turn))
        seat = chance.uniform(-1, 2), chance.choice((-1, 2))
        seen += [
            milliseconds(PileVisit(vision.time, seat, chance.uniform(0, 0.4))) for _ in range(VISITS_A_TURN)
        ]
    print(f"{len(seen)} observations: median {sorted(seen)[len(seen) // 2]:.0f} ms, most {max(seen):.0f} ms")
    skip = next(card.id for card in cards if card.action is Action.SKIP)
    commands: dict[str, dict[str, Any]] = {
        "missed_draws": {},
        "missed_draw": {"name": "Ann"},
        "played_by": {"name": "Cy", "first": True},
        "correct_card": {"cell": list(game.host.game.board.cards)[3], "id": skip, "rotation": 0},
        "undo": {},
        "redo": {},
        "rename_player": {"name": "Ann", "to": "Zed"},
        "set_hands": {"hands": {"Bo": 1}},
        "remove_player": {"name": "Bo"},
        "cannot_play": {},
    }
    for name, arguments in commands.items():
        first, later = milliseconds(Request(BOX, name, arguments)), []
        while game.host.turns.behind:
            later.append(milliseconds(None))
        print(f"{name}: {first:.0f} ms, then {len(later)} steps of at most {max(later, default=0):.0f} ms")


if __name__ == "__main__":
    main()
