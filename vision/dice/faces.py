"""Weighs the evidence for each proposed face, in points. A plain die earns 3 to 10."""

from dataclasses import dataclass

import numpy as np

from vision.dice.layouts import Faces, propose_faces
from vision.dice.outline import Outlines, propose_ones, trace_outlines
from vision.dice.pips import Pips
from vision.dice.pyramid import Array, Columns, Pyramid, length, ramp
from vision.dice.surface import Surfaces, check_surfaces, survey_paint

SMALLEST_SIDE = 18  # pixels across a top face: a die 24 wide, less its rounded edges
_MOST_ONES = 60  # lone pips tried in one picture, best first
_MOST_OUTLINES = 150  # faces traced in one picture, best first
_HOPELESS = -4.5  # points for a surface that the best outline could not redeem


@dataclass(frozen=True)
class Candidates(Columns):
    """One row a face that may be a die's top."""

    centre: Array
    side: Array  # pixels
    count: Array
    radius: Array  # of its pips
    paint: Array
    body: Array
    points: Array  # for its being a die at all
    fit: Array  # for its showing this number, against rivals in the same place


def weigh_faces(pyramid: Pyramid, pips: Pips, colour: Pyramid) -> Candidates:
    """The faces that these pips make. They were found in `pyramid`; outlines are traced in `colour`."""
    faces = propose_faces(pips) + propose_ones(colour, pips, _lone(pips)[:_MOST_ONES])
    faces = faces[faces.pitch > SMALLEST_SIDE / 5]
    surfaces = check_surfaces(pyramid, faces, pips)
    points = _surface_points(faces, surfaces)
    best = np.argsort(-points)[: min(_MOST_OUTLINES, int((points > _HOPELESS).sum()))]
    faces, surfaces = faces[best], surfaces[best]
    outlines = trace_outlines(colour, faces)
    paint = survey_paint(colour, faces)
    points = points[best] + _outline_points(faces, surfaces, outlines, paint)
    fit = 0.5 * points + _number_points(faces, surfaces)
    side = 2 * outlines.half_side * faces.pitch
    return Candidates(faces.centre, side, faces.count, faces.radius, paint, outlines.body, points, fit)


def _lone(pips: Pips) -> Array:
    """The rows of the pips that have no twin close by, and so could be ones."""
    close = abs(pips.centre[:, None] - pips.centre) < 5 * pips.radius
    twin = (
        (abs(np.log(pips.radius[:, None] / pips.radius)) < 0.15) & (pips.quality > 0.75) & (pips.squash < 0.1)
    )
    twin &= length(pips.paint[:, None] - pips.paint) < 0.3 * length(pips.paint - pips.body)
    np.fill_diagonal(twin, False)
    return np.flatnonzero((pips.quality > 0.15) & ~(close & twin).any(1))


def _surface_points(faces: Faces, surfaces: Surfaces) -> Array:
    # One spot is common, six in their places are not.
    pattern = np.array([0, -1.5, 0, 1.5, 2, 2, 2])[faces.count] + 0.6 * faces.count * surfaces.quality
    # A few pixels of pip may be any shape; a large one that is not a clean disc is a drawing.
    flaws = 1 - surfaces.quality + 0.8 * ramp(surfaces.ragged, 0.018, 0.045) - 0.15
    checked = ramp(surfaces.ragged, 0.04, 0.07) * ramp(surfaces.blotchy, 0.08, 0.14)  # squares in three tones
    large = ramp(faces.pitch, 7.5, 12)
    unclean = 1.5 * (1 - surfaces.quality) + large * (7 * flaws / faces.count**0.75 + 4 * checked)
    points: Array = (
        pattern
        - unclean
        - 4 * ramp(surfaces.blotchy, 0.05, 0.4)
        - 4 * ramp(surfaces.contrast, 0.45, 0.15)
        - 4 * ramp(surfaces.squash, 0.06, 0.3)
        - 3 * ramp(surfaces.misplaced, 0.1, 0.4)
        - 3 * ramp(faces.radius / faces.pitch, 0.31, 0.22) * (faces.count > 1)
        - 4 * ramp(surfaces.palest, 0.65, 0.1)
        - 4 * ramp(surfaces.stray, 0.15, 0.7)
        - 12 * ramp(surfaces.repeats, 0.15, 0.85)
        - 1.5 * ramp(surfaces.busy, 1, 3.5) / faces.count
        - 2.5 * surfaces.left_out.clip(0, 3)
    )
    return points


def _outline_points(faces: Faces, surfaces: Surfaces, outlines: Outlines, paint: Array) -> Array:
    half_side = outlines.half_side * faces.pitch
    # Some white dice have one very large dark pip. A large light one is the hole in a letter or a ring.
    light_pips = paint[:, 0] > outlines.body[:, 0]
    ringed = ramp(surfaces.quality, 0.75, 0.45) * ramp(faces.radius, 6, 4.5)  # glare swells a small pip
    pip_size = faces.radius / half_side
    points: Array = (
        1.8 * outlines.clarity.clip(-1, 2)
        + 3.5 * ramp(outlines.apart, 0.1, 0.9)
        - 4 * ramp(outlines.ragged, 0.02, 0.14)
        - 2 * ramp(outlines.half_side, 1.8, 1.4)
        - 3 * ramp(outlines.closed, 0.4, 0) * ramp(outlines.clarity, 3.2, 2)  # touching dice leave a seam
        - 4 * ramp(outlines.faintest, 0.025, 0.005)
        - 3 * ramp(outlines.oblong, 0.15, 0.6)
        - 3 * ramp(outlines.corners, -0.03, -0.15)
        - 2 * ramp(outlines.corners, 0.17, 0.35)
        - 3 * ramp(pip_size, 0.27, 0.35) * (1 - ringed)
        - 4 * ramp(pip_size, 0.38, 0.55)
        - 5 * ramp(pip_size, 0.28, 0.4) * light_pips * ramp(faces.radius, 3.5, 6)
        - 4 * ramp(pip_size, 0.15, 0.08)
        - 6 * ramp(2 * half_side, SMALLEST_SIDE, 0.7 * SMALLEST_SIDE)
    )
    return points


def _number_points(faces: Faces, surfaces: Surfaces) -> Array:
    points: Array = (
        faces.count * (2.5 * surfaces.quality - 0.3)
        - 3 * ramp(surfaces.palest, 0.65, 0.1)
        - 3 * ramp(surfaces.stray, 0.15, 0.7)
    )
    return points
