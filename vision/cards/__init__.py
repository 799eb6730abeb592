"""Markerless recognition of square cards laid on a grid."""

from vision.cards.recogniser import Recogniser

__all__ = ["Recogniser"]
