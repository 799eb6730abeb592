"""What is said of cards that the deck lacks, as when teaching missed them. None should be sure."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from pathlib import Path

from companion.bench.stills_scoring import Label, pair_up
from vision.cards import Recogniser
from vision.pictures import read_picture
from vision.sightings import Reference, Sighting

Photos = Mapping[Path, Sequence[Label]]
OUTCOMES = ("sure", "unsure", "not in this deck", "not found")


def design_of(card: Reference) -> Hashable:
    """What is shared by cards that mean the same, in any turn."""
    return frozenset(card.meanings or [card.id])


def colour_of(card: Reference) -> Hashable:
    """Ids such as `red-circle` name a colour first."""
    return card.id.partition("-")[0]


def report(references: Sequence[Reference], photos: Photos) -> Iterator[str]:
    has_colours = len(set(map(colour_of, references))) < len(set(map(design_of, references)))
    for kind, group_of in [("card", design_of), ("colour", colour_of)][: 1 + has_colours]:
        counts = left_out(references, photos, group_of)
        outcomes = ", ".join(f"{counts[each]} {each}" for each in OUTCOMES)
        yield f"  each {kind} left out of the deck in turn: of {counts.total()} such cards, {outcomes}"


def left_out(
    references: Sequence[Reference], photos: Photos, group_of: Callable[[Reference], Hashable]
) -> Counter[str]:
    """Scans, without each group, the emptiest and the fullest photo that show one of its cards."""
    counts: Counter[str] = Counter()
    for group in dict.fromkeys(group_of(each) for each in references if not each.ignored):
        gone = {each.id for each in references if group_of(each) == group}
        rest = [each for each in references if each.id not in gone]
        showing = [path for path, labels in photos.items() if any(each.id in gone for each in labels)]
        if not showing or not rest:
            continue
        showing.sort(key=lambda path: len(photos[path]))
        recogniser = Recogniser(rest)
        for path in {showing[0], showing[-1]}:
            pairs, _ = pair_up(recogniser.scan(read_picture(path)), photos[path])
            counts.update(_outcome(seen) for label, seen in pairs if label.id in gone)
    return counts


def _outcome(seen: Sighting | None) -> str:
    if seen is None:
        return "not found"
    return "sure" if seen.sure else "not in this deck" if seen.not_in_deck else "unsure"
