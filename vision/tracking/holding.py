"""How far a reading shows what has been laid, rather than what somebody is holding."""

import cv2
import numpy as np

from vision.hands.handling import GRIP, is_held
from vision.hands.limbs import HAND, depth
from vision.hands.tracker import LOST_SECONDS, HandTracker
from vision.scene import Scene
from vision.scene.thumbnails import Mask, without
from vision.sightings import Cell, Sighting
from vision.tracking.appearance import among
from vision.tracking.belief import DOUBTFUL, FAINT, HELD, PLAIN, Spot
from vision.tracking.board import Board
from vision.tracking.footprints import footprint, middle, outlines, points
from vision.tracking.grid import sides_apart

TOUCHED = 0.1  # of the ring round a card: two fingertips
IN_HAND = 0.22  # of the picture's shorter side: people hold their cards within this of its edge
TRYING_SECONDS = 1.4  # with the wait before any warning, longer than people try a card against the board
DRIFT = 0.025  # card sides between two readings of a card that lies still


def is_near_edge(place: complex, scene: Scene) -> bool:
    return not scene.is_photograph and bool(depth(place, scene) < IN_HAND * min(scene.shape))


def weigh(
    spot: Spot, card: Sighting, scene: Scene, hands: HandTracker, joins_board: bool, cards: Mask
) -> float:
    """The weight of a reading at a spot. `cards` is where the known ones lie."""
    place = middle(scene, card.corners)
    came_at = float(np.median(scene.motion.moved_at[points(scene, card.corners)]))
    held, drifts = is_held(place, came_at, hands, scene), sides_apart(spot.laid_at, card) > DRIFT
    inner, outer = (footprint(scene, card.corners, smears=each) for each in (1, 2.2))
    things: Mask = scene.difference.solid | (scene.difference.outlined & scene.visibility.covered)
    touched = cv2.mean(cv2.max(things, scene.background.overlaid), without(outer, inner | cards))[0] > TOUCHED
    in_hand = not joins_board and is_near_edge(place, scene)
    # A card that sways in a fan lies mostly over where it was.
    all_new = scene.difference.solid[points(scene, card.corners)].mean() > 1 - 2 * TOUCHED
    if card.sure and not (held or touched or (in_hand and not all_new)):
        return PLAIN
    if not spot.is_card and drifts:
        spot.laid_at, spot.evidence = card, {}
        spot.drifted |= in_hand and not held
    if held or hands.nearest_finger(scene, place, fists=in_hand) < GRIP * (1 + in_hand):
        return HELD
    return FAINT if spot.drifted else DOUBTFUL


def cell_under_a_hand(
    board: Board, scene: Scene, hands: HandTracker, last: Cell | None, visit: tuple[complex, float] | None
) -> Cell | None:
    """A free cell at which a hand has long been, with a sign of a card under it.

    One shows between its fingers, or did `last` time, or another hand has paid a `visit` (where and when).
    """
    reach = 2 * GRIP * scene.side
    for track in hands.tracks if board.free else ():
        if track.was_near(tip := track.latest.tip, reach, scene.time - TRYING_SECONDS):
            visited = visit and abs(visit[0] - tip) < HAND * scene.side
            visited = visit and visited and track.was_near(tip, reach, visit[1] - LOST_SECONDS)
            cells, corners = list(board.free), np.array(list(board.free.values()))
            paper = scene.difference.before[points(scene, [each.corners for each in board.sightings[-2:]])]
            for index in np.flatnonzero(np.abs(outlines(scene, corners, 0)[:, 0] @ (1, 1j) - tip) < reach):
                where = points(scene, corners[index], 0.9)
                shows = among(scene.now[where][0], paper.reshape(-1, 3), 5) & scene.difference.solid[where][0]
                hidden = (visited or cells[index] == last) and scene.visibility.covered[where].mean() > 1 / 2
                if hidden or shows.mean() > TOUCHED:
                    return cells[index]
    return None
