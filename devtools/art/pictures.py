"""Whole cards, as pictures."""

import io
from collections.abc import Callable
from pathlib import Path

from PIL import Image

from companion.decks.deck import save_deck
from companion.decks.palette import INK, rounded_box
from companion.rules.nobs.cards import Action, Card, Edge, Kind
from devtools.art import characters, specials
from devtools.art.canvas import Canvas, mix
from devtools.art.card_list import CARDS, NAME
from devtools.art.lettering import text_width, write
from devtools.art.tubes import draw_connector

SIDE = 512  # pixels: 289 dpi on a 45 mm card
_OVERSAMPLING = 3  # Pillow draws hard edges, so draw large and shrink
_PALETTE = 96
_PAPER = "#fffdf7"

_Painter = Callable[[Canvas, Card, int], None]
_BY_ACTION: dict[Action, _Painter] = {
    Action.SKIP: specials.draw_knotted,
    Action.REVERSE: specials.draw_looped,
    Action.ALL_DRAW: specials.draw_eight_ball,
}
_BY_KIND: dict[Kind, _Painter] = {
    Kind.BALLS: characters.draw_balls,
    Kind.SHAFT: characters.draw_shaft,
    Kind.HEAD: characters.draw_head,
    Kind.ASSHOLE: specials.draw_asshole,
}


def save_built_in_deck(folder: Path) -> None:
    pictures = {card.id: _png(draw_card(card)) for card in CARDS}
    save_deck(folder, NAME, CARDS, pictures, _png(draw_back()))


def draw_card(card: Card, side: int = SIDE) -> Image.Image:
    picture = Image.new("RGB", (side * _OVERSAMPLING,) * 2, _PAPER)
    canvas = Canvas.of(picture)
    number = int(card.id.removeprefix("c"))
    frame = rounded_box(0, 0.94, 0.94, 0.05)
    canvas.line([*frame, frame[0]], 0.007, mix(_PAPER, INK, 0.25))
    _painter(card)(canvas, card, number)
    for edge_side, edge in characters.connectors(card):
        draw_connector(canvas, edge_side, edge)
    _write_corners(canvas, card, number)
    return picture.reduce(_OVERSAMPLING)


def draw_back(side: int = SIDE) -> Image.Image:
    picture = Image.new("RGB", (side * _OVERSAMPLING,) * 2)
    specials.draw_back(Canvas.of(picture))
    return picture.reduce(_OVERSAMPLING)


def _painter(card: Card) -> _Painter:
    if card.kind is Kind.HEAD and Edge.BLANK not in card.edges:
        return specials.draw_four_skin
    return _BY_ACTION[card.action] if card.action else _BY_KIND[card.kind]


def _write_corners(canvas: Canvas, card: Card, number: int) -> None:
    words = (card.name or card.kind).upper().removeprefix("THE ").split()
    for row, word in enumerate(words):
        height = min(0.042, 0.225 / max(text_width(word, 1) for word in words))
        write(canvas, word, complex(-0.435 + text_width(word, height) / 2, -0.415 + row * 0.062), height)
    write(canvas, str(number), 0.435 - text_width(str(number), 0.042) / 2 - 0.415j, 0.042)


def _png(picture: Image.Image) -> bytes:
    file = io.BytesIO()
    picture.quantize(_PALETTE, Image.Quantize.MEDIANCUT).save(file, "PNG", optimize=True)
    return file.getvalue()
