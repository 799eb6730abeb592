"""The face-down stacks, and which of them is the draw pile. Places are x + iy in the thumbnail."""

import math
from dataclasses import dataclass, field, replace
from typing import Literal

import cv2
import numpy as np

from vision.hands.limbs import SAME_PERSON, depth, place_of
from vision.hands.stack_finder import Square, spots, square_near, top_of
from vision.scene import Scene
from vision.scene.thumbnails import Array, Mask, patch, without
from vision.sightings import Image, Pile, PileVisit

NUDGE = 0.5  # card sides: a draw moves a pile by less
OWN_EDGE = 2.5  # card sides from the picture's edge, within which people keep their own cards
HIDDEN_SECONDS = 1.5  # an arm that only passes over the pile has gone sooner
MOVING_SECONDS = 6.0  # a stack that turns up this soon after the pile went is the pile
SURVEY_SECONDS = 3.0
SAME_COLOUR = 36  # grey levels between the mean colours of one stack, with another top or in another light
SAME_TOP = 0.97  # correlation: another card seldom lies just as the last did
MOST_STACKS = 12  # a pile, eight hands, and a few other squares
# The log odds that a stack is the pile: from its looks, where it lies, and each seat that draws from it.
BACK, NO_BACK, UNTIDY, AT_EDGE, EACH_SEAT = 1.0, -3.5, -3.0, -2.0, 1.5
FADING = 0.7  # of a stack's credit, left after each draw from another


@dataclass(eq=False)
class Stack:
    """The pile, somebody's own cards, or only something square."""

    square: Square
    colour: Array  # of its middle, under the first light
    top: Image  # to tell one top card from the next
    odds: float  # that it is the pile, before anybody has drawn from it
    since: float  # when it was found, or found to have gone
    looked_at: float
    present: bool = True
    gone: bool = False  # and not merely under something
    touched_at: float = -math.inf  # when anything last hid it
    covered_at: float = -math.inf  # and when a tracked arm did
    visited_at: float = -math.inf
    seats: list[complex] = field(default_factory=list)  # that have drawn from it
    visits: list[PileVisit] = field(default_factory=list)  # reported once it is taken for the pile
    credit: float = 0  # log odds from those draws, which fades as people draw elsewhere

    @property
    def score(self) -> float:
        return self.odds + self.credit

    def shows_in(self, thumbnail: Image, scene: Scene) -> bool:
        """Whether its place looks more like it than like the table around."""
        here, around = _colour(thumbnail, self.square), patch(thumbnail, self.square.at, 6 * self.square.side)
        from_table = np.abs(here - np.median(around[::2, ::2], (0, 1))).max()
        from_stack = np.abs(here - self.colour * scene.background.gain).max()
        return bool(from_stack < min(from_table + 4, SAME_COLOUR))


class Stacks:
    def __init__(self, back: Image | None) -> None:
        self.known: list[Stack] = []
        self.pile: Stack | None = None
        self.cards: Mask | None = None  # where face-up cards lie, once there are any
        self._back = back
        self._reported = Pile(0, None, "unknown")
        self._had_cards, self._surveyed_at = False, -math.inf
        self._clear_at = -math.inf

    def follow_camera(self, scene: Scene) -> None:
        """Look over the whole table again, after a bump or with another camera."""
        self._surveyed_at = -math.inf
        if scene.bump is None:
            self.known, self.pile = [], None
            return
        for stack in self.known:
            x, y = scene.bump @ (stack.square.at.real / scene.scale, stack.square.at.imag / scene.scale, 1)
            stack.square = replace(stack.square, at=complex(x, y) * scene.scale)
            stack.looked_at = stack.touched_at = -math.inf

    def survey(self, scene: Scene) -> None:
        """Look for stacks wherever anything has moved, for as long as the pile is in doubt.

        The first card ends the dealing and shows how large a stack is, so all is then looked at afresh.
        """
        if self._had_cards != (has_cards := self.cards is not None):
            self._had_cards, self._surveyed_at = has_cards, -math.inf
            self.known, self.pile = ([], None) if has_cards else (self.known, self.pile)
        since, stirred = self._surveyed_at, scene.motion.last_moved >= self._surveyed_at
        if scene.fault or not (self.may_lack_the_pile and stirred and scene.time > since + SURVEY_SECONDS):
            return
        if has_cards or since == -math.inf:
            self._surveyed_at = scene.time
            taken = scene.visibility.covered | (0 if self.cards is None else self.cards)
            for side in (scene.side,) if has_cards else (scene.side, 2 * scene.side):
                for at in spots(scene, side, taken):
                    if scene.motion.last_moved_near(at, side / 3) > since - HIDDEN_SECONDS:
                        self.find(scene, at, side)

    def note_draw(self, stack: Stack, seat: complex) -> None:
        """One person may only be picking up their own cards, however often."""
        if all(abs(seat - each) > SAME_PERSON * stack.square.side for each in stack.seats):
            stack.seats.append(seat)
        for other in self.known if len(stack.seats) > 1 else ():
            other.credit *= FADING
        stack.credit = min(stack.credit / FADING + EACH_SEAT, EACH_SEAT * min(len(stack.seats), 4))

    @property
    def may_lack_the_pile(self) -> bool:
        return not (self.pile and self.pile.present and self.pile.score > BACK)

    def near(self, place: complex, sides: float) -> Stack | None:
        present = (each for each in self.known if each.present)
        stack = min(present, key=lambda each: abs(each.square.at - place), default=None)
        return stack if stack and abs(stack.square.at - place) < sides * stack.square.side else None

    def find(self, scene: Scene, at: complex, side: float) -> Stack | None:
        """A stack near a place that was not known."""
        has_cards = self.cards is not None
        square = None if self.near(at, 1) else square_near(scene, at, side, self._back, has_cards)
        if not square or self.near(square.at, 0.7) or not is_clear(scene, square):
            return None
        # Beside the board, a check of the cloth has a card's edge for a side.
        clearance = square.side * (1 / 2 if square.is_back else 4)
        if self.cards is not None and patch(self.cards, square.at, clearance).any():
            return None
        looks = BACK if square.is_back else NO_BACK if self._back is not None or self.cards is None else 0
        at_edge = depth(square.at, scene) < min(OWN_EDGE * square.side, min(scene.shape) / 5)
        beside = _contrasts(scene, square, 1.1, 12)  # the colour of a fanned hand runs on past its top card
        untidy = beside.min() < min(0.6 * np.median(beside), 1.2 * SAME_COLOUR)
        odds = looks + UNTIDY * untidy + AT_EDGE * at_edge
        colour = _colour(scene.now, square) / scene.background.gain
        stack = Stack(square, colour, top_of(scene, square), float(odds), scene.time, scene.time)
        self.known.sort(key=lambda each: (each is not self.pile, -each.score))
        self.known[MOST_STACKS - 1 :] = [stack]
        return stack

    def look_at(self, scene: Scene, stack: Stack) -> bool | None:
        """Whether another card is on top than at the last look. None if there is no telling."""
        if not is_clear(scene, stack.square):
            return None
        last_top, comparable, stack.looked_at = stack.top, stack.looked_at > -math.inf, scene.time
        top = top_of(scene, stack.square)
        likeness = cv2.matchTemplate(last_top, top[1:-1, 1:-1], cv2.TM_CCOEFF_NORMED).max()
        if stack.present and likeness >= SAME_TOP:
            return False if comparable else None
        # An untidy pile is no square, but keeps its colour.
        square = square_near(scene, stack.square.at, stack.square.side, self._back, measured=True)
        if square and square.is_back:
            stack.square = replace(square, side=stack.square.side)
            stack.colour = _colour(scene.now, square) / scene.background.gain
        was_present, stack.present = stack.present, stack.shows_in(scene.now, scene)
        stack.top = top_of(scene, stack.square)
        stack.since = stack.since if was_present == stack.present else scene.time
        stack.gone = not stack.present and (_contrasts(scene, stack.square, 2.5, 4) < SAME_COLOUR).sum() >= 2
        if not stack.present and stack is not self.pile:
            self.known.remove(stack)
        # A blur or a new light changes its look too, but also its contrast.
        relit = abs(stack.top.std() - last_top.std()) > last_top.std() / 8
        shadows = without(scene.difference.differs, scene.difference.solid)
        shaded = patch(shadows, stack.square.at, 3 * stack.square.side).mean() > 1 / 8
        return True if comparable and was_present and not (stack.present and (relit or shaded)) else None

    def choose(self) -> None:
        """The likeliest stack is the pile. Once that has gone, only a plain successor takes its place."""
        pile = self.pile
        others = [each for each in self.known if each is not pile]
        best = max(others, key=lambda each: each.score, default=None)
        if pile and pile.gone:
            lately = (each for each in others if abs(each.since - pile.since) < MOVING_SECONDS)
            moved = [it for it in lately if it.odds > UNTIDY] or [it for it in others if it.score >= BACK]
            if successor := max(moved, key=lambda each: each.score, default=None):
                self.known.remove(pile)
                self.pile, successor.visits = successor, []
        elif best and best.score >= (max(pile.score + 1 / 2, 0) if pile else 0):
            self.pile = best

    def news(self, scene: Scene) -> list[Pile]:
        """What is known of the pile, if that has changed."""
        pile, last = self.pile, self._reported
        state: Literal["unknown", "seen", "hidden", "gone"] = "unknown"
        if pile and pile.present:
            if last.state == "unknown" or is_clear(scene, pile.square):
                self._clear_at = scene.time
            state = "seen" if scene.time < self._clear_at + HIDDEN_SECONDS else "hidden"
        elif pile:
            state = "gone" if pile.gone else "hidden"
        at = place_of(pile.square.at, scene) if pile else None
        moved = at and last.at and math.dist(at, last.at) * max(scene.shape) > NUDGE * scene.side
        if state == last.state and not moved:
            return []
        self._reported = Pile(scene.time, at, state)
        return [self._reported]


def is_clear(scene: Scene, square: Square) -> bool:
    """Whether nothing moves or lies over it."""
    moved_at = scene.motion.last_moved_near(square.at, square.side / 2)
    return moved_at < scene.time and patch(scene.visibility.covered, square.at, square.side).mean() < 1 / 4


def _colour(thumbnail: Image, square: Square, at: complex | None = None) -> Array:
    return np.array(cv2.mean(patch(thumbnail, square.at if at is None else at, square.side * 0.7))[:3])


def _contrasts(scene: Scene, square: Square, sides: float, count: int) -> Array:
    """Between its middle and each of some places in a ring round it."""
    ring = square.at + sides * square.side * np.exp(2j * np.pi * np.arange(count) / count)
    colours = [_colour(scene.now, square, at) for at in ring]
    return np.asarray(np.abs(colours - _colour(scene.now, square)).max(1))
