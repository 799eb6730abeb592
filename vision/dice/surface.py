"""Checks a proposed face's surface: pips where it claims them, and plain everywhere else."""

from dataclasses import dataclass

import numpy as np

from vision.dice.layouts import Faces
from vision.dice.pips import Pips
from vision.dice.pyramid import Array, Columns, Pyramid, compass, length, light, likeness, median, ramp

_GRID = np.array([x + 1j * y for x in np.linspace(-1.4, 1.4, 9) for y in np.linspace(-1.4, 1.4, 9)])
_GRID = _GRID[abs(_GRID) < 1.8].astype(np.complex64)  # in pitches; corners are rounded
_GRID_AXES = np.column_stack([_GRID.real, _GRID.imag])
_SPOT = np.concatenate([0.6 * compass(5), 1.45 * compass(12)])  # in pip radii: inside, then around
# Past each side: where two more dots of a cloth would lie, and the gap between them.
_BEYOND = (np.array([[3 - 1j], [3 + 1j], [3]], np.complex64) * compass(4)).ravel()
_NEAREST_NEIGHBOUR = 2.4  # pitches: a touching die's pips are at least three from the centre
_SURROUNDINGS = 9  # pitches: about two dice away


@dataclass(frozen=True)
class Surfaces(Columns):
    """One row a face. Colours are on a scale from its body, 0, to its paint, 1."""

    contrast: Array  # between paint and body, as a share of the light
    blotchy: Array  # how far the body strays from one colour
    quality: Array  # of its pips, on average; a pip that was not found counts 0
    squash: Array  # of its pips, on average
    ragged: Array  # its pips' rims, on average
    misplaced: Array  # how far its worst pip lies from its site, in pitches
    palest: Array  # the colour of its palest pip
    stray: Array  # the clearest spot on a site that should be bare
    repeats: Array  # how clearly its pattern carries on outside it, as a cloth's does
    busy: Array  # the spots on other colours around it, as in a drawing
    left_out: Array  # the pips like its own, on or beside it, that it does not explain


def survey_paint(pyramid: Pyramid, faces: Faces) -> Array:
    """The mean colour on each face's pips."""
    colours = pyramid.sample(faces.sites, faces.pitch / 5)
    paint: Array = (colours * faces.layout[..., None]).sum(1) / faces.count[:, None].astype(np.float32)
    return paint


def survey_body(pyramid: Pyramid, faces: Faces) -> tuple[Array, Array]:
    """Each face's colour between its pips, and how far it strays from that on average."""
    grid = faces.place(_GRID)
    colours = pyramid.sample(grid, faces.pitch / 5)
    paint = survey_paint(pyramid, faces)
    bare = faces.clear_of_pips(grid)
    bare[:, 2] = True  # so that a crowded face still has a sample
    # Glare on a dark die and shade on a light one both lean towards the paint, so lean away from it.
    order = np.argsort(-length(colours - paint[:, None]) * bare, 1)
    rows = np.arange(len(faces))
    ranks = (bare.sum(1)[:, None] * np.linspace(0.2, 0.6, 5)).astype(int)
    body = median(colours[rows[:, None], order[rows[:, None], ranks]])
    off = (colours - body[:, None]) * bare[..., None]
    # Light may fall off evenly across a face.
    slopes = _GRID_AXES.T @ off / (bare @ _GRID_AXES**2 + 1)[..., None]
    stains = np.minimum(length(off - _GRID_AXES @ slopes), 0.5 * length(paint - body)[:, None])
    return body, (stains * bare).sum(1) / bare.sum(1)


def check_surfaces(pyramid: Pyramid, faces: Faces, pips: Pips) -> Surfaces:
    """Measures each face in the pyramid that its pips were found in."""
    body, stain = survey_body(pyramid, faces)
    contrast = length(faces.paint - body) + 1
    seen = faces.pip >= 0
    sites = np.where(seen, pips.centre[faces.pip], faces.sites)
    colours = pyramid.sample(sites[..., None] + faces.radius[:, None, None] * _SPOT, faces.radius / 2.5)
    painted = likeness(colours, faces.paint, body)
    inside, around = np.sort(painted[..., :5]), np.sort(painted[..., 5:])
    beyond = likeness(pyramid.sample(faces.place_in_pattern(_BEYOND), faces.radius / 2.5), faces.paint, body)
    return Surfaces(
        contrast=contrast / light(body, faces.paint),
        blotchy=stain / contrast,
        quality=(pips.quality[faces.pip] * seen).sum(1) / faces.count,
        squash=(pips.squash[faces.pip] * seen).sum(1) / seen.sum(1),
        ragged=(pips.ragged[faces.pip] * seen).sum(1) / seen.sum(1),
        misplaced=abs(sites - faces.sites).max(1) / faces.pitch,
        palest=np.where(faces.layout, inside[..., 2], 1).min(1),
        # A streak of glare carries on across the ring around it; a pip does not.
        stray=np.where(faces.layout, 0, inside[..., 1] - around[..., -3].clip(0)).max(1),
        repeats=(np.minimum(beyond[:, :4], beyond[:, 4:8]) - beyond[:, 8:]).clip(0, 1).mean(1),
        busy=_busy(faces, pips, body),
        left_out=_left_out(faces, pips, body),
    )


def _busy(faces: Faces, pips: Pips, body: Array) -> Array:
    away = abs(pips.centre - faces.centre[:, None]) / faces.pitch[:, None]
    face, pip = np.nonzero((away > _NEAREST_NEIGHBOUR) & (away < _SURROUNDINGS))
    size = pips.radius[pip] / faces.radius[face]
    foreign = length(pips.body[pip] - body[face]) > 0.3 * length(faces.paint - body)[face]
    return np.bincount(face, pips.quality[pip] * foreign * (size > 0.5) * (size < 2.5), len(faces))


def _left_out(faces: Faces, pips: Pips, body: Array) -> Array:
    offset = (pips.centre - faces.centre[:, None]) / faces.across[:, None]
    near = np.maximum(abs(offset.real), abs(offset.imag)) < _NEAREST_NEIGHBOUR
    face, pip = np.nonzero(near)
    weight = (
        pips.quality[pip]
        * (faces.pip[face] != pip[:, None]).all(1)
        * ramp(abs(np.log(pips.radius[pip] / faces.radius[face])), 0.35, 0.15)
        * ramp(pips.squash[pip], 0.2, 0.1)  # ovals are on a side face
        * ramp(length(pips.paint[pip] - faces.paint[face]) / (length(faces.paint - body)[face] + 1), 0.6, 0.3)
    )
    return np.bincount(face, weight, len(faces))
