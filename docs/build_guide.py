"""Redraws wiring.svg and the tables of build.md from the default pins: python -m docs.build_guide"""

import math
import re
from pathlib import Path

from hardware.gestures import BUTTONS
from hardware.gpio import header_position
from hardware.patterns import LAMPS, PIPS
from hardware.pins import BUZZER, DEFAULT_PINS
from hardware.walk import label

DOCS = Path(__file__).parent
LED_OHMS, BUZZER_OHMS = 470, 1000
GROUNDS = (6, 9, 14, 20, 25, 30, 34, 39)
POWER = {1: "3.3 V", 2: "5 V", 4: "5 V", 17: "3.3 V"}

CARD_CENTIMETRES = 4.5
HEIGHTS = (60, 75, 90, 110)
LEAST_PIXELS = 45
# Degrees across and down, and the width of the frames that are taken from it. The HQ camera's
# angles follow from its 6.29 x 4.71 mm sensor. The webcam's follow from the usual 78 degree diagonal.
CAMERAS = {
    "1080p webcam": (70.4, 43.3, 1920),
    "Module 3": (66, 41, 2304),
    "Module 3 Wide": (102, 67, 2304),
    "Module 2": (62.2, 48.8, 1640),
    "HQ, 6 mm lens": (55.3, 42.9, 2028),
}

_WIDTH, _TOP, _ROW = 900, 84, 34
_INK = "#222"
_COLOURS = {"green": "#1a9c4b", "amber": "#f0a000", "red": "#d92b2b"}


def resistor(part: str) -> str:
    return "" if part in BUTTONS else f"{BUZZER_OHMS // 1000} kΩ" if part == BUZZER else f"{LED_OHMS} Ω"


def pin_table() -> list[list[str]]:
    rows = [["Part", "GPIO", "Header pin", "Resistor"]]
    for part, gpio in DEFAULT_PINS.gpio.items():
        rows.append([label(part), str(gpio), str(header_position(gpio)), resistor(part) or "none"])
    return [*rows, ["ground", "", ", ".join(map(str, GROUNDS)) + " (any one)", ""]]


def height_table() -> list[list[str]]:
    def cell(height: int, across: float, down: float, pixels: int) -> str:
        columns, rows = (
            2 * height * math.tan(math.radians(a / 2)) / CARD_CENTIMETRES for a in (across, down)
        )
        text = f"{int(columns)}\N{MULTIPLICATION SIGN}{int(rows)}, {pixels / columns:.0f} px"
        return text if pixels / columns >= LEAST_PIXELS else f"({text})"

    rows = [[f"{height} cm", *(cell(height, *camera) for camera in CAMERAS.values())] for height in HEIGHTS]
    return [["Height", *CAMERAS], *rows]


def with_tables(guide: str) -> str:
    for name, (head, *rows) in {"pins": pin_table(), "heights": height_table()}.items():
        table = "\n".join(f"| {' | '.join(row)} |" for row in (head, ["---"] * len(head), *rows))
        guide = re.sub(rf"(?s)(<!-- {name} -->\n).*?(<!-- end -->)", rf"\1\n{table}\n\n\2", guide)
    return guide


def wiring_diagram() -> str:
    parts = {header_position(gpio): part for part, gpio in DEFAULT_PINS.gpio.items()}
    bottom = _TOP + 19 * _ROW
    shapes = [
        f'<rect width="{_WIDTH}" height="{bottom + 100}" fill="#fff" stroke="none"/>',
        _text(0, 30, "Tabletop Companion: default wiring", size=20),
        _text(0, 52, "The header seen from above, with the USB sockets at the bottom"),
        f'<rect x="{_x(-36)}" y="{_TOP - 20}" width="72" height="{19 * _ROW + 40}" rx="6" fill="#333"/>',
    ]
    for position in range(1, 41):
        shapes += _header_pin(position, parts.get(position))
    # Both rails return to the header's last ground pin.
    first = {odd: min(_y(p) for p in parts if p % 2 == odd) for odd in (0, 1)}
    shapes.append(f'<path d="M{_x(-400)} {first[1]}V{bottom + 44}H{_x(400)}V{first[0]}" stroke-width="3"/>')
    shapes.append(f'<path d="M{_x(-31)} {_y(GROUNDS[-1])}H{_x(-400)}" stroke-width="3"/>')
    shapes.append(_text(-215, _y(GROUNDS[-1]) - 7, "ground"))
    shapes.append(
        _text(0, bottom + 72, "Each LED's long leg faces its resistor. The red power pins stay free.")
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {bottom + 100}" fill="none" '
        f'stroke="{_INK}" stroke-width="1.5" font-family="sans-serif">\n' + "\n".join(shapes) + "\n</svg>\n"
    )


def _header_pin(position: int, part: str | None) -> list[str]:
    side, y = -1 if position % 2 else 1, _y(position)
    fill = (
        "#ffd75e" if part else "#111" if position in GROUNDS else "#d92b2b" if position in POWER else "#bbb"
    )
    shapes = [
        f'<circle cx="{_x(18 * side)}" cy="{y}" r="13" fill="{fill}" stroke="#888"/>',
        _text(18 * side, y + 4, str(position), "#fff" if position in (*GROUNDS, *POWER) else _INK, 12),
    ]
    if position in POWER:
        shapes.append(_text(62 * side, y + 4, POWER[position], "#a01818"))
    if part:
        shapes += [
            f'<g transform="translate({_x(0)} {y}) scale({side} 1)">{_circuit(part)}</g>',
            _text(76 * side, y - 6, f"GPIO {DEFAULT_PINS.gpio[part]}"),
            _text(160 * side, y + 4, resistor(part), size=12),
            _text(332 * side, y - 6, label(part)),
        ]
    return shapes


def _circuit(part: str) -> str:
    """From the header outwards to the ground rail."""
    joint = f'<circle cx="400" r="3.5" fill="{_INK}"/>'
    if part in BUTTONS:
        contacts = '<circle cx="227" r="3"/><circle cx="253" r="3"/>'
        return f'<path d="M31 0H224M256 0H400M224 -8H256M240 -8V-15"/>{contacts}{joint}'
    wire = f'<path d="M31 0H400"/><rect x="134" y="-10" width="52" height="20" fill="#f3e3c3"/>{joint}'
    if part in (*LAMPS, *PIPS):
        return f'{wire}<path d="M230 -10V10L250 0ZM250 -10V10" fill="{_COLOURS.get(part, "#ffe94d")}"/>'
    return f'{wire}<circle cx="240" r="13" fill="#444"/><circle cx="240" r="3" fill="#fff"/>'


def _x(from_middle: int) -> int:
    return _WIDTH // 2 + from_middle


def _y(position: int) -> int:
    return _TOP + (position - 1) // 2 * _ROW


def _text(from_middle: int, y: int, words: str, fill: str = _INK, size: int = 13) -> str:
    style = f'fill="{fill}" font-size="{size}" text-anchor="middle" stroke="none"'
    return f'<text x="{_x(from_middle)}" y="{y}" {style}>{words}</text>'


if __name__ == "__main__":
    (DOCS / "wiring.svg").write_text(wiring_diagram(), "utf-8")
    (DOCS / "build.md").write_text(with_tables((DOCS / "build.md").read_text("utf-8")), "utf-8")
