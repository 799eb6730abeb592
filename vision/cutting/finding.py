"""Choose, among all the squares in a picture, the ones that are cards: alike in size and paper, and apart.

Corners give the plainest cards. Those give the size, the tilt and the paper, with which the rest are found.
"""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from vision.cutting.corners import between_opposite_corners, find_corners
from vision.cutting.outline import Outline, settle
from vision.cutting.paper import Paper
from vision.cutting.plane import Plane
from vision.cutting.shapes import Array, ImagePyramid, Quad, contains, shared_area

PROMISING = 0.5  # support that makes a card where the owner tapped; a wood's grain gives less
SETTLED = 0.02  # card sides; a promising outline that moved further than this gets a second go
CERTAIN = 0.72  # support that makes a card with nothing else to go on
MOST_STRIPES = 3  # of the eight ends; chance lines a card up with a cloth's stripes no more often
SIZE_SPREAD = 0.25  # log ratio; near and far cards in a tilted photo differ this much from the middle one
SIZE_STEP = 0.09  # log ratio between the sizes tried
OBLONG = 1.25  # length over width; thick tiles and an unusual lens account for less
OVERLAP = 0.12  # of a card's area; more, and two outlines claim the same card

# Merit is support, less these for each way of being unlike the other cards.
MISFIT_COST = 3  # per card side that the corners are out
NOT_PAPER_COST = 0.9  # if none of the rim is paper
OWN_PAPER_COST = 0.35  # the same for a clean outline, since a special card may have its own background
STRIPE_COST = 0.15  # for each stripe too many
BARE_COST = 0.6  # for looking like bare table, among cards that do not
FAULTLESS = 0.9  # merit that no other outline could beat
LIKELY = 0.4  # merit that makes a card

Merit = Callable[[Outline], float]


class OblongCardsError(Exception):
    """The photo shows cards, but they are not square."""


def find_outlines(pyramid: ImagePyramid) -> list[Outline]:
    """Every card's outline, including cards that run off the picture."""
    squares = _settle_all(pyramid, between_opposite_corners(find_corners(pyramid)))
    certain = list(filter(_is_certain, squares))
    certain = [each for each in certain if not _is_mat(pyramid, each, certain)]
    cards = _commonest_size([each for each in certain if pyramid.aspect(each.quad) <= OBLONG])
    cards = cards and _all_like(pyramid, cards, squares)
    # The search for the rest takes the first cards' shape for perspective, so it may find oblongs too.
    oblongs = [each for each in certain if pyramid.aspect(each.quad) > OBLONG]
    if _are_the_cards(oblongs, [each for each in cards if pyramid.aspect(each.quad) <= OBLONG]):
        raise OblongCardsError
    return cards


def find_lone_outline(pyramid: ImagePyramid) -> Outline | None:
    """The outermost square, unless another of about its size lies beside it."""
    certain = filter(_is_certain, _settle_all(pyramid, between_opposite_corners(find_corners(pyramid))))
    squares = [each for each in certain if not each.bare and pyramid.aspect(each.quad) <= OBLONG]
    apart = _apart(squares, _outermost)
    rivals = [each for each in apart[1:] if np.log(apart[0].side / each.side) <= SIZE_SPREAD]
    return apart[0] if apart and not rivals else None


def _is_certain(square: Outline) -> bool:
    return square.support >= CERTAIN and square.stripes <= (1 if square.bare else MOST_STRIPES)


def _are_the_cards(oblongs: Sequence[Outline], squares: Sequence[Outline]) -> bool:
    """A phone may lie among square cards, and a line across an oblong card may cut a square off it."""

    def parts(oblong: Outline) -> list[Outline]:
        return [each for each in squares if shared_area(each.quad, oblong.quad) > 0.5]

    def is_clear(oblong: Outline) -> bool:
        """A checked cloth makes oblongs too, but faint ones."""
        return oblong.support >= min([FAULTLESS, *(part.support for part in parts(oblong))])

    clear = _commonest_size(list(filter(is_clear, oblongs)))
    loose = set(squares).difference(*map(parts, clear))
    return len(clear) > len(loose) and _worth(clear) > _worth(squares)


def _all_like(pyramid: ImagePyramid, cards: list[Outline], squares: list[Outline]) -> list[Outline]:
    """The plainest cards and the rest like them, among these squares or elsewhere."""
    for first in (True, False):  # the second time round, every card has a say in the plane and the paper
        plane, paper = Plane([card.quad for card in cards]), Paper([card.rim for card in cards])
        # The plainest cards have the best support, so at first they do not say what is usual.
        usual_support = 0 if first else float(np.median([card.support for card in cards]))
        merit = _merit_among(cards, plane, paper, usual_support)
        if first:
            guesses = plane.search(pyramid, paper, [card.quad for card in cards if merit(card) >= FAULTLESS])
        else:
            guesses = [quad for card in cards if merit(card) < FAULTLESS for quad in plane.near(card.quad)]
        squares += _settle_all(pyramid, guesses)
        cards = _apart([square for square in squares if merit(square) >= LIKELY], merit) or cards
    return cards


def find_outline_at(pyramid: ImagePyramid, others: Sequence[Quad], point: Array) -> Outline | None:
    """The outline of a card that was missed, given a point on it and the photo's other cards."""
    plane = Plane(others) if others else None
    guesses = plane.around(point) if plane else between_opposite_corners(find_corners(pyramid))

    def merit(outline: Outline) -> float:
        return outline.support - MISFIT_COST * plane.misfit(outline.quad) if plane else _outermost(outline)

    found = [
        outline
        for outline in _settle_all(pyramid, (guess for guess in guesses if contains(guess, point)))
        if contains(outline.quad, point)
        and outline.support >= PROMISING
        and pyramid.aspect(outline.quad) <= OBLONG
        and all(shared_area(outline.quad, other) <= OVERLAP for other in others)
    ]
    return max(found, key=merit, default=None)


def _settle_all(pyramid: ImagePyramid, guesses: Iterable[Quad]) -> list[Outline]:
    settled = []
    for guess in guesses:
        outline = settle(pyramid, guess)
        if (
            outline
            and outline.support > PROMISING
            and np.abs(outline.quad - guess).max() > SETTLED * outline.side
        ):
            outline = settle(pyramid, outline.quad)
        if outline:
            settled.append(outline)
    return settled


def _merit_among(cards: Sequence[Outline], plane: Plane, paper: Paper, usual_support: float) -> Merit:
    drawn_on = np.mean([card.bare for card in cards]) < 0.5
    merits: dict[Outline, float] = {}

    def merit(outline: Outline) -> float:
        if outline not in merits:
            clean_cut = outline.support >= FAULTLESS and outline.stripes <= 1
            not_paper = paper.telling * float(paper.unlike(outline.rim).mean())
            merits[outline] = (
                outline.support
                - MISFIT_COST * plane.misfit(outline.quad)
                - not_paper * (OWN_PAPER_COST if clean_cut else NOT_PAPER_COST)
                # Only the cards' own paper excuses an outline fainter than theirs, as a leaf's is.
                - (1 - paper.telling + not_paper) * max(0, usual_support - outline.support)
                - STRIPE_COST * max(0, outline.stripes - MOST_STRIPES)
                - BARE_COST * bool(outline.bare and drawn_on)
            )
        return merits[outline]

    return merit


def _is_mat(pyramid: ImagePyramid, square: Outline, squares: Sequence[Outline]) -> bool:
    """A table or mat has cards lying well within it. If it is oblong, one is proof enough."""
    centre = square.quad.mean(axis=0)
    within = centre + (square.quad - centre) * 0.96
    inner = [other for other in squares if other.side < square.side * 0.45 and not other.plain]
    held = _apart([other for other in inner if shared_area(within, other.quad) > 0.999], _outermost)
    return len(held) >= (1 if pyramid.aspect(square.quad) > OBLONG else 2)


def _commonest_size(squares: Sequence[Outline]) -> list[Outline]:
    """The squares of whichever size explains most of the picture."""
    sizes = {round(np.log(square.side) / SIZE_STEP) * SIZE_STEP for square in squares}
    choices = [
        _apart([square for square in squares if abs(np.log(square.side) - size) <= SIZE_SPREAD], _outermost)
        for size in sorted(sizes)
    ]
    return max(choices, key=_worth, default=[])


def _worth(cards: Sequence[Outline]) -> float:
    """Between length and area, so that a card beats its four quarters and four cards beat their block."""
    return sum(card.side**1.5 * card.support**4 * (0.1 if card.bare else 1) for card in cards)


def _outermost(square: Outline) -> float:
    """A card's own edge beats a frame printed inside it."""
    return square.support**2 * square.side


def _apart(squares: Sequence[Outline], merit: Merit) -> list[Outline]:
    """The best squares that do not overlap."""
    kept: list[Outline] = []
    centres = np.empty((len(squares), 2))
    for square in sorted(squares, key=merit, reverse=True):
        centre = centres[len(kept)] = square.quad.mean(axis=0)
        near = np.flatnonzero(np.abs(centres[: len(kept)] - centre).max(axis=1) < 1.6 * square.side)
        if all(shared_area(square.quad, kept[index].quad) <= OVERLAP for index in near):
            kept.append(square)
    return kept
