"""Markerless recognition of square cards laid on a grid."""

from vision.cards.recogniser import LONGEST_SIDE, Recogniser, name_of

__all__ = ["LONGEST_SIDE", "Recogniser", "name_of"]
