"""The owner's camera screens, on a rendered table."""

import zipfile

import pytest

from companion.decks.deck import load_deck
from companion.simulator.demo import SimulatedTable
from tests.browser.chromium import shows, tap, violations, visit
from tests.table.test_other_deck import store_bought_deck, strange_view
from tests.waiting import wait_for
from vision.observer import Observer
from vision.sightings import View


def one_card(table):
    table.scene.lay("c01", (0, 0), 0)
    while True:
        yield 60.0


@pytest.fixture
def camera():
    return lambda: SimulatedTable(load_deck(None), script=one_card)


def test_a_card_under_the_camera_reaches_the_page_and_the_owner_can_aim_and_report(room, party):
    owner = room.device("owner", adult=True)
    shows(owner, "played pink balls")
    visit(owner, "#/setup/aim")
    owner.get_by_alt_text("What the camera sees now").wait_for()
    shows(owner, "\N{MULTIPLICATION SIGN}", within=".figures")
    assert party.view["mode"] == "aiming"
    assert violations(owner) == []
    visit(owner, "#/settings")
    tap(owner, "This was wrong", exact=False)
    with owner.expect_download() as download:
        tap(owner, "Save pictures")
    with zipfile.ZipFile(download.value.path()) as bundle:
        assert "bundle.json" in bundle.namelist()
    wait_for(lambda: party.view["mode"] == "game")

    visit(owner, "#/panel")
    owner.locator(".box").wait_for()
    assert violations(owner) == []


def test_another_deck_is_offered_for_teaching_or_switching_while_aiming(room, party, home, monkeypatch):
    views = [strange_view(deck="builtin")]
    monkeypatch.setattr(Observer, "observe", lambda *_: views)
    owner = room.device("owner", "#/setup/aim", adult=True)
    owner.get_by_role("link", name="Teach it").wait_for()
    key = store_bought_deck(home)
    party.table.post(View())
    shows(owner, "another deck: Attic box")
    assert violations(owner) == []
    tap(owner, "Switch to it")
    assert (party.view["settings"]["deck"], party.view["mode"]) == (key, "aiming")
