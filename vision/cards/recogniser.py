"""Finds and names the cards of any deck, given one picture of each."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import cv2
import numpy as np

from vision.cards.confidence import NAMED
from vision.cards.layout import on_one_grid
from vision.cards.light_references import swatches_near
from vision.cards.lighting import Lighting
from vision.cards.poses import corners_of, pose_of
from vision.cards.reading import CardMatch, Patch
from vision.cards.scanning import SMALLEST_CARD, Box, Scan
from vision.cards.seeds import Seeder
from vision.cards.templates import Templates
from vision.sightings import Cell, Corners, Image, Reading, Reference, Sighting

LONGEST_SIDE = 2600  # pixels: a larger photo can be shrunk to this and lose nothing that is used
MOST_CARDS_ACROSS = 52  # a picture's longer side
USUAL_CARDS_ACROSS = 22  # the search for a first card starts at this size and works outward
SIZE_STEP = 1.22  # a seed finds cards a good tenth larger or smaller than it looks for
NEAR_SIZES = (1, 0.88, 1.14)
COLOURLESS = 2  # grey levels between channels, at most, in a black-and-white picture


def name_of(sighting: Sighting) -> Reading | None:
    """The reading that is more likely right than not, if there is one. It may still fall short of sure."""
    return sighting.readings[0] if sighting.confidence >= NAMED else None


class Recogniser:
    """Keeps nothing from one call to the next, so threads may share it."""

    def __init__(self, references: Sequence[Reference]) -> None:
        self._deck = Templates(references)
        self._seeder = Seeder(self._deck)

    def scan(self, image: Image, stages: dict[str, float] | None = None) -> list[Sighting]:
        """Every face-up card in the picture, on one grid, row by row.

        The processor seconds of each stage are added to `stages`, if given.
        """
        box = 0, 0, image.shape[1], image.shape[0]
        return self._suited_to(image, box)._search(image, box, None, (), {} if stages is None else stages)

    def search(
        self, image: Image, box: Box, side: float | None = None, neighbours: Sequence[Sighting] = ()
    ) -> list[Sighting]:
        """Cards at any pose within a box (x, y, width, height), about `side` pixels wide if that is known.

        They come on a grid of their own. A card that is not in the deck is found only beside one that is.
        """
        box = _within(image, box)
        return self._suited_to(image, box)._search(image, box, side, neighbours, {})

    def read_cell(
        self, image: Image, corners: Corners, neighbours: Sequence[Sighting] = (), cell: Cell = (0, 0)
    ) -> Sighting | None:
        """The face-up card within a sixth of a side of `corners`, if there is one.

        `neighbours` are known cards in this image. The nearest show what the light does to colours, and
        without them a card that is not in the deck may pass for no card.
        """
        outline = np.array(corners, np.float32)
        if not np.abs(outline).max() < 2 * max(image.shape):  # also if a corner is not a number
            return None
        left, top, width, height = cv2.boundingRect(outline)
        box = _within(image, (left, top, width, height))
        if not min(box[2:]) or not cv2.isContourConvex(outline):
            return None
        deck = self._suited_to(image, box)._deck
        patch = Patch(deck, image, pose_of(corners))
        swatches = swatches_near((left + width / 2, top + height / 2), deck, image, neighbours, patch.tint)
        match = patch.read(Lighting(swatches, [each.corners for each in neighbours]))
        return self._sighting(match, cell, askew=False) if match else None

    def _search(
        self,
        image: Image,
        box: Box,
        side: float | None,
        neighbours: Sequence[Sighting],
        stages: dict[str, float],
    ) -> list[Sighting]:
        left, top, width, height = box
        if not min(width, height):
            return []
        swatches = swatches_near((left + width / 2, top + height / 2), self._deck, image, neighbours)
        sides = (
            [side * each for each in NEAR_SIZES]
            if side
            else _sides_to_try(max(image.shape), min(width, height))
        )
        scan = Scan(self._deck, self._seeder, image, box, swatches)
        placed = on_one_grid(scan.run(sides))
        stages.update({stage: stages.get(stage, 0) + seconds for stage, seconds in scan.seconds.items()})
        sightings = (self._sighting(each.match, cell, each.askew) for cell, each in placed.items())
        return sorted((each for each in sightings if each), key=lambda each: each.cell[::-1])

    def _suited_to(self, image: Image, box: Box) -> "Recogniser":
        """This recogniser, or for a black-and-white picture one whose references are too."""
        left, top, width, height = box
        region = image[top : top + height, left : left + width]
        return (
            self._in_grey if _is_colourless(image[::32, ::32]) and _is_colourless(region[::4, ::4]) else self
        )

    @cached_property
    def _in_grey(self) -> "Recogniser":
        def grey(image: Image) -> Image:
            return cv2.cvtColor(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)

        return Recogniser([replace(each, image=grey(each.image)) for each in self._deck.references])

    def _sighting(self, match: CardMatch, cell: Cell, askew: bool) -> Sighting | None:
        references = self._deck.references
        if references[match.guesses[0].card].ignored:
            return None
        readings = tuple(
            Reading(references[guess.card].id, guess.turn * 90, guess.score, references[guess.card].learnt)
            for guess in match.guesses
            if not references[guess.card].ignored
        )
        return Sighting(
            cell,
            corners_of(match.pose),
            readings[:3],
            match.sure,
            match.confidence,
            askew,
            not_in_deck=match.not_in_deck,
        )


def _sides_to_try(picture: int, largest: int) -> list[float]:
    smallest = max(SMALLEST_CARD, picture / MOST_CARDS_ACROSS)
    count = math.floor(math.log(largest * 1.1 / smallest, SIZE_STEP)) + 1
    sides = [smallest * SIZE_STEP**step for step in range(count)]
    return sorted(sides, key=lambda side: abs(math.log(side * USUAL_CARDS_ACROSS / picture)))


def _within(image: Image, box: Box) -> Box:
    left, top = max(int(box[0]), 0), max(int(box[1]), 0)
    right, bottom = min(int(box[0] + box[2]), image.shape[1]), min(int(box[1] + box[3]), image.shape[0])
    return left, top, max(right - left, 0), max(bottom - top, 0)


def _is_colourless(sample: Image) -> bool:
    return bool(np.abs(sample[..., ::2].astype(np.int16) - sample[..., 1:2]).max(initial=0) <= COLOURLESS)
