"""Scores what was read in a still picture against its labels."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from vision.cards import name_of
from vision.sightings import Cell, Point, Reading, Reference, Sighting


@dataclass(frozen=True)
class Label:
    """A card that really is in the picture."""

    center: Point
    side: float | None = None  # pixels; if unknown, the reported card's own side is used
    id: str | None = None  # None leaves it out of the score, as when a pawn stands on it
    rotations: tuple[int, ...] = ()  # any of these is right
    cell: Cell | None = None  # None when cells are not scored


@dataclass
class Tally:
    """Each labelled card is right or wrong (and sure of it), unsure, or missed."""

    counts: Counter[str] = field(default_factory=Counter)

    def add(self, other: "Tally") -> None:
        self.counts.update(other.counts)

    @property
    def cards(self) -> int:
        return sum(self.counts[outcome] for outcome in ("right", "wrong", "unsure", "missed"))

    def __str__(self) -> str:
        counts = self.counts
        share = f" ({counts['right'] / self.cards:.1%})" if self.cards else ""
        faults = ", ".join(f"{counts[each]} {each}" for each in ("wrong", "phantom", "unsure", "missed"))
        return f"{counts['right']}/{self.cards} right{share}, {faults}"


class Scorer:
    """`free_axes` allows for labels whose axes are a quarter turn from the picture's."""

    def __init__(self, references: Sequence[Reference], free_axes: bool = False) -> None:
        self._meanings = {each.id: each.meanings for each in references}
        self._offsets = (0, 90, 180, 270) if free_axes else (0,)

    def tally(self, sightings: Sequence[Sighting], labels: Sequence[Label]) -> Tally:
        tally = Tally()
        for outcome, seen, _ in self.outcomes(sightings, labels):
            if outcome in ("right", "wrong") and seen and not seen.sure:
                tally.counts.update(["unsure", f"guessed {outcome}"])
            else:
                tally.counts[outcome] += 1
        return tally

    def outcomes(
        self, sightings: Sequence[Sighting], labels: Sequence[Label]
    ) -> list[tuple[str, Sighting | None, Label | None]]:
        """By the name given, whether sure or not. A phantom is named where no card lies; a stray is not."""
        pairs, strays = pair_up(sightings, labels)
        scored = [(seen, label) for label, seen in pairs if label.id is not None]
        offset = self._offset(scored)
        origins = Counter(_origin(seen, label) for seen, label in scored if seen)
        origin = max(origins, key=origins.__getitem__, default=None)
        outcomes: list[tuple[str, Sighting | None, Label | None]] = []
        for seen, label in scored:
            if seen is None:
                outcome = "missed"
            elif (reading := name_of(seen)) is None:
                outcome = "unsure"
            else:
                in_place = _origin(seen, label) == origin
                outcome = "right" if in_place and self._agrees(reading, label, offset) else "wrong"
            outcomes.append((outcome, seen, label))
        return outcomes + [("phantom" if name_of(seen) else "stray", seen, None) for seen in strays]

    def right_readings(
        self, sightings: Sequence[Sighting], labels: Sequence[Label]
    ) -> Iterator[tuple[Sighting, Reading]]:
        """Each labelled card that has the truth among its readings, with that reading."""
        scored = [(seen, label) for label, seen in pair_up(sightings, labels)[0] if seen and label.id]
        offset = self._offset(scored)
        for seen, label in scored:
            yield from [(seen, each) for each in seen.readings if self._agrees(each, label, offset)][:1]

    def _offset(self, scored: Sequence[tuple[Sighting | None, Label]]) -> int:
        named = [(reading, label) for seen, label in scored if seen and (reading := name_of(seen))]
        return max(self._offsets, key=lambda turn: sum(self._agrees(*pair, turn) for pair in named))

    def _agrees(self, reading: Reading, label: Label, offset: int) -> bool:
        meaning = self.meaning(reading.id, reading.rotation + offset)
        return any(meaning == self.meaning(label.id, rotation) for rotation in label.rotations)

    def meaning(self, card_id: str | None, rotation: int) -> object:
        meanings = self._meanings.get(card_id or "")
        return meanings[rotation // 90 % 4] if meanings else (card_id, rotation % 360)


def _origin(seen: Sighting, label: Label) -> Cell | None:
    return label.cell and (seen.cell[0] - label.cell[0], seen.cell[1] - label.cell[1])


def pair_up(
    sightings: Sequence[Sighting], labels: Sequence[Label]
) -> tuple[list[tuple[Label, Sighting | None]], list[Sighting]]:
    """Each label with the nearest sighting within half a side, and the sightings left over."""
    near = sorted(
        (distance, which, where)
        for which, seen in enumerate(sightings)
        for where, label in enumerate(labels)
        if (distance := math.dist(seen.center, label.center))
        <= (label.side or math.dist(*seen.corners[:2])) / 2
    )
    left = dict(enumerate(sightings))
    paired: dict[int, Sighting] = {}
    for _, which, where in near:
        if which in left and where not in paired:
            paired[where] = left.pop(which)
    return [(label, paired.get(where)) for where, label in enumerate(labels)], list(left.values())
