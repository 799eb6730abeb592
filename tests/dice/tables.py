"""Small tables and hands for the dice tests."""

from functools import cache

import cv2
import numpy as np

from companion.simulator.conditions import Conditions
from companion.simulator.optics import Optics
from companion.simulator.surfaces import bare_table

SKIN = (125, 150, 205)


@cache
def table(surface="felt", size=(360, 240)):
    picture = bare_table(surface, Optics(Conditions(), size, 0), (0, 0))
    picture.flags.writeable = False
    return picture


def with_arm(picture, tip, width=70):
    """An arm reaching up from the bottom of the picture, with its shadow."""
    picture = picture.copy()
    x, y = round(tip.real), round(tip.imag)
    shadow = np.zeros(picture.shape[:2], np.uint8)
    cv2.line(shadow, (x + 14, y + 14), (x + 14, len(picture) + 99), 70, width)
    picture = cv2.multiply(picture, cv2.merge([255 - cv2.blur(shadow, (21, 21))] * 3), scale=1 / 255)
    return cv2.line(picture, (x, y), (x, len(picture) + 99), SKIN, width, cv2.LINE_AA)


def noisy(picture, seed, level=3):
    noise = np.random.default_rng(seed).integers(-level, level + 1, picture.shape, np.int16)
    return (picture + noise).clip(0, 255).astype(np.uint8)
