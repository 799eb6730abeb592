"""One state for each cell, in the game's own coordinates, held against what the camera sees."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, TypeVar

from companion.games.nobs.alignment import Alignment, Seen, find_alignment
from companion.games.nobs.cell_states import CellState, Dismissed, Pending, Played, Status, Undone
from companion.games.nobs.opening import Opening
from companion.games.nobs.spares import group_at, is_kind
from companion.rules.match import Match
from companion.rules.nobs.board import ORIGIN, Board, Cell, Placement
from companion.rules.nobs.cards import Kind
from companion.rules.nobs.game import Nobs
from companion.rules.nobs.moves import place_line, read_cell, read_placement
from vision.sightings import View

_UNSEEN = "unseen"  # the look of a cell in which the camera sees nothing
_State = TypeVar("_State", bound=CellState)


class Ledger:
    def __init__(self, match: Match[Nobs], opening: Opening) -> None:
        self._match, self.opening = match, opening
        self.cells: dict[Cell, CellState] = {
            read_cell(line): Played(vouched_look=_UNSEEN) for line in match.lines if line.get("tapped")
        }
        self.view: View | None = None
        self.seen: dict[Cell, Seen] = {}  # the view, in the game's cells
        self.alignment = Alignment()
        self.aligned = False  # false after a restart or a lost board, until the board is found again

    @property
    def _board(self) -> Board:
        return self._match.game.board

    def all(self, kind: type[_State]) -> dict[Cell, _State]:
        return {cell: state for cell, state in self.cells.items() if isinstance(state, kind)}

    @property
    def pending(self) -> dict[Cell, Pending]:
        """In the order in which they were laid."""
        return dict(sorted(self.all(Pending).items(), key=lambda entry: entry[1].laid_at))

    @property
    def fouls(self) -> list[Pending]:
        return [card for card in self.pending.values() if card.status is Status.FOUL]

    @property
    def disputed(self) -> list[Cell]:
        """In the order in which they were played."""
        return [cell for cell in self._board.cards if self.played(cell).disputed]

    @property
    def hidden(self) -> set[Cell]:
        return set(map(self.alignment.to_game, self.view.hidden)) if self.view else set()

    @property
    def crooked(self) -> list[Cell]:
        """Cards that have been knocked between cells since they were played."""
        return [
            cell
            for cell, laid in self._board.cards.items()
            if (seen := self.seen.get(cell)) and seen.askew and laid.card.kind is not Kind.ASSHOLE
            if self.played(cell).vouched_look != seen.look and laid.card.id and len(self._board.cards) > 1
        ]

    @property
    def unread(self) -> dict[Cell, Seen]:
        """The cards in view that have no name yet, whether or not they are moves."""
        moves = {cell: self.seen[cell] for cell in sorted(self._board.unnamed) if cell in self.seen}
        return moves | {cell: card.seen for cell, card in self.pending.items() if not card.placement}

    @property
    def false_start(self) -> bool:
        """Whether the only card of the game was somebody's own, since play has begun elsewhere."""
        if len(self._board.cards) != 1 or not self.played(cell := next(iter(self._board.cards))).witnessed:
            return False
        others = self.seen.keys() - group_at([cell], self.seen) - self.all(Dismissed).keys()
        return self.opening.played_on({other: self.seen[other] for other in others}) is not None

    def mirror_image(self) -> dict[Cell, Placement] | None:
        """What each move should be, if a mirrored picture has been put right since it was logged."""
        mirrored, deck = Board(), self._match.game.deck
        for (column, row), laid in self._board.cards.items():
            top, right, bottom, left = laid.edges
            mirrored = mirrored.place(
                Placement(replace(laid.card, edges=(top, left, bottom, right)), (-column, row))
            )
        if not (self.view and (alignment := find_alignment(mirrored, self.view, deck, None))):
            return None
        seen = alignment.translate(self.view, deck)
        twins = {
            (-cell[0], cell[1]): twin
            for cell, laid in mirrored.cards.items()
            if cell in seen and (twin := seen[cell].placement) and twin.meaning == laid.meaning
        }
        return twins if len(twins) == len(mirrored.cards) else None

    def played(self, cell: Cell) -> Played:
        """The state of a cell that is in the log."""
        if not isinstance(state := self.cells.get(cell), Played):
            state = self.cells[cell] = Played()
        return state

    def look_at(self, cell: Cell) -> str:
        return self.seen[cell].look if cell in self.seen else _UNSEEN

    # What players can say

    def vouch(self, cell: Cell) -> None:
        """The log is right about this cell, whatever the camera now makes of it."""
        self.cells[cell] = Played(cell in self.seen and self.played(cell).witnessed, self.look_at(cell))

    def dismiss(self, cell: Cell) -> None:
        self.cells[cell] = Dismissed(self.look_at(cell))

    def take_biggest_group(self) -> None:
        """Start the board afresh from the most cards that lie together, with their balls at the origin."""
        cards = Alignment().translate(self.view or View(), self._match.game.deck)
        first = max(
            cards,
            key=lambda cell: (len(group_at([cell], cards)), is_kind(cards[cell], Kind.BALLS)),
            default=ORIGIN,
        )
        self.alignment = Alignment.with_origin(first)
        self.seen = self.alignment.translate(self.view or View(), self._match.game.deck)

    def follow_undo(self, before: Board) -> None:
        """An undo or a redo has changed the board."""
        now = self._board.cards
        for cell in before.cards.keys() - now.keys():
            self.cells[cell] = Undone(before.cards[cell], self.played(cell).vouched_look)
        for cell, placement in now.items():
            if before.cards.get(cell) != placement:
                self.vouch(cell)

    def note(self) -> dict[str, Any]:
        """Players' corrections survive a restart."""

        def listed(looks: Mapping[Cell, str | None]) -> list[dict[str, Any]]:
            return [{"cell": list(cell), "look": look} for cell, look in looks.items() if look]

        vouched = self.all(Played) | self.all(Undone)
        return {
            "vouched": listed({cell: state.vouched_look for cell, state in vouched.items()}),
            "to lift": [place_line(state.placement) for state in self.all(Undone).values()],
            "dismissed": listed({cell: state.look for cell, state in self.all(Dismissed).items()}),
        }

    def restore(self, note: Mapping[str, Any]) -> None:
        vouched = {read_cell(card): card["look"] for card in note.get("vouched", ())}
        for cell in self._board.cards.keys() & vouched.keys():
            self.cells.setdefault(cell, Played(vouched_look=vouched[cell]))
        for card in note.get("dismissed", ()):
            self.cells[read_cell(card)] = Dismissed(card["look"])
        for line in note.get("to lift", ()):
            laid = read_placement(line, self._match.game.deck)
            self.cells[laid.cell] = Undone(laid, vouched.get(laid.cell))
            self.opening.takes_old_board = True  # or an undone first card would pass for a stray one

    # What the camera sees

    def see(self, view: View) -> None:
        if self.view and view.grid != self.view.grid:
            self.alignment, self.aligned = Alignment(), False
        self.view = view

    def compare(self) -> None:
        """Mark the moves that have gone or changed, and forget what was said of cards that have moved."""
        board = self._board
        for cell in self.all(Played).keys() - board.cards.keys():
            del self.cells[cell]
        if not self.view:
            return
        realigned = self._align(self.view)
        lost = bool(self.view.cards) and not self.aligned
        for cell, laid in board.cards.items():
            state = self.played(cell)
            # A board that was all tapped in may simply lie outside the picture.
            state.disputed = state.vouched_look != _UNSEEN if lost else not self._agrees(laid, self.view)
            if cell in self.seen and not (lost or state.disputed):
                state.witnessed = True
                if state.vouched_look == _UNSEEN:
                    state.vouched_look = self.look_at(cell)
        if self.aligned or not board.cards:
            self._forget_moved(realigned)

    def _align(self, view: View) -> bool:
        """True if the camera's cells now lie differently on the game's."""
        game, was = self._match.game, self.alignment if self.aligned else None
        self.seen = self.alignment.translate(view, game.deck)
        found = was
        if not game.board.cards:
            first = self.opening.first_card(Alignment().translate(view, game.deck))
            found = Alignment.with_origin(first) if first else None
        elif was is None or sum(not self._agrees(laid, view) for laid in game.board.cards.values()) > 1:
            found = find_alignment(game.board, view, game.deck, was)
        if found != was:
            self.alignment, self.aligned = found or Alignment(), found is not None
            self.seen = self.alignment.translate(view, game.deck)
        return found != was

    def _agrees(self, laid: Placement, view: View) -> bool:
        state, seen = self.played(laid.cell), self.seen.get(laid.cell)
        if seen is None:
            where = self.alignment.to_camera(laid.cell)
            unseeable = where in view.hidden or (bool(view.cards) and where not in view.in_picture)
            return not state.witnessed and (state.vouched_look == _UNSEEN or unseeable)
        if not (seen.placement and laid.card.id) or state.vouched_look in (_UNSEEN, seen.look):
            return True
        return seen.placement.meaning == laid.meaning

    def _forget_moved(self, realigned: bool) -> None:
        for cell, undone in self.all(Undone).items():
            seen = self.seen.get(cell)
            differs = seen and seen.placement and seen.placement.meaning != undone.placement.meaning
            if not seen or (differs and seen.look != undone.vouched_look):
                del self.cells[cell]
        moved = [cell for cell, state in self.all(Dismissed).items() if state.look != self.look_at(cell)]
        states = [self.cells.pop(cell) for cell in moved]
        # If it is the grid that has moved, only their looks can tell which cards these were.
        for state in states if realigned else ():
            free = (cell for cell in self.seen if not isinstance(self.cells.get(cell), Played | Dismissed))
            if cell_now := next((cell for cell in free if Dismissed(self.look_at(cell)) == state), None):
                self.cells[cell_now] = state
