"""A deck being taught: what the photos showed, and what the owner has put right."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from companion.decks.manifest import MAX_MORE_IMAGES
from companion.rules.nobs.cards import Action, Card, Edge, Edges, Kind, Side

DEFAULT_NAME = "My deck"
SHOWN_TWICE = 0.85  # of a batch's cards; a deck's own copies do not fill a batch like that
FEWEST_REPEATS = 3
KEPT_PICTURES = 3  # of a design's copies; they differ a little, and each more slows the referee

Spot = tuple[float, float]  # across and down a photo, from 0 to 1


@dataclass(frozen=True)
class Batch:
    number: int
    name: str
    cut_off: int = 0  # cards that ran off the photo
    small: bool = False  # its cards had too few pixels to make good pictures
    photo: str | None = None  # a file's name; a reopened deck has none


@dataclass(frozen=True)
class Cutout:
    """One physical card in one photo. All cutouts of a design are stored the same way up."""

    batch: int
    picture: str  # a file's name
    flaw: str | None = None
    outline: tuple[Spot, ...] = ()  # its corners in the batch's photo


@dataclass(frozen=True)
class Proposal:
    """What the picture seems to show."""

    edges: Edges = (Edge.BLANK,) * 4
    unsure_sides: tuple[int, ...] = ()
    end: Kind = Kind.HEAD  # its kind, should it have one connector
    end_sure: bool = False


@dataclass(frozen=True)
class Design:
    """A card and its copies. The owner's word, where given, stands over the proposal."""

    id: str
    cutouts: tuple[Cutout, ...]
    proposal: Proposal
    set_edges: tuple[Edge | None, ...] = (None,) * 4
    set_kind: Kind | None = None
    set_copies: int | None = None
    action: Action | None = None
    name: str | None = None
    checked: bool = False
    action_unsure: bool = False  # it only resembled a card that was shown for that action
    more_pictures: tuple[str, ...] = ()  # those that it had in a reopened deck

    @property
    def best_cutout(self) -> Cutout:
        return min(self.cutouts, key=lambda cutout: cutout.flaw is not None)

    @property
    def pictures(self) -> list[str]:
        """The best, those that it came with, and those of a few other copies without a flaw."""
        flawless = (cutout.picture for cutout in self.cutouts if not cutout.flaw)
        best, *others = list(dict.fromkeys((self.best_cutout.picture, *flawless)))[:KEPT_PICTURES]
        return list(dict.fromkeys((best, *self.more_pictures, *others)))[: 1 + MAX_MORE_IMAGES]

    @property
    def edges(self) -> Edges:
        top, right, bottom, left = (self.set_edges[side] or self.proposal.edges[side] for side in Side)
        return top, right, bottom, left

    @property
    def connectors(self) -> list[Side]:
        return [side for side in Side if self.edges[side] is not Edge.BLANK]

    @property
    def kind(self) -> Kind:
        if self.set_kind:
            return self.set_kind
        if self.edges == (Edge.WILD,) * 4:  # The Four Skin
            return Kind.HEAD
        return {0: Kind.ASSHOLE, 1: self.proposal.end}.get(len(self.connectors), Kind.SHAFT)

    @property
    def card(self) -> Card:
        return Card(
            self.id, self.kind, self.edges, self.action, self.name, self.set_copies or len(self.cutouts)
        )

    @property
    def unsure_sides(self) -> list[Side]:
        return [side for side in Side if side in self.proposal.unsure_sides and not self.set_edges[side]]

    def confirmed(self) -> "Design":
        """As it now reads, for good: later batches cannot change what the owner has looked at."""
        return replace(self, set_edges=self.edges, set_kind=self.kind, checked=True)


@dataclass(frozen=True)
class Lesson:
    name: str = DEFAULT_NAME
    batches: tuple[Batch, ...] = ()
    designs: tuple[Design, ...] = ()
    back: str | None = None
    back_doubt: str | None = None
    # Numbers are never used twice, so a tap on a stale page cannot reach another card or batch.
    last_batch: int = 0
    last_design: int = 0
    source: str | None = None  # the key of the deck that was reopened

    @property
    def cards(self) -> list[Card]:
        return [design.card for design in self.designs]

    @property
    def size(self) -> int:
        return sum(card.copies for card in self.cards)

    @property
    def pictures(self) -> set[str]:
        faces = {cutout.picture for design in self.designs for cutout in design.cutouts}
        faces |= {name for design in self.designs for name in design.more_pictures}
        return faces | {name for name in (self.back, *(batch.photo for batch in self.batches)) if name}

    def with_batch(
        self, name: str, cut_off: int = 0, small: bool = False, photo: str | None = None
    ) -> "Lesson":
        batch = Batch(self.last_batch + 1, name, cut_off, small, photo)
        return replace(self, batches=(*self.batches, batch), last_batch=batch.number)

    def with_new(self, design: Design) -> "Lesson":
        """Add a design under the next free id."""
        number = self.last_design + 1
        return replace(self, designs=(*self.designs, replace(design, id=f"c{number:02}")), last_design=number)

    def with_changed(self, design: Design) -> "Lesson":
        return replace(self, designs=tuple(design if old.id == design.id else old for old in self.designs))

    def without_batch(self, number: int) -> "Lesson":
        """Cards that other batches also showed stay, with their corrections."""
        batches = tuple(batch for batch in self.batches if batch.number != number)
        return replace(self.without_cutouts(self.cutouts_of(number)), batches=batches)

    def without_repeat(self, batch: Batch) -> "Lesson":
        """Merge a batch with the one that it repeats, so that each card counts once and none is lost.

        The fuller or sharper batch stays, and takes over the cards that only the other one showed.
        """
        if not (earlier := self.repeated_by(batch)):
            return self

        def worth(each: Batch) -> tuple[int, int]:
            cutouts = self.cutouts_of(each.number)
            return len(cutouts), sum(not cutout.flaw for cutout in cutouts)

        dropped, kept = sorted((batch, earlier), key=worth)
        lesson, repeats = self, self.shown_in(kept)
        for design in self.designs:
            extra = [each for each in design.cutouts if each.batch == dropped.number][repeats[design.id] :]
            moved = (replace(each, batch=kept.number, outline=()) for each in extra)
            lesson = lesson.with_changed(replace(design, cutouts=(*design.cutouts, *moved)))
        return lesson.without_batch(dropped.number)

    def without_cutouts(self, unwanted: Collection[Cutout]) -> "Lesson":
        designs = (
            replace(design, cutouts=tuple(each for each in design.cutouts if each not in unwanted))
            for design in self.designs
        )
        return replace(self, designs=tuple(design for design in designs if design.cutouts))

    def cutouts_of(self, number: int) -> list[Cutout]:
        return [cutout for design in self.designs for cutout in design.cutouts if cutout.batch == number]

    def without(self, ids: Collection[str]) -> "Lesson":
        return replace(self, designs=tuple(design for design in self.designs if design.id not in ids))

    def shown_in(self, batch: Batch) -> Counter[str]:
        return Counter(
            design.id for design in self.designs for cutout in design.cutouts if cutout.batch == batch.number
        )

    def repeated_by(self, batch: Batch) -> Batch | None:
        """The earlier batch, if any, that showed these same cards."""
        shown = self.shown_in(batch)
        for earlier in self.batches[: self.batches.index(batch)]:
            other = self.shown_in(earlier)
            if (shown & other).total() >= max(
                SHOWN_TWICE * min(shown.total(), other.total()), FEWEST_REPEATS
            ):
                return earlier
        return None

    def batch_warnings(self, batch: Batch) -> Iterator[str]:
        if earlier := self.repeated_by(batch):
            yield f"It shows the same cards as batch {earlier.number}, so they are counted twice."
        if batch.small:
            yield "Its cards are very small. Fewer at a time, from closer, will be recognised better."
        if batch.cut_off:
            cards = "1 card runs" if batch.cut_off == 1 else f"{batch.cut_off} cards run"
            yield f"{cards} off the picture. Show {'it' if batch.cut_off == 1 else 'them'} again."
