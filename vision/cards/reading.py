"""Names the card in one cell whose pose is roughly known."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from vision.cards.alignment import Leeway
from vision.cards.features import features_of, lengths, straighten, without_light
from vision.cards.poses import QUARTER_TURNS, Array, Pose, similarity
from vision.cards.templates import COARSE, COARSE_INNER, FINE, MIDDLE, Templates, at_resolution, inner_colour
from vision.sightings import Image

CANVAS = 1.5  # card sides straightened around the cell
REACH = 2  # coarse pixels searched each way: a sixth of a side
SHORTLIST, FINALISTS = 10, 4
IN_A_GRID = Leeway(shift=0.1, turn=0.1, stretch=0.025)
ANYWHERE = Leeway(shift=0.2, turn=0.2, stretch=0.15)


@dataclass(frozen=True)
class Guess:
    card: int
    turn: int
    score: float


@dataclass(frozen=True)
class Match:
    """The best explanation of one cell."""

    pose: Pose
    guesses: tuple[Guess, ...]  # differing in meaning, likeliest first
    contrast: float
    light: Array
    coarse: float = 0

    @property
    def score(self) -> float:
        return self.guesses[0].score

    @property
    def margin(self) -> float:
        return self.score - self.guesses[1].score if len(self.guesses) > 1 else 1.0

    def turned(self, turns: int) -> "Match":
        """The same card, described along axes that are turned clockwise."""
        guesses = tuple(replace(guess, turn=(guess.turn - turns) % 4) for guess in self.guesses)
        return replace(self, pose=self.pose @ QUARTER_TURNS[turns % 4], guesses=guesses)


def _to_canvas(per_side: int) -> Pose:
    middle = (per_side * CANVAS - 1) / 2
    return similarity(middle, middle, per_side)


def read(deck: Templates, image: Image, pose: Pose, leeway: Leeway = IN_A_GRID) -> Match | None:
    canvas = straighten(image, pose, round(FINE * CANVAS), CANVAS)
    colour = inner_colour(canvas)
    features = features_of(canvas, colour)
    rim = round(COARSE * CANVAS - COARSE_INNER) // 2 - REACH
    coarse = at_resolution(features, COARSE)[rim:-rim, rim:-rim]
    windows = sliding_window_view(coarse, (COARSE_INNER, COARSE_INNER), axis=(0, 1))
    seen = without_light(windows.reshape(-1, 3, COARSE_INNER, COARSE_INNER), COARSE)
    length = lengths(seen)
    table = deck.coarse @ (seen / length[:, None]).T
    best = table.max(axis=1)
    rows = np.argsort(-best)[:SHORTLIST]
    if best[rows[0]] < 0.4:
        return None
    cards, turns = np.divmod(rows, 4)
    down, across = np.divmod(table[rows].argmax(axis=1), 2 * REACH + 1)
    expected = QUARTER_TURNS[turns]
    warps = expected.copy()
    warps[:, 0, 2], warps[:, 1, 2] = (across - REACH) / COARSE, (down - REACH) / COARSE
    for aligner, per_side, steps, keep in ((deck.middle, MIDDLE, 3, FINALISTS), (deck.fine, FINE, 2, FINALISTS)):
        level, frame = at_resolution(features, per_side), _to_canvas(per_side)
        placed = aligner.align(level, cards, frame @ warps, frame @ expected, leeway, steps)
        scores = aligner.scores(level, cards, placed)
        order = np.argsort(-scores)[:keep]
        warps = np.linalg.inv(frame) @ placed[order]
        cards, turns, expected, scores = cards[order], turns[order], expected[order], scores[order]
    guesses: dict[int, Guess] = {}
    for card, turn, score in zip(cards.tolist(), turns.tolist(), scores.tolist(), strict=True):
        guesses.setdefault(deck.meanings[card, turn], Guess(card, turn, score))
    return Match(
        pose @ warps[0] @ QUARTER_TURNS[-turns[0]],
        tuple(guesses.values()),
        float(length[len(length) // 2] / COARSE_INNER / deck.contrasts[cards[0]]),
        np.log(colour / deck.colours[cards[0]]),
        float(best.max()),
    )
