"""Gathers the evidence for each proposed face, and weighs it into the log odds that it is a die's top."""

from dataclasses import dataclass

import numpy as np

from vision.dice.arrays import Array, Columns
from vision.dice.colours import ColourSampler
from vision.dice.layouts import Faces, propose_faces
from vision.dice.outline import propose_ones, trace_outlines
from vision.dice.pips import Pips
from vision.dice.surface import FaceColours, match_drawing, pattern_repeats, spare_pips

# Fitted by `python -m devtools.dice_weights`. The first four pick the faces worth a closer look.
WEIGHTS = {
    "pips found": 3.0,
    "flawed pips": -6.6,  # faint, oval or ragged
    "mismatch": -7.4,  # between the picture and a drawing of the face
    "spare pips": -13.3,  # on the face, but no part of its number
    "pattern repeats": -25.4,  # beyond the face, as on a spotted cloth
    "edge contrast": 5.5,
    "crooked edge": -123.7,
    "lone object": 11.1,  # the whole die stands out from the table as one spot
    "large light pips": -13.4,
    "constant": -4.1,
}
_SMALLEST_PITCH = 3.6  # pixels: a die 24 wide has about 5
_MOST_OUTLINES = 150  # faces traced in one picture, best first
_HOPELESS = -6.0  # points before the outline is traced, which even a perfect one could not make up
_USUAL_PIP = 0.2  # a pip's radius, in half sides of its face
# Three light pips must fit across a face. Some white dice have one very large dark pip.
_LARGEST_LIGHT_PIP, _LARGEST_DARK_PIP = 0.3, 0.45


@dataclass(frozen=True)
class FaceCandidates(Columns):
    """One row a face that may be a die's top."""

    centre: Array
    side: Array  # pixels
    count: Array
    radius: Array  # of its pips
    paint: Array
    body: Array
    evidence: Array  # a column for each of the weights

    @property
    def has_spare_pip(self) -> Array:
        spare: Array = self.evidence[:, list(WEIGHTS).index("spare pips")] > 0.5
        return spare


def measure_faces(picture: ColourSampler, pips: Pips, colour: ColourSampler, objects: Pips) -> FaceCandidates:
    """The faces made by `pips`, which were found in `picture`. `objects` are the spots found in `colour`."""
    faces = propose_faces(pips) + propose_ones(colour, pips)
    faces = faces[faces.pitch > _SMALLEST_PITCH]
    colours = match_drawing(picture, faces)
    inside = _evidence_inside(faces, pips, colours)
    points = inside @ list(WEIGHTS.values())[: inside.shape[1]]
    best = np.argsort(-points)[: min(_MOST_OUTLINES, int((points > _HOPELESS).sum()))]
    faces = faces[best]
    colours = colours[best] if picture is colour else match_drawing(colour, faces)
    outlines = trace_outlines(colour, faces, colours.body)
    side = 2 * outlines.half_side
    around = abs(faces.centre[:, None] - objects.centre) < 0.3 * objects.radius
    lone_object = (objects.quality * around * is_die_sized(objects, side)).max(1, initial=0)
    # A large light spot is more often the hole in a letter, or an emblem.
    oversize = np.log(faces.radius / outlines.half_side / _USUAL_PIP).clip(0)
    is_light = colours.paint[:, 0] > colours.body[:, 0]
    largest = np.where(is_light, _LARGEST_LIGHT_PIP, _LARGEST_DARK_PIP) * outlines.half_side + 1  # and blur
    outside = pattern_repeats(colour, faces, colours), outlines.contrast, outlines.crooked, lone_object
    evidence = np.column_stack([inside[best], *outside, oversize * is_light, np.ones(len(faces))])
    found = FaceCandidates(
        faces.centre, side, faces.count, faces.radius, colours.paint, colours.body, evidence
    )
    return found[faces.radius < largest]


def is_die_sized(spots: Pips, sides: Array) -> Array:
    """For each face's side and each spot: whether the spot is as large as that die, with its side faces."""
    fits: Array = abs(np.log(spots.radius / (0.65 * sides[:, None]))) < 0.5
    return fits


def _evidence_inside(faces: Faces, pips: Pips, colours: FaceColours) -> Array:
    found = faces.pip >= 0
    quality = (pips.quality[faces.pip] * found).sum(1) / faces.count
    return np.column_stack(
        [
            found.sum(1),
            # A few pixels of pip may be any shape, but a large one that is not a clean disc is a drawing.
            (1 - quality) * np.sqrt(faces.radius),
            np.log(colours.mismatch + 0.05),
            spare_pips(faces, pips).clip(0, 3),
        ]
    )
