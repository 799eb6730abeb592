"""Pictures of cards as they look on this table under this lamp, learnt in play.

They are kept apart from the deck's own pictures, and the camera turns to them only for a card that those
leave in doubt.
"""

import hashlib
import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from companion.decks.references import read_card_picture
from companion.errors import BadInputError
from companion.home import write_durably
from vision.sightings import Image, Reading, Reference, Sighting

_log = logging.getLogger(__name__)
MOST_KEPT = {"named": 2, "sure": 1}  # of one card, by how it was known; a newer picture replaces the oldest
RESEMBLES = 0.6  # the least score of a named card: under it, glare or a hand hid what the player could see
BARELY_SURE = 0.995  # a card that is surer than this has nothing to teach


class LearntPictures:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def paths(self, card_id: str, *kinds: str) -> list[Path]:
        """Oldest first. A file is named by its number and its kind."""
        folder = self._folder_of(card_id)
        return sorted(path for kind in kinds for path in folder.glob("[0-9]" * 6 + f".{kind}"))

    def add(self, card_id: str, kind: str, content: bytes, most: int) -> Path:
        """Keep a picture, and drop the oldest of its kind beyond `most`."""
        earlier = self.paths(card_id, kind)
        number = int(earlier[-1].stem) + 1 if earlier else 1
        path = self._folder_of(card_id) / f"{number:06}.{kind}"
        write_durably(path, content)
        for old in [*earlier, path][:-most]:
            old.unlink(missing_ok=True)
        return path

    def copy_to(self, folder: Path, card_ids: Iterable[str]) -> None:
        for path in (path for card_id in card_ids for path in self.paths(card_id, "*")):
            write_durably(folder / path.relative_to(self._folder), path.read_bytes())

    def references(self, own: Sequence[Reference]) -> list[Reference]:
        """The learnt pictures of these cards. A damaged one is dropped, as play will teach it again."""
        learnt = []
        for card in {each.id: each for each in own}.values():
            for path in self.paths(card.id, *MOST_KEPT):
                try:
                    learnt.append(replace(card, image=read_card_picture(path, card.id), learnt=True))
                except BadInputError as error:
                    _log.warning("A learnt picture is not used: %s", error)
        return learnt

    def learn_named(self, sighting: Sighting, reading: Reading) -> Path | None:
        """A player chose this one of the camera's readings. Returns the picture, if one was kept."""
        own_pictures_were_sure = sighting.sure and not sighting.readings[0].learnt
        if own_pictures_were_sure or reading.score < RESEMBLES:
            return None
        return self._keep(sighting, reading, "named")

    def learn_sure(self, sighting: Sighting) -> Path | None:
        """A card that only a learnt picture made sure teaches nothing, or the pictures could drift."""
        if not sighting.sure or sighting.confidence > BARELY_SURE or sighting.readings[0].learnt:
            return None
        return self._keep(sighting, sighting.readings[0], "sure")

    def unlearn(self, card_id: str) -> bool:
        """Returns whether anything had been learnt of this card."""
        paths = self.paths(card_id, *MOST_KEPT)
        for path in paths:
            path.unlink(missing_ok=True)
        return bool(paths)

    def _keep(self, sighting: Sighting, reading: Reading, how: str) -> Path | None:
        if sighting.picture is None:
            return None
        return self.add(reading.id, how, upright_png(sighting.picture, reading.rotation), MOST_KEPT[how])

    def _folder_of(self, card_id: str) -> Path:
        return self._folder / hashlib.sha256(card_id.encode()).hexdigest()[:16]


def upright_png(picture: Image, rotation: int) -> bytes:
    """The picture of a card that lies turned clockwise by `rotation` degrees, turned back."""
    return cv2.imencode(".png", np.rot90(picture, rotation // 90).copy())[1].tobytes()
