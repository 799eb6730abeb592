"""A new owner, an empty data folder, `companion serve` and a phone's stream: from there to a foul."""

import json
import signal
import subprocess
import sys
import time
from contextlib import closing
from dataclasses import replace
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest

from companion.decks.deck import load_deck
from companion.decks.references import references_of
from companion.simulator.conditions import CONDITIONS
from companion.simulator.tabletop import Tabletop
from tests.browser.chromium import Room, shows, violations
from tests.hardware.phone import PhoneApp
from tests.teaching import photos
from tests.waiting import wait_for

FRAME_SECONDS = 0.1


class PhoneOverTable(PhoneApp):
    """Streams a simulated table, or instead the JPEG in `layout`."""

    def __init__(self, pictures):
        super().__init__()
        self.scene = Tabletop(pictures, replace(CONDITIONS["plain"], card_pixels=70), 1, photos.SIZE)
        self.layout, self.sent, self._time = None, 0, 0.0

    def jpegs(self):
        while self.state != "off":
            self._time += FRAME_SECONDS
            yield self.layout or photos.jpeg(self.scene.frame(self._time))
            self.sent += 1
            time.sleep(FRAME_SECONDS)

    def show(self, photo):
        self.layout, sent = photo is not None and photos.jpeg(photo), self.sent
        wait_for(lambda: self.sent > sent + 8)


class Owner:
    """Counts a tap for each control that is pressed, and for each field that has to be tapped to type in."""

    def __init__(self, page):
        self.page, self.taps = page, 0

    def tap(self, name, role="button"):
        self.taps += 1
        self.page.get_by_role(role, name=name).last.click()

    def type(self, label, text):
        field = self.page.get_by_label(label)
        field.wait_for()
        self.taps += not field.evaluate("(field) => field === document.activeElement")
        field.fill(text)

    def connect(self, phone):
        self.tap("Set up", "link")
        self.tap("18 or over")
        self.tap("A phone")
        self.page.wait_for_selector("input:focus")
        self.type("address for video", phone.address("http").replace("ann:hunter2@", ""))
        self.type("User name", "ann")
        self.type("Password", "hunter2")
        self.tap("Connect")
        self.page.get_by_role("button", name="A phone In use").wait_for()
        self.page.get_by_alt_text("What the camera sees now").wait_for()

    def aim_and_foul(self, phone, balls, other_head, rotation):
        shows(self.page, "Aim the camera")
        phone.scene.lay(balls, (0, 0), 0)
        shows(self.page, "\N{MULTIPLICATION SIGN}", within=".figures")
        self.tap("Next")
        shows(self.page, "Now lay a card of another colour")
        phone.scene.lay(other_head, (0, -1), rotation)
        shows(self.page, "That is a foul")
        shows(self.page, "green", within=".note.foul")


@pytest.fixture
def owner(browser):
    command = [sys.executable, "-m", "companion", "serve", "--host", "127.0.0.1", "--port", "0", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            link = urlsplit(json.loads(process.stdout.readline())["owner"])
            with closing(Room(browser, SimpleNamespace(join_path=lambda _: link.path), link)) as room:
                yield Owner(room.device("owner"))
        finally:
            process.send_signal(signal.SIGTERM)
    assert room.errors == []


def test_with_the_printed_deck(owner):
    pictures = {each.id: each.image for each in references_of(load_deck(None))}
    with closing(PhoneOverTable(pictures)) as phone:
        owner.connect(phone)
        assert violations(owner.page) == []
        owner.tap("Next")
        owner.tap("I printed them")
        owner.aim_and_foul(phone, "c01", "c18", 0)
        assert (owner.taps, violations(owner.page)) == (9, [])
    owner.tap("Done")
    shows(owner.page, "What shall we play?")
    assert owner.page.get_by_text("New here?").count() == 0


def test_by_teaching_a_bought_deck(owner):
    with closing(PhoneOverTable(photos.deck().pictures)) as phone:
        owner.connect(phone)
        owner.tap("Next")
        owner.tap("I bought them", "link")
        phone.show(photos.laid_out().photo)
        owner.tap("Learn these cards")
        shows(owner.page, "Batch 1: 8 cards")
        phone.show(None)
        owner.tap("Review the cards")
        owner.tap("Close")
        owner.tap("Next")
        owner.tap("Go on without it")
        owner.tap("Save and use this deck")
        owner.aim_and_foul(phone, "s08", "s70", 180)
        assert owner.taps == 15
    owner.tap("Done")
    owner.tap("Nobs", "link")
    shows(owner.page, "Deck: My deck")
