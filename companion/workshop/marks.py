"""The built-in deck's connectors and corner marks, drawn on a PDF page."""

from reportlab.lib.colors import HexColor
from reportlab.pdfgen.canvas import Canvas
from reportlab.pdfgen.pathobject import PDFPathObject

from companion.decks.palette import INK, INKS, SYMBOLS, Points, polar, rounded_box
from companion.decks.tally import connectors_of
from companion.rules.nobs.cards import Card, Edge

_STRIPES = (Edge.PINK, Edge.GREEN, Edge.ORANGE, Edge.CYAN)

# Corner marks are printed over the pictures and are no part of them. They lie in the rim, which vision all
# but ignores, so one picture reads a card with or without them. In card sides: a quarter larger, further in
# or boldly outlined, they leave cards unsure.
_FROM_LEFT = 0.055
_RADIUS, _FROM_TOP = 0.04, (0.175, 0.268)
# Between a name of two lines and a connector on the left.
_TIGHT_RADIUS, _TIGHT_FROM_TOP = 0.031, (0.208, 0.275)


def draw_corner_marks(page: Canvas, card: Card, left: float, top: float, side: float) -> None:
    """One for each colour of connector, under the card's name, where a fanned hand shows them."""
    tight = " " in (card.name or "")
    radius, places = (_TIGHT_RADIUS, _TIGHT_FROM_TOP) if tight else (_RADIUS, _FROM_TOP)
    for edge, down in zip(dict.fromkeys(connectors_of(card)), places, strict=False):
        draw_mark(page, edge, complex(left + _FROM_LEFT * side, top - down * side), radius * side)


def draw_mark(page: Canvas, edge: Edge, centre: complex, radius: float) -> None:
    _draw_inked(page, SYMBOLS[edge], edge, centre, radius)


def draw_connector(page: Canvas, edge: Edge, centre: complex, depth: float, degrees: float = 0) -> None:
    """A cuff with a white symbol, as on the cards."""
    page.saveState()
    page.translate(centre.real, centre.imag)
    page.rotate(degrees)
    _draw_inked(page, rounded_box(0, 2.1, 1, 0.1), edge, 0, depth)
    page.setFillGray(1)
    upright = [point * polar(1, degrees) for point in SYMBOLS[edge]]
    page.drawPath(_path(page, upright, 0, 0.32 * depth), fill=1)
    page.restoreState()


def _draw_inked(page: Canvas, shape: Points, edge: Edge, centre: complex, unit: float) -> None:
    """A shape in an edge's colour, or striped in all four for wild."""
    outline = _path(page, shape, centre, unit)
    stripes = _STRIPES if edge is Edge.WILD else (edge,)
    reach = unit * max(point.real for point in shape)
    page.saveState()
    page.clipPath(outline, stroke=0)
    for index, stripe in enumerate(stripes):
        page.setFillColor(HexColor(INKS[stripe]))
        start = centre.real - reach + 2 * reach * index / len(stripes)
        page.rect(start, centre.imag - 2 * unit, 2 * reach, 4 * unit, stroke=0, fill=1)
    page.restoreState()
    page.setStrokeColor(HexColor(INK))
    page.setLineWidth(0.06 * unit)
    page.drawPath(outline)


def _path(page: Canvas, shape: Points, centre: complex, unit: float) -> PDFPathObject:
    start, *rest = (centre + unit * point.conjugate() for point in shape)  # a page's y grows upwards
    path = page.beginPath()
    path.moveTo(start.real, start.imag)
    for point in rest:
        path.lineTo(point.real, point.imag)
    path.close()
    return path
