"""Simulated photos of a deck laid out for a lesson, with where each card really lies."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from companion.simulator import things
from companion.simulator.camera import Camera
from companion.simulator.conditions import Conditions
from companion.simulator.optics import Size
from vision.cutting.shapes import Quad
from vision.sightings import Image

FILL = 0.67  # of the picture, so that a tilted camera still sees every card
PITCH = 1.4  # card sides from one card's middle to the next


@dataclass(frozen=True)
class LaidOut:
    photo: Image
    cards: list[tuple[str, Quad]]  # corners clockwise from the top left of the card's own picture


def lay_out(
    pictures: Mapping[str, Image],
    ids: Sequence[str],
    conditions: Conditions,
    seed: int = 0,
    size: Size = (2304, 1296),
) -> LaidOut:
    """The cards in loose rows, any way up, as large as fits."""
    chance = random.Random(seed)
    columns = min(len(ids), round((len(ids) * size[0] / size[1]) ** 0.5))
    rows = -(-len(ids) // columns)
    pixels = FILL * min(size[0] / columns, size[1] / rows) / PITCH
    conditions = replace(conditions, card_pixels=pixels)
    camera = Camera(conditions, size, seed)
    laid = [
        things.Thing(
            things.printed(pictures[card_id], conditions, 0),
            (
                (index % columns - (columns - 1) / 2) * PITCH + chance.uniform(-0.07, 0.07),
                (index // columns - (rows - 1) / 2) * PITCH + chance.uniform(-0.07, 0.07),
            ),
            90 * chance.randrange(4) + chance.uniform(-10, 10),
            things.SLEEVE_SIDE if conditions.sleeves else 1,
        )
        for index, card_id in enumerate(ids)
    ]
    photo = camera.frame(laid)
    corners = [camera.optics.to_picture(thing.outline(1)) for thing in laid]
    return LaidOut(photo, list(zip(ids, corners, strict=True)))
