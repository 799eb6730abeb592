"""Reads the deck's cards, and works out from them whether the picture is mirrored."""

import copy
import math
from collections.abc import Hashable, Sequence

import cv2

from vision.cards import Recogniser
from vision.cards.scanning import Box
from vision.mirror import mirrored_card, mirrored_corners
from vision.sightings import Corners, Image, Reference, Sighting

# In scores, summed over the cards laid: how much better they fit one way round than the other.
TELLING = 0.02  # noise moves the score of a symmetrical card by less
PROOF = 0.3


class DeckReader:
    """Sightings are in the pixels of the picture as it comes, whichever way round that is."""

    def __init__(self, references: Sequence[Reference], mirrored: bool = False) -> None:
        self.mirrored = mirrored
        self._recogniser = Recogniser(references)
        self._meanings = {each.id: each.meanings for each in references}
        self._lead = 0.0  # of the way round that is believed

    @property
    def knows_way_round(self) -> bool:
        return self._lead >= PROOF

    def meaning(self, card: Sighting) -> Hashable:
        """Of its likeliest reading. Readings that mean the same are interchangeable."""
        if not card.readings:
            return None
        reading = card.readings[0]
        labels = self._meanings.get(reading.id)
        return labels[reading.rotation // 90] if labels else (reading.id, reading.rotation)

    def other_way(self) -> "DeckReader":
        other = copy.copy(self)
        other.mirrored = not self.mirrored
        return other

    def read(self, image: Image, corners: Corners, neighbours: Sequence[Sighting]) -> Sighting | None:
        if not self.mirrored:
            return self._recogniser.read_cell(image, corners, neighbours)
        width = image.shape[1]
        known = [mirrored_card(each, width) for each in neighbours]
        card = self._recogniser.read_cell(cv2.flip(image, 1), mirrored_corners(corners, width), known)
        return card and mirrored_card(card, width)

    def search(self, image: Image, box: Box, side: float | None, near: Sequence[Sighting]) -> list[Sighting]:
        if not self.mirrored:
            return self._recogniser.search(image, box, side, near)
        width = image.shape[1]
        box, near = (width - box[0] - box[2], *box[1:]), [mirrored_card(each, width) for each in near]
        found = self._recogniser.search(cv2.flip(image, 1), box, side, near)
        return [mirrored_card(each, width) for each in found]

    def weigh_way_round(self, image: Image, corners: Corners) -> bool:
        """Read a newly laid card both ways round, and say whether that has changed `mirrored`.

        Only a card that is sure one way counts. One whose mirror image is in the deck too fits both
        ways alike, and its verdict is the same either way.
        """
        ours, other = (each.read(image, corners, ()) for each in (self, self.other_way()))
        scores = [card.readings[0].score if card else 0 for card in (ours, other)]
        lead, better = scores[0] - scores[1], ours if scores[0] > scores[1] else other
        if better and better.sure and abs(lead) > TELLING:
            self._lead += math.copysign(min(abs(lead), PROOF / 2), lead)
        if turned := self._lead < 0:
            self.mirrored, self._lead = not self.mirrored, -self._lead
        return turned
