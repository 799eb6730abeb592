"""`companion`, with a film in place of the camera module: `python -m ... FRAMES.npy FPS serve ...`.

The film is decoded beforehand and keeps to the clock whether or not it is read, as a camera's view does.
It rests on its first frame until SIGUSR1.
"""

import math
import signal
import sys
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from companion.cli import main
from hardware import sources
from hardware.frames import FULL_RATE, Frame, Region


class FilmCamera:
    live = True
    began = math.inf

    def __init__(self, path: Path, fps: float) -> None:
        # Only the layout is taken from the map. Mapped pages would count as the service's memory.
        frames = np.load(path, mmap_mode="r")
        self._path, self._layout, self._start, self._count = path, frames.dtype, frames.offset, len(frames)
        self._fps, self._rate, self._index = fps, FULL_RATE, -1

    def steer(self, cards: Sequence[Region], rate: int) -> None:
        self._rate = rate

    def read(self) -> Frame:
        interval = 1 / min(self._rate, self._fps)
        time.sleep(interval - time.monotonic() % interval)
        now = time.monotonic()
        index = min(int(max(now - self.began, 0) * self._fps), self._count - 1)
        both = np.fromfile(self._path, self._layout, 1, offset=self._start + index * self._layout.itemsize)
        self._index += 1
        return Frame(self._index, now, both["image"][0], both["small"][0])

    def close(self) -> None:
        pass


if __name__ == "__main__":
    signal.signal(signal.SIGUSR1, lambda *_: setattr(FilmCamera, "began", time.monotonic()))
    film, fps = Path(sys.argv[1]), float(sys.argv[2])
    sources.open_camera = lambda *_: FilmCamera(film, fps)
    sys.exit(main(sys.argv[3:]))
