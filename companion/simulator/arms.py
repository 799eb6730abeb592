"""Players' arms: how they move, and how they look from above."""

import random
from collections.abc import Callable
from dataclasses import dataclass, replace

import cv2
import numpy as np

from companion.simulator.camera import Camera
from companion.simulator.optics import Optics, Points, turned
from companion.simulator.things import Thing, box_around, paste
from vision.sightings import Image, Point

Colour = tuple[int, int, int]

SKIN_TONES: tuple[Colour, ...] = (
    (200, 218, 245),
    (170, 196, 236),
    (140, 178, 222),
    (110, 152, 200),
    (88, 130, 178),
    (66, 100, 148),
    (48, 72, 110),
    (36, 48, 72),
)
SHIRTS: tuple[Colour | None, ...] = (None, None, (120, 70, 40), (60, 60, 170), (235, 235, 235), (40, 38, 38))

TRAVEL_SECONDS = 0.4
SHADOW_OFFSET = (0.3, 0.45)
SHADOW_DEPTH = 0.35
SHADOW_STEP = 8  # shadows are soft, so they are drawn this many times smaller
SUBPIXEL_BITS = 3

# Strokes as (from, to, width) in card sides. The held card's middle is the origin and the arm lies along +x.
Stroke = tuple[Point, Point, float]
FINGERS: tuple[Stroke, ...] = (
    ((1.0, 0.56), (1.5, 0.46), 0.2),
    ((0.62, 0.33), (1.4, 0.25), 0.23),
    ((0.4, 0.08), (1.4, 0.03), 0.24),
    ((0.3, -0.18), (1.4, -0.22), 0.24),
    ((0.95, -0.66), (1.9, -0.36), 0.28),
)
PALM: tuple[Stroke, ...] = (((1.6, 0.08), (1.95, 0.04), 1.08), ((2.2, 0.02), (3.6, 0), 0.82))
ELBOW = 3.6


@dataclass
class Reach:
    """One arm going in, staying a while and going out again."""

    target: Point
    stay: float
    on_touch: Callable[[], Thing | None]  # runs as the hand lets go, and gives what it takes away
    held: Thing | None = None
    fidget: float = 0  # card sides that the hand wanders while it stays
    shadow_only: bool = False  # somebody between the lamp and the table, out of the picture
    heading: float | None = None  # degrees clockwise from the right, towards the shoulder
    skin: Colour | None = None


class Arm:
    """A reach in progress."""

    def __init__(self, reach: Reach, start: float, chance: random.Random, optics: Optics) -> None:
        self._reach = reach
        self._start = start
        self._held = reach.held
        self._touched = False
        self._skin = reach.skin or chance.choice(SKIN_TONES)
        self._shirt = chance.choice(SHIRTS)
        seat = chance.choice((0, 90, 180, 270)) + chance.uniform(-25, 25)
        self._heading = seat if reach.heading is None else reach.heading
        self._distance = self._way_out(optics)
        self._tip = np.array(reach.target)

    def _way_out(self, optics: Optics) -> float:
        steps = np.arange(1.0, 60.0)
        pixels = optics.to_picture(turned((1, 0), self._heading) * steps[:, None] + self._reach.target)
        inside = ((pixels > 0) & (pixels < optics.size)).all(1)
        return float(steps[inside].max(initial=0)) + 2.5

    def advance(self, time: float) -> bool:
        """Move to this moment. False once the arm has gone."""
        reach, elapsed = self._reach, time - self._start
        leaving = elapsed - TRAVEL_SECONDS - reach.stay
        if leaving >= 0 and not self._touched:
            self._touched = True
            self._held = reach.on_touch()
        away = max(1 - elapsed / TRAVEL_SECONDS, leaving / TRAVEL_SECONDS, 0)
        eased = away * away * (3 - 2 * min(away, 1))
        wander = reach.fidget * np.array([np.sin(7 * elapsed), np.cos(5 * elapsed)])
        self._tip = reach.target + turned((self._distance * eased, 0), self._heading) + wander
        return leaving < TRAVEL_SECONDS

    def covers(self, point: Point) -> bool:
        """Whether the hand or arm is over a card lying here."""
        along, across = turned(np.array(point) - self._tip, -self._heading)
        return not self._reach.shadow_only and bool(along > -0.4 and abs(across) < 1.1)

    def draw(self, frame: Image, camera: Camera) -> None:
        forearm: Stroke = ((ELBOW, 0), (self._distance + ELBOW, 0), 1.15 if self._shirt else 0.95)
        self._draw_shadow(frame, camera, (*FINGERS, *PALM, forearm))
        if self._reach.shadow_only:
            return
        light = camera.light_at(camera.optics.to_picture(self._tip).tolist())
        if self._held is not None:
            lit = cv2.transform(self._held.sprite, np.diag([*light, 1]))
            paste(frame, (0, 0), replace(self._held, sprite=lit, position=tuple(self._tip)), camera.optics)
        skin = light * self._skin
        bare = (*FINGERS, *PALM) if self._shirt else (*FINGERS, *PALM, forearm)
        self._draw_rounded(frame, camera, bare, skin)
        nails = tuple(((x, y), (x + 0.07, y), width * 0.55) for (x, y), _, width in FINGERS)
        self._draw_strokes(frame, camera, nails, 1, 0.7 * skin + 70 * light)
        if self._shirt:
            self._draw_rounded(frame, camera, (forearm,), light * self._shirt)

    def _draw_rounded(
        self, frame: Image, camera: Camera, strokes: tuple[Stroke, ...], colour: Points
    ) -> None:
        for width, shade in ((1, 0.8), (0.88, 0.89), (0.7, 0.96), (0.42, 1)):
            self._draw_strokes(frame, camera, strokes, width, colour * shade)

    def _ends(self, strokes: tuple[Stroke, ...], camera: Camera, offset: Point = (0, 0)) -> Points:
        ends = turned([stroke[:2] for stroke in strokes], self._heading) + self._tip + offset
        return camera.optics.to_picture(ends)

    def _draw_strokes(
        self, frame: Image, camera: Camera, strokes: tuple[Stroke, ...], width: float, colour: Points
    ) -> None:
        scale = width * camera.conditions.card_pixels
        _lines(frame, self._ends(strokes, camera), [stroke[2] * scale for stroke in strokes], colour.tolist())

    def _draw_shadow(self, frame: Image, camera: Camera, strokes: tuple[Stroke, ...]) -> None:
        side = camera.conditions.card_pixels
        ends = self._ends(strokes, camera, SHADOW_OFFSET)
        left, top, right, bottom = box_around(ends.reshape(-1, 2), side, camera.optics.size)
        columns, rows = (right - left) // SHADOW_STEP, (bottom - top) // SHADOW_STEP
        if not columns or not rows:
            return
        shade: Image = np.full((rows, columns, 3), 255, np.uint8)
        widths = [stroke[2] * side / SHADOW_STEP for stroke in strokes]
        _lines(shade, (ends - (left, top)) / SHADOW_STEP, widths, [255 * (1 - SHADOW_DEPTH)] * 3)
        shade = cv2.GaussianBlur(shade, (0, 0), 0.1 * side / SHADOW_STEP)
        # Band by band, so that a slanting arm does not cost its whole bounding box.
        band = 16
        for row in range(0, rows, band):
            dark = np.flatnonzero(shade[row : row + band, :, 0].min(0) < 255)
            if len(dark):
                part = shade[row : row + band, dark[0] : dark[-1] + 1]
                part = cv2.resize(part, None, fx=SHADOW_STEP, fy=SHADOW_STEP)
                x, y = left + dark[0] * SHADOW_STEP, top + row * SHADOW_STEP
                region = frame[y : y + part.shape[0], x : x + part.shape[1]]
                cv2.multiply(region, part, region, scale=1 / 255)


def _lines(canvas: Image, ends: Points, widths: list[float], colour: list[float]) -> None:
    for (start, end), width in zip(
        np.rint(ends * 2**SUBPIXEL_BITS).astype(int).tolist(), widths, strict=True
    ):
        cv2.line(canvas, start, end, colour, max(round(width), 1), cv2.LINE_AA, SUBPIXEL_BITS)
