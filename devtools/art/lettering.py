"""Felt-tip capitals, so that the cards come out the same whatever fonts a machine has."""

from companion.decks.palette import INK
from devtools.art.canvas import Canvas, curve

# Strokes on a grid 4 wide and 8 tall, as digit pairs "xy". A tilde rounds the stroke.
_GLYPHS = {
    "A": "082048 1636",
    "B": "0008 ~002040442404 ~042444482808",
    "C": "~4130100206183847",
    "D": "0008 ~001040481808",
    "E": "40000848 0434",
    "F": "400008 0434",
    "G": "~413010020618384745 2545",
    "H": "0008 4048 0444",
    "I": "0008",
    "K": "0008 4005 1448",
    "L": "000848",
    "M": "0800356068",
    "N": "08004840",
    "O": "~200004082848444020",
    "P": "0008 ~002040452505",
    "R": "0008 ~002040452505 2548",
    "S": "~4130000345481807",
    "T": "0040 2028",
    "U": "~000408484440",
    "V": "002840",
    "W": "0018335860",
    "Y": "002440 2428",
    "0": "~200004082848444020",
    "1": "022028",
    "2": "~0110404308 0848",
    "3": "~0110404414 ~1444481807",
    "4": "38300646",
    "5": "401004 ~041343481807",
    "6": "~3010030828484405",
    "7": "004018",
    "8": "~2000034548280805434020",
    "9": "~1838454020000443",
    "-": "0525",
    " ": "",
}
_COLUMN = 0.135  # of the letters' height
_GAP = 0.32
_WEIGHT = 0.2


def write(canvas: Canvas, text: str, centre: complex, height: float, colour: str = INK) -> None:
    """Letter one line, centred on a point."""
    line = canvas.at(centre, height)
    left = -text_width(text, 1) / 2
    for letter in text:
        for stroke in _GLYPHS[letter].split():
            points = [complex(left + x * _COLUMN, y / 8 - 0.5) for x, y in _grid_points(stroke)]
            line.line(curve(*points) if stroke.startswith("~") else points, _WEIGHT, colour)
        left += _width(letter) + _GAP


def text_width(text: str, height: float) -> float:
    return (sum(_width(letter) + _GAP for letter in text) - _GAP) * height


def _grid_points(stroke: str) -> list[tuple[int, int]]:
    digits = [int(digit) for digit in stroke.lstrip("~")]
    return list(zip(digits[::2], digits[1::2], strict=True))


def _width(letter: str) -> float:
    columns = (x for stroke in _GLYPHS[letter].split() for x, _ in _grid_points(stroke))
    return max(columns, default=1) * _COLUMN
