"""Finds the cards of the deck that best explain one cell whose pose is roughly known."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from vision.cards.alignment import Aligner, Leeway
from vision.cards.comparison import Fit, Ranking, fits_of
from vision.cards.confidence import (
    CARD_CONTRAST,
    CARD_DETAIL,
    GLARED_CONTRAST,
    NAMED,
    SURE,
    Evidence,
    certainty,
    evidence_of,
    is_card,
    likeness,
)
from vision.cards.features import features_of, lengths, straighten, tint_of, with_grain, without_light
from vision.cards.lighting import Lighting, Swatch
from vision.cards.poses import QUARTER_TURNS, Array, Pose, centre_of, project, share_inside, similarity
from vision.cards.templates import (
    COARSE,
    COARSE_INNER,
    FINE,
    Templates,
    at_resolution,
    inner_colour,
    inner_look,
)
from vision.cards.unknown_cards import has_card_colours, looks_around, stands_out
from vision.sightings import Image

CANVAS = 1.5  # card sides straightened around the cell
DEEPEST_OVERLAP = 1 / 4  # card sides: under more, a whole connector may be hidden
REACH = 1 / 6  # card sides searched each way
SHORTLIST, FINALISTS = 10, 3  # cards aligned roughly, and meanings then compared closely
CLOSE = 0.1  # as many cards again are compared closely, if their rough scores are this near the best
IN_THE_RUNNING = 0.25  # alignment seldom makes up more of the first score than this
IN_A_GRID = Leeway(shift=0.1, turn=0.1, stretch=0.025)
ANYWHERE = Leeway(shift=0.2, turn=0.2, stretch=0.15)
WORTH_ALIGNING, WORTH_COMPARING = 0.45, 0.55  # scores; real cards stay a tenth above both
WELL_ALIGNED = 0.93  # a rough score that leaves one more step enough
TINT_COST, MOST_TINT_COST = 0.5, 0.2  # score lost per unit of wrong overall colour


@dataclass(frozen=True)
class Guess:
    card: int
    turn: int
    score: float


@dataclass(frozen=True)
class CardMatch:
    """A card, and what it might be."""

    pose: Pose
    tint: Array
    guesses: tuple[Guess, ...]  # differing in meaning, likeliest first
    fit: Fit
    evidence: Evidence
    confidence: float
    not_in_deck: bool
    swatch: Callable[[], Swatch]

    @property
    def named(self) -> bool:
        return self.confidence >= NAMED

    @property
    def sure(self) -> bool:
        return self.confidence >= SURE

    def turned(self, turns: int) -> "CardMatch":
        """The same card, described along axes that are turned clockwise."""
        guesses = tuple(replace(guess, turn=(guess.turn - turns) % 4) for guess in self.guesses)
        return replace(self, pose=self.pose @ QUARTER_TURNS[turns % 4], guesses=guesses)


@dataclass(frozen=True)
class _Candidates:
    """Parallel arrays, best first. A warp takes the card's square to the cell's."""

    cards: Array
    turns: Array
    warps: Array
    scores: Array

    def only(self, chosen: Array) -> "_Candidates":
        return _Candidates(self.cards[chosen], self.turns[chosen], self.warps[chosen], self.scores[chosen])


class Patch:
    """One cell of a picture, straightened."""

    def __init__(self, deck: Templates, image: Image, pose: Pose) -> None:
        self._deck, self._image, self._pose = deck, image, pose
        canvas = straighten(image, pose, round(FINE * CANVAS), CANVAS)
        colour = inner_colour(canvas)
        self.tint, self._look = tint_of(colour), cache(partial(inner_look, canvas))
        self._features = cache(partial(at_resolution, features_of(canvas, colour)))
        self.card_coloured = False  # it fitted no picture, but has the deck's colours

    def read(self, lighting: Lighting, leeway: Leeway = IN_A_GRID) -> CardMatch | None:
        """The card here, known or not, or None for anything else.

        Pictures learnt in play only settle doubts, so a wrong one cannot overrule the deck's own.
        """
        learnt = self._deck.learnt
        match = self._read(lighting, leeway, passed_over=learnt)
        if match and not match.sure and learnt.any():
            again = self._read(lighting, leeway, passed_over=np.zeros_like(learnt))
            if again and again.sure:
                # How rough the deck's own pictures are is still what its neighbours need to know.
                return replace(again, swatch=lambda: replace(again.swatch(), flaws=match.swatch().flaws))
        return match

    def _read(self, lighting: Lighting, leeway: Leeway, passed_over: Array) -> CardMatch | None:
        deck = self._deck
        costs = np.minimum(
            lighting.discolouring(self.tint, deck.tints, deck.plain) * TINT_COST, MOST_TINT_COST
        )
        candidates, contrast = self._shortlist(np.where(passed_over, np.inf, costs))
        plain = bool(deck.plain[candidates.cards[0]])
        cardlike = cache(partial(self._looks_like_a_card, lighting))
        unknown = candidates.scores[0] < WORTH_ALIGNING
        if contrast < (CARD_CONTRAST if unknown else GLARED_CONTRAST) * lighting.gain and not plain:
            return None
        # A plain card fits bare table too, so it must stand out by its colours, as an unknown card must.
        if (unknown or plain) and not cardlike(plain):
            return None
        candidates = self._aligned(deck.middle, candidates, leeway, steps=2 if leeway is IN_A_GRID else 3)
        scores = deck.middle.scores(*self._placed(deck.middle, candidates)) - costs[candidates.cards]
        if scores.max() < WORTH_COMPARING and not cardlike(plain):
            return None
        candidates = replace(candidates, scores=scores).only(np.argsort(-scores))
        match = self._compare(self._finalists(candidates, leeway), costs, lighting)
        fit = match.fit
        # Sheen can leave a ground as bright as its art, whose outline then shows only in colour.
        outlined = fit.detail > CARD_DETAIL / 2 or (fit.score > WELL_ALIGNED and not fit.plain)
        if is_card(fit) or (match.named and lighting.known and outlined):
            return match
        plain = fit.plain and match.named
        # A plain picture slides off an edge on to any even surface, such as a sheet of paper.
        if plain and np.abs(project(np.linalg.inv(self._pose), centre_of(match.pose))).max() > 1.25 * REACH:
            return None
        # A poor fit may have dragged the pose anywhere, and a plain card has nothing to fix it by.
        return replace(match, pose=self._pose) if cardlike(plain) else None

    def _looks_like_a_card(self, lighting: Lighting, plain: bool) -> bool:
        if not lighting.known:
            return False
        look, cards = self._look(), lighting.looks(self._deck.looks)
        self.card_coloured = has_card_colours(look, cards)
        return self.card_coloured and stands_out(
            look, cards, looks_around(self._image, self._pose, lighting.cards.mean(axis=1)), plain
        )

    def _finalists(self, candidates: _Candidates, leeway: Leeway) -> _Candidates:
        close = np.flatnonzero(candidates.scores[: 2 * FINALISTS] >= candidates.scores[0] - CLOSE)
        finalists = candidates.only(
            np.array(sorted({*close, *self._first_of_each_meaning(candidates)[:FINALISTS]}))
        )
        settled = candidates.scores[0] >= WELL_ALIGNED
        return self._aligned(self._deck.fine, finalists, leeway, steps=1 if settled else 2)

    def _shortlist(self, costs: Array) -> tuple[_Candidates, float]:
        """The best cards at low resolution and whole-pixel shifts, and the cell's relative contrast."""
        deck = self._deck
        reach = round(REACH * COARSE)
        rim = round(COARSE * CANVAS - COARSE_INNER) // 2 - reach
        coarse = self._features(COARSE)[rim:-rim, rim:-rim]
        windows = sliding_window_view(coarse, (COARSE_INNER, COARSE_INNER), axis=(0, 1))
        seen = without_light(windows.reshape(-1, 3, COARSE_INNER, COARSE_INNER), COARSE)
        length = lengths(seen)
        # Only a plain card's row has a grain, so only then does the cell's count in its length.
        grain, plain = deck.grain * COARSE_INNER, deck.plain[deck.cards]
        table = with_grain(seen, grain) @ deck.coarse.T
        table *= np.where(plain, 1, np.hypot(length, grain)[:, None] / length[:, None])
        scores = table.max(axis=0) - costs[deck.cards]
        rows = np.argsort(-scores)[: min(SHORTLIST, int(np.isfinite(scores).sum()))]
        rows = rows[: max(FINALISTS + 1, int((scores[rows] > scores[rows[0]] - IN_THE_RUNNING).sum()))]
        shifts = table[:, rows].argmax(axis=0)
        down, across = np.divmod(shifts, 2 * reach + 1)
        warps = QUARTER_TURNS[deck.turns[rows]]
        warps[:, 0, 2], warps[:, 1, 2] = (across - reach) / COARSE, (down - reach) / COARSE
        contrast = length[shifts[0]] / COARSE_INNER / (deck.contrasts[deck.cards[rows[0]]] + 1e-6)
        return _Candidates(deck.cards[rows], deck.turns[rows], warps, scores[rows]), float(contrast)

    def _placed(self, aligner: Aligner, candidates: _Candidates) -> tuple[Array, Array, Array]:
        """The features at an aligner's resolution, the cards, and their warps into those features."""
        return (
            self._features(aligner.per_side),
            candidates.cards,
            _to_canvas(aligner.per_side) @ candidates.warps,
        )

    def _aligned(self, aligner: Aligner, candidates: _Candidates, leeway: Leeway, steps: int) -> _Candidates:
        frame = _to_canvas(aligner.per_side)
        warps = aligner.align(
            *self._placed(aligner, candidates), frame @ QUARTER_TURNS[candidates.turns], leeway, steps
        )
        return replace(candidates, warps=np.linalg.inv(frame) @ warps)

    def _first_of_each_meaning(self, candidates: _Candidates) -> Array:
        meanings = self._deck.meanings[candidates.cards, candidates.turns].tolist()
        return np.array([index for index, each in enumerate(meanings) if each not in meanings[:index]])

    def _compare(self, candidates: _Candidates, costs: Array, lighting: Lighting) -> CardMatch:
        deck = self._deck
        features, cards, warps = self._placed(deck.fine, candidates)
        fits = fits_of(deck, deck.fine.sample(features, warps), cards, lighting, costs[cards])
        for fit, warp in zip(fits, candidates.warps, strict=True):
            fit.covers = _overlapping(lighting.cards, self._pose @ warp)
        ranking = Ranking(fits, deck.grain)
        scores = ranking.scores
        ranked = np.argsort(-scores)
        order = ranked[self._first_of_each_meaning(candidates.only(ranked))]
        lead = float(scores[order[0]] - scores[order[1]]) if len(order) > 1 else 1
        lean = ranking.lean(order[0], order[1], warps) if lead < IN_THE_RUNNING else 1
        if lean < 0 and fits[order[1]].flaws.mark < fits[order[0]].flaws.mark:
            order[:2], lead, lean = order[1::-1], -lead, -lean  # an icon outweighs a faint overall lead
        # Another picture with the same meaning may have the odd spot.
        meanings, like = deck.meanings[cards, candidates.turns], -1.0
        for k in ranked[meanings[ranked] == meanings[order[0]]]:
            if like < SURE:
                found = evidence_of(fits[k], lighting, lead, deck.spacing)
                if (likelier := likeness(fits[k], lighting, found)) > like:
                    order[0], like, evidence = k, likelier, found
        best, fit = order[0], fits[order[0]]
        guesses = tuple(Guess(int(cards[k]), int(candidates.turns[k]), float(scores[k])) for k in order)
        pose = self._pose @ candidates.warps[best] @ QUARTER_TURNS[-guesses[0].turn]
        first, *rival = (deck.references[guess.card] for guess in guesses[:2])
        only_turn = not first.meanings and all(each.id == first.id for each in rival)
        in_picture = share_inside(pose, self._image)
        swatch = cache(partial(fit.swatch, self.tint, self._look, like >= SURE))
        confidence = certainty(like, lean, in_picture, only_turn)
        not_in_deck = like < NAMED and in_picture == 1
        return CardMatch(pose, self.tint, guesses, fit, evidence, confidence, not_in_deck, swatch)


def _overlapping(cards: Array, pose: Pose) -> Iterator[Array]:
    """The corners of those cards that overlap the one at `pose`, as seen from it. Worked out when read."""
    cards = project(np.linalg.inv(pose), cards)
    apart = np.abs(cards.mean(axis=1)).max(axis=1)
    yield from cards[(apart > 1 - DEEPEST_OVERLAP) & (apart < 0.97)]


@cache
def _to_canvas(per_side: int) -> Pose:
    middle = (per_side * CANVAS - 1) / 2
    return similarity(middle, middle, per_side)
