"""The cards with a picture of their own, and the back."""

import math
from collections.abc import Callable
from itertools import pairwise

from companion.decks.palette import INK, INKS, SYMBOLS, arc, oval, polar, rounded_box, star
from companion.rules.nobs.cards import Card, Edge, Side
from devtools.art.canvas import OUTLINE, WHITE, Canvas, curve, mix
from devtools.art.characters import draw_ball
from devtools.art.costumes import draw_face
from devtools.art.lettering import text_width, write
from devtools.art.tubes import COLOURS, WIDTH, YELLOW, draw_tube, route

_NIGHT = "#3d2c78"
_THIN = 0.085  # a tube must be slim to tie
_TWIST = 0.15  # between a knot's crossings


def draw_knotted(canvas: Canvas, card: Card, number: int) -> None:
    """An overhand knot: two strands twisted together, under the arch that joins them."""
    canvas.shape(star(14, 0.43, 0.34), YELLOW)
    twist = (
        -0.5,
        -0.31,
        -0.22 + 0.14j,
        -0.075 - 0.09j,
        0.075 + 0.19j,
        0.2 - 0.04j,
        0.29 - 0.16j,
        0.17 - 0.28j,
    )
    path = _mirrored_route(*twist)

    def height(along: float) -> float:
        strand = -1 if along < 0.5 else 1
        return strand * math.cos(math.pi * path[round(along * (len(path) - 1))].real / _TWIST)

    _draw_tangle(canvas, card, path, height, number)
    _draw_banner(canvas, "SKIP A PLAYER", 0.3j, INK, WHITE)


def draw_looped(canvas: Canvas, card: Card, number: int) -> None:
    canvas.disc(0, 0.41, _NIGHT)
    for way in (0, 180):
        arrow = canvas.at(-0.05j, degrees=way)
        arrow.line(arc(0, 0.052, 200, 320), 0.02, WHITE)
        arrow.at(polar(0.052, 320), degrees=58).shape([0.042, -0.004 + 0.03j, -0.004 - 0.03j], WHITE)
    path = _mirrored_route(-0.5, -0.3, -0.19 + 0.22j, 0.02 + 0.13j, 0.19, 0.2 - 0.17j, 0.1 - 0.27j)
    _draw_tangle(canvas, card, path, lambda along: along, number)
    _draw_banner(canvas, "REVERSE PLAY", 0.3j, WHITE, INK)


def draw_eight_ball(canvas: Canvas, card: Card, number: int) -> None:
    colour = INKS[card.edges[Side.TOP]]
    for index in range(8):
        draw_ball(canvas.at(polar(0.335, -38 + 23 * index + 95 * (index > 3))), 0.064, colour)
    draw_tube(canvas, route(-0.5j, 0, steps=4), lambda _: colour)
    draw_ball(canvas, 0.27, mix(INK, WHITE, 0.05))
    canvas.disc(-0.125j, 0.1, WHITE)
    write(canvas, "8", -0.125j, 0.11)
    for way in (-1, 1):
        canvas.disc(0.07 * way + 0.05j, 0.05, WHITE)
        canvas.disc(0.06 * way + 0.06j, 0.024, INK)
    canvas.line(arc(0.08j, 0.09, 35, 145), 0.018, WHITE)
    _draw_banner(canvas, "OTHERS DRAW 1", 0.29j, YELLOW, INK)


def draw_four_skin(canvas: Canvas, card: Card, number: int) -> None:
    colour = INKS[Edge.WILD]
    canvas.shape(star(12, 0.43, 0.33), mix(colour, WHITE, 0.6))
    for side in Side:
        draw_tube(canvas.at(0, degrees=90 * side), route(-0.5j, 0, steps=4), lambda _: colour, lambda _: 0.2)
    for side in Side:
        head = canvas.at(polar(0.185, 90 * side - 90))
        draw_ball(head, 0.135, colour)
        draw_face(head.at(0, 0.19), (0, 2, 25, 21)[side])


def draw_asshole(canvas: Canvas, card: Card, number: int) -> None:
    """An ass, in a hole."""
    fur, muzzle = "#9a93a6", "#ece7f0"
    canvas.shape(oval(0.135j, 0.4, 0.14), "#d8cfc4", OUTLINE)
    canvas.shape(oval(0.125j, 0.34, 0.1), INK)
    donkey = canvas.at(-0.06j, degrees=4)
    canvas.shape(arc(0.06j, 0.13, 0, 180, 1.2), mix(fur, INK, 0.3), OUTLINE)
    for way in (-1, 1):
        ear = donkey.at(0.075 * way - 0.11j, degrees=20 * way)
        ear.shape(oval(-0.12j, 0.055, 0.14), fur, OUTLINE)
        ear.shape(oval(-0.12j, 0.022, 0.09), muzzle)
        hoof = canvas.at(0.23 * way + 0.19j, degrees=-14 * way)
        hoof.shape(rounded_box(0, 0.09, 0.11, 0.035), fur, OUTLINE)
        hoof.shape(rounded_box(0.037j, 0.09, 0.04, 0.012), muzzle, OUTLINE)
    donkey.shape(oval(-0.01j, 0.14, 0.16), fur, OUTLINE)
    donkey.at(-0.17j).shape(star(6, 0.065, 0.035), INK)
    donkey.shape(oval(0.12j, 0.165, 0.105), muzzle, OUTLINE)
    for way in (-1, 1):
        donkey.disc(0.055 * way - 0.045j, 0.047, WHITE, 0.011)
        donkey.disc(0.055 * way + 0.015 - 0.035j, 0.021, INK)
        donkey.line([0.1 * way - 0.105j, 0.02 * way - 0.075j], 0.02)
        donkey.shape(oval(0.06 * way + 0.075j, 0.013, 0.019), INK)
        donkey.shape(rounded_box(0.024 * way + 0.19j, 0.048, 0.055, 0.01), WHITE, 0.01)
    donkey.line(curve(-0.11 + 0.125j, 0.2j, 0.11 + 0.125j))
    _draw_banner(canvas, "PICK WHO DRAWS 1", 0.35j, INK, WHITE)


def draw_back(canvas: Canvas) -> None:
    """Dark to its very edge, unlike any face."""
    canvas.shape(rounded_box(0, 1.1, 1.1, 0.01), _NIGHT)
    canvas.line([*(frame := rounded_box(0, 0.88, 0.88, 0.06)), frame[0]], 0.012, mix(_NIGHT, WHITE, 0.45))
    canvas.shape(star(16, 0.4, 0.34), mix(_NIGHT, INKS[Edge.WILD], 0.45))
    title = canvas.at(0, degrees=-8)
    for index, (letter, edge) in enumerate(zip("NOBS", COLOURS, strict=True)):
        canvas.at(polar(0.47, 90 * index - 135), 0.04).shape(SYMBOLS[edge], INKS[edge])
        centre = 0.175 * (index - 1.5) + (0.012j if index % 2 else -0.012j)
        write(title, letter, centre + 0.01 + 0.014j, 0.21)
        write(title, letter, centre, 0.21, WHITE)


def _mirrored_route(*first_half: complex) -> list[complex]:
    return route(*first_half, *(-point.conjugate() for point in reversed(first_half)), steps=180)


def _draw_tangle(
    canvas: Canvas, card: Card, path: list[complex], height: Callable[[float], float], number: int
) -> None:
    """A slim tube from left to right, which swells to hold a face half way along."""
    length = sum(abs(b - a) for a, b in pairwise(path))

    def width(along: float) -> float:
        to_end = min(along, 1 - along) * length
        flare = max(0.0, min(1.0, (0.25 - to_end) / 0.11))
        return _THIN + (WIDTH - _THIN) * flare**2 + 0.12 * math.exp(-(((along - 0.5) / 0.065) ** 2))

    def colour(along: float) -> str:
        return INKS[card.edges[Side.LEFT if along < 0.5 else Side.RIGHT]]

    draw_tube(canvas, path, colour, width, height)
    draw_face(canvas.at(path[len(path) // 2] - 0.005j, 0.22), number * 6)


def _draw_banner(canvas: Canvas, text: str, centre: complex, paper: str, ink: str) -> None:
    height = min(0.064, 0.7 / text_width(text, 1))
    canvas.shape(rounded_box(centre, text_width(text, height) + 0.08, 0.115, 0.035), paper, 0.012)
    write(canvas, text, centre, height, ink)
