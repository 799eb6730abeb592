"""Reads thrown dice: `read_dice` for a still, `DiceWatcher` for a live camera."""

from vision.dice.reading import LONGEST_SIDE, Throw, read_dice
from vision.dice.watcher import DiceWatcher

__all__ = ["LONGEST_SIDE", "DiceWatcher", "Throw", "read_dice"]
