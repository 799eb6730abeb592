"""Keeping a log true to the table: a card that was laid stays laid, whatever a correction says of it."""

from collections.abc import Sequence
from typing import Any

from companion.rules.log import Line
from companion.rules.nobs.game import Ending, Nobs
from companion.rules.nobs.moves import lays_card, read_move, read_placement
from companion.rules.nobs.placing import Reason


def is_assumed(line: Line) -> bool:
    """Whether it is a hand size that mending supplied for the sake of the move after it."""
    return bool(line.get("assumed"))


def mend(start: Nobs, lines: Sequence[Line]) -> list[Line]:
    """The same log, made legal: cards are let stand, and other moves that no longer apply are dropped.

    Hand sizes that were assumed before are worked out again, since a correction may have explained them.
    """
    log = _Mended(start)
    last_card = max((at for at, line in enumerate(lines) if lays_card(line)), default=-1)
    for at, line in enumerate(lines):
        play_goes_on = at <= last_card
        if is_assumed(line) or (play_goes_on and "confirmed" in line):
            continue
        if play_goes_on and "hand" not in line and "blue_balls" not in line:
            log.play_on()
        if lays_card(line):
            log.let_stand(line)
        else:
            log.add(line)
    return log.lines


class _Mended:
    def __init__(self, start: Nobs) -> None:
        self.game = start
        self.lines: list[Line] = []

    def add(self, line: Line) -> None:
        self.game, reasons = self.game.follow(line)
        if not reasons:
            self.lines.append(line)

    def play_on(self) -> None:
        """Whoever seemed to be out was not."""
        for player in reversed(self.game.finished):
            if self.game.ending is Ending.WENT_OUT:
                self._assume(self.game.players[player], 1)

    def let_stand(self, line: Line) -> None:
        plain: dict[str, Any] = {key: line[key] for key in line if key not in ("accepted", "mended")}
        voted = line.get("accepted") and not line.get("mended")
        if spare := self.game.spare_copy(read_placement(line, self.game.deck)):
            plain |= {"place": spare.card.id or None, "rotation": spare.rotation}
        if Reason.BAD_TARGET in self._reasons(plain):
            del plain["target"]
        if not voted and Reason.MUST_FINISH_WITH_HEAD in self._reasons(plain):
            self._assume(self.game.next, 2)
        marks = {"accepted": True} if voted else {"accepted": True, "mended": True}
        self.add(plain | marks if self._reasons(plain) else plain)

    def _assume(self, player: str | None, hand: int) -> None:
        self.add({"hand": hand, "of": player, "assumed": True})

    def _reasons(self, line: Line) -> tuple[str, ...]:
        return self.game.check(read_move(line, self.game.deck, self.game.players)).reasons
