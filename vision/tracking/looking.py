"""Puts questions to one frame: which card lies here, is the table bare, is the place covered or spoilt?"""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from vision.cards.poses import Array, corners_of, similarity
from vision.cards.scanning import SMALLEST_CARD, Box
from vision.scene import Scene
from vision.scene.thumbnails import Mask, grown, opened, square_around
from vision.scene.visibility import Cause, card_fault, focus, has_blurred, is_washed_out
from vision.sightings import Corners, Point, Sighting
from vision.tracking.appearance import among, picture_of, table_colours
from vision.tracking.belief import Spot
from vision.tracking.board import SAME_SPOT, SCATTER, Board
from vision.tracking.footprints import SMEAR_PIXELS, footprint, middle, points
from vision.tracking.grid import side_of
from vision.tracking.queue import FILLED, Budget
from vision.tracking.reader import DeckReader

EXPOSURE_SWING = 1.5  # by which a camera brightens or dims the table for a passing sleeve
BARE = 0.78  # of a place that has the table's colours, once its card has gone


class Look:
    """Every reading is charged to the budget."""

    def __init__(self, scene: Scene, board: Board, deck: DeckReader, budget: Budget) -> None:
        self.scene, self._board, self._deck, self._budget = scene, board, deck, budget

    def glance(self, corners: Corners) -> bool:
        """Whether any card lies here. With no neighbours consulted, an arm is quickly ruled out."""
        self._budget.spend(1 / 2)
        return self._deck.read(self.scene.image, corners, ()) is not None

    def read(self, corners: Corners) -> Sighting | None:
        """The card that lies about here."""
        card = self._read(corners)
        off = card and np.abs(np.subtract(card.corners, corners)).max() > SCATTER * side_of(card)
        if card and off and not card.sure:
            card = max(card, self._read(card.corners) or card, key=_rank)  # crooked, and now nearly aligned
        return card

    def read_thoroughly(self, corners: Corners, card: Sighting | None) -> Sighting | None:
        """Unless the `card` that was read there is sure, look for one at any angle and half a side off."""
        if card and card.sure:
            return card
        (x, y), side = _centre(corners), math.dist(corners[0], corners[1])
        found = self.search(box_around((x, y), 1.8 * side, 1.8 * side), side)
        near = [each for each in found if math.dist(each.center, (x, y)) < SAME_SPOT * side]
        return max(filter(None, [card, *near]), key=_rank, default=None)

    def search(self, box: Box, side: float | None, other_way: bool = False) -> list[Sighting]:
        self._budget.spend(4 if side else 12)
        near = self._neighbours((box[0] + box[2] / 2, box[1] + box[3] / 2))
        return (self._deck.other_way() if other_way else self._deck).search(self.scene.image, box, side, near)

    def centred_on_change(self, corners: Array) -> Array:
        """A cell's corners, moved onto the change at it, if that is most of a card."""
        scene = self.scene
        moments = cv2.moments(opened(scene.unread & footprint(scene, corners, 1.5) & ~self.cards(), 1))
        if moments["m00"] < scene.side**2 / 2:
            return corners
        centre = np.array([moments["m10"], moments["m01"]]) / moments["m00"]
        return np.asarray(corners - corners.mean(0) + (centre + 0.5) / scene.scale)

    def square(self, outline: Array) -> Corners | None:
        """The corners of the card that would make a change of this shape."""
        if not (square := square_around(outline)) or max(square[1]) > min(self.scene.shape) / 3:
            return None
        (x, y), sides, degrees = square
        side, scale = float(np.mean(sides)) + 1 - SMEAR_PIXELS, self.scene.scale
        upright = math.radians((degrees + 45) % 90 - 45)
        pose = similarity((x + 0.5) / scale, (y + 0.5) / scale, side / scale, upright)
        return corners_of(pose) if side / scale > SMALLEST_CARD else None

    def cards(self) -> Mask:
        return footprint(self.scene, [each.corners for each in self._board.sightings])

    def share(self, mask: Mask, corners: Corners | Array) -> float:
        return float(mask[points(self.scene, corners)].mean())

    def is_covered(self, corners: Corners, share: float = 1 / 2) -> bool:
        return self.share(self.scene.visibility.covered, corners) > share

    def fault(self, corners: Corners) -> Cause | None:
        """The margin takes in the outline, which shows that a plain thing is in focus."""
        return card_fault(picture_of(self.scene.image, corners, 48, 1.3))

    def has_blurred(self, spot: Spot) -> bool:
        now = focus(picture_of(self.scene.image, spot.corners, 48, 1.3))
        spot.focus = max(spot.focus, now)
        return has_blurred(spot.focus, now) and not self.is_covered(spot.corners, 0)

    def is_washed_out(self, corners: Corners) -> bool:
        return is_washed_out(picture_of(self.scene.image, corners, 32, 0.8))

    def table_at(self, corners: Corners, company: Sequence[Sighting] = ()) -> Array:
        """The colours that would show if this card went, as they would be under the first light."""
        scene, where = self.scene, points(self.scene, corners)
        taken = self.cards() | footprint(scene, [corners, *(each.corners for each in company)])
        free = 1 - grown(taken, 2 * SMEAR_PIXELS)
        around = table_colours(scene, middle(scene, corners), free)
        # A few pixels in the card's own colours are of unknown cards, such as those cut by the edge.
        own = among(around, scene.now[where][0], least=5)
        around = around if own.mean() > 1 / 4 else around[~own]
        # What a new card hides is still in the background, wherever that differs from it.
        beneath = scene.difference.before[where][scene.difference.solid[where].view(bool)]
        hides_table = len(beneath) and among(scene.now[where][0], beneath).mean() < 1 / 2
        return np.asarray((np.vstack([around, beneath]) if hides_table else around) / scene.background.gain)

    def is_bare(self, corners: Corners, table: Array) -> bool:
        # A sheet over everything passes for a new lamp, so only light that cards confirm is trusted.
        change = self.scene.background.gain / self._board.light
        gain = self._board.light * np.clip(change.mean(), 1 / EXPOSURE_SWING, EXPOSURE_SWING)
        others = [each.corners for each in self._board.sightings if each.corners is not corners]
        where = points(self.scene, corners)
        shown = self.scene.now[where][footprint(self.scene, others)[where] == 0]  # a neighbour may overlap it
        return len(shown) > 0 and bool(among(shown, table * gain).mean() >= BARE)

    def _read(self, corners: Corners) -> Sighting | None:
        self._budget.spend(1)
        return self._deck.read(self.scene.image, corners, self._neighbours(_centre(corners)))

    def _neighbours(self, point: Point) -> list[Sighting]:
        near = self._board.neighbours(point)
        covered = self.scene.visibility.covered[points(self.scene, [each.corners for each in near])].mean(1)
        return [card for card, share in zip(near, covered, strict=True) if share < FILLED]


def box_around(centre: Point, width: float, height: float) -> Box:
    return round(centre[0] - width / 2), round(centre[1] - height / 2), round(width), round(height)


def _centre(corners: Corners) -> Point:
    x, y = np.mean(corners, 0).tolist()
    return x, y


def _rank(card: Sighting) -> tuple[bool, float]:
    return card.sure, card.readings[0].score
