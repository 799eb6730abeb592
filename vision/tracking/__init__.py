"""Follows the cards on a live table: one belief for each place, reread from one queue."""

from vision.tracking.watcher import CardWatcher

__all__ = ["CardWatcher"]
