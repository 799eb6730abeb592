"""Turns what shows at a place into evidence, and keeps the board to what is believed."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import replace

import cv2
import numpy as np

from vision.cards import name_of
from vision.cards.poses import Array, corners_of, pose_of, similarity
from vision.hands.handling import RESTING_SECONDS, is_under_an_arm
from vision.hands.limbs import HAND
from vision.hands.tracker import HandTracker
from vision.scene.scene import VISITOR_SECONDS
from vision.scene.thumbnails import grown, patch, without
from vision.scene.visibility import is_burnt_out
from vision.sightings import Corners, Sighting
from vision.tracking.appearance import RESEMBLES, SAME_LOOK, UNCHANGED, picture_of, signature_of
from vision.tracking.belief import DOUBTFUL, FAINT, HELD, PLAIN, Holds, Spot
from vision.tracking.board import Board
from vision.tracking.footprints import footprint, middle, points
from vision.tracking.grid import side_of, turned_like
from vision.tracking.holding import creeps, is_near_edge, weigh
from vision.tracking.looking import Look, box_around
from vision.tracking.pauses import Pause
from vision.tracking.queue import FILLED
from vision.tracking.reader import DeckReader

MISSHAPEN = 1.3  # times larger or smaller than its neighbours: no card of the same deck is


class Inspector:
    """Works on one frame."""

    def __init__(self, look: Look, hands: HandTracker, board: Board, deck: DeckReader) -> None:
        self._look, self._scene, self._hands, self._board, self._deck = look, look.scene, hands, board, deck
        self._at_a_pause = False

    def look_again(self, spot: Spot, likeness: float) -> None:
        """A known place. If it looks as it did, it is read only where that could tell more."""
        scene, look, corners, as_it_was = self._scene, self._look, spot.corners, likeness > SAME_LOOK
        covered = look.is_covered(corners, FILLED if as_it_was else 1 / 2)
        may_be_twin = spot.is_card and likeness < UNCHANGED and not covered  # in other colours
        stirred = may_be_twin and look.share(scene.unread & scene.difference.solid, corners) > 0
        spot.looked_at, spot.obscured, spot.held = scene.time, False, False
        self._board.light = scene.background.gain if as_it_was else self._board.light
        if as_it_was and not covered and spot.holds is not Holds.UNNAMED and look.has_blurred(spot):
            spot.fault = "blur"
        elif as_it_was and not (spot.in_doubt or spot.fault or spot.holds is Holds.UNNAMED or stirred):
            pass
        elif spot.holds is Holds.SQUARE and not (spot.fault or covered):
            self._believe(spot, Holds.NOTHING, spot.sighting, PLAIN)
            return  # what is there now is still unread
        elif covered and spot.holds is not Holds.NOTHING and not self._is_bare(spot):
            spot.obscured = True
        else:
            self._reread(spot, as_it_was, covered)
        scene.unread &= ~footprint(scene, corners, smears=1 / 2)

    def look_in(self, cell: Array) -> None:
        """A free cell, given by its corners."""
        look, corners = self._look, corners_of(pose_of(cell))
        if look.is_covered(corners):
            card = look.read(corners) if look.glance(corners) else None
        else:
            filled = look.share(self._scene.difference.solid, corners) > 1 / 2
            card = look.read(likely := corners_of(pose_of(look.centred_on_change(cell))))
            if filled and not (self._at_a_pause or self._is_near_a_hand(corners)):
                card = look.read_thoroughly(likely, card)
            if (
                not card
                and look.is_washed_out(corners)
                and look.share(self._scene.difference.differs, corners) > 1 / 2
            ):
                self._note_square(corners)
        if card:
            self.note(card)
        self._scene.unread &= ~footprint(self._scene, corners, 0.85)

    def search(self, outline: Array) -> None:
        """A change away from the known cards."""
        scene, look, board = self._scene, self._look, self._board
        left, top, width, height = np.array(cv2.boundingRect(outline)) / scene.scale
        centre = left + width / 2, top + height / 2
        square, side = look.square(outline), board.side_near(centre)
        card = look.read(square) if square else None
        found = [card] if card and card.sure else []
        sides: list[float | None] = [side] if side else []
        # Cards that nobody laid may be a pattern in the cloth, whose size proves nothing.
        if (square or not side) and not any(spot.witnessed for spot in board.cards.values()):
            sides.append(math.dist(*square[:2]) if square else None)
        # Only part of a card may have shown as a change, and a first card may be large.
        at_edge = is_near_edge(complex(*centre) * scene.scale, scene)
        least = scene.side / scene.scale * (1 if at_edge else 2)
        for side in [*sides, None] if square and not (board.cards or at_edge) else sides:
            guess = side or min(max(width, height, least), min(scene.size) / 4)
            margin = max(1.2 * guess - min(width, height), 0.4 * guess)
            box = box_around(centre, width + 2 * margin, height + 2 * margin)
            found = found or look.search(box, side)
        if not found and square and not board.cards and not self._deck.knows_way_round:
            found = look.search(box, side, other_way=True)
        self.note_all(found or ([card] if card else []))
        if not any(spot.sighting.sure for spot in board.cards.values()):
            # In the lamp's reflection, only part of a card shows as a change.
            lit = corners_of(similarity(*centre, min(width, height)))
            if square or (max(width, height) < 3 * scene.side / scene.scale and look.is_washed_out(lit)):
                self._note_square(square or lit)

    def look_where_paused(self, pause: Pause) -> None:
        scene, board, self._at_a_pause = self._scene, self._board, True
        if pause.cell in board.free and pause.cell:
            # All that shows of the arm may be its sleeve, and of the card a connector.
            reach = pause.place, 2 * HAND * scene.side
            patch(scene.unread, *reach)[:] |= grown(patch(scene.difference.differs, *reach), 1)
            self.look_in(board.free[pause.cell])
        elif not board.cards:
            at, width = pause.place / scene.scale, 3.4 * scene.side / scene.scale
            if all(math.dist(each.sighting.center, (at.real, at.imag)) > 0.6 * width for each in board.spots):
                self.note_all(self._look.search(box_around((at.real, at.imag), width, width), None))

    def note_all(self, found: list[Sighting]) -> None:
        """The sure cards go first, since an unsure reading may be half of one that lies between cells."""
        for card in sorted(found, key=lambda each: not each.sure):
            self.note(card, found)

    def note(self, card: Sighting, company: Sequence[Sighting] = ()) -> None:
        """Add a reading to the belief in its place. `company` is all that one search found."""
        scene, board, deck = self._scene, self._board, self._deck
        beside = board.is_beside_a_card(card)
        while (spot := board.spot_at(card)) and (
            card.sure if spot.holds is Holds.SQUARE else not beside and creeps(spot, card, scene)
        ):
            board.remove(spot, -math.inf)
        if not spot:
            if not self._is_plausible(card):
                return
            spot = self._new_spot(card, company)
        card, old = turned_like(card, spot.sighting), spot.sighting
        spot.fault = None if card.sure else self._look.fault(card.corners)
        if spot.is_card and old.sure and self._agrees(card, spot):
            # Glare, a finger or a neighbour's corner may have made it harder to read, but no other card.
            self._believe(spot, spot.holds, card if card.sure else replace(old, corners=card.corners), PLAIN)
            return
        # A deep blur can make one card pass for another.
        if board.cards and all(map(self._look.has_blurred, list(board.cards.values())[:3])):
            card = replace(card, sure=False)
        at_board = spot.is_card or sum(each.sure for each in company) > 2 or beside
        weight = weigh(spot, card, scene, self._hands, at_board, self._look.cards())
        if weight and not spot.is_card and not spot.weighed and not deck.knows_way_round:
            spot.weighed = True
            if deck.weigh_way_round(scene.image, card.corners):
                board.start_again()
                card = turned_like(self._look.read(card.corners) or card, old)
        spot.looked_at, spot.held = scene.time, weight == HELD
        self._believe(spot, deck.meaning(card) if card.sure else Holds.UNNAMED, card, weight)

    def _reread(self, spot: Spot, as_it_was: bool, covered: bool) -> None:
        look, corners, place = self._look, spot.corners, middle(self._scene, spot.corners)
        bare = not as_it_was and self._is_bare(spot)
        card = look.read(corners)
        explained = bare or as_it_was or self._agrees(card, spot)
        if spot.is_card and not (explained or self._is_near_a_hand(corners)):
            card = look.read_thoroughly(corners, card)
        if spot.holds is Holds.SQUARE and not card and (as_it_was or covered or look.is_washed_out(corners)):
            return
        spot.fault = None if covered or (card and card.sure) else look.fault(corners)
        # What never had a name, and is no card in a good picture, was the lamp's reflection.
        bare = bare or (as_it_was and not (card or covered or spot.fault or name_of(spot.sighting)))
        spoilt, gone = spot.fault and spot.sighting.sure, bare and spot.fault not in ("bright", "dark")
        if card and (card.sure or self._agrees(card, spot) or not (bare or spoilt)):
            self.note(card)
        elif spot.holds is Holds.NOTHING or spot.holds is Holds.SQUARE:
            self._believe(spot, Holds.NOTHING, spot.sighting, PLAIN)
        elif gone and not is_under_an_arm(place, self._hands, look.scene):
            # A sleeve of the table's colour hides older cards far more often than anybody lifts one.
            stirred = (
                look.scene.motion.last_moved_near(place, 2 * look.scene.side)
                > spot.looked_at - RESTING_SECONDS
            )
            unlikely = stirred and spot not in list(self._board.cards.values())[-2:]
            self._believe(
                spot, Holds.NOTHING, spot.sighting, FAINT if unlikely else DOUBTFUL if covered else PLAIN
            )
        else:
            spot.obscured, spot.in_doubt = not as_it_was, bare

    def _believe(self, spot: Spot, seen: Hashable, card: Sighting, weight: float) -> None:
        scene, board, before = self._scene, self._board, spot.holds
        if not spot.add(seen, weight):
            if not spot.is_card:
                spot.sighting = card
                spot.since = scene.time if weight == HELD else spot.since
            return
        if seen is Holds.NOTHING:
            board.remove(spot, scene.time)
            if not isinstance(before, Holds) or before is Holds.UNNAMED:  # so that it shows if it comes back
                scene.take_in(footprint(scene, card.corners))
            return
        if not isinstance(before, Holds) and before != seen and card.sure:
            spot.since = self._let_go_at(card)  # it was turned or swapped
        if spot.is_card:
            board.lay(spot, card, scene.time)
            spot.fault = "blur" if self._look.has_blurred(spot) else spot.fault
        board.edition, board.light = board.edition + 1, scene.background.gain
        spot.picture = picture_of(scene.image, spot.corners)
        spot.signature = signature_of(scene.image, spot.corners)
        if weight == PLAIN or before != seen:
            read = footprint(scene, card.corners, smears=1)
            scene.unread &= ~read
            scene.take_in(without(read, self._hands.mask(scene)) if spot.holds == before else read)

    def _new_spot(self, card: Sighting, company: Sequence[Sighting] = ()) -> Spot:
        scene, look, since = self._scene, self._look, self._let_go_at(card)
        came = self._at_a_pause or look.share(scene.visibility.changed, card.corners) > 1 / 3
        if came and since < scene.time - VISITOR_SECONDS:  # too like the table to show as movement
            since = scene.time
        spot = Spot(card, card, look.table_at(card.corners, company), since, came, found_at=scene.time)
        self._board.spots.append(spot)
        return spot

    def _note_square(self, corners: Corners) -> None:
        square = Sighting((0, 0), corners, (), sure=False, confidence=0)
        if not self._board.spot_at(square) and not self._look.is_covered(corners):
            spot = self._new_spot(square)
            spot.fault = "bright" if self._look.is_washed_out(corners) else None
            self._believe(spot, Holds.SQUARE, square, PLAIN)

    def _is_plausible(self, card: Sighting) -> bool:
        """Whether a reading where nothing was known could be a card of this game."""
        scene, look, board = self._scene, self._look, self._board
        usual = board.side_near(card.center)
        if usual and not 1 / MISSHAPEN < side_of(card) / usual < MISSHAPEN:
            if not card.sure or any(spot.witnessed for spot in board.cards.values()):
                return False
            for spot in list(board.spots):  # nobody laid them, so they may be a pattern in the cloth
                board.remove(spot, -math.inf)
        if not card.sure and is_burnt_out(scene.now) and not (name_of(card) and board.is_beside_a_card(card)):
            return False
        if name_of(card):
            return card.sure or look.share(scene.difference.differs | scene.unread, card.corners) > FILLED
        came = look.share(scene.difference.solid, card.corners) > FILLED and not look.is_covered(card.corners)
        return came and (board.is_beside_a_card(card) or not board.cards)

    def _agrees(self, card: Sighting | None, spot: Spot) -> bool:
        """Whether a reading bears a spot out. One that fits nothing well may be of a card turned half way."""
        meaning = self._deck.meaning
        if not card or meaning(turned_like(card, spot.sighting)) != meaning(spot.sighting):
            return False
        return bool(name_of(card)) or self.likeness(spot) > RESEMBLES

    def likeness(self, spot: Spot) -> float:
        """Between how a place looks, and how it did when it was last read."""
        signature = spot.signature
        return float(signature @ signature_of(self._scene.image, spot.corners)) if len(signature) else 0

    def _is_near_a_hand(self, corners: Corners) -> bool:
        return bool(self._hands.mask(self._scene)[points(self._scene, corners, 1.2)].any())

    def _is_bare(self, spot: Spot) -> bool:
        """Nothing lies over the cards in a photograph, so whatever shows there instead is the table."""
        like_table = self._scene.is_photograph or self._look.is_bare(spot.corners, spot.table)
        return like_table and self.likeness(spot) < RESEMBLES

    def _let_go_at(self, card: Sighting) -> float:
        moved_at = self._scene.motion.moved_at[points(self._scene, card.corners)]
        return float(np.median(moved_at)) or 0.001  # 0 would say that it is not known
