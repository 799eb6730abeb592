"""Draws what was read onto the picture."""

from collections.abc import Sequence

import cv2
import numpy as np

from vision.cards.poses import QUARTER_TURNS, SQUARE, pose_of, project, side_of
from vision.cards.recogniser import name_of
from vision.sightings import Image, Sighting

GREEN, AMBER, INK = (70, 220, 60), (0, 180, 255), (20, 20, 20)
FONT = cv2.FONT_HERSHEY_SIMPLEX


def annotated(image: Image, sightings: Sequence[Sighting]) -> Image:
    """A copy with each card outlined, green if sure and amber if not, and thickly along the card's top."""
    drawing = image.copy()
    for sighting in sightings:
        reading, pose = name_of(sighting), pose_of(sighting.corners)
        colour, side = GREEN if sighting.sure else AMBER, side_of(pose)
        upright = pose @ QUARTER_TURNS[reading.rotation // 90 if reading else 0]
        outline = project(upright, SQUARE * 0.92).round().astype(np.int32)
        stroke = max(1, round(side / 60))
        cv2.polylines(drawing, [outline], True, colour, stroke, cv2.LINE_AA)
        if reading:
            cv2.polylines(drawing, [outline[:2]], False, colour, 4 * stroke, cv2.LINE_AA)
        text = reading.id if reading else "?"
        (width, height), _ = cv2.getTextSize(text, FONT, 1, stroke)
        scale = min(0.15 * side / height, 0.85 * side / width)
        (width, height), _ = cv2.getTextSize(text, FONT, scale, stroke)
        x, y = round(sighting.center[0] - width / 2), round(sighting.center[1] + 0.33 * side)
        cv2.rectangle(drawing, (x - 2, y - height - 2), (x + width + 2, y + 3), colour, cv2.FILLED)
        cv2.putText(drawing, text, (x, y), FONT, scale, INK, stroke, cv2.LINE_AA)
    return drawing
