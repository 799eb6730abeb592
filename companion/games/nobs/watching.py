"""A game of Nobs followed from frames alone, with nothing stored: `companion watch`, and the benchmarks."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from companion.errors import BadInputError
from companion.games.nobs.host import NobsHost
from companion.games.nobs.kind import LentDeck, NobsKind
from companion.games.nobs.reports import report_summary
from companion.rules.nobs.cards import Card
from companion.store.settings import Settings
from companion.table.commands import BOX, RefusedError, Request
from companion.table.engine import Engine
from companion.table.playback import Playback
from companion.table.room import Report, Room
from hardware.signals import Cue
from vision.sightings import Reference


class WatchedGame(Playback):
    def __init__(
        self,
        cards: Iterable[Card],
        references: list[Reference],
        players: Sequence[str] = (),
        options: dict[str, object] | None = None,
        settings: Settings | None = None,
        play: Callable[[Cue], None] = lambda cue: None,
    ) -> None:
        """With no players it referees placements alone."""
        shown = replace(settings or Settings(), hide_adult_games=False)
        room = Room(Path(os.devnull), settings=shown, camera_works=True)
        super().__init__(Engine(room, [NobsKind(LentDeck(tuple(cards), references))], play=play))
        start = Request(BOX, "new_game", {"game": NobsKind.key, "players": list(players), "options": options})
        if isinstance(refusal := self.engine.step(start, 0.0).answer, RefusedError):
            raise BadInputError(str(refusal))

    def finish(self) -> list[Report]:
        """Any second thoughts that are left, and then the summary."""
        reports = []
        while self.host.turns.behind:
            reports += self.engine.step(None, self.engine.room.now).reports
        return [*reports, report_summary(self.host.match)]

    @property
    def host(self) -> NobsHost:
        host = self.engine.session.host
        assert isinstance(host, NobsHost)
        return host
