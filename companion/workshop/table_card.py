"""What the box's lights, pips and buttons mean, on one page. It suits both games, and any age."""

from functools import partial

from reportlab.lib.colors import HexColor
from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Flowable, Paragraph

from companion.decks.palette import INK, polar
from companion.workshop.typesetting import BODY, TITLE, Sketch, fill, key_table, section, write
from hardware.gestures import HOLDS
from hardware.patterns import AMBER, GREEN, LAMPS, LIGHTS, PIPS, RED, SEATS, Pattern
from hardware.signals import Light, Press

_MARGIN, _GUTTER, _HEAD, _FOOT = 15 * mm, 9 * mm, 21 * mm, 38 * mm
_COLOURS = {GREEN: "#1a9c4b", AMBER: "#ffb400", RED: "#d92b2b"}
_PIP_PLACES = dict(zip(PIPS, (-1 + 1j, 1 + 1j, -1, 0, 1, -1 - 1j, 1 - 1j), strict=True))
_HELD = {press: f"{seconds:g} s" for press, seconds in HOLDS.values()}

LIGHTS_IN_PLAY = {
    Light.LEGAL: "<b>Green:</b> the card is legal.",
    Light.FOUL: "<b>Red:</b> a foul. Take the card back: it is still your go.",
    Light.UNSURE: "<b>Amber:</b> unsure. Straighten the card, or see the page.",
    Light.ASKING: "<b>Amber, with green blinking:</b> a question. Answer yes or no.",
}
OTHER_LIGHTS = {
    Light.BLIND: "<b>Amber in quick pairs:</b> it cannot see. Move your hand, or check the lamp.",
    Light.READY: "<b>Green now and then:</b> ready.",
    Light.PAUSED: "<b>Amber, slowly:</b> paused.",
    Light.BOOTING: "<b>Amber, fast:</b> starting.",
    Light.CAMERA_FAULT: "<b>Amber and red in turn:</b> no camera. Check its cable.",
    Light.SHUTTING_DOWN: "<b>All three:</b> shutting down. Wait 20 s before unplugging.",
}
_BUTTONS = (
    ("<b>Roll</b>", "<b>Yes</b>, to a question. Otherwise the die."),
    ("<b>Timer</b>", "<b>No</b>, to a question. Otherwise starts or pauses the timer."),
    (
        "<b>Cannot play</b>",
        f"You pick up, or pass. Between games, a menu. Hold it for {_HELD[Press.UNDO]} to <b>undo</b>.",
    ),
)
_OWNERS_HOLDS = (
    f"Hold <b>timer</b> for {_HELD[Press.SHUT_DOWN]} to shut down.",
    f"Hold <b>timer</b> and <b>cannot play</b> for {_HELD[Press.ADMIT_OWNER]} to make the waiting phone the"
    " owner's.",
)
_QUESTIONS = (
    ("After a last card", "Was that really the last?"),
    ("After a card out of turn", "Did the player in turn pick up?"),
    ("When nobody plays", "Is everyone stuck?"),
    ("After a stalemate", "Does the result stand?"),
    ("With the cards gone", "Is the game over?"),
    ("While red shows", "Let the foul stand?"),
)
_SOUNDS = (
    ("A soft tick", "A legal card"),
    ("A low buzz", "A foul"),
    ("Two rising notes", "Unsure"),
    ("Two short, one high", "A question"),
    ("A hop", "Someone misses a go"),
    ("Up and down the scale", "Play turns round"),
    ("Six falling notes", "The others pick up"),
    ("Three short beeps", "One card left"),
    ("Two falling notes", "Undone"),
    ("Two short buzzes", "Not now"),
    ("Three long beeps", "Time is up"),
    ("A siren", "Near the picture's edge: slide the cards along"),
)
LABELS = (
    ("ROLL", "YES", "rolls the die"),
    ("TIMER", "NO", f"hold {_HELD[Press.SHUT_DOWN]}: shut down"),
    ("CANNOT PLAY", "PICK UP, MENU", f"hold {_HELD[Press.UNDO]}: undo"),
)
LABEL_WIDTH, LABEL_HEIGHT = 36 * mm, 18 * mm


def lights_table(meanings: dict[Light, str]) -> Flowable:
    rows = [
        (Sketch(19 * mm, 6 * mm, partial(_draw_lamps, LIGHTS[light])), text)
        for light, text in meanings.items()
    ]
    return key_table(rows, 21 * mm)


def buttons_table() -> Flowable:
    return key_table(_BUTTONS, 21 * mm)


def draw_table_card(page: Canvas, width: float, height: float) -> None:
    across, top = width - 2 * _MARGIN, height - _MARGIN
    column = (across - _GUTTER) / 2
    advice = "Lay a card and let go. Keep the pile in the camera's view, clear of the board and of elbows."
    fill(page, [Paragraph("At the table", TITLE), Paragraph(advice, BODY)], _MARGIN, top, across, _HEAD)
    left = [
        *section("Lights", lights_table(LIGHTS_IN_PLAY | OTHER_LIGHTS)),
        *section(
            "Whose go",
            Sketch(column, 17 * mm, partial(_draw_seats, column)),
            "In the card game the pips show the seat in turn. Whoever starts the first game is 1.",
            "For 8, the centre blinks.",
        ),
        *section("For the owner", *_OWNERS_HOLDS),
    ]
    right = [
        *section("Buttons", buttons_table()),
        *section("What it asks", key_table(_QUESTIONS, 44 * mm)),
        *section("Sounds", key_table(_SOUNDS, 44 * mm)),
    ]
    for x, blocks in (_MARGIN, left), (_MARGIN + column + _GUTTER, right):
        fill(page, blocks, x, top - _HEAD, column, top - _HEAD - _MARGIN - _FOOT)
    _draw_labels(page, width)
    page.showPage()


def _draw_lamps(pattern: Pattern, page: Canvas) -> None:
    for index, lamp in enumerate(LAMPS):
        _draw_led(page, pattern, lamp, complex(3 + 6.3 * index, 3) * mm, 1.9 * mm, _COLOURS[lamp])


def _draw_seats(width: float, page: Canvas) -> None:
    step = width / len(SEATS)
    for seat, pattern in SEATS.items():
        centre = complex((seat - 0.5) * step, 11.5 * mm)
        page.setStrokeColor(HexColor(INK))
        page.setLineWidth(0.6)
        page.roundRect(centre.real - 4.6 * mm, centre.imag - 4.6 * mm, 9.2 * mm, 9.2 * mm, 1.5 * mm)
        for pip, place in _PIP_PLACES.items():
            _draw_led(page, pattern, pip, centre + 2.7 * mm * place, 0.9 * mm, INK)
        write(page, str(seat), centre.real, 2.7 * mm, 10)


def _draw_led(page: Canvas, pattern: Pattern, led: str, centre: complex, radius: float, colour: str) -> None:
    """As the pattern really drives it: filled if it lights, and with rays if it blinks."""
    lit = [led in step.lit for step in pattern]
    page.setLineWidth(0.5)
    page.setFillColor(HexColor(colour))
    page.setStrokeColor(HexColor(colour if any(lit) else "#cccccc"))
    page.circle(centre.real, centre.imag, radius, fill=any(lit))
    for degrees in range(0, 360, 45) if any(lit) and not all(lit) else ():
        start, end = (centre + polar(radius * reach, degrees) for reach in (1.25, 1.65))
        page.line(start.real, start.imag, end.real, end.imag)


def _draw_labels(page: Canvas, width: float) -> None:
    page.setStrokeGray(0.4)
    page.setLineWidth(0.4)
    page.setDash(3, 3)
    page.line(_MARGIN, _MARGIN + _FOOT - 6 * mm, width - _MARGIN, _MARGIN + _FOOT - 6 * mm)
    page.setDash()
    how = "Cut these out, and stick one under each button."
    write(page, how, width / 2, _MARGIN + LABEL_HEIGHT + 5 * mm, 9, bold=False)
    for index, (name, answer, more) in enumerate(LABELS):
        x = width / 2 + (index - 1) * (LABEL_WIDTH + 4 * mm)
        page.rect(x - LABEL_WIDTH / 2, _MARGIN, LABEL_WIDTH, LABEL_HEIGHT)
        write(page, name, x, _MARGIN + 12.3 * mm, 12)
        write(page, answer, x, _MARGIN + 6.8 * mm, 12, bold=False)
        write(page, more, x, _MARGIN + 2.2 * mm, 8, bold=False)
