"""How a hand and its arm look from above."""

import math
from enum import Enum

from companion.simulator.camera import Paint, Stroke
from companion.simulator.people import Colour, Person

# Hands are drawn as a left one whose arm lies along +x.
PALM = (1.5 + 0.08j, 1.9 + 0.04j, 1.04)
WRIST = (2.2 + 0.02j, 2.4 + 0j, 0.76)
ARM_LENGTH = 15  # from the fingers to the shoulder, beyond which people lean
ROUNDING = ((1, 0.72), (0.84, 0.86), (0.6, 0.98))  # each stroke is drawn again, narrower and lighter
HAIR = (28, 40, 62)
FOLDS = (0.15, 0.45, 0.85)  # of the way from cuff to elbow


class HandShape(Enum):
    """Fingers from the little one to the thumb. The origin is a held card's middle, or else the fingertip."""

    GRIP = (
        (1.0 + 0.56j, 1.5 + 0.46j, 0.2),
        (0.62 + 0.33j, 1.4 + 0.25j, 0.23),
        (0.4 + 0.08j, 1.4 + 0.03j, 0.24),
        (0.3 - 0.18j, 1.4 - 0.22j, 0.24),
        (0.95 - 0.66j, 1.9 - 0.36j, 0.28),
    )
    POINT = (
        (1.08 + 0.48j, 1.5 + 0.46j, 0.2),
        (0.92 + 0.29j, 1.4 + 0.27j, 0.24),
        (0.82 + 0.06j, 1.4 + 0.05j, 0.25),
        (0.1 - 0.08j, 1.3 - 0.26j, 0.25),
        (1.0 - 0.56j, 1.9 - 0.36j, 0.28),
    )
    FLAT = (
        (0.6 + 0.74j, 1.5 + 0.46j, 0.2),
        (0.22 + 0.36j, 1.4 + 0.25j, 0.23),
        (0.1 + 0.0j, 1.4 + 0.03j, 0.24),
        (0.22 - 0.38j, 1.4 - 0.22j, 0.24),
        (1.1 - 0.98j, 1.9 - 0.36j, 0.28),
    )


def elbow_of(person: Person, tip: complex) -> complex:
    """The elbow swings outwards as the hand comes nearer to the shoulder."""
    along = complex(*person.shoulder) - tip
    length = abs(along)
    slack = math.sqrt(max(ARM_LENGTH**2 - length**2, 0)) / 2
    return tip + along / length * complex(max(0.55 * length, 5), person.side * person.bend * max(slack, 2))


def limb(person: Person, shape: HandShape, tip: complex) -> list[Stroke]:
    """Strokes on the table: five fingers, the palm, the wrist, two for the forearm, and the upper arm."""
    elbow, size = elbow_of(person, tip), person.size
    way = (elbow - tip) / abs(elbow - tip)
    origin = tip - way * (person.grip + 0.3 * (size - 1)) * (shape is HandShape.GRIP)

    def placed(point: complex) -> complex:
        return origin + way * size * complex(point.real, point.imag * person.side)

    wrist = placed(WRIST[1])
    return [
        *((placed(start), placed(end), width * size) for start, end, width in (*shape.value, PALM, WRIST)),
        (wrist, elbow, 0.84 * size),
        (0.7 * wrist + 0.3 * elbow, elbow, size),
        (elbow, complex(*person.shoulder), 1.15 * size),
    ]


def painted(person: Person, strokes: list[Stroke]) -> list[Paint]:
    """What to draw for a limb, in order."""
    pink = [0.7 * part + 70 for part in person.skin]
    nails = [((tip, 0.93 * tip + 0.07 * root, 0.55 * width), pink) for tip, root, width in strokes[:5]]
    if not person.shirt:
        return [*_rounded(strokes, person.skin), *nails]
    *hand, (wrist, elbow, narrow), (_, _, wide), (_, shoulder, widest) = strokes
    way = (elbow - wrist) / abs(elbow - wrist)
    cuff = wrist + way * min(person.cuff * person.size, abs(elbow - wrist))
    slant, shade = way * (0.17 + 0.36j) * person.size, [0.75 * part for part in person.shirt]
    folds = (cuff + (elbow - cuff) * share for share in FOLDS)
    return [
        *_rounded([*hand, (wrist, cuff, narrow)], person.skin),
        *nails,
        *_rounded([(cuff, elbow, 1.15 * wide), (elbow, shoulder, 1.15 * widest)], person.shirt),
        *(((middle - slant, middle + slant, 0.06), shade) for middle in folds),
    ]


def bust(person: Person, crown: complex) -> list[Stroke]:
    """The shoulders and the head of somebody who leans over the table."""
    back = (complex(*person.shoulder) - crown) / abs(complex(*person.shoulder) - crown)
    return [(crown + back * (3 + 2j), crown + back * (3 - 2j), 4), (crown, crown + back * 0.7, 3.6)]


def painted_bust(person: Person, strokes: list[Stroke]) -> list[Paint]:
    return [*_rounded(strokes[:1], person.shirt or person.skin), *_rounded(strokes[1:], HAIR)]


def _rounded(strokes: list[Stroke], colour: Colour) -> list[Paint]:
    layers = [(share, [part * light for part in colour]) for share, light in ROUNDING]
    return [((start, end, width * share), lit) for share, lit in layers for start, end, width in strokes]
