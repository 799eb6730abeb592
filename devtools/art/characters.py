"""The ordinary cards: balls, shafts and heads. `number` chooses the face and the pose."""

import cmath
import math

from companion.decks.palette import INK, INKS, arc, polar, rounded_box
from companion.rules.nobs.cards import Card, Edge, Side
from devtools.art.canvas import OUTLINE, WHITE, Canvas, curve, mix
from devtools.art.costumes import draw_arm, draw_face, draw_hat
from devtools.art.tubes import WIDTH, YELLOW, draw_tube, midpoint, route

# An arm as elbow and hand, reaching to the right from the middle of a tube.
_POSES = (
    (0.32 + 0.04j, 0.31 - 0.12j),
    (0.3 - 0.04j, 0.31 + 0.12j),
    (0.25 + 0.09j, 0.33 - 0.02j),
    (0.35 - 0.02j, 0.3 - 0.15j),
    (0.24 + 0.01j, 0.31 + 0.15j),
)


def connectors(card: Card) -> list[tuple[Side, Edge]]:
    return [(side, card.edges[side]) for side in Side if card.edges[side] is not Edge.BLANK]


def draw_ball(canvas: Canvas, radius: float, colour: str) -> None:
    canvas.disc(0, radius, mix(colour, INK, 0.16), OUTLINE)
    canvas.disc(radius * (-0.05 - 0.06j), radius * 0.92 - OUTLINE / 2, colour)
    canvas.line(arc(0, radius * 0.8, 200, 240), radius * 0.09, mix(colour, WHITE, 0.6))


def draw_balls(canvas: Canvas, card: Card, number: int) -> None:
    """Two bouncy balls in sweatbands, each on a hose from the top."""
    colour = INKS[card.edges[Side.TOP]]
    _draw_halo(canvas, colour)
    for way in (-1, 1):
        hose = route(0.08 * way - 0.5j, 0.06 * way - 0.3j, 0.2 * way - 0.17j, 0.2 * way, steps=30)
        draw_tube(canvas, hose, lambda _: colour, lambda _: 0.13)
    lean = (number % 3 - 1) * 0.025j
    for way in (-1, 1):
        ball = canvas.at(0.195 * way + 0.07j + lean * way, degrees=-8 * way)
        for foot in (-0.06, 0.06):
            ball.line([foot, foot + 0.25j], 0.02)
            ball.noodle([foot + 0.265j, foot + 0.035 * way + 0.265j], 0.045, WHITE, 0.011)
        draw_ball(ball, 0.205, colour)
        _draw_sweatband(ball, 0.205)
        draw_face(ball.at(0.035j, 0.245), number * 5 + (way + 1) * 2)


def draw_head(canvas: Canvas, card: Card, number: int) -> None:
    """A round face in a hat, on a neck from the bottom. A second connector is on the right."""
    colour = INKS[card.edges[Side.BOTTOM]]
    second = INKS.get(card.edges[Side.RIGHT])
    _draw_halo(canvas, colour, second, -135, 45)
    for side, edge in connectors(card):
        _draw_neck(canvas, side, edge)
    draw_ball(canvas, 0.25, colour)
    if second:
        seam = curve(polar(0.25, 45), 0.02 + 0.12j, 0.04 - 0.1j, polar(0.25, -105))
        canvas.shape([*arc(0, 0.25, -105, 45), *seam], second)
        canvas.line(arc(0, 0.25, -110, 50))
    head = canvas.at(0, degrees=(number % 3 - 1) * 7)
    draw_face(head.at(0.025j, 0.32), number * 5)
    draw_hat(head.at(-0.23j, 0.36), number)
    _draw_bow_tie(canvas.at(0.27j))


def draw_shaft(canvas: Canvas, card: Card, number: int) -> None:
    """A waving tube that changes colour at its belt. It runs from the top to the bottom or the right."""
    (_, upper), (side, lower) = connectors(card)
    arms: tuple[complex, complex]
    if side is Side.BOTTOM:
        sway = (number % 3 - 1) * 0.05
        path = route(-0.5j, -0.3j, sway - 0.12j, -sway + 0.12j, 0.3j, 0.5j)
        face, belt, arms, lower_half = 23, 36, (1, -1), (15, 165)
    else:
        path = route(-0.5j, *arc(0.2 - 0.2j, 0.2, 180, 90), 0.5)
        face, belt, arms, lower_half = 25, 41, (-1, 1j), (-45, 135)
    _draw_halo(canvas, INKS[upper], INKS[lower], *lower_half)
    for index, way in enumerate(arms):
        elbow, hand = _POSES[(number + index * (1 + number // 5)) % len(_POSES)]
        draw_arm(canvas, 0, _reaching(elbow, way), _reaching(hand, way))
    draw_tube(canvas, path, lambda along: INKS[upper if along * (len(path) - 1) < belt else lower])
    heading = math.degrees(cmath.phase(path[belt + 1] - path[belt - 1])) - 90
    _draw_belt(canvas.at(path[belt], degrees=heading), number + number // 13)
    draw_face(canvas.at(path[face], 0.28), number)


def _draw_halo(
    canvas: Canvas, colour: str, second: str | None = None, start: float = 0, end: float = 0
) -> None:
    """A pale disc of the card's colours, the second between two angles. It shows them from further off."""
    canvas.disc(0, 0.39, mix(colour, WHITE, 0.74))
    if second:
        canvas.shape(arc(0, 0.391, start, end), mix(second, WHITE, 0.74))


def _reaching(point: complex, way: complex) -> complex:
    """Mirror a pose that reaches right, so that it reaches left (-1) or down (1j)."""
    return point if way == 1 else way * point.conjugate()


def _draw_neck(canvas: Canvas, side: Side, edge: Edge) -> None:
    draw_tube(canvas, route(0, midpoint(side), steps=4), lambda _: INKS[edge])


def _draw_sweatband(canvas: Canvas, radius: float) -> None:
    canvas.shape([*arc(0, radius, 203, 224), *arc(0, radius, 316, 337)], WHITE, 0.012)
    canvas.line([polar(radius * 0.96, 214), polar(radius * 0.96, 326)], 0.014, YELLOW)


def _draw_belt(canvas: Canvas, number: int) -> None:
    strap = (INK, WHITE, YELLOW)[number % 3]
    canvas.shape(rounded_box(0, WIDTH + 0.035, 0.06, 0.022), strap, 0.012)
    if strap == INK:
        canvas.shape(rounded_box(0, 0.085, 0.075, 0.015), YELLOW, 0.012)
    else:
        for stud in range(-2, 3):
            canvas.disc(stud * 0.062, 0.011, INK)


def _draw_bow_tie(canvas: Canvas) -> None:
    for degrees in (0, 180):
        canvas.shape([0, polar(0.095, degrees - 24), polar(0.095, degrees + 24)], WHITE, 0.012)
    canvas.disc(0, 0.02, WHITE, 0.012)
