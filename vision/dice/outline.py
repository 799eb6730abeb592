"""Finds where a face ends, and says how like a die's outline that is."""

from dataclasses import dataclass

import numpy as np

from vision.dice.layouts import SITES, Faces
from vision.dice.pips import Pips
from vision.dice.pyramid import Array, Columns, Pyramid, compass, length, light, median
from vision.dice.surface import survey_body

HALF_SIDE = 2.0  # pitches from a typical face's centre to its edge
_RAYS = compass(32)
# How far a square with a die's rounded corners reaches along each ray.
_SQUARE = (_RAYS.real**4 + _RAYS.imag**4) ** -0.25
_SIDES = (np.arange(4)[:, None] * 8 + np.arange(-2, 3)) % 32  # the rays that meet each side
_CORNERS = np.arange(4) * 8 + 4
_SIDE_OF_RAY = (np.arange(32) + 4) // 8 % 4
_TURNS = (np.arange(8)[:, None] + np.arange(32)) % 32
_DEPTHS = np.geomspace(1.3, 3.9, 24, dtype=np.float32)  # pitches: from the pips to beyond a side face
_AMONG_PIPS = 6  # the first depths, which a pip may reach
_LONE_DEPTHS = np.geomspace(1.9, 11, 32, dtype=np.float32)  # pip radii: ones come in many sizes
_LONE_HALF_SIDE = 4.8  # pip radii, typically


@dataclass(frozen=True)
class Outlines(Columns):
    """One row a face. Errors of shape are shares of the half side."""

    body: Array  # the colour inside
    half_side: Array  # in pitches, to the nearer of each two opposite sides: a side face may extend the other
    ragged: Array  # how far the rim strays from four straight sides
    oblong: Array  # how much longer it is than wide
    corners: Array  # how far they stand out: a disc's fall short by about 0.12
    faintest: Array  # the step in colour on its faintest side, as a share of the light
    clarity: Array  # the log ratio of its sides' steps to the blotches within
    closed: Array  # near 0 if the body's colour runs on outside it anywhere
    apart: Array  # how unlike the body nearly all its surroundings are, as a share of the light


def trace_outlines(pyramid: Pyramid, faces: Faces) -> Outlines:
    """Follows rays outwards from each face's pips."""
    places = faces.place(((_RAYS * _SQUARE)[:, None] * _DEPTHS).ravel()).reshape(-1, 32, len(_DEPTHS))
    body, stain = survey_body(pyramid, faces)
    clear = np.ones(places.shape, bool)
    inner = places[..., :_AMONG_PIPS].reshape(-1, 32 * _AMONG_PIPS)
    clear[..., :_AMONG_PIPS] = faces.clear_of_pips(inner).reshape(-1, 32, _AMONG_PIPS)
    rays = _Rays(pyramid.sample(places, faces.pitch / 8), body, clear)
    depths = np.log(_DEPTHS[1:-1])
    score = rays.rim_score - 0.5 * abs(depths - np.log(HALF_SIDE))
    side_at = score[:, _SIDES].mean(2).argmax(2)
    sides = depths[side_at]
    # Where a ray has a choice, it keeps to its side's line.
    rim_at = (score - 1.5 * abs(depths - sides[:, _SIDE_OF_RAY, None]).clip(0, 0.2)).argmax(2)
    rim = depths[rim_at]
    near = np.minimum(sides[:, :2], sides[:, 2:])
    beside = (side_at[:, :, None, None] + np.arange(-1, 2)).clip(0, len(depths) - 1)
    steps = np.sort(np.take_along_axis(rays.step[:, _SIDES], beside, 3).max(3))[..., 1]
    return Outlines(
        body=body,
        half_side=np.exp(near.mean(1)),
        ragged=abs(rim[:, _SIDES] - sides[..., None]).clip(0, 0.25).mean((1, 2)),
        oblong=abs(near[:, 0] - near[:, 1]),
        corners=median(rim[:, _CORNERS] - (sides + np.roll(sides, -1, 1)) / 2),
        faintest=steps.min(1) / light(body),
        clarity=np.log(steps / (stain[:, None] + 2) + 0.1).mean(1),
        closed=np.sort(np.take_along_axis(rays.beyond, rim_at[..., None], 2)[..., 0])[:, 2],
        apart=np.sort(rays.strange[..., -9:-3].min(2))[:, 5] / light(body),
    )


def propose_ones(pyramid: Pyramid, pips: Pips, rows: Array) -> Faces:
    """A one for each of these pips, with the size and turn of the outline around it."""
    lone = pips[rows]
    places = lone.centre[:, None, None] + lone.radius[:, None, None] * (_RAYS[:, None] * _LONE_DEPTHS)
    colours = pyramid.sample(places, lone.radius / 2)
    rays = _Rays(colours, median(colours[:, :, 1:8:3].reshape(-1, 96, 3)), np.ones(places.shape, bool))
    depths = np.log(_LONE_DEPTHS[1:-1])
    rim = depths[(rays.rim_score - 0.3 * abs(depths - np.log(_LONE_HALF_SIDE))).argmax(2)]
    turned = (rim[:, _TURNS] - np.log(_SQUARE))[:, :, _SIDES]
    sides = median(turned, 3)
    # The right turn gives straight sides, and near ones.
    turn = (abs(turned - sides[..., None]).clip(0, 0.15).mean((2, 3)) + 0.2 * sides.mean(2)).argmin(1)
    sides = sides[np.arange(len(rows)), turn]
    half_side = np.exp(np.minimum(sides[:, :2], sides[:, 2:]).mean(1))
    across = (lone.radius * half_side / HALF_SIDE * _RAYS[turn]).astype(np.complex64)
    pip = np.where(SITES == 0, rows[:, None], -1)
    sites = lone.centre[:, None] + across[:, None] * SITES
    return Faces(lone.centre, across, across * 1j, pip >= 0, sites, pip, lone.radius, lone.paint)


class _Rays:
    """Colours along rays (face, ray, depth), and how like the face's rim each depth is."""

    def __init__(self, colours: Array, body: Array, clear: Array) -> None:
        self.step = length(colours[:, :, 2:] - colours[:, :, :-2]) * clear[:, :, :-2]
        self.strange = length(colours - body[:, None, None]) * clear
        # Each face sets its own scale, so that white on white has a rim as well as black on white.
        steep = median(self.step.max(2))[:, None, None] + 1
        strange = self.strange / (median(self.strange[:, :, -8:].max(2))[:, None, None] + 2)
        # Glare and drawn lines are thin: beyond them the body's colour comes back.
        padded = np.concatenate([strange, strange[:, :, -4:]], 2)
        self.beyond = np.minimum(np.minimum(padded[:, :, 2:-4], padded[:, :, 4:-2]), padded[:, :, 6:])
        crossed = np.cumsum((strange - 0.2).clip(0, 0.8), 2)[:, :, :-2]
        self.rim_score = (
            0.8 * np.sqrt(self.step / steep).clip(0, 1.2) + self.beyond.clip(0, 0.8) - 0.2 * crossed
        )
