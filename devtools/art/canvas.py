"""Cartoon drawing in card sides. A point is a complex number, x + y * 1j, with y growing downwards."""

from dataclasses import dataclass, replace
from itertools import pairwise

from PIL import Image, ImageColor, ImageDraw

from companion.decks.palette import INK, Points, polar

WHITE = "#ffffff"
OUTLINE = 0.014


@dataclass(frozen=True)
class Canvas:
    """A view of a picture, with its own origin, scale and turn."""

    pen: ImageDraw.ImageDraw
    origin: complex
    unit: complex

    @classmethod
    def of(cls, picture: Image.Image) -> "Canvas":
        """The whole picture, from -0.5 to 0.5 both ways."""
        return cls(ImageDraw.Draw(picture), (picture.width - 1) * (0.5 + 0.5j), picture.width)

    def at(self, point: complex, scale: float = 1, degrees: float = 0) -> "Canvas":
        return replace(self, origin=self.origin + point * self.unit, unit=self.unit * polar(scale, degrees))

    def shape(self, points: Points, colour: str, outline: float = 0) -> None:
        self.pen.polygon([self._pixel(point) for point in points], fill=colour)
        if outline:
            self.line([*points, points[0]], outline)

    def disc(self, centre: complex, radius: float, colour: str, outline: float = 0) -> None:
        if outline:
            self.disc(centre, radius + outline / 2, INK)
        x, y = self._pixel(centre)
        reach = max(0, (radius - outline / 2) * abs(self.unit) - 0.5)
        self.pen.ellipse((x - reach, y - reach, x + reach, y + reach), fill=colour)

    def line(self, points: Points, width: float = OUTLINE, colour: str = INK) -> None:
        for start, end in pairwise(points):
            if start != end:
                across = (end - start) / abs(end - start) * 0.5j * width
                self.shape([start + across, end + across, end - across, start - across], colour)
        for point in points:
            self.disc(point, width / 2, colour)

    def noodle(self, points: Points, width: float, colour: str, outline: float = OUTLINE) -> None:
        """A thick line with an inked edge."""
        self.line(points, width + outline)
        self.line(points, width - outline, colour)

    def _pixel(self, point: complex) -> tuple[float, float]:
        pixel = self.origin + point * self.unit
        return pixel.real, pixel.imag


def curve(*points: complex, rounds: int = 3) -> list[complex]:
    """A smooth line from the first point to the last, pulled towards those between (Chaikin's method)."""
    line = list(points)
    for _ in range(rounds):
        cut = [a + (b - a) * share for a, b in pairwise(line) for share in (0.25, 0.75)]
        line = [line[0], *cut[1:-1], line[-1]]
    return line


def mix(colour: str, other: str, share: float) -> str:
    pairs = zip(ImageColor.getrgb(colour), ImageColor.getrgb(other), strict=True)
    return "#" + "".join(f"{round(a + (b - a) * share):02x}" for a, b in pairs)
