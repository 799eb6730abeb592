"""All of vision behind one call: a frame goes in, and observations come out."""

import math
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from vision.dice import DiceWatcher
from vision.hands.draws import DrawWatcher
from vision.hands.models import load_models
from vision.hands.reporter import HandReporter
from vision.hands.tracker import HandTracker, everywhere
from vision.mirror import turned_back
from vision.scene import Scene
from vision.scene.thumbnails import Array
from vision.scene.visibility import Cause, Warnings
from vision.sightings import CameraMoved, Image, Observation, Reference, Thrown, View
from vision.tracking import CardWatcher
from vision.tracking.aiming import aiming_advice

_GRIDS_PER_DECK = 1_000_000


@dataclass(frozen=True)
class WatchedDeck:
    """The cards to look for. A new edition has more pictures of the same cards."""

    key: Hashable
    edition: int
    load: Callable[[], list[Reference]] = field(compare=False)


@dataclass(frozen=True)
class Watchlist:
    """What to look for. Any of these can be watched at once."""

    deck: WatchedDeck | None = None
    dice: bool = False
    hands: bool = False  # who draws from the pile; it needs a deck
    fingertips: bool = False  # every hand in every frame, and each reach


class Observer:
    """Call it from one thread only."""

    def __init__(self) -> None:
        self.scene: Scene | None = None  # as of the last frame
        self.mirrored = False  # as the cards last showed; it outlasts them, for the sake of drawings
        self._wanted = Watchlist()
        self._hands = HandTracker()
        self._cards: CardWatcher | None = None
        self._back: Image | None = None
        self._draws: DrawWatcher | None = None
        self._dice: DiceWatcher | None = None
        self._reporter = HandReporter()
        self._warnings = Warnings()
        self._decks_watched = 0
        self._view: View | None = None  # not yet reported

    def watch(self, wanted: Watchlist) -> None:
        """Cheap when nothing has changed, so it may be called before every frame."""
        deck, old = wanted.deck, self._wanted.deck
        if deck != old:
            references = deck.load() if deck else []
            if not deck:
                self._cards = self._view = None
            elif self._cards and old and old.key == deck.key:
                self._cards.set_references(references)
            else:
                self._cards, self._view, self.scene = CardWatcher(references, self.mirrored), None, None
                self._back, self._draws = (
                    next((each.image for each in references if each.ignored), None),
                    None,
                )
                self._decks_watched += 1
        self._wanted = wanted
        self._draws = (self._draws or DrawWatcher(self._back)) if deck and wanted.hands else None

    def observe(
        self, image: Image, time: float, small: Image | None = None, still: bool = False
    ) -> list[Observation]:
        """What is new in this frame. `small` is a smaller copy of `image`; `still` marks a photograph."""
        if not self.scene or not self.scene.continues(image, time):
            self.scene, self._dice = Scene(image, time, small), None
            self._hands.forget()
            self._hands.models = self._hands.models or load_models()
        scene, hands = self.scene, self._hands
        scene.update(image, time, small, still)
        found: list[Observation] = []
        if scene.bump is not None:
            found.append(CameraMoved(time, _in_shares(scene.bump, image)))
            hands.forget()
        wanted, draws = self._wanted, self._draws
        watchers = [each for each in (self._cards, draws) if each]
        hands.update(
            scene,
            everywhere
            if wanted.fingertips
            else lambda place: any(each.is_watched(place) for each in watchers),
        )
        if wanted.fingertips:
            found += self._reporter.update(scene, hands)
        view = self._cards.update(scene, hands) if self._cards else None
        if draws and self._cards:
            found += draws.update(scene, hands, self._cards.footprint)
        self._dice = (self._dice or DiceWatcher(scene)) if wanted.dice else None
        if self._dice and (throw := self._dice.update(hands)):
            found.append(Thrown(throw.faces, throw.sure, time))
        scene.settle(hands.mask(scene), hands.recognised(scene))
        why, cell = self._cards.trouble(scene, hands) if self._cards else (None, None)
        if scene.fault:
            why, cell = scene.fault, None
        if warning := self._warnings.update(why, cell, time):
            found.append(warning)
        # What a spoilt picture shows is held back until the spoiling has been reported, or has passed.
        self._view = view or self._view
        if self._view and (still or why in (None, "hand") or self._warnings.said.why):
            found.append(self._stamped(self._view, scene))
            self._view = None
        self.mirrored = self._cards.deck.mirrored if self._cards else self.mirrored
        return self._turned_back(found, scene)

    def _turned_back(self, found: Sequence[Observation], scene: Scene) -> list[Observation]:
        return [turned_back(each, scene.size[0]) if self.mirrored else each for each in found]

    def _stamped(self, view: View, scene: Scene) -> View:
        grid = self._decks_watched * _GRIDS_PER_DECK + view.grid
        deck, aspect = self._wanted.deck and self._wanted.deck.key, scene.size[0] / scene.size[1]
        return replace(view, grid=grid, deck=deck, aspect=aspect, time=scene.time)

    def finish(self) -> list[Observation]:
        """What the end of a film cuts short."""
        return self._turned_back(self._reporter.reaches.end(self.scene), self.scene) if self.scene else []

    @property
    def changed_at(self) -> float:
        """The time of the last frame in which something moved or the light changed."""
        return self.scene.motion.last_moved if self.scene else -math.inf

    def card_boxes(self) -> list[tuple[float, float, float, float]]:
        """What to expose and focus for: left, top, width and height, as shares of the picture."""
        return self._cards.boxes if self._cards else []

    def advice(self, image: Image) -> dict[str, Any] | None:
        """How well the camera is aimed, if cards are being watched. Any thread may ask."""
        cards, scene = self._cards, self.scene
        flickers = scene and scene.bands.gains is not None
        seen: set[Cause | None] = {self._warnings.said.why, "flicker" if flickers else None}
        return aiming_advice(image, cards.deck, seen) if cards else None


def _in_shares(bump: Array, image: Image) -> tuple[float, ...]:
    to_pixels = np.diag([image.shape[1], image.shape[0], 1])
    return tuple((np.linalg.inv(to_pixels) @ np.vstack([bump, (0, 0, 1)]) @ to_pixels).ravel().tolist())
