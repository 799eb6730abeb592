import os
import random

import pytest

from companion.store import games
from vision import weights

# The workers already keep every core busy.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OPENCV_FOR_THREADS_NUM", "1")
# No test plays through the machine's own speaker.
os.environ["ALSA_CONFIG_PATH"] = os.devnull


def pytest_configure():
    """The first process fetches the models, before any worker starts."""
    os.environ["COMPANION_MODELS"] = str(weights.folder())
    weights.provide()


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the real data folder."""
    folder = tmp_path / "home"
    monkeypatch.setenv("COMPANION_HOME", str(folder))
    return folder


@pytest.fixture(autouse=True)
def no_syncing(monkeypatch):
    """Only a power cut could tell, and most of a short test's time would be spent waiting for the disk."""
    migrate, never = games.migrate, "synchronous = OFF"
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)
    monkeypatch.setattr(
        games, "migrate", lambda database: migrate(database.execute(f"PRAGMA {never}").connection)
    )
    monkeypatch.setattr(games, "_PRAGMAS", [never if "synchronous" in it else it for it in games._PRAGMAS])


@pytest.fixture(autouse=True)
def seeded_chance(monkeypatch):
    """The same rolls, concepts and keys in every run. The concept "Hand" is also a word on a button."""
    seeded = random.Random(1)
    monkeypatch.setattr(random.SystemRandom, "getrandbits", seeded.getrandbits)
    monkeypatch.setattr(random.SystemRandom, "randbytes", seeded.randbytes)
