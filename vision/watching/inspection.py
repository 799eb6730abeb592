"""Reads one still patch of the table, and works out what has happened to the cards there."""

from dataclasses import replace

import cv2
import numpy as np

from vision.cards.poses import Array
from vision.sightings import Cell, Corners, Image, Sighting
from vision.watching.activity import Access, Patch
from vision.watching.deck import Deck
from vision.watching.evidence import looks_bare, looks_the_same, picture_of
from vision.watching.footprints import Box, Footprints
from vision.watching.layout import Layout, Track, cells_apart, has_shifted, side_in_pixels, sides_apart
from vision.watching.relocation import match_board, moved_layout
from vision.watching.surroundings import AROUND, cells_around
from vision.watching.thumbnails import Mask, grown

# Spans, in card sides. A thumbnail smears a card's edge by about a fifth of a side.
CORE, SMEARED, SURROUND = 0.7, 1.3, 2.4
TOUCHED = 0.05  # of a known card's core: one connector in another colour changes about twice this
FILLED = 0.15  # of an empty cell's core: on a white table, only a white card's drawing shows
STRAY_AREA = 0.15  # card areas of unexplained change that are worth searching for a card
OVERLAP = 0.7  # card sides between centres, below which two sightings are of one card
TABLE_SAMPLES = 300  # thumbnail pixels of bare table that a cell is compared with
MOST_SEARCHES = 4  # with more stray changes than this, one search of them all is cheaper


class Inspection:
    """Works on a draft of the layout, which the watcher adopts unless the inspection is left in doubt."""

    def __init__(
        self, layout: Layout, deck: Deck, image: Image, footprints: Footprints, patch: Patch, cover: Mask
    ) -> None:
        self.layout = layout.copy()
        self.whole = patch.access is Access.UPHEAVAL  # the whole picture has been judged, not just the patch
        self.unsure = False  # a later frame may read better
        self.obstructed = False  # a hand may be here after all
        self._deck, self._image, self._footprints, self._patch = deck, image, footprints, patch
        self._cover = cover
        self._unexplained = patch.changes.solid & patch.region
        self._missing: list[Cell] = []  # known cards that are not where they were
        self._arrivals: list[Sighting] = []

    def run(self) -> None:
        visible = self._visible()
        if self.whole or (visible and all(self.layout.tracks[cell].covered for cell in self.layout.tracks)):
            found = self._deck.recogniser.scan(self._image)
            if self._relocate(found) or self._start_afresh(found):
                return
        held = self._check_known(visible)
        if self._board_may_have_moved(visible, held) and self._relocate(self._search_around_change()):
            return
        if self._patch.access is Access.ARM and self._patch.looks_left:
            self.obstructed = True
            return
        self._read_empty_cells()
        self._search_strays()
        self._settle()

    def _visible(self) -> list[Cell]:
        shown = self._footprints.shows([each.corners for each in self.layout.sightings])
        return [cell for cell, shows in zip(self.layout.tracks, shown, strict=True) if shows]

    def _corners(self, cells: list[Cell]) -> list[Corners]:
        return [self.layout.tracks[cell].sighting.corners for cell in cells]

    def _changed_shares(self, cards: list[Corners] | Array) -> Array:
        shares: Array = self._footprints.sample(self._unexplained, cards, CORE).mean(1)
        return shares

    def _explain(self, corners: Corners) -> None:
        self._unexplained &= 1 - self._footprints.mask([corners], SMEARED)

    def _read(self, cell: Cell, corners: Corners) -> Sighting | None:
        return self._deck.recogniser.read_cell(self._image, corners, self.layout.neighbours(cell), cell)

    # Cards that were there before

    def _check_known(self, visible: list[Cell]) -> list[bool]:
        """Read the touched cards again. For each that is still there, whether it has shifted."""
        shifted = []
        for cell, share in zip(visible, self._changed_shares(self._corners(visible)), strict=True):
            old = self.layout.tracks[cell].sighting
            if share >= TOUCHED and self._confirm(cell, self._read(cell, old.corners)):
                shifted.append(has_shifted(old, self.layout.tracks[cell].sighting))
        return shifted

    def _confirm(self, cell: Cell, new: Sighting | None) -> bool:
        """Keep a card that reads or looks as it did, and list any other as missing."""
        track = self.layout.tracks[cell]
        old = track.sighting
        agrees = new is not None and self._deck.agree(old, new)
        picture = picture_of(self._image, new.corners if new and (agrees or new.sure) else old.corners)
        if new is not None and (agrees or (new.sure and not old.sure)):
            best = old if old.sure or not new.sure else new
            seen = replace(best, corners=new.corners, askew=old.askew)
        elif (new is None or not new.sure) and looks_the_same(picture, track.picture):
            seen = old
        else:
            self._missing.append(cell)
            if new is not None and new.sure:
                self._arrive(new)
            return False
        if old.askew and has_shifted(old, seen):  # it may have been straightened
            self._missing.append(cell)
            self._arrive(seen)
            return True
        self.layout.put(replace(track, sighting=seen, picture=picture, covered=False))
        self._explain(seen.corners)
        return True

    def _has_gone(self, cell: Cell) -> bool:
        """Only the sight of bare table shows that a card has gone."""
        track, footprints, now = self.layout.tracks[cell], self._footprints, self._patch.changes.now
        corners = track.sighting.corners
        taken = footprints.mask([each.corners for each in self._arrivals], SMEARED)
        pixels = footprints.sample(now, [corners], CORE)[0][footprints.sample(taken, [corners], CORE)[0] == 0]
        table = now[footprints.nearest(self._bare_table() & (1 - taken), corners, TABLE_SAMPLES)]
        return looks_bare(pixels, np.concatenate([table, track.table]))

    def _bare_table(self) -> Mask:
        footprints, changes = self._footprints, self._patch.changes
        cards = footprints.mask([each.corners for each in self.layout.sightings], SMEARED)
        if self._patch.access is not Access.UPHEAVAL:
            return 1 - (cards | grown(changes.differs, 1) | self._cover)
        # With nothing to compare with, only the table right beside a card that shows is surely table.
        showing = [cell for cell in self._visible() if cell not in self._missing]
        beside_missing = footprints.mask(self._corners(self._missing), SURROUND)
        return footprints.mask(self._corners(showing), SURROUND) & (1 - (cards | beside_missing))

    # The board as a whole

    def _board_may_have_moved(self, visible: list[Cell], shifted: list[bool]) -> bool:
        if self._patch.access is not Access.CLEAR and 2 * sum(shifted) > len(visible):
            self.whole = True  # the camera was knocked, though not far
            return True
        if 2 * len(self._missing) <= len(visible):
            return False
        elsewhere = self._unexplained & (1 - self._footprints.mask(self._corners(self._missing), SMEARED))
        return self._is_worth_searching(elsewhere) or not all(map(self._has_gone, self._missing))

    def _search_around_change(self) -> list[Sighting]:
        changes = self._patch.changes.solid | self._footprints.mask(self._corners(self._visible()), 1)
        return self._deck.recogniser.search(self._image, self._footprints.box(changes, self._side))

    def _relocate(self, found: list[Sighting]) -> bool:
        matched = match_board(self.layout.aligned, found, self._deck)
        before = {cell: self.layout.tracks[cell].sighting for cell in matched}
        if not matched or not (
            self.whole or all(has_shifted(before[cell], matched[cell]) for cell in matched)
        ):
            return False
        self.whole = True
        self.layout = moved_layout(self.layout, matched)
        self._missing, self._arrivals = [], []
        for cell in dict.fromkeys([*matched, *self._visible()]):
            self._confirm(
                cell, matched.get(cell) or self._read(cell, self.layout.tracks[cell].sighting.corners)
            )
        for each in found:
            self._arrive(each)
        self._settle()
        return True

    def _start_afresh(self, found: list[Sighting]) -> bool:
        """The known board is nowhere to be seen: either this is another one, or something hides it."""
        if any(each.sure for each in found):
            self.whole = True
            self._begin(found)
        elif self.whole:
            for track in list(self.layout.tracks.values()):
                self.layout.put(replace(track, covered=True))
        return self.whole

    def _begin(self, found: list[Sighting]) -> None:
        self.layout = Layout(self.layout.grid + 1)
        found = sorted(found, key=lambda each: (each.askew, not each.sure))
        column, row = found[0].cell
        for each in found:
            cell = each.cell[0] - column, each.cell[1] - row
            if not self.layout.tracks or not (each.askew or cell in self.layout.tracks):
                self._lay(replace(each, cell=cell, askew=False))
            else:
                self._lay(self.layout.on_grid(each))

    # Cards that are new

    @property
    def _side(self) -> float:
        return side_in_pixels(self.layout.sightings[-1])

    def _arrive(self, sighting: Sighting) -> None:
        staying = [track.sighting for cell, track in self.layout.tracks.items() if cell not in self._missing]
        others = np.reshape([each.center for each in (*staying, *self._arrivals)], (-1, 2))
        if (np.hypot(*(others - sighting.center).T) >= OVERLAP * side_in_pixels(sighting)).all():
            self._arrivals.append(sighting)
            self._explain(sighting.corners)

    def _read_empty_cells(self) -> None:
        cells, corners = cells_around(self.layout, AROUND)
        shares = self._changed_shares(corners) * self._footprints.shows(corners)
        for index in np.argsort(-shares)[: np.count_nonzero(shares >= FILLED)]:
            if self._changed_shares(corners[index])[0] >= FILLED:
                new = self._read(cells[index], self.layout.expected(cells[index]))
                if new is not None and new.sure:
                    self._arrive(new)

    def _is_worth_searching(self, change: Mask) -> bool:
        side = self._side * self._footprints.scale if self.layout.tracks else 0
        return cv2.countNonZero(change) >= max(STRAY_AREA * side**2, 6)

    def _search_strays(self) -> None:
        """Look at any pose in what is left, and only then settle for an unsure reading."""
        for cell in self._missing:
            if self._has_gone(cell):
                self._explain(self.layout.tracks[cell].sighting.corners)
        found = [
            each
            for box, side in self._stray_boxes()
            for each in self._deck.recogniser.search(self._image, box, side)
        ]
        for each in found:
            if each.sure:
                self._arrive(each)
        if self._is_worth_searching(self._unexplained):
            for each in sorted([*self._unsure_cells(), *found], key=lambda each: -each.confidence):
                if self._changed_shares([each.corners])[0] >= FILLED:
                    self._arrive(each)

    def _stray_boxes(self) -> list[tuple[Box, float | None]]:
        if not self._is_worth_searching(self._unexplained):
            return []
        count, labels = cv2.connectedComponents(self._patch.region)
        strays = [self._unexplained & (labels == label) for label in range(1, count)]
        strays = list(filter(self._is_worth_searching, strays))
        boxes: list[tuple[Box, float | None]] = []
        for stray in strays if len(strays) <= MOST_SEARCHES else [self._unexplained]:
            x, y, width, height = self._footprints.box(stray, 0)
            known = any(each.sure for each in self.layout.aligned)
            side = self.layout.side_near(np.array([x + width / 2, y + height / 2])) if known else None
            boxes.append((self._footprints.box(stray, 0.75 * (side or min(width, height))), side))
        return boxes

    def _unsure_cells(self) -> list[Sighting]:
        cells, corners = cells_around(self.layout, AROUND)
        shares = self._changed_shares(corners) * self._footprints.shows(corners)
        places = [
            (cells[index], self.layout.expected(cells[index])) for index in np.flatnonzero(shares >= FILLED)
        ]
        places += zip(self._missing, self._corners(self._missing), strict=True)
        return [new for cell, corners in places if (new := self._read(cell, corners))]

    # Putting it together

    def _settle(self) -> None:
        self._drop_held()
        order, before = list(self.layout.tracks), dict(self.layout.tracks)
        gone = [cell for cell in self._missing if self._is_replaced(cell) or self._has_gone(cell)]
        for cell in self._missing:
            if cell in gone:
                self.layout.remove(cell)
            else:
                self.layout.put(replace(before[cell], covered=True))
                self.obstructed = True
        if gone and not self._visible():  # cards out of the picture went with the rest
            self.layout = Layout(self.layout.grid)
        self._lay_arrivals()
        # A card that was only nudged keeps its place in the order.
        tracks = self.layout.tracks
        kept = [
            cell
            for cell in order
            if cell in tracks and self._deck.agree(before[cell].sighting, tracks[cell].sighting)
        ]
        if gone and kept:
            self.layout.tracks = {
                cell: tracks[cell]
                for cell in dict.fromkeys(
                    [
                        *(cell for cell in order if cell in tracks and (cell in kept or cell not in gone)),
                        *tracks,
                    ]
                )
            }

    def _drop_held(self) -> None:
        if self._patch.access in (Access.CLEAR, Access.UPHEAVAL) or self.whole:
            return
        free = [
            each
            for each in self._arrivals
            if not self._deck.is_held(each, picture_of(self._image, each.corners))
        ]
        self.obstructed |= len(free) < len(self._arrivals)
        if self._patch.access is Access.ARM:
            self._arrivals = free

    def _is_replaced(self, cell: Cell) -> bool:
        old = self.layout.tracks[cell].sighting
        return any(sides_apart(old, new) < OVERLAP for new in self._arrivals)

    def _lay_arrivals(self) -> None:
        anchors = [
            each for each in self.layout.aligned if each.sure or not any(new.sure for new in self._arrivals)
        ]
        waiting = list(self._arrivals)
        if not anchors:
            waiting += [each for each in self.layout.sightings if each.askew]
            if not waiting:
                return
            first = max(waiting, key=lambda each: each.sure)
            waiting.remove(first)
            self._begin([first])
        while waiting:
            # Outwards from the board, so that each card has a neighbour to be measured from.
            centres = np.array([each.center for each in self.layout.aligned])
            nearest = min(waiting, key=lambda each: np.hypot(*(centres - each.center).T).min())
            waiting.remove(nearest)
            self._lay(self.layout.on_grid(nearest))

    def _lay(self, sighting: Sighting) -> None:
        if sighting.cell in self.layout.tracks:
            sighting = replace(sighting, cell=self.layout.free_cell_near(sighting), askew=True)
        self.unsure |= not sighting.sure
        footprints, corners = self._footprints, sighting.corners
        table = footprints.sample(self._patch.changes.before, [corners], CORE)[0]
        was_bare = not self.whole and not self._missing
        self.layout.put(Track(sighting, picture_of(self._image, corners), table if was_bare else table[:0]))
