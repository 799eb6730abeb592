"""Kept free of OpenCV, so that catching these costs no start-up time."""


class PictureError(ValueError):
    """A picture that cannot be used. The message names it and the cause."""


class ModelError(Exception):
    """The hand models could not be fetched."""
