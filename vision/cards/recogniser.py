"""Finds and names the cards of any deck, given one picture of each."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vision.cards.poses import corners_of, pose_of, similarity
from vision.cards.reading import Match, read
from vision.cards.scanning import Scan
from vision.cards.seeds import Seeder
from vision.cards.templates import Templates
from vision.sightings import Cell, Corners, Image, Reading, Reference, Sighting

LONGEST_SIDE = 2600  # pixels: a larger photo can be shrunk to this and lose nothing that is used


def name_of(sighting: Sighting) -> Reading | None:
    return sighting.readings[0] if sighting.confidence >= 0.5 else None


class Recogniser:
    def __init__(self, references: Sequence[Reference]) -> None:
        self._deck = Templates(references)
        self._seeder = Seeder(self._deck)

    def scan(self, image: Image) -> list[Sighting]:
        """Every face-up card in the picture, on one grid."""
        return self.search(image, (0, 0, image.shape[1], image.shape[0]))

    def search(self, image: Image, box: tuple[int, int, int, int], side: float | None = None) -> list[Sighting]:
        """Cards at any pose within a box (x, y, width, height), about `side` pixels wide if that is known."""
        left, top = max(box[0], 0), max(box[1], 0)
        region = image[top : box[1] + box[3], left : box[0] + box[2]]
        if not region.size:
            return []
        sides = [side] if side else sorted((44 * 1.22**k for k in range(14)), key=lambda s: abs(np.log(s / 100)))
        found = Scan(self._deck, self._seeder, region).run(sides)
        shift = similarity(left, top)
        sightings = (
            self._sighting(replace(each.match, pose=shift @ each.match.pose), each.cell, each.askew) for each in found
        )
        return [each for each in sightings if each]

    def read_cell(
        self, image: Image, corners: Corners, neighbours: Sequence[Sighting] = (), cell: Cell = (0, 0)
    ) -> Sighting | None:
        """The face-up card within a sixth of a side of `corners`, if there is one."""
        match = read(self._deck, image, pose_of(corners))
        if match is None or match.score < 0.65 or match.contrast < 0.25:
            return None
        return self._sighting(match, cell, askew=False)

    def _sighting(self, match: Match, cell: Cell, askew: bool) -> Sighting | None:
        references = self._deck.references
        if references[match.guesses[0].card].ignored:
            return None
        readings = tuple(
            Reading(references[guess.card].id, guess.turn * 90, guess.score)
            for guess in match.guesses
            if not references[guess.card].ignored
        )
        sure = match.score > 0.85 and match.margin > 0.3 * (1 - match.score)
        return Sighting(cell, corners_of(match.pose), readings[:3], sure, max(match.score, 0), askew)
