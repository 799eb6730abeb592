"""Follows each hand's visit to a stack, and weighs whether a card left the pile with it."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from vision.hands.handling import seat_that_laid
from vision.hands.limbs import HAND, place_of
from vision.hands.pile import HIDDEN_SECONDS, NUDGE, Stack, Stacks, is_clear
from vision.hands.stack_finder import Square
from vision.hands.tracker import LOST_SECONDS, HandTracker
from vision.hands.tracks import PAUSE_SECONDS, RECALL_SECONDS, Glimpse, HandTrack
from vision.scene import Scene
from vision.scene.thumbnails import Mask, patch
from vision.sightings import Image, Pile, PileVisit

# In card sides, from the middle of a stack.
OUTLINE_NEAR, FINGER_NEAR = 1.6, 0.68  # an outline takes in its shadow, and the card that it holds
WATCHED = 2.5  # within this, hands are followed by their looks
MOST_KEPT = 6  # visits to a stack that is not yet taken for the pile
SHADED = 0.85  # correlation: a shadow keeps more of a stack's pattern than fingers do
BACK_COLOUR = 0.22  # of its brightness: by how much a back can change as it is lifted into other light


class Signs(NamedTuple):
    """What was seen of one visit."""

    constant: float
    paused: float  # 1 for as long as it takes to pick up a card
    lingered: float  # 1 for far longer
    distance: float  # of the fingers at their nearest, as a share of what counts as near
    went_on: float  # the hand only passed over it on its way further
    unseen_hand: float
    changed: float  # its top lies otherwise
    back_in_hand: float  # 1 if a quarter of one showed as the hand left
    moved: float  # the whole pile has


# The log odds of a draw for each. They are set by judgement, and the turn filter's rates are fitted to them.
WEIGHTS = Signs(-0.2, 1.1, -4.0, -1.8, -2.4, 0.4, 0.1, 2.6, -4.0)


@dataclass(eq=False)
class Touch:
    """A hand at a stack, or pausing at some other place, to be judged when it has left."""

    track: HandTrack
    square: Square
    stack: Stack | None
    table: Image  # the background as the hand came
    first: Glimpse
    last: Glimpse
    paused: float = 0
    distance: float = 1
    back_in_hand: float = 0

    def goes_on(self, seen: Glimpse, stack: Stack | None, near: float) -> bool:
        """Fingers curl and stretch as they pick a card up, so a hand that has not moved is still there."""
        within = abs(self.square.at - seen.tip) < near * self.square.side and self.stack is stack
        kept_still = not stack and seen.paused >= seen.time - self.last.time
        return self.last.time > seen.time - LOST_SECONDS and (within or kept_still)


class DrawWatcher:
    """Any pause may show a stack that was not known, so every one is looked into."""

    def __init__(self, back: Image | None) -> None:
        self.stacks = Stacks(back)
        self._touches: list[Touch] = []
        self._scene: Scene | None = None

    def is_watched(self, place: complex) -> bool:
        """Whether a place is near the pile or, until that is known, near a stack that may be."""
        pile = self.stacks.pile
        watched = [pile] if pile else [each for each in self.stacks.known if each.square.is_back]
        return any(abs(each.square.at - place) < WATCHED * each.square.side for each in watched)

    def update(self, scene: Scene, hands: HandTracker, cards: Mask | None) -> list[PileVisit | Pile]:
        """`cards` is where face-up cards lie, if there are any."""
        stacks = self.stacks
        if scene is not self._scene or scene.bump is not None:
            self._scene, self._touches = scene, []
            stacks.follow_camera(scene)
        stacks.cards = cards
        stacks.survey(scene)
        for track in hands.tracks:
            if track.latest.time == scene.time and (track.latest.landmarks or track.latest.limb):
                self._note(scene, track)
        for touch in [each for each in self._touches if self._is_over(scene, each)]:
            self._touches.remove(touch)
            self._judge(scene, touch)
        for stack in list(stacks.known) if scene.motion.last_moved > scene.time - HIDDEN_SECONDS else ():
            if all(touch.stack is not stack for touch in self._touches):
                self._check(scene, hands, stack)
        stacks.choose()
        visits: list[PileVisit] = []
        if stacks.pile:
            visits, stacks.pile.visits = stacks.pile.visits, []
        return [*visits, *stacks.news(scene)]

    def _check(self, scene: Scene, hands: HandTracker, stack: Stack) -> None:
        """A hand of the table's colour can come and go unseen, but it stirs the pile."""
        at, side = stack.square.at, stack.square.side
        stirred_at = scene.motion.last_moved_near(at, side / 3)
        if stirred_at == scene.time:
            before, now = (patch(each, at, 1.4 * side) for each in (scene.difference.before, scene.now))
            hidden = cv2.matchTemplate(before, now, cv2.TM_CCOEFF_NORMED).max() < SHADED
            stack.touched_at = scene.time if hidden and not scene.fault else stack.touched_at
            stack.covered_at = scene.time if patch(hands.mask(scene), at, side).any() else stack.covered_at
        if not (stack.looked_at < stirred_at < scene.time - LOST_SECONDS and is_clear(scene, stack.square)):
            return
        changed = bool(self.stacks.look_at(scene, stack))
        lately = stirred_at - HIDDEN_SECONDS / 2
        touched, passed_over = stack.touched_at > lately, stack.covered_at > lately
        if stack.present and (changed or (touched and not passed_over)):
            seat = seat_that_laid(at, stirred_at - LOST_SECONDS, hands, scene)
            self._visit(scene, stack, stirred_at, seat, Signs(1, 0, 0, 0, passed_over, 1, changed, 0, 0))
            if seat and changed and not passed_over:
                self.stacks.note_draw(stack, seat)

    def _note(self, scene: Scene, track: HandTrack) -> None:
        seen, near = track.latest, FINGER_NEAR if track.latest.landmarks else OUTLINE_NEAR
        stack = self.stacks.near(seen.tip, near)
        ours = [each for each in self._touches if each.track is track]
        for each in ours:
            if each.stack and seen.time < each.last.time + 2 * LOST_SECONDS:
                each.back_in_hand = max(each.back_in_hand, _back_in_hand(scene, each.stack, seen))
        touch = next((each for each in ours if each.goes_on(seen, stack, near)), None)
        may_be_one = seen.paused and track.is_hand and self.stacks.may_lack_the_pile
        if not touch and (stack or (may_be_one and not self.stacks.near(seen.tip, OUTLINE_NEAR))):
            square = stack.square if stack else Square(seen.behind(scene.side / 4), scene.side, False)
            self._touches.append(touch := Touch(track, square, stack, scene.difference.before, seen, seen))
        if touch:
            touch.last, touch.paused = seen, max(touch.paused, seen.paused)
            touch.distance = min(touch.distance, abs(touch.square.at - seen.tip) / touch.square.side / near)

    def _is_over(self, scene: Scene, touch: Touch) -> bool:
        waited = scene.time - touch.last.time
        missing = touch.stack and not touch.stack.shows_in(scene.now, scene) and is_clear(scene, touch.square)
        if missing and waited < 2 * HIDDEN_SECONDS and scene.time - touch.track.latest.time < RECALL_SECONDS:
            return False  # it may be on its way to another place
        later = (each for each in self._touches if each.first.time > touch.last.time)
        back_again = bool(touch.stack) and any(each.stack is touch.stack for each in later)
        ended = waited > HIDDEN_SECONDS or back_again or is_clear(scene, touch.square)
        return waited > LOST_SECONDS and ended

    def _judge(self, scene: Scene, touch: Touch) -> None:
        stacks, stack, changed = self.stacks, touch.stack, None
        if stack in stacks.known and stack:
            changed = stacks.look_at(scene, stack)
        elif not stack:
            beside_cards = stacks.cards is not None and patch(stacks.cards, touch.square.at, scene.side).any()
            if not beside_cards and is_clear(scene, touch.square):
                stack = stacks.find(scene, touch.square.at, scene.side)
            if not (stack and stack.shows_in(touch.table, scene)):
                return  # nothing is there, or it has only now been put down
        assert stack
        reach = max(abs(each.tip - each.seat) for each in (touch.first, touch.last))
        begin, end = touch.first.time - 1 / 2, touch.last.time + 1 / 2
        trail = (each for each in touch.track.trail if begin < each.time < end)
        furthest = max((abs(each.tip - touch.last.seat) for each in trail), default=reach)
        stay = max(touch.paused, touch.last.time - touch.first.time - PAUSE_SECONDS)
        measures = stay / (2 * PAUSE_SECONDS), touch.paused - 1, (furthest - reach) / stack.square.side - 1
        paused, lingered, further = np.clip(measures, 0, 1).tolist()
        moved = bool(touch.stack) and abs(stack.square.at - touch.square.at) > NUDGE * stack.square.side
        looks = bool(changed and stack.present), touch.back_in_hand, moved
        signs = Signs(1, paused, lingered, touch.distance, further * (1 - paused), 0, *looks)
        seat = touch.track.seat_around(touch.last.time)
        reached = not touch.track.was_near(stack.square.at, HAND * scene.side, touch.first.time - 1)
        if touch.paused and reached and probability(signs) > 1 / 2:
            stacks.note_draw(stack, seat)
        self._visit(scene, stack, touch.last.time, seat, signs)

    def _visit(self, scene: Scene, stack: Stack, time: float, seat: complex | None, signs: Signs) -> None:
        """One hand fits on a stack. A second so soon is its shadow, or a piece of it."""
        took = probability(signs)
        if took > 0.1 and abs(time - stack.visited_at) > 2 * LOST_SECONDS:
            visit = PileVisit(time, place_of(seat, scene) if seat else None, took)
            stack.visits, stack.visited_at = [*stack.visits[-MOST_KEPT:], visit], time


def probability(signs: Signs) -> float:
    return 1 / (1 + math.exp(-float(np.dot(signs, WEIGHTS))))


def _back_in_hand(scene: Scene, stack: Stack, seen: Glimpse) -> float:
    """How much more of the stack's colour shows at the fingertips than at the wrist, away from the stack."""
    side, colour = stack.square.side, stack.colour * scene.background.gain
    if abs(seen.tip - stack.square.at) < side:
        return 0
    slack = BACK_COLOUR * (colour.mean() + 40)
    like = cv2.inRange(scene.now, colour - slack, colour + slack) & scene.difference.solid
    patch(like, stack.square.at, 1.4 * side)[:] = 0
    at_tip, at_wrist = (patch(like, seen.behind(back * side), 1.6 * side).sum() for back in (0.2, 2.2))
    return float(np.clip((float(at_tip) - float(at_wrist)) / side**2 * 4, 0, 1))
