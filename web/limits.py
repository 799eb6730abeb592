"""Limits of rate and of waiting, so that no crowd can use up the server."""

import threading
from collections import Counter, deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager

MAX_BODY_BYTES = 64 * 1024
MAX_UPLOAD_BYTES = 512 * 1024 * 1024
WRONG_KEYS_A_MINUTE = 10
JOINS_A_MINUTE = 20
MAX_WATCHERS = 32
# A browser has six connections for all its tabs, and needs some free for taps and pictures.
MAX_WATCHERS_A_DEVICE = 3


class RateLimit:
    """At most so many events a minute from each address."""

    def __init__(self, a_minute: int, clock: Callable[[], float]) -> None:
        self._a_minute = a_minute
        self._clock = clock
        self._events: deque[tuple[float, str]] = deque()
        self._lock = threading.Lock()

    def spent(self, address: str) -> bool:
        with self._lock:
            while self._events and self._events[0][0] <= self._clock() - 60:
                self._events.popleft()
            return sum(source == address for _, source in self._events) >= self._a_minute

    def count(self, address: str) -> None:
        with self._lock:
            self._events.append((self._clock(), address))


class Watchers:
    """Places for requests that wait for a change. Each holds a thread, so there are fewer than threads."""

    def __init__(self) -> None:
        self._held: Counter[str] = Counter()
        self._lock = threading.Lock()

    def __len__(self) -> int:
        with self._lock:
            return self._held.total()

    @contextmanager
    def place(self, device: str) -> Iterator[bool]:
        """Yields whether there was room."""
        with self._lock:
            room = self._held.total() < MAX_WATCHERS and self._held[device] < MAX_WATCHERS_A_DEVICE
            taken = Counter({device: int(room)})
            self._held += taken
        try:
            yield room
        finally:
            with self._lock:
                self._held -= taken
