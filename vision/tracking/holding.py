"""How far a reading shows what has been laid, rather than what somebody is holding."""

import cv2
import numpy as np

from vision.hands.handling import GRIP, is_held
from vision.hands.limbs import depth
from vision.hands.tracker import HandTracker
from vision.scene import Scene
from vision.scene.thumbnails import Mask, patch, without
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


def weigh(spot: Spot, card: Sighting, scene: Scene, hands: HandTracker, at_board: bool, cards: Mask) -> float:
    """The weight of a reading at a spot. `cards` is where the known ones lie."""
    place = middle(scene, card.corners)
    came_at = float(np.median(scene.motion.moved_at[points(scene, card.corners)]))
    held, drifts = is_held(place, came_at, hands, scene), sides_apart(spot.laid_at, card) > DRIFT
    inner, outer = (footprint(scene, card.corners, smears=each) for each in (1, 2.2))
    things: Mask = scene.difference.solid | (scene.difference.outlined & scene.visibility.covered)
    things |= scene.background.things
    touched = cv2.mean(things, ring := without(outer, inner | cards))[0] > TOUCHED
    spot.at_edge |= is_near_edge(place, scene)
    in_hand = spot.at_edge and not at_board
    is_new = in_hand and not _was_there(place, scene)
    # Round a card that has just come, what has never changed is table, whatever its colour.
    if in_hand and _is_in_a_fan(ring, scene.altered | scene.difference.differs if is_new else ring, scene):
        return HELD
    # A fan's top card can read surely, even beside the board. One that is slid home there drifts only once.
    creeping = spot.drifts > at_board and not spot.is_card
    if card.sure and not (held or touched or creeping or (in_hand and not is_new)):
        return PLAIN
    if not spot.is_card and drifts:
        spot.laid_at, spot.evidence = card, {}
        spot.drifts += spot.at_edge and not held
    if held or hands.nearest_finger(scene, place, fists=in_hand) < GRIP * (1 + in_hand):
        return HELD
    return FAINT if spot.drifts > at_board and not spot.is_card else DOUBTFUL


def creeps(spot: Spot, card: Sighting, scene: Scene) -> bool:
    """Whether a card that was taken to lie near the edge has moved, as one in a hand does."""
    moved = sides_apart(spot.laid_at, card) > 3 * DRIFT
    return spot.is_card and moved and is_near_edge(middle(scene, card.corners), scene)


def _is_in_a_fan(ring: Mask, suspect: Mask, scene: Scene) -> bool:
    """Whether much of what is round a card is unlike the middle of the table."""
    margin = round(IN_HAND * min(scene.shape))
    table = scene.difference.before[margin:-margin:9, margin:-margin:9].reshape(-1, 3)
    table = np.vstack([table, 0.75 * table])  # the edge of a picture is dimmer
    unlike = ~among(scene.now[(ring & suspect).view(bool)], table, least=3)
    return bool(unlike.sum() > ring.sum() / 3)


def _was_there(place: complex, scene: Scene) -> bool:
    """Whether the background has much the same card in much the same place, as when a fan sways."""
    before, now = patch(scene.difference.before, place, 2 * scene.side), patch(scene.now, place, scene.side)
    return bool(cv2.matchTemplate(before, now, cv2.TM_CCOEFF_NORMED).max() > 2 / 3)


def cell_under_a_hand(board: Board, scene: Scene, hands: HandTracker, last: Cell | None) -> Cell | None:
    """A free cell at which a hand has long been, with a card showing under it now or `last` time."""
    reach, long_ago, cells = 2 * GRIP * scene.side, scene.time - TRYING_SECONDS, list(board.free)
    tips = [each.latest.tip for each in hands.tracks if each.was_near(each.latest.tip, reach, long_ago)]
    if not cells or not (tips or last or scene.visibility.islands):
        return None
    corners = np.array(list(board.free.values()))
    rows, columns = points(scene, corners, 0.9)
    near = (np.abs(outlines(scene, corners, 0)[:, 0] @ (1, 1j) - np.c_[tips]) < reach).any(0)
    # A hand that the models do not know becomes background as it rests, or only obscures the cards.
    obscured = footprint(scene, [spot.corners for spot in board.cards.values() if spot.obscured])
    rested = (scene.background.things | obscured)[points(scene, corners, 2)].mean(1) > 1 / 6
    for index in np.flatnonzero(near | rested | [cell == last for cell in cells]):
        where = rows[index], columns[index]
        paper = scene.difference.before[points(scene, [each.corners for each in board.sightings[-2:]])]
        shows = among(scene.now[where], paper.reshape(-1, 3), 5) & scene.difference.solid[where]
        hidden = cells[index] == last and (rested[index] or scene.visibility.changed[where].mean() > 1 / 4)
        if hidden or shows.mean() > TOUCHED:
            return cells[index]
    return None
