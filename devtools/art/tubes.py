"""Tubes, and the connectors where they meet a card's edge."""

from collections.abc import Callable
from itertools import pairwise

from companion.decks.palette import INK, INKS, SYMBOLS, Points, polar, rounded_box
from companion.rules.nobs.cards import Edge, Side
from devtools.art.canvas import OUTLINE, WHITE, Canvas, curve, mix

COLOURS = (Edge.PINK, Edge.GREEN, Edge.ORANGE, Edge.CYAN)
YELLOW = "#ffe14d"
WIDTH = 0.32
CUFF = 0.17  # how far a connector reaches into the card


def midpoint(side: Side) -> complex:
    return polar(0.5, 90 * side - 90)


def draw_connector(canvas: Canvas, side: Side, edge: Edge) -> None:
    """A cuff in the edge's colour, or in all four for wild, with the colour's symbol."""
    cuff = canvas.at(midpoint(side), degrees=90 * side)
    cuff.shape(rounded_box(0, WIDTH + 0.04 + OUTLINE, 2 * CUFF + OUTLINE, 0.03), INK)
    inside = WIDTH + 0.04 - OUTLINE
    stripes = COLOURS if edge is Edge.WILD else (edge,)
    for index, colour in enumerate(stripes):
        width = inside / len(stripes)
        stripe = rounded_box((index + 0.5) * width - inside / 2, width, 2 * CUFF - OUTLINE, 0.016)
        cuff.shape(stripe, INKS[colour])
    canvas.at(midpoint(side) * (1 - CUFF), 0.05).shape(SYMBOLS[edge], WHITE, 0.2)


def draw_tube(
    canvas: Canvas,
    path: Points,
    colour: Callable[[float], str],
    width: Callable[[float], float] = lambda _: WIDTH,
    height: Callable[[float], float] = lambda _: 0,
) -> None:
    """A shaded tube. The functions take the share of the way along; higher stretches cross over lower."""
    last = len(path) - 1
    across = [_across(path, index) for index in range(last + 1)]

    def strip(stretch: range, start: float, end: float, fill: str, margin: float = 0) -> None:
        def rim(share: float, extra: float) -> list[complex]:
            return [path[i] + across[i] * (width(i / last) * share + extra) for i in stretch]

        canvas.shape(rim(start, -margin) + rim(end, margin)[::-1], fill)

    for index in sorted(range(last), key=lambda index: height(index / last)):
        fill = colour(index / last)
        strip(range(index, index + 2), -0.5, 0.5, INK, OUTLINE / 2)
        # The fill reaches past the ink at both ends, to hide the joins.
        overlap = range(max(0, index - 1), min(last, index + 2) + 1)
        strip(overlap, -0.5, 0.5, fill, -OUTLINE / 2)
        strip(overlap, -0.5, -0.33, mix(fill, INK, 0.16), -OUTLINE / 2)
        strip(overlap, 0.29, 0.37, mix(fill, WHITE, 0.5))


def route(*points: complex, steps: int = 60) -> list[complex]:
    """A smooth path of evenly spaced points."""
    line = curve(*points, rounds=5)
    spacing = sum(abs(b - a) for a, b in pairwise(line)) / steps
    path, owed = [line[0]], spacing
    for start, end in pairwise(line):
        length = abs(end - start)
        while owed <= length and len(path) < steps:
            path.append(start + (end - start) * owed / length)
            owed += spacing
        owed -= length
    return [*path, line[-1]]


def _across(path: Points, index: int) -> complex:
    along = path[min(index + 1, len(path) - 1)] - path[max(index - 1, 0)]
    return along / abs(along) * 1j
