"""How much a deck gains by learning from each photo before it reads the next."""

import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from companion.bench.stills_left_out import Photos
from companion.bench.stills_scoring import Scorer, Tally
from companion.decks.learnt import LearntPictures
from vision.cards import Recogniser
from vision.pictures import read_picture
from vision.sightings import Reference
from vision.tracking.appearance import picture_of


def report(references: Sequence[Reference], photos: Photos, free_axes: bool) -> Iterator[str]:
    """The labels stand in for players: they name each unsure card for which the right reading is offered."""
    if len(photos) < 2:
        return
    scorer, tally, named = Scorer(references, free_axes), Tally(), 0
    with tempfile.TemporaryDirectory() as folder:
        learnt = LearntPictures(Path(folder))
        for path, labels in photos.items():
            image = read_picture(path)
            sightings = Recogniser([*references, *learnt.references(references)]).scan(image)
            tally.add(scorer.tally(sightings, labels))
            for seen, reading in scorer.right_readings(sightings, labels):
                pictured = replace(seen, picture=picture_of(image, seen.corners))
                if seen.sure and reading is seen.readings[0]:
                    learnt.learn_sure(pictured)
                else:
                    named += learnt.learn_named(pictured, reading) is not None
        kept = len(learnt.references(references))
    yield f"  learning from photo to photo: {tally}; {named} namings learnt, {kept} pictures kept"
