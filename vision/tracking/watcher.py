"""Turns a stream of frames into a view of the cards on the table."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from vision.hands.handling import RESTING_SECONDS, seat_that_laid
from vision.hands.limbs import place_of
from vision.hands.tracker import HandTracker
from vision.scene import Scene
from vision.scene.thumbnails import Mask, opened
from vision.scene.visibility import Cause
from vision.sightings import Cell, Reference, View
from vision.tracking.appearance import SAME_LOOK
from vision.tracking.belief import Holds, Spot
from vision.tracking.board import Board
from vision.tracking.footprints import footprint, in_picture, middle, points
from vision.tracking.holding import cell_under_a_hand
from vision.tracking.inspection import Inspector
from vision.tracking.looking import Look, box_around
from vision.tracking.queue import FILLED, GLIMPSED, Queue
from vision.tracking.reader import DeckReader
from vision.tracking.registration import ENOUGH_CARDS, register
from vision.tracking.strangers import strangers

FURTHEST = 26  # cells from a card of the board: no picture shows more at a size that can be read
TOGETHER_SECONDS = 0.9  # in which a doubtful card is believed, if it ever is


class CardWatcher:
    """Reports state, not events, and knows no rules."""

    def __init__(self, references: Sequence[Reference], mirrored: bool) -> None:
        self.deck = DeckReader(references, mirrored)
        self.board = Board()
        self.boxes: list[tuple[float, float, float, float]] = []  # of the cards, as shares of the picture
        self.footprint: Mask | None = None  # where cards lie in the thumbnail, if there are any
        self._queue = Queue(self.board)
        self._scene: Scene | None = None
        self._view, self._edition = View(), -1
        self._reported: View | None = None
        self._hidden_at, self._was_blind = 0.0, False
        self._grids: object = None  # for which the cells `_inside` the picture were found
        self._inside: set[Cell] = set()
        self._under_hand: Cell | None = None
        self._cells: list[Cell] = []
        self._points = (np.empty((0, 1), int),) * 2
        self._lost: set[Spot] = set()  # the cards that were missing at the last search for the board

    def set_references(self, references: Sequence[Reference]) -> None:
        """Carry on with new pictures of the deck, by which every card is read afresh."""
        self.deck = DeckReader(references, self.deck.mirrored)
        for spot in self.board.spots:
            spot.in_doubt = True

    def update(self, scene: Scene, hands: HandTracker) -> View | None:
        """The new view, or None if it is as it was."""
        if scene is not self._scene:
            self._scene, self._queue, self._edition = scene, Queue(self.board), -1
        self._queue.update(scene, hands)
        if not scene.is_unreadable:
            self._work(scene, hands)
        if self._edition != self.board.edition and not any(map(self._holds_the_view_up, self.board.spots)):
            self._describe(scene, hands)
        if self._view is not self._reported or scene.compared_at == scene.time or self._view.hidden:
            self._note_hidden(scene, hands)
        if self._view is self._reported or self._view == self._reported:
            return None
        self._reported = self._view
        return self._view

    def _holds_the_view_up(self, spot: Spot) -> bool:
        """Cards that show at once are reported at once, since one may be what another was put to."""
        assert self._scene
        if spot.holds is not Holds.NOTHING or self._scene.time > spot.found_at + TOGETHER_SECONDS:
            return False
        beside = not spot.held and self.board.is_beside_a_card(spot.sighting)
        return beside if self._view.cards else not spot.witnessed

    def _note_hidden(self, scene: Scene, hands: HandTracker) -> None:
        covered, cards = scene.visibility.covered, len(self._view.cards)
        shares = (covered & scene.difference.solid | hands.mask(scene))[self._points].mean(1) > 1 / 3
        # A card that has changed and is not yet read again is as good as hidden.
        shares[:cards] |= (covered | scene.unread)[self._points][:cards].mean(1) > GLIMPSED
        for spot in (each for each in self.board.spots if each.holds is Holds.NOTHING):
            shares[cards:] |= footprint(scene, spot.corners)[self._points][cards:].mean(1) > 1 / 2
        obscured = (cell for cell, spot in self.board.cards.items() if spot.obscured)
        hidden = frozenset([*obscured, *(self._cells[index] for index in np.flatnonzero(shares))])
        hidden &= self._view.in_picture
        # Each view costs the referee a look, and an arm on the move would make one in every frame.
        over_the_latest = set(self._cells[:cards][-1:]) & (hidden - self._view.hidden)
        urgent = self._view is not self._reported or not hidden or over_the_latest
        if hidden != self._view.hidden and (urgent or scene.time > self._hidden_at + RESTING_SECONDS):
            self._view, self._hidden_at = replace(self._view, hidden=hidden), scene.time

    def is_watched(self, place: complex) -> bool:
        """Whether a place in the thumbnail is near a card that may be in somebody's hand."""
        scene = self._scene
        held = (spot.corners for spot in self.board.spots if spot.held and not spot.drifts)
        return bool(scene and any(abs(middle(scene, each) - place) < 2 * scene.side for each in held))

    def trouble(self, scene: Scene, hands: HandTracker) -> tuple[Cause | None, Cell | None]:
        """Why a card may be waiting unread, and where if a hand is the cause."""
        board = self.board
        spoilt = [spot for spot in board.spots if spot.fault and spot.holds is not Holds.NOTHING]
        spoilt = [it for it in spoilt if it.is_card or not board.cards or board.is_beside_a_card(it.sighting)]
        # Of a board that is known, a card or two in the lamp's reflection hold nothing up.
        unread = (
            spoilt if 2 * len(spoilt) > len(board.cards) else [it for it in spoilt if not it.sighting.sure]
        )
        was_blind, self._was_blind = self._was_blind, bool(unread or scene.fault)
        if was_blind and not self._was_blind:  # a card may have been laid meanwhile, and shown as nothing
            scene.unread |= footprint(scene, np.reshape(list(board.free.values()), (-1, 4, 2)), 0.8)
        if unread:
            return unread[0].fault, None
        self._under_hand = cell_under_a_hand(board, scene, hands, self._under_hand)
        cell = self._under_hand or self._queue.pauses.hidden_cell(scene)
        return "hand" if cell else None, cell

    def _work(self, scene: Scene, hands: HandTracker) -> None:
        queue, board = self._queue, self.board
        if not queue.budget:
            return
        cards = set(board.cards.values())
        look = Look(scene, board, self.deck, queue.budget)
        inspector = Inspector(look, hands, board, self.deck)
        due = {spot: inspector.likeness(spot) for spot in queue.spots(scene)}
        if self._is_lost(scene, hands, due) and self._find_again(look, inspector):
            return
        for spot, likeness in due.items():
            if spot in board.spots:
                inspector.look_again(spot, likeness)
        if queue.board_is_stirred(scene) and not hands.mask(scene).any():
            return  # what looks new may be a known card that has moved
        while queue.budget and (corners := queue.cell(scene)) is not None:
            inspector.look_in(corners)
        for outline in queue.patches(scene, hands):
            inspector.search(outline)
        for spot in cards.symmetric_difference(board.cards.values()):
            queue.pauses.explain(middle(scene, spot.corners), 2.5 * scene.side)
        if queue.budget and (pause := queue.pauses.take_due(scene)):
            inspector.look_where_paused(pause)

    def _is_lost(self, scene: Scene, hands: HandTracker, due: dict[Spot, float]) -> bool:
        """Whether most cards have newly gone from their places, with nothing over them."""
        spots = list(self.board.cards.values())
        missing = {spot for spot in spots if (due[spot] < SAME_LOOK if spot in due else spot.obscured)}
        if not missing & due.keys():
            self._lost &= missing
            return False
        corners = [spot.corners for spot in spots]
        cover = hands.mask(scene) | scene.background.overlaid * (scene.background.overlaid.mean() < 1 / 2)
        shown, clear = in_picture(scene, corners), cover[points(scene, corners)].mean(1) < FILLED
        lost = {spot for spot, open_ in zip(spots, shown & clear, strict=True) if open_ and spot in missing}
        stirred = scene.unread[points(scene, corners)].mean() > FILLED
        is_new, self._lost = bool(lost - self._lost) or stirred, lost
        return bool(is_new and 2 * len(lost) > shown.sum())

    def _find_again(self, look: Look, inspector: Inspector) -> bool:
        scene = look.scene
        left, top, width, height = np.array(cv2.boundingRect(opened(scene.unread, 1))) / scene.scale
        centre = left + width / 2, top + height / 2
        side = self.board.side_near(centre) or scene.side / scene.scale
        box = box_around(centre, width + 2 * side, height + 2 * side)
        may_be_resized = width > scene.size[0] / 4 and len(self.board.cards) >= ENOUGH_CARDS
        for size in (side, None) if may_be_resized else (side,):
            found = look.search(box, size)
            if corners := register(self.board, found, self.deck):
                self.board.move(corners)
                for spot in self.board.spots:
                    spot.table, spot.in_doubt = look.table_at(spot.corners), True
                inspector.note_all(found)
                scene.unread[:] = 0
                return True
        return False

    def _describe(self, scene: Scene, hands: HandTracker) -> None:
        board, self._edition = self.board, self.board.edition
        spots = board.cards.values()
        for spot in spots:
            if spot.seat_for != spot.since:
                seat = seat_that_laid(middle(scene, spot.corners), spot.since, hands, scene)
                spot.seat, spot.seat_for = place_of(seat, scene) if seat else None, spot.since
        cards = {cell: spot.reported for cell, spot in board.cards.items()}
        self._cells = [*cards, *board.free]
        corners = np.reshape([*(each.corners for each in cards.values()), *board.free.values()], (-1, 4, 2))
        self._points = points(scene, corners)
        shown = dict(zip(self._cells, in_picture(scene, corners).tolist(), strict=True))
        others = strangers(board)
        if board.grids is not self._grids:
            self._grids, self._inside = board.grids, self._cells_in_picture(scene)
        inside = frozenset(self._inside.difference(shown).union(filter(shown.get, shown)))
        near_edge = not all(shown.get(cell, True) for grid in board.grids[:1] for cell in grid.beside)
        self._view = View(cards, board.number, inside, near_edge=near_edge, strangers=others)
        self._view = replace(self._view, other_deck=bool(others))
        if side := board.side_near((scene.size[0] / 2, scene.size[1] / 2)):
            scene.side = side * scene.scale
        self.footprint = footprint(scene, corners[: len(cards)]) if cards else None
        subjects = np.reshape([it.corners for it in board.spots if it.is_card or it.fault], (-1, 4, 2))
        shares = subjects[in_picture(scene, subjects)].clip(0, scene.size) / scene.size
        self.boxes = list(map(tuple, np.hstack([shares.min(1), np.ptp(shares, axis=1)]).tolist()))

    def _cells_in_picture(self, scene: Scene) -> set[Cell]:
        if not self.board.grids:
            return set()
        grid, across = self.board.grids[0], min(round(max(scene.shape) / scene.side), FURTHEST)
        cells = np.mgrid[-across : across + 1, -across : across + 1].reshape(2, -1).T + grid.cards[0].cell
        return set(map(tuple, cells[in_picture(scene, grid.roughly(cells))].tolist()))
