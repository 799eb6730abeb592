"""The slow steps of a lesson: those that look at pictures. Each is stored whole, or not at all."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

import cv2
import numpy as np

from companion.decks.deck import load_deck
from companion.decks.library import Library
from companion.decks.references import storable_file
from companion.errors import BadInputError
from companion.keys import name_after
from companion.rules.nobs.cards import Action, Edge, Kind
from companion.workshop.teaching.copies import PictureIndex
from companion.workshop.teaching.ends import read_ends
from companion.workshop.teaching.inks import read_edges
from companion.workshop.teaching.lesson import Cutout, Design, Lesson, Proposal, Spot
from companion.workshop.teaching.review import check_size, cutouts_at, find_batch, find_designs
from companion.workshop.teaching.store import LessonStore
from vision.cutting import CutCard, Cutting, cut_card_at, cut_cards, cut_close_up
from vision.cutting.finding import OblongCardsError
from vision.pictures import read_picture
from vision.scene.visibility import BLURRED, focus
from vision.sightings import Image

LONGEST_PHOTO = 3200  # pixels; a whole deck in one photo still has cards over 200 wide
LONGEST_KEPT = 2000  # pixels of the copy that the owner sees, and that a missed card is cut from
SMALL_CARD = 60  # pixels; the least that the camera sees in play, so a smaller picture loses detail
FAINT_OUTLINE = 0.65  # support below which a side may have caught on the table instead
ALIKE = 0.7  # correlation; two pictures of one card have more, even if one is badly cut
MOST_OF_AN_ACTION = 12  # cards; the rulebook's deck has a few of each, and a batch has about 25
JPEG_QUALITY = 94

Outcome = dict[str, int | str | None]  # how many `cards` a step found, and any `warning`
Progress = Callable[[float, str], None]  # how much is done, from 0 to 1, and what comes next


class PhotoLearner:
    def __init__(self, store: LessonStore, progress: Progress = lambda share, step: None) -> None:
        self._store = store
        self._progress = progress

    def add_batch(self, photo: Image, name: str) -> Outcome:
        """Add every card in the photo, as a new design or as a copy of one already seen."""
        lesson = self._store.load()
        cutting = self._cut(photo, name)
        small = any(card.side < SMALL_CARD for card in cutting.cards)
        shrink = min(1, LONGEST_KEPT / max(photo.shape))
        kept = self._keep(cv2.resize(photo, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA))
        lesson = lesson.with_batch(name_after(Path(name).name), cutting.cut_off, small, kept)
        faces = [card for card in cutting.cards if not self._is_back(lesson, card)]
        self._read_and_save(self._with_cards(lesson, lesson.last_batch, photo, faces))
        return {"cards": len(faces)}

    def add_missed(self, number: int, spot: Spot) -> None:
        """Add the card at the spot that the owner tapped in a batch's photo."""
        lesson = self._store.load()
        if not (kept := find_batch(lesson, number).photo):
            raise BadInputError(f"batch {number} has no photo")
        if cutouts_at(lesson, number, spot):
            raise BadInputError("That card is in the lesson already.")
        self._progress(0.2, "Finding its edges")
        photo = self._read(kept)
        size = np.array(photo.shape[1::-1])
        others = [size * np.array(each.outline) for each in lesson.cutouts_of(number) if each.outline]
        card = cut_card_at(photo, others, size * np.array(spot))
        if card is None:
            raise BadInputError("No whole card shows there. Tap its middle, or show it in another photo.")
        if self._is_back(lesson, card):
            raise BadInputError("That card is face down.")
        self._read_and_save(self._with_cards(lesson, number, photo, [card]))

    def retake(self, card_id: str, photo: Image, name: str) -> Outcome:
        """Give a card the likeliest picture in the photo, the same way up."""
        lesson = self._store.load()
        (design,) = find_designs(lesson, [card_id])
        old = PictureIndex([self._read(design.best_cutout.picture)])
        shown = [(like, card) for card in self._cut(photo, name).cards if (like := old.nearest(card.picture))]
        likeness, card = min(shown, key=lambda pair: (not pair[0].identical, -pair[0].correlation))
        if not likeness.identical:
            if self._is_back(lesson, card):
                raise BadInputError(f"{name}: the card is face down; turn it over")
            if other := PictureIndex(self._faces(lesson)).copy_of(card.picture):
                raise BadInputError(f"{name}: it shows card {lesson.designs[other.index].id}, not {card_id}")
        warning = None
        if not likeness.identical and likeness.correlation < ALIKE:
            warning = "The new picture is unlike the old one. Is it the same card?"
        picture, flaw = self._keep(card.picture, likeness.turns), warning or _flaw(card)
        cutouts = tuple(replace(each, picture=picture, flaw=flaw) for each in design.cutouts)
        self._read_and_save(lesson.with_changed(replace(design, cutouts=cutouts, checked=False)))
        return {"warning": warning}

    def learn_action(self, action: Action, photo: Image, name: str) -> Outcome:
        """Give the action to the lesson's cards that are in the photo."""
        lesson, cards = self._store.load(), self._cut(photo, name).cards
        if len(cards) > MOST_OF_AN_ACTION:
            raise BadInputError(f"{name}: it shows {len(cards)} cards; clear away those without this action")
        ids, index = self._index(lesson)
        matches = [(ids[like.index], like.identical) for card in cards if (like := index.match(card.picture))]
        if not matches:
            raise BadInputError(f"{name}: none of its cards is in the lesson; show them in a batch first")
        shown, warning = Counter(card_id for card_id, _ in matches), None
        for design in find_designs(lesson, list(shown)):
            if design.action not in (None, action):
                raise BadInputError(f"{name}: it shows a card whose action is {design.action}; clear it away")
            # If the numbers differ, a plain card may have been taken for a copy of this one.
            sure = (design.id, True) in matches and shown[design.id] == design.card.copies
            if design.action is None or sure:
                design = replace(
                    design, action=action, action_unsure=not sure, checked=design.checked and sure
                )
            if action is Action.ALL_DRAW and len(design.connectors) == 1:  # its shape is unlike other balls
                design = replace(design, set_kind=design.set_kind or Kind.BALLS)
            lesson = lesson.with_changed(design)
        if len(matches) < len(cards):
            warning = (
                f"Only {len(matches)} of the {len(cards)} cards were recognised. Show them again out of any"
                " glare, or add the others to the lesson."
            )
        self._store.save(lesson)
        return {"cards": len(matches), "warning": warning}

    def learn_back(self, photo: Image, name: str) -> Outcome:
        """Keep the card in the photo that is not a face."""
        lesson, cards = self._store.load(), self._cut(photo, name, close_up=True).cards
        ids, index = self._index(lesson)
        matches = [index.match(card.picture) for card in cards]
        others = [card for card, match in zip(cards, matches, strict=True) if not match]
        if not others:
            if len(taught := {ids[match.index] for match in matches if match}) == 1:
                card_id = taught.pop()
                raise BadInputError(
                    f"{name}: it shows card {card_id}; turn one over or, if {card_id} lay face down in its"
                    " batch, remove it from the lesson first",
                    card=card_id,
                )
            raise BadInputError(f"{name}: it shows only cards of the lesson; lay one face down, by itself")
        back = max(others, key=lambda card: card.support).picture
        doubt, alone = None, PictureIndex([back])
        if not all(alone.match(card.picture) for card in others):
            doubt = "The photo showed several different cards. Is this one the back?"
        elif any(
            side.sure and side.edge is not Edge.BLANK for side in read_edges([*self._faces(lesson), back])[-1]
        ):
            doubt = "It seems to have a connector, like a face. Is it the back?"
        self._store.save(replace(lesson, back=self._keep(back), back_doubt=doubt))
        return {"warning": doubt}

    def reopen(self, library: Library, key: str) -> None:
        """Begin from a finished deck, with its ids and all its pictures, to correct it or add to it."""
        deck = load_deck(library.folder_of(key))

        def keep(path: Path) -> str:
            return self._store.add_picture(storable_file(path, deck.name))

        lesson = Lesson(deck.name, back=keep(deck.back) if deck.back else None, source=key)
        lesson, designs = lesson.with_batch(deck.name), []
        for done, card in enumerate(deck.cards):
            self._progress(done / len(deck.cards), "Copying the cards")
            pictures = [keep(path) for path in deck.pictures[card.id]]
            cutouts = tuple(Cutout(lesson.last_batch, name) for name in islice(cycle(pictures), card.copies))
            design = Design(card.id, cutouts, Proposal(card.edges), set_kind=card.kind, action=card.action)
            designs.append(replace(design, name=card.name, more_pictures=tuple(pictures[1:])).confirmed())
        numbers = [int(card.id[1:]) for card in deck.cards if re.fullmatch(r"c[0-9]+", card.id)]
        self._store.save(replace(lesson, designs=tuple(designs), last_design=max(numbers, default=0)))

    def _cut(self, photo: Image, name: str, close_up: bool = False) -> Cutting:
        self._progress(0.1, "Finding the cards")
        try:
            cutting = cut_close_up(photo) if close_up else cut_cards(photo)
        except OblongCardsError:
            raise BadInputError(
                f"{name}: these cards are not square, and only square cards can be taught;"
                " if they are, take the photo from straight above"
            ) from None
        if not cutting.cards:
            raise BadInputError(
                f"{name}: no whole cards found; lay them a finger's width apart on a table of another colour"
            )
        return cutting

    def _with_cards(self, lesson: Lesson, number: int, photo: Image, cards: Sequence[CutCard]) -> Lesson:
        owners, index = self._index(lesson)
        for done, card in enumerate(cards):
            self._progress(0.6 + 0.3 * done / len(cards), "Looking for copies")
            copy = index.copy_of(card.picture)
            turns = copy.turns if copy else 0
            outline = tuple((x, y) for x, y in (card.corners / photo.shape[1::-1]).round(4).tolist())
            cutout = Cutout(number, self._keep(card.picture, turns), _flaw(card), outline)
            if copy:
                (design,) = find_designs(lesson, [owners[copy.index]])
                design = replace(design, cutouts=(*design.cutouts, cutout))
                lesson = lesson.with_changed(design)
            else:
                lesson = lesson.with_new(Design("", (cutout,), Proposal()))
                design = lesson.designs[-1]
            if cutout.picture in design.pictures:
                owners.append(design.id)
                index.add(np.ascontiguousarray(np.rot90(card.picture, turns)))
        check_size(lesson)
        return lesson

    def _index(self, lesson: Lesson) -> tuple[list[str], PictureIndex]:
        """The id of the card in each of the lesson's pictures, and an index of those pictures."""
        ids = [design.id for design in lesson.designs for _ in design.pictures]
        return ids, PictureIndex([self._read(name) for design in lesson.designs for name in design.pictures])

    def _is_back(self, lesson: Lesson, card: CutCard) -> bool:
        return bool(lesson.back and PictureIndex([self._read(lesson.back)]).match(card.picture))

    def _keep(self, picture: Image, turns: int = 0) -> str:
        turned = np.ascontiguousarray(np.rot90(picture, turns))
        content = cv2.imencode(".jpg", turned, (cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY))[1]
        return self._store.add_picture(content.tobytes())

    def _read_and_save(self, lesson: Lesson) -> None:
        """Read the whole deck afresh, since every new card says more about its inks and shapes."""
        self._progress(0.9, "Reading the edges")
        pictures = dict(zip((design.id for design in lesson.designs), self._faces(lesson), strict=True))
        for design, readings in zip(lesson.designs, read_edges(list(pictures.values())), strict=True):
            top, right, bottom, left = (reading.edge for reading in readings)
            unsure = tuple(side for side, reading in enumerate(readings) if not reading.sure)
            lesson = lesson.with_changed(
                replace(design, proposal=Proposal((top, right, bottom, left), unsure))
            )
        ends = [design for design in lesson.designs if len(design.connectors) == 1]
        kinds = read_ends([pictures[design.id] for design in ends], [design.connectors[0] for design in ends])
        for design, end in zip(ends, kinds, strict=True):
            proposal = replace(design.proposal, end=end.kind, end_sure=end.sure)
            lesson = lesson.with_changed(replace(design, proposal=proposal))
        self._store.save(lesson)

    def _faces(self, lesson: Lesson) -> list[Image]:
        return [self._read(design.best_cutout.picture) for design in lesson.designs]

    def _read(self, picture: str) -> Image:
        return read_picture(self._store.picture(picture))


def _flaw(card: CutCard) -> str | None:
    if focus(card.picture, SMALL_CARD) < BLURRED:
        return "It is out of focus. Retake it with a steady hand."
    if card.support < FAINT_OUTLINE:
        return "Its outline was faint. Retake it if the picture is cropped wrongly."
    if card.glare:
        return "Glare has washed it out. Retake it away from the lamp's reflection."
    return None
