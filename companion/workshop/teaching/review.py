"""What the owner should look at, and the corrections that they can make."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from enum import StrEnum
from typing import Any, TypeVar

import numpy as np

from companion.decks.manifest import MAX_CARDS
from companion.decks.tally import edge_problem
from companion.errors import BadInputError
from companion.keys import tidy_name
from companion.rules.nobs.cards import RULEBOOK_TALLY, Action, Edge, Kind, Side
from companion.workshop.teaching.lesson import Batch, Cutout, Design, Lesson, Spot
from vision.cutting.shapes import contains

_Word = TypeVar("_Word", bound=StrEnum)


def doubts(lesson: Lesson) -> dict[str, list[str]]:
    """Each card's reasons for a second look, the most doubtful card first."""
    too_many = lesson.size > sum(RULEBOOK_TALLY.values())
    found = {design.id: list(_doubts(design, too_many)) for design in lesson.designs}
    return dict(sorted(found.items(), key=lambda item: -len(item[1])))


def _doubts(design: Design, too_many: bool) -> Iterator[str]:
    if problem := edge_problem(design.card):
        yield problem
    if design.checked:
        return
    if design.best_cutout.flaw:
        yield design.best_cutout.flaw
    if design.action_unsure:
        yield f"Is its action {design.action}? It was only much like a card that you showed."
    for side in design.unsure_sides:
        yield f"Is the {side.name.lower()} edge {design.edges[side]}?"
    if len(design.connectors) == 1 and not (design.set_kind or design.proposal.end_sure):
        yield "Is it balls or a head?"
    if too_many and design.set_copies is None and len({cutout.batch for cutout in design.cutouts}) > 1:
        yield "It is in more than one batch. Was the same card shown twice?"


def correct(lesson: Lesson, ids: object, changes: Mapping[str, Any]) -> Lesson:
    """Make the same changes, as they came from the page, to each of these cards."""
    if unknown := changes.keys() - _CHANGES.keys():
        raise BadInputError(f"a card has no {min(unknown)}; it has {', '.join(_CHANGES)}")
    for design in find_designs(lesson, ids):
        for field, change in _CHANGES.items():
            design = change(design, changes[field]) if field in changes else design
        lesson = lesson.with_changed(design)
    check_size(lesson)
    return lesson


def separate(lesson: Lesson, card_id: str) -> Lesson:
    """Make a card of each copy, for different cards that were taken to be the same."""
    (design,) = find_designs(lesson, [card_id])
    # Each gets a new id, since pictures learnt in play under the old one may be of any of them.
    for cutout in design.cutouts:
        part = replace(design, cutouts=(cutout,), set_copies=None, checked=False, more_pictures=())
        lesson = lesson.with_new(part)
    return lesson.without([card_id])


def take_as_back(lesson: Lesson, card_id: str) -> Lesson:
    """Make the back of a card that lay face down in a batch."""
    (design,) = find_designs(lesson, [card_id])
    return replace(lesson.without([card_id]), back=design.best_cutout.picture, back_doubt=None)


def find_batch(lesson: Lesson, number: int) -> Batch:
    for batch in lesson.batches:
        if batch.number == number:
            return batch
    raise BadInputError(f"batch {number} is not in this lesson")


def read_spot(value: Mapping[str, Any]) -> Spot:
    if not all(type(value.get(axis)) in (int, float) and 0 <= value[axis] <= 1 for axis in "xy"):
        raise BadInputError("x and y must be numbers from 0 to 1, across and down the photo")
    return value["x"], value["y"]


def cutouts_at(lesson: Lesson, number: int, spot: Spot) -> list[Cutout]:
    """What was cut out at this spot of a batch's photo."""
    cutouts = lesson.cutouts_of(find_batch(lesson, number).number)
    return [each for each in cutouts if each.outline and contains(np.array(each.outline), np.array(spot))]


def find_designs(lesson: Lesson, ids: object) -> list[Design]:
    if not isinstance(ids, list) or not ids or not all(isinstance(card_id, str) for card_id in ids):
        raise BadInputError("ids must be a list of card ids")
    designs = {design.id: design for design in lesson.designs}
    if missing := set(ids) - designs.keys():
        raise BadInputError(f"card {min(missing)} is not in this lesson")
    return [designs[card_id] for card_id in dict.fromkeys(ids)]


def check_size(lesson: Lesson) -> None:
    if lesson.size > MAX_CARDS:
        raise BadInputError(f"a deck holds at most {MAX_CARDS} cards")


def read_name(value: object) -> str:
    if not isinstance(value, str | None):
        raise BadInputError("name must be text")
    return tidy_name(value or "")


def read_word(words: type[_Word], value: object) -> _Word:
    if value not in list(words):
        raise BadInputError(f"{words.__name__.lower()} must be one of {', '.join(words)}")
    return words(str(value))


def _set_edges(design: Design, value: object) -> Design:
    if not isinstance(value, list) or len(value) != len(Side):
        raise BadInputError("edges must be a list of four, with null for each that stays")
    pairs = zip(value, design.set_edges, strict=True)
    return replace(
        design, set_edges=tuple(old if new is None else read_word(Edge, new) for new, old in pairs)
    )


def _set_action(design: Design, value: object) -> Design:
    return replace(design, action=None if value is None else read_word(Action, value), action_unsure=False)


def _set_copies(design: Design, value: object) -> Design:
    if type(value) is not int or value < 1:
        raise BadInputError("copies must be a whole number, 1 or more")
    return replace(design, set_copies=value)


def _add_copies(design: Design, value: object) -> Design:
    """Unlike `copies`, this counts every tap, however stale the page that it came from."""
    if type(value) is not int:
        raise BadInputError("more_copies must be a whole number")
    return replace(design, set_copies=max(1, design.card.copies + value))


def _set_checked(design: Design, value: object) -> Design:
    if not isinstance(value, bool):
        raise BadInputError("checked must be true or false")
    return design.confirmed() if value else replace(design, checked=False)


# In the order applied: a card is confirmed as the other changes leave it.
_CHANGES: dict[str, Callable[[Design, object], Design]] = {
    "edges": _set_edges,
    "kind": lambda design, value: replace(design, set_kind=read_word(Kind, value)),
    "action": _set_action,
    "name": lambda design, value: replace(design, name=read_name(value) or None),
    "copies": _set_copies,
    "more_copies": _add_copies,
    "checked": _set_checked,
}
