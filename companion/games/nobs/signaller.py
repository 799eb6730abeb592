"""Which light shows and when the buzzer sounds. It knows when to keep quiet."""

import math
from collections.abc import Sequence
from dataclasses import replace

from companion.games.nobs.cell_states import Pending, Status, Undone
from companion.games.nobs.referee import MOST_LIFTED_AT_ONCE, Call, Referee
from companion.rules.nobs.board import neighbours
from companion.rules.nobs.cards import Action
from companion.rules.nobs.game import Nobs
from hardware.signals import Cue, Light

# After older cards have been pulled from the board, somebody is probably packing up.
HUSH_SECONDS = 10.0
# People drop a card beside its place, and then slide it home.
SLIDE_SECONDS = 2.0
_ACTION_CUES = {Action.SKIP: Cue.SKIP, Action.REVERSE: Cue.REVERSE, Action.ALL_DRAW: Cue.ALL_DRAW}


class Signaller:
    def __init__(self, referee: Referee) -> None:
        self._referee = referee
        self._cues: list[Cue] = []
        self._hushed_until = -math.inf
        self._last_laid = referee.game.board.last
        self.approving = False  # the latest thing to happen was a legal card

    @property
    def light(self) -> Light:
        """A function of the present state, so that it cannot be left stuck."""
        ledger = self._referee.ledger
        if ledger.fouls:
            return Light.FOUL
        untidy = any((ledger.pending, ledger.disputed, ledger.all(Undone), ledger.crooked))
        if untidy or self._referee.game.board.last in ledger.unread or self._referee.turns.out_of_turn:
            return Light.UNSURE
        return Light.LEGAL if self.approving else Light.READY

    def hush(self, now: float) -> None:
        self._hushed_until = now + HUSH_SECONDS

    def hear(self, calls: Sequence[Call], now: float) -> None:
        game = self._referee.game
        lifted = [call.cell for call in calls if call.event == "removed" and call.status is None]
        if lifted and lifted != [self._last_laid]:
            self.hush(now)
        self._last_laid = game.board.last
        if not (calls := [call for call in calls if not call.late]):
            return
        self.approving = calls[-1].event == "placed" and calls[-1].status is None
        if any(call.event == "placed" and call.status is None for call in calls):
            self._cues += [Cue.UNSURE] if self._referee.turns.out_of_turn else cues_for_card(game)
        elif self._quiet(now):
            return
        elif any(call.status in (Status.UNSURE, Status.ASKEW, Status.COUNT) for call in calls):
            self._cues.append(Cue.UNSURE)
        elif lifted:
            self._cues.append(Cue.UNDO)

    def next_due(self, delay: float) -> float:
        return min((self._buzzes_at(card, delay) for card in self._unsounded()), default=math.inf)

    def due(self, now: float, delay: float) -> list[Cue]:
        """A foul sounds once, when it has stood for the delay with no hand on it."""
        stood = [card for card in self._unsounded() if now >= self._buzzes_at(card, delay)]
        for card in stood:
            card.buzzed = True
        cues, self._cues = self._cues, []
        return [*cues, Cue.FOUL] if stood and not self._quiet(now) else cues

    def _buzzes_at(self, card: Pending, delay: float) -> float:
        referee, laid = self._referee, card.placement
        assert laid
        fits_next_door = any(
            referee.fits(referee.game.board, replace(laid, cell=cell)) for _, cell in neighbours(laid.cell)
        )
        return card.judged_at + delay + (SLIDE_SECONDS if fits_next_door else 0)

    def _unsounded(self) -> list[Pending]:
        ledger = self._referee.ledger
        return [card for card in ledger.fouls if not card.buzzed and card.seen.cell not in ledger.hidden]

    def _quiet(self, now: float) -> bool:
        game, ledger = self._referee.game, self._referee.ledger
        dealing = not game.board.cards
        packing_up = bool(game.ending or ledger.disputed) or len(ledger.fouls) > MOST_LIFTED_AT_ONCE
        return dealing or packing_up or now < self._hushed_until


def cues_for_card(game: Nobs) -> list[Cue]:
    """All that the latest card did, or a plain tick."""
    effects, last, cues = game.effects, game.board.last, []
    if last and (action := game.board.cards[last].card.action):
        cues.append(_ACTION_CUES[action])
    if effects.chode or effects.finished_nob:
        cues.append(Cue.TROMBONE if effects.chode else Cue.FANFARE)
    if effects.mover is not None and game.hands[effects.mover] == 1:
        cues.append(Cue.WARNING)
    return cues or [Cue.LEGAL]
