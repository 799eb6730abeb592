"""The box's one unfinished lesson, as the page sees and changes it."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from companion.decks.library import Library
from companion.decks.tally import tally_warnings
from companion.errors import BadInputError
from companion.keys import name_after
from companion.rules.nobs.cards import RULEBOOK_TALLY, Action
from companion.table.commands import Answer, Arguments, RefusedError
from companion.workshop import tasks
from companion.workshop.jobs import Jobs
from companion.workshop.tasks import Photo
from companion.workshop.teaching import review
from companion.workshop.teaching.learning import PhotoLearner
from companion.workshop.teaching.lesson import DEFAULT_NAME, Batch, Design, Lesson
from companion.workshop.teaching.store import LessonStore
from vision.sightings import Image

Upload = tuple[bytes, str]  # a picture file and its name


class LessonEditor:
    """While a job runs, the lesson on disk is the job's, and corrections are refused as busy."""

    def __init__(self, home: Path, jobs: Jobs, camera_image: Callable[[], Image | None]) -> None:
        self._home = home
        self._store = LessonStore(home / "lesson")
        self._jobs = jobs
        self._camera_image = camera_image
        self._lock = threading.Lock()
        self._store.tidy()

    def view(self) -> Answer:
        job = self._jobs.running  # first: a job that ends meanwhile is then followed up, not missed
        lesson = self._store.load()
        designs, cards = {design.id: design for design in lesson.designs}, lesson.cards
        return {
            "name": lesson.name,
            "size": lesson.size,
            "batches": [_shown_batch(lesson, batch) for batch in lesson.batches],
            "cards": [_shown_card(designs[card_id], why) for card_id, why in review.doubts(lesson).items()],
            "back": lesson.back,
            "back_doubt": lesson.back_doubt,
            "tally": [
                {
                    "kind": kind,
                    "found": sum(card.copies for card in cards if card.kind is kind),
                    "expected": count,
                }
                for kind, count in RULEBOOK_TALLY.items()
            ],
            "warnings": tally_warnings(cards) if cards else [],
            "job": job and job.shown(),
        }

    def last_job(self) -> Answer:
        """So that a page that was reloaded can learn how its last request ended."""
        job = self._jobs.latest
        return {"job": job and job.shown()}

    def summary(self) -> Answer | None:
        try:
            lesson = self._store.load()
        except BadInputError:  # the lesson's own screen explains
            return {"name": DEFAULT_NAME, "size": 0}
        return {"name": lesson.name, "size": lesson.size} if lesson.batches or lesson.back else None

    def picture(self, name: str) -> Path:
        if not (path := self._store.picture(name)).is_file():
            raise RefusedError("not-found", "That picture is no longer in the lesson.")
        return path

    def rename(self, name: object) -> Answer:
        return self._change(lambda lesson: replace(lesson, name=review.read_name(name) or DEFAULT_NAME))

    def correct(self, changes: Arguments) -> Answer:
        fields = {field: value for field, value in changes.items() if field != "ids"}
        return self._change(lambda lesson: review.correct(lesson, changes.get("ids"), fields))

    def remove(self, ids: object) -> Answer:
        return self._change(
            lambda lesson: lesson.without([each.id for each in review.find_designs(lesson, ids)])
        )

    def separate(self, card_id: str) -> Answer:
        return self._change(lambda lesson: review.separate(lesson, card_id))

    def drop_batch(self, number: int) -> Answer:
        return self._change(lambda lesson: lesson.without_batch(number))

    def drop_repeat(self, number: int) -> Answer:
        return self._change(lambda lesson: lesson.without_repeat(review.find_batch(lesson, number)))

    def take_as_back(self, card_id: str) -> Answer:
        return self._change(lambda lesson: review.take_as_back(lesson, card_id))

    def remove_false(self, number: int, tap: Arguments) -> Answer:
        spot = review.read_spot(tap)
        return self._change(lambda lesson: lesson.without_cutouts(review.cutouts_at(lesson, number, spot)))

    def drop_back(self) -> Answer:
        return self._change(lambda lesson: replace(lesson, back=None, back_doubt=None))

    def discard(self) -> Answer:
        with self._writing():
            self._store.discard()
        return self.view()

    def add_batch(self, upload: Upload | None) -> Answer:
        return self._start("Learning a batch", PhotoLearner.add_batch, self._photo(upload))

    def add_missed(self, number: int, tap: Arguments) -> Answer:
        return self._start("Adding a card", PhotoLearner.add_missed, number, review.read_spot(tap))

    def retake(self, card_id: str, upload: Upload | None) -> Answer:
        return self._start("Retaking a card", PhotoLearner.retake, card_id, self._photo(upload))

    def learn_action(self, name: str, upload: Upload | None) -> Answer:
        action = review.read_word(Action, name)
        return self._start("Learning an action", PhotoLearner.learn_action, action, self._photo(upload))

    def learn_back(self, upload: Upload | None) -> Answer:
        return self._start("Learning the back", PhotoLearner.learn_back, self._photo(upload))

    def reopen(self, key: str) -> Answer:
        if self.summary():
            raise RefusedError("not-now", "Finish or discard the lesson that you have begun first.")
        return self._start("Opening a deck", PhotoLearner.reopen, Library(self._home), key)

    def finish(self, choose: bool) -> Answer:
        with self._writing():
            return self._jobs.start("Saving the deck", tasks.finish, self._store, self._home, choose).shown()

    def _photo(self, upload: Upload | None) -> Photo:
        if upload:
            return Photo(name_after(upload[1]), upload[0])
        frame = self._camera_image()
        if frame is None:
            raise RefusedError("not-now", "The camera has no picture. Use a photo from your phone instead.")
        return Photo("Camera", frame)

    def _start(self, label: str, step: Callable[..., Answer | None], *arguments: Any) -> Answer:
        with self._writing():
            return self._jobs.start(label, tasks.learn, self._store, step, *arguments).shown()

    def _change(self, change: Callable[[Lesson], Lesson]) -> Answer:
        with self._writing():
            self._store.save(change(self._store.load()))
        return self.view()

    @contextmanager
    def _writing(self) -> Iterator[None]:
        with self._lock:
            self._jobs.require_idle()
            yield


def _shown_batch(lesson: Lesson, batch: Batch) -> Answer:
    cutouts = lesson.cutouts_of(batch.number)
    return {
        "number": batch.number,
        "name": batch.name,
        "pictures": [cutout.picture for cutout in cutouts],
        "photo": batch.photo,
        "outlines": [cutout.outline for cutout in cutouts],
        "repeat": lesson.repeated_by(batch) is not None,
        "warnings": list(lesson.batch_warnings(batch)),
    }


def _shown_card(design: Design, doubts: list[str]) -> Answer:
    return vars(design.card) | {
        "picture": design.best_cutout.picture,
        "shown": len(design.cutouts),
        "unsure_sides": design.unsure_sides,
        "doubts": doubts,
        "checked": design.checked,
    }
