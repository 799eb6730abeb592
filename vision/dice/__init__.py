"""Reads thrown dice: `read_dice` for a still, `DiceWatcher` for a live camera."""

from vision.dice.reading import Throw, read_dice

__all__ = ["Throw", "read_dice"]
