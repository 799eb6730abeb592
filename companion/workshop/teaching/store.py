"""A lesson on disk: lesson.json and its pictures. Every change is one atomic write of that file."""

import hashlib
import json
import re
import shutil
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from companion.decks.deck import save_deck
from companion.errors import BadInputError
from companion.home import write_durably
from companion.rules.nobs.cards import Action, Edge, Kind
from companion.workshop.teaching.lesson import Batch, Cutout, Design, Lesson, Proposal

FORMAT = 3


class LessonStore:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._file = folder / "lesson.json"
        self.draft_deck = folder / ".deck"  # where the deck is written on its way to the library

    def load(self) -> Lesson:
        """The lesson so far, which is empty if none was begun."""
        try:
            stored = json.loads(self._file.read_bytes())
            version = stored.pop("format")
            lesson = _lesson(stored) if version in (1, 2, FORMAT) else None
        except FileNotFoundError:
            return Lesson()
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
            raise BadInputError(f"{self._file}: the unfinished lesson is damaged") from error
        if lesson is None:
            raise BadInputError(
                f"{self._file}: format {version} is from a newer release; upgrade to finish it"
            )
        return lesson

    def save(self, lesson: Lesson) -> None:
        write_durably(self._file, json.dumps({"format": FORMAT, **asdict(lesson)}).encode())
        self._keep_only(lesson.pictures)

    def tidy(self) -> None:
        """Delete what a step left behind when it failed or was killed."""
        with suppress(BadInputError, OSError):  # a lesson that cannot be read is left as it is
            self._keep_only(self.load().pictures)

    def _keep_only(self, pictures: set[str]) -> None:
        shutil.rmtree(self.draft_deck, ignore_errors=True)
        for path in (*self._folder.glob("pictures/*"), *self._folder.glob(f".{self._file.name}.*")):
            if path.name not in pictures:
                path.unlink(missing_ok=True)

    def discard(self) -> None:
        self._file.unlink(missing_ok=True)
        shutil.rmtree(self._folder, ignore_errors=True)

    def add_picture(self, content: bytes) -> str:
        """Keep a JPEG or PNG under a name that its content decides, so that browsers may cache it."""
        name = hashlib.sha256(content).hexdigest()[:16] + (".jpg" if content[:2] == b"\xff\xd8" else ".png")
        write_durably(self.picture(name), content)
        return name

    def picture(self, name: str) -> Path:
        if not re.fullmatch(r"[0-9a-f]{16}\.(jpg|png)", name):
            raise BadInputError("no such picture in this lesson")
        return self._folder / "pictures" / name

    def write_deck(self, folder: Path) -> None:
        lesson = self.load()
        if not lesson.designs:
            raise BadInputError("the lesson has no cards yet")
        pictures, more = {}, {}
        for design in lesson.designs:
            pictures[design.id], *more[design.id] = (
                self.picture(name).read_bytes() for name in design.pictures
            )
        back = self.picture(lesson.back).read_bytes() if lesson.back else None
        save_deck(folder, lesson.name, lesson.cards, pictures, back, more)


def _lesson(stored: dict[str, Any]) -> Lesson:
    stored["batches"] = tuple(Batch(**batch) for batch in stored["batches"])
    stored["designs"] = tuple(map(_design, stored["designs"]))
    return Lesson(**stored)


def _design(stored: dict[str, Any]) -> Design:
    proposal = stored["proposal"]
    top, right, bottom, left = map(Edge, proposal["edges"])
    stored["proposal"] = Proposal(
        (top, right, bottom, left),
        tuple(proposal["unsure_sides"]),
        Kind(proposal["end"]),
        proposal["end_sure"],
    )
    stored["cutouts"] = tuple(
        Cutout(**each | {"outline": tuple((x, y) for x, y in each.get("outline", ()))})
        for each in stored.pop("shots", None) or stored["cutouts"]  # "shots" in format 1
    )
    stored["set_edges"] = tuple(edge and Edge(edge) for edge in stored["set_edges"])
    stored["set_kind"] = stored["set_kind"] and Kind(stored["set_kind"])
    stored["action"] = stored["action"] and Action(stored["action"])
    stored["more_pictures"] = tuple(stored.get("more_pictures", ()))
    design = Design(**stored)
    if not design.cutouts or len(design.set_edges) != len(design.proposal.edges):
        raise ValueError(f"card {design.id} is incomplete")
    return design
