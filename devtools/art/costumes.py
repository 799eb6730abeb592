"""Faces, hats and hands. Each is drawn about 1 wide, for a canvas scaled to suit."""

from collections.abc import Callable

from companion.decks.palette import INK, arc, oval, polar, rounded_box, star
from devtools.art.canvas import WHITE, Canvas, curve
from devtools.art.tubes import YELLOW

_LINE = 0.05
_TONGUE = "#ff8c94"
_EYES = (-0.22 - 0.12j, 0.22 - 0.12j)


def draw_face(canvas: Canvas, mood: int) -> None:
    """Any whole number gives a face, and neighbouring numbers give different ones."""
    _EYE_STYLES[mood % len(_EYE_STYLES)](canvas, polar(0.07, mood * 137))
    _MOUTHS[mood % len(_MOUTHS)](canvas)


def draw_hat(canvas: Canvas, number: int) -> None:
    """The origin is the top of the head."""
    _HATS[number % len(_HATS)](canvas)


def draw_arm(canvas: Canvas, shoulder: complex, elbow: complex, hand: complex) -> None:
    """Unlike the rest, this is in card sides."""
    canvas.line(curve(shoulder, elbow, hand), 0.02)
    pointing = (hand - elbow) / abs(hand - elbow)
    fingers = [[hand, hand + pointing * polar(0.052, degrees)] for degrees in (-62, -8, 40)]
    for colour, inset in ((INK, 0), (WHITE, 0.02)):
        canvas.disc(hand + pointing * 0.008, 0.041 - inset / 2, colour)
        for finger in fingers:
            canvas.line(finger, 0.045 - inset, colour)


def _open_eye(canvas: Canvas, centre: complex, gaze: complex, radius: float = 0.21) -> None:
    canvas.disc(centre, radius, WHITE, _LINE)
    canvas.disc(centre + gaze, 0.1, INK)
    canvas.disc(centre + gaze - 0.03 - 0.035j, 0.033, WHITE)


def _wide_eyes(canvas: Canvas, gaze: complex) -> None:
    for eye in _EYES:
        _open_eye(canvas, eye, gaze)


def _odd_eyes(canvas: Canvas, gaze: complex) -> None:
    _open_eye(canvas, _EYES[0], gaze * 0.6, 0.175)
    _open_eye(canvas, _EYES[1] - 0.04j, -gaze, 0.25)


def _wink(canvas: Canvas, gaze: complex) -> None:
    _open_eye(canvas, _EYES[0], gaze)
    canvas.line([0.36 - 0.22j, 0.12 - 0.1j, 0.36 - 0.02j], 0.075)


def _sleepy_eyes(canvas: Canvas, gaze: complex) -> None:
    for eye in _EYES:
        _open_eye(canvas, eye, gaze.real + 0.05j)
        canvas.shape(arc(eye, 0.21, 185, 355), "#d9cdf2", _LINE)


def _lashes(canvas: Canvas, gaze: complex) -> None:
    for eye, outwards in zip(_EYES, (-120, -60), strict=True):
        for spread in (-26, 0, 26):
            canvas.line([eye, eye + polar(0.31, outwards + spread)], _LINE)
    _wide_eyes(canvas, gaze)


def _sunglasses(canvas: Canvas, _: complex) -> None:
    canvas.line([-0.48 - 0.24j, 0.48 - 0.24j], 0.08)
    for eye in _EYES:
        canvas.shape(arc(eye * 1.08 - 0.1j, 0.22, 0, 180, 1.3), INK)
        canvas.line([eye - 0.1 + 0.03j, eye - 0.02 - 0.07j], 0.04, WHITE)


def _laughing_eyes(canvas: Canvas, _: complex) -> None:
    for eye in _EYES:
        canvas.line(arc(eye + 0.06j, 0.13, 190, 350, 1.2), 0.08)


def _smile(canvas: Canvas) -> None:
    canvas.line(arc(0.13j, 0.22, 25, 155), 0.07)


def _laugh(canvas: Canvas) -> None:
    canvas.shape(arc(0.19j, 0.22, 0, 180, 1.15), INK, _LINE)
    canvas.shape(oval(0.365j, 0.115, 0.06), _TONGUE)


def _gasp(canvas: Canvas) -> None:
    canvas.shape(oval(0.3j, 0.09, 0.115), INK)


def _grin(canvas: Canvas) -> None:
    canvas.shape(arc(0.19j, 0.26, 0, 180, 0.85), WHITE, _LINE)
    for x in (-0.09, 0.09):
        canvas.line([x + 0.19j, x + 0.39j], 0.03)


def _moustache(canvas: Canvas) -> None:
    for way in (-1, 1):
        top = curve(0.17j, 0.14 * way + 0.07j, 0.3 * way + 0.3j, 0.44 * way + 0.14j)
        canvas.shape(top + curve(0.44 * way + 0.14j, 0.38 * way + 0.4j, 0.08 * way + 0.38j, 0.25j), INK)


def _tongue_out(canvas: Canvas) -> None:
    canvas.shape(arc(0.06 + 0.27j, 0.1, 0, 180, 1.9), _TONGUE, 0.04)
    canvas.line(curve(-0.24 + 0.19j, 0.36j, 0.26 + 0.19j), 0.07)


def _party_hat(canvas: Canvas) -> None:
    canvas.shape([-0.3 + 0.1j, 0.3 + 0.1j, -0.48j], YELLOW, 0.04)
    for spot in (-0.1, 0.11 - 0.02j, -0.2j):
        canvas.disc(spot, 0.05, INK)
    canvas.disc(-0.48j, 0.08, WHITE, 0.04)


def _crown(canvas: Canvas) -> None:
    tips = (-0.42 - 0.3j, -0.42j, 0.42 - 0.3j)
    canvas.shape(
        [-0.33 + 0.13j, tips[0], -0.17 - 0.1j, tips[1], 0.17 - 0.1j, tips[2], 0.33 + 0.13j], YELLOW, 0.04
    )
    for tip in tips:
        canvas.disc(tip, 0.06, WHITE, 0.04)


def _top_hat(canvas: Canvas) -> None:
    canvas.shape(rounded_box(-0.17j, 0.54, 0.56, 0.05), INK)
    canvas.shape(rounded_box(-0.04j, 0.48, 0.1, 0.01), YELLOW)
    canvas.line([-0.45 + 0.09j, 0.45 + 0.09j], 0.11)


def _propeller_cap(canvas: Canvas) -> None:
    canvas.line([0, -0.36j], 0.05)
    canvas.shape(arc(0.16j, 0.38, 180, 360), WHITE, 0.04)
    canvas.shape(arc(0.16j, 0.15, 180, 360, 2.5), YELLOW, 0.04)
    for blade in (-0.19, 0.19):
        canvas.shape(oval(blade - 0.38j, 0.18, 0.065), YELLOW, 0.04)


def _chef_hat(canvas: Canvas) -> None:
    for puff in (-0.24 - 0.2j, 0.24 - 0.2j, -0.29j):
        canvas.disc(puff, 0.19, WHITE, 0.04)
    canvas.shape(rounded_box(0.02j, 0.6, 0.24, 0.04), WHITE, 0.04)


def _wizard_hat(canvas: Canvas) -> None:
    canvas.shape([-0.3 + 0.1j, -0.08 - 0.46j, 0.3 - 0.46j, 0.13 - 0.3j, 0.3 + 0.1j], INK, 0.04)
    canvas.line([-0.47 + 0.1j, 0.47 + 0.1j], 0.11)
    canvas.at(-0.1j).shape(star(5, 0.15, 0.065), YELLOW)


def _bobble_hat(canvas: Canvas) -> None:
    canvas.at(-0.34j).shape(star(9, 0.15, 0.11), WHITE, 0.04)
    canvas.shape(arc(0.12j, 0.38, 180, 360), YELLOW, 0.04)
    canvas.shape(rounded_box(0.12j, 0.86, 0.18, 0.07), WHITE, 0.04)


_EYE_STYLES: tuple[Callable[[Canvas, complex], None], ...] = (
    _wide_eyes,
    _wink,
    _odd_eyes,
    _sunglasses,
    _lashes,
    _sleepy_eyes,
    _laughing_eyes,
)
_MOUTHS = (_smile, _laugh, _moustache, _grin, _gasp, _tongue_out)
_HATS = (_party_hat, _wizard_hat, _top_hat, _propeller_cap, _chef_hat, _crown, _bobble_hat)
