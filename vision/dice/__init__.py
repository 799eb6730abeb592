"""Reads thrown dice: `read_dice` for a still, `DiceWatcher` for a live camera."""

from vision.dice.reading import Throw, read_dice
from vision.dice.watcher import DiceWatcher

__all__ = ["DiceWatcher", "Throw", "read_dice"]
