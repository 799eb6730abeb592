import pytest

from tests.rules.cards import DECK
from tests.table.rig import Rig, choose_deck


@pytest.fixture
def rig(home):
    rig = Rig(home)
    yield rig
    rig.close()


@pytest.fixture
def idle(rig):
    """With the deck of tests.rules.cards chosen."""
    choose_deck(rig.home, DECK)
    rig.wait(0.1)
    return rig


@pytest.fixture
def nobs(idle):
    idle.send("new_game", game="nobs", players=["Ann", "Bo", "Cy"])
    return idle
