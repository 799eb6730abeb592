"""Brings the log into line with what the camera sees, and calls each card that comes or goes."""

import math
from dataclasses import dataclass, replace

from companion.games.nobs import wording
from companion.games.nobs.alignment import Seen
from companion.games.nobs.cell_states import Dismissed, Pending, Played, Spare, Status
from companion.games.nobs.ledger import Ledger
from companion.games.nobs.log_editor import LogEditor
from companion.games.nobs.opening import Opening
from companion.games.nobs.ordering import legal_order
from companion.games.nobs.spares import distance, group_at, in_play, is_kind, touches
from companion.games.nobs.turns import Mover, TurnFollower
from companion.rules.nobs.board import ORIGIN, Board, Cell, Placement
from companion.rules.nobs.cards import Card, Kind
from companion.rules.nobs.game import Nobs
from companion.rules.nobs.moves import NobsLine, lays_card, place_line, read_cell
from companion.rules.nobs.placing import Fault, Reason, Verdict, finishes, judge

MOST_LIFTED_AT_ONCE = 2  # more than this is no take-back: somebody is packing up, or something went wrong
MOST_MIRRORED = 12  # cards, by when a mirrored picture has been noticed
_COUNT_REASONS = {Reason.ALREADY_PLAYED, Reason.MUST_FINISH_WITH_HEAD}
_EDGE_REASONS = {Reason.COLOUR_MISMATCH, Reason.CONNECTOR_ON_BLANK}


@dataclass(frozen=True)
class Call:
    event: str  # "placed", "removed" or "unsure"
    cell: Cell
    placement: Placement | None
    player: str | None
    verdict: Verdict | None = None
    status: Status | None = None  # None for a named card that is, or was, a move
    late: bool = False  # it was a move already, and has only now been judged


class Referee:
    """With no players there is nobody to ask, so the log simply follows the table."""

    def __init__(self, editor: LogEditor, turns: TurnFollower, opening: Opening) -> None:
        self._editor, self.turns = editor, turns
        self._lifted_ending: list[NobsLine] = []
        self.ledger = Ledger(editor.match, opening)
        self.calls: list[Call] = []  # since the host last took them
        self.blind = False  # the picture is spoilt, so no card is lifted or called a foul on its word
        self.disputed_since = math.inf  # on the log's clock
        self.holding = False  # waiting cards keep their verdicts, since an undo may yet be redone

    @property
    def game(self) -> Nobs:
        return self._editor.game

    @property
    def swept(self) -> bool:
        return len(self.ledger.disputed) > max(MOST_LIFTED_AT_ONCE, len(self.game.board.cards) / 2)

    @property
    def disputed_for(self) -> float:
        return self._editor.time - self.disputed_since

    @property
    def last_moved_at(self) -> float:
        return float(next((line["at"] for line in reversed(self._editor.match.lines) if "at" in line), 0))

    @property
    def quiet_for(self) -> float:
        return self._editor.time - self.last_moved_at

    def judge_edges(self, board: Board, placement: Placement) -> Verdict:
        """The part of a verdict that the table shows, resting on no count."""
        return judge(
            board, placement, balls_may_join=self.game.house_rules.balls_may_join, count_copies=False
        )

    def fits(self, board: Board, placement: Placement) -> bool:
        return self.judge_edges(board, placement).legal

    def review(self, *, afresh: bool = False) -> None:
        """Go over the last view. `afresh` reopens standing fouls, because the log was corrected."""
        self.ledger.compare()
        may_be_mirrored = self.ledger.disputed and len(self.game.board.cards) <= MOST_MIRRORED
        if may_be_mirrored and (twins := self.ledger.mirror_image()):
            self.turns.mirror()
            self._editor.mirror(twins)
            self.ledger.cells, self.ledger.aligned = {}, False
            self.ledger.compare()
        self._follow_unnamed()
        if self._lift_what_has_gone():
            afresh = True
        elif self.swept:
            self._restore_ending()
        self.disputed_since = (
            min(self.disputed_since, self._editor.time) if self.ledger.disputed else math.inf
        )
        self.turns.see_board(self.ledger)
        self._gather()
        if self.holding and all(card.status is not Status.NEW for card in self.ledger.pending.values()):
            return
        for card in self.ledger.fouls:
            if afresh and self._verdict_has_changed(card):
                card.status = Status.NEW
        self._commit()
        for card in self.ledger.pending.values():
            card.player = self._mover(card).name or card.player
            self._classify(card)

    # What players can say

    def let_stand(
        self, card: Pending, placement: Placement, *, accepted: bool = False, by: str | None = None
    ) -> None:
        """Make a pending card a move, in its own place in the order of play."""
        editor, cell = self._editor, placement.cell
        states, first = editor.match.states, editor.index_at(card.laid_at)
        # A card that joins one seen after it cannot really have come first.
        at = next((at for at in range(first, len(states)) if self.fits(states[at].board, placement)), first)
        line = place_line(placement)
        if card.named:
            line["tapped"] = True
        if accepted:
            line["accepted"] = True
        if by:
            line["by"] = by
        if (angle := self._angle(card.seen)) is not None:
            line["from"] = angle
        if not placement.card.id and card.seen.readings:
            line["guess"] = line["like"] = card.seen.readings[0].card.id
        editor.splice(wording.played(self._mover(card).name, placement), at, [line], card.laid_at)
        vouched = placement.card.id and (card.named or card.seen.askew)
        self.ledger.cells[cell] = Played(True, card.seen.look if vouched else None)
        if placement.card.id:
            self.calls.append(Call("placed", cell, placement, editor.player_of(cell), Verdict()))
        elif card.status is Status.NEW:
            status = Status.of_unread(card.seen)
            self.calls.append(Call("unsure", cell, None, editor.player_of(cell), Verdict(), status))

    def name(self, cell: Cell, placement: Placement, *, tapped: bool = False) -> None:
        """Say what the move in a cell really is, and judge it in its place in the order of play.

        A foul can be taken back only while nobody has moved since. Otherwise it stands, and is called.
        """
        editor, match = self._editor, self._editor.match
        at, was_unnamed = editor.line_of(cell), cell in self.game.board.unnamed
        verdict = self.judge_edges(match.states[at].board, placement)
        latest = cell == self.game.board.last and all("inferred" in line for line in match.lines[at + 1 :])
        afresh = not verdict.legal or (was_unnamed and "by" not in match.lines[at])
        if latest and afresh and (seen := self.ledger.seen.get(placement.cell)):
            laid_at = match.lines[at].get("at", editor.time)
            editor.lift([cell])
            self.ledger.cells[placement.cell] = Pending(seen, laid_at, named=placement if tapped else None)
            self.ledger.compare()
            return
        stood = {tuple(line["cell"]) for line in match.lines if line.get("accepted")}
        editor.correct(cell, placement, tapped=tapped)
        self.ledger.compare()
        if tapped:
            self.ledger.vouch(placement.cell)
        for line, before in zip(match.lines[at:], match.states[at:], strict=False):
            if lays_card(line) and (laid := self.game.board.cards[read_cell(line)]).card.id:
                verdict = self.judge_edges(before.board, laid)
                newly_foul = not verdict.legal and (laid.cell not in stood or laid.cell == placement.cell)
                if newly_foul or (was_unnamed and laid.cell == placement.cell):
                    self.calls.append(Call("placed", laid.cell, laid, before.next, verdict, late=True))

    def take_table(self) -> None:
        """Make the log what the table shows, fouls and all."""
        ledger = self.ledger
        if not (ledger.aligned and self.game.board.cards):
            ledger.take_biggest_group()
        board, disputed, dismissed = self.game.board, ledger.disputed, ledger.all(Dismissed)
        if not ledger.aligned:
            board, disputed, dismissed = Board(), list(board.cards), {}
        seen = {cell: card for cell, card in ledger.seen.items() if cell not in dismissed}
        kept = (seen[cell].placement for cell in disputed if cell in seen and cell in board.cards)
        new = in_play(board, {cell: card for cell, card in seen.items() if cell not in board.cards})
        added = [card.placement for card in new.values() if card.placement]
        order = legal_order(board, added, self.fits)
        order += [placement for placement in added if placement not in order]
        self._editor.take_table(disputed, list(filter(None, kept)), order)
        ledger.aligned, ledger.cells = True, {**ledger.all(Played), **dismissed}
        self.review()

    # From a view to the log

    def _follow_unnamed(self) -> None:
        """Name the moves that can now be read, and follow those that were straightened or have gone."""
        ledger, board = self.ledger, self.game.board
        if self.blind or not board.unnamed or not ledger.view:
            return
        if not ledger.aligned and len(board.unnamed) == len(board.cards):
            self._editor.lift(board.unnamed)  # nothing shows where they lie in a new grid
            ledger.compare()
        for cell in [cell for cell in self.game.board.cards if cell in board.unnamed and ledger.aligned]:
            if seen := ledger.seen.get(cell):
                if seen.clear and seen.look != ledger.played(cell).vouched_look:
                    self.name(cell, seen.clear)
            elif ledger.played(cell).disputed:
                unclaimed = (seen for at, seen in ledger.seen.items() if at not in ledger.cells)
                if moved := next((seen for seen in unclaimed if distance(cell, [seen.cell]) == 1), None):
                    self.name(cell, moved.clear or replace(board.cards[cell], cell=moved.cell))
                elif board.unnamed.issuperset(ledger.disputed) and not self.game.ending:
                    self._editor.lift([cell])
                    ledger.compare()

    def _lift_what_has_gone(self) -> bool:
        board = self.game.board
        gone = list(board.cards) if self.ledger.false_start else self.ledger.disputed
        if not gone or self.blind or (self.game.players and not self._is_take_back(gone)):
            return False
        if self.game.ending:
            self._lifted_ending = self._editor.lines
        named = [at for at in gone[::-1] if at not in board.unnamed]
        self.calls += [Call("removed", at, board.cards[at], self._editor.player_of(at)) for at in named]
        self._editor.lift(gone)
        self.ledger.compare()
        return True

    def _is_take_back(self, gone: list[Cell]) -> bool:
        last = list(self.game.board.cards)[-len(gone) :]
        witnessed = all(self.ledger.played(cell).witnessed for cell in gone)
        return len(gone) <= MOST_LIFTED_AT_ONCE and gone == last and witnessed

    def _restore_ending(self) -> None:
        """The winning card was not being taken back after all: it was the first to be packed away."""
        match, ended = self._editor.match, self._lifted_ending
        if len(ended) > len(match.lines) and ended[: len(match.lines)] == match.lines:
            match.rewrite("the last card", ended)
            self.ledger.compare()
        self._lifted_ending = []

    def _gather(self) -> None:
        """Make each card that is not accounted for either pending or a spare."""
        ledger, board = self.ledger, self.game.board
        earlier, spares = ledger.pending, ledger.all(Spare)
        for cell in (*earlier, *spares):
            del ledger.cells[cell]
        new = {cell: seen for cell, seen in ledger.seen.items() if cell not in ledger.cells}
        if self.swept or not ledger.aligned:
            new = {}
        elif not board.cards:
            tried = [cell for cell, seen in new.items() if seen.placement and not is_kind(seen, Kind.BALLS)]
            calls_all = ledger.opening.takes_old_board and ORIGIN in tried
            opening = group_at(tried if calls_all else [ORIGIN], new)
            new = {cell: seen for cell, seen in new.items() if cell in opening}
        if len(board.cards) <= 1 and not ledger.opening.takes_old_board:
            old = (cell for cell, seen in new.items() if cell != ORIGIN and ledger.opening.is_old(seen))
            spares |= {cell: Spare(new[cell].look) for cell in old}
        # A spare does not turn into a foul because the board has grown towards it.
        candidates = {
            cell: seen
            for cell, seen in new.items()
            if spares.get(cell) != Spare(seen.look) or self._joins_board(seen)
        }
        meant = in_play(board, candidates, ledger.hidden, () if board.cards else candidates)
        meant = {cell: seen for cell, seen in meant.items() if cell in earlier or not self._is_shown(seen)}
        for cell, card in earlier.items():
            if cell in meant and meant[cell].look == card.seen.look:
                card.seen, ledger.cells[cell] = meant[cell], card
            else:
                self._taken_back(card)
        for cell, seen in meant.items():
            if cell not in ledger.cells:
                # A card that is turned or swapped keeps its turn.
                laid_at = earlier[cell].laid_at if cell in earlier else self._editor.stamp(seen.since)
                ledger.cells[cell] = Pending(seen, laid_at)
        if board.cards:
            ledger.cells |= {cell: Spare(seen.look) for cell, seen in new.items() if cell not in meant}

    def _is_shown(self, seen: Seen) -> bool:
        """An Asshole that lies clear of the board is a move only from the player in turn."""
        clear = is_kind(seen, Kind.ASSHOLE) and distance(seen.cell, self.game.board.cards) > 1
        return clear and self.turns.mover(self._editor.stamp(), self._angle(seen)).out_of_turn

    def _angle(self, seen: Seen) -> float | None:
        return self.turns.angle_of(seen.sighting.laid_from if seen.sighting else None)

    def _mover(self, card: Pending) -> Mover:
        return self.turns.mover(card.laid_at, self._angle(card.seen))

    def _joins_board(self, seen: Seen) -> bool:
        laid = seen.placement
        return laid is not None and laid.card.kind is not Kind.ASSHOLE and self.fits(self.game.board, laid)

    def _taken_back(self, card: Pending) -> None:
        if card.status in (Status.FOUL, Status.COUNT) and card.placement:
            if card.buzzed:
                self._editor.record_foul(card.placement, card.verdict, card.player, card.laid_at - 0.001)
            self.calls.append(Call("removed", card.seen.cell, card.placement, card.player, None, card.status))

    def _verdict_has_changed(self, card: Pending) -> bool:
        assert card.placement
        upheld = not _COUNT_REASONS.isdisjoint(card.verdict.reasons)
        return not upheld and self.judge_edges(self.game.board, card.placement) != card.verdict

    def _commit(self) -> None:
        """A card that cannot be read is a move too, unless it is the picture that is at fault."""
        # Nor can it begin a game among cards that are known not to.
        takes_unread = not self.blind and (self.game.board.cards or not self.ledger.fouls)
        ready = {
            card.placement or Placement(Card.unnamed(None), cell): card
            for cell, card in self.ledger.pending.items()
            if card.status is not Status.FOUL and (card.placement or takes_unread)
        }
        order = legal_order(self.game.board, list(ready), self.fits)
        for placement in order:
            card = ready[placement]
            # A card that only the counts object to is a question, until play goes on past it.
            if placement is order[-1] and not (verdict := self._judge_counts(card, placement)).legal:
                card.player = self._mover(card).name or card.player
                self._set(card, Status.COUNT, verdict)
            else:
                self.let_stand(card, placement)

    def _judge_counts(self, card: Pending, placement: Placement) -> Verdict:
        game = self.game
        if not placement.card.id:
            return Verdict()
        if not game.spare_copy(placement):
            return Verdict((Fault(Reason.ALREADY_PLAYED, placement.cell),))
        since = self._editor.match.lines[self._editor.index_at(card.laid_at) :]
        if game.ending or any(map(lays_card, since)):
            return Verdict()
        if any("cannot_play" in line for line in since):
            # Its player has drawn instead, and is about to take it back.
            return card.verdict if card.status is Status.COUNT else Verdict()
        last = not finishes(game.board, placement) and self._mover(card).on_last_card
        return Verdict((Fault(Reason.MUST_FINISH_WITH_HEAD, placement.cell),) * last)

    def _classify(self, card: Pending) -> None:
        placement, board = card.placement, self.game.board
        if placement is None:
            self._set(card, Status.of_unread(card.seen))
            return
        verdict = self.judge_edges(board, placement)
        if card.status is Status.FOUL or (card.status is Status.COUNT and verdict.legal):
            return
        # A fault at an edge would stand whatever any other card turned out to be.
        if _EDGE_REASONS.isdisjoint(verdict.reasons) and self._rests_on_others(placement):
            verdict = Verdict()
        if not verdict.legal and not self.blind:
            self._set(card, Status.FOUL, verdict)
        elif card.status is not Status.COUNT:
            self._set(card, Status.WAITING)

    def _rests_on_others(self, placement: Placement) -> bool:
        """Whether a card under a hand, or a foul that the table may yet accept, could make this one legal."""
        board = self.game.board
        hidden = self.ledger.hidden - board.cards.keys() - {placement.cell}
        if touches(placement.cell, hidden):
            return True
        if placement.card.kind is Kind.BALLS and not board.open_cells().isdisjoint(hidden):
            return True
        for cell, card in self.ledger.pending.items():
            if cell == placement.cell:
                break
            board = board.place(card.placement) if card.placement else board
        return self.fits(board, placement)

    def _set(self, card: Pending, status: Status, verdict: Verdict | None = None) -> None:
        verdict = verdict or Verdict()
        if (status, verdict) != (card.status, card.verdict):
            card.status, card.verdict, card.judged_at = status, verdict, self._editor.now()
            event = "placed" if status in (Status.FOUL, Status.COUNT) else "unsure"
            self.calls.append(Call(event, card.seen.cell, card.placement, card.player, verdict, status))
