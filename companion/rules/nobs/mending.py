"""Keeping a log true to the table: a card that was laid stays laid, whatever a correction says of it."""

from collections.abc import Sequence

from companion.rules.nobs.game import Ending, Nobs
from companion.rules.nobs.moves import NobsLine, lays_card, read_placement
from companion.rules.nobs.placing import Reason


def mend(start: Nobs, lines: Sequence[NobsLine]) -> list[NobsLine]:
    """The same log, made legal: cards are let stand, and other moves that no longer apply are dropped.

    Hand sizes that were assumed before are worked out again, since a correction may have explained them.
    """
    log = _Mended(start)
    last_card = max((at for at, line in enumerate(lines) if lays_card(line)), default=-1)
    for at, line in enumerate(lines):
        play_goes_on = at <= last_card
        if "assumed" in line or (play_goes_on and "confirmed" in line):
            continue
        if play_goes_on and line.keys().isdisjoint(("hand", "hands", "blue_balls")):
            log.play_on()
        if lays_card(line):
            log.let_stand(line)
        else:
            log.add(line)
    return log.lines


class _Mended:
    def __init__(self, start: Nobs) -> None:
        self.game = start
        self.lines: list[NobsLine] = []

    def add(self, line: NobsLine) -> tuple[str, ...]:
        """Add the line if it is legal, and return the reasons if it is not."""
        self.game, reasons = self.game.follow(line)
        if not reasons:
            self.lines.append(line)
        return reasons

    def play_on(self) -> None:
        """Whoever seemed to be out was not."""
        for player in reversed(self.game.finished):
            if self.game.ending is Ending.WENT_OUT:
                self._assume(player, 1)

    def let_stand(self, line: NobsLine) -> None:
        plain = line.copy()
        voted = plain.pop("accepted", False) & (not plain.pop("mended", False))
        if spare := self.game.spare_copy(read_placement(line, self.game.deck)):
            plain |= {"place": spare.card.id or None, "rotation": spare.rotation}
        if Reason.BAD_TARGET in (reasons := self.add(plain)):
            del plain["target"]
            reasons = self.add(plain)
        if not voted and Reason.MUST_FINISH_WITH_HEAD in reasons:
            self._assume(self.game.turn, 2)
            reasons = self.add(plain)
        if reasons:
            self.add(plain | ({"accepted": True} if voted else {"accepted": True, "mended": True}))

    def _assume(self, player: int, hand: int) -> None:
        self.add({"hand": hand, "of": self.game.players[player], "assumed": True})
