from contextlib import closing

import pytest

from tests.browser.chromium import ONLY_THE_BOX, QUIET_FLAGS, Room, find_chromium, missing, require
from tests.web.party import Party


# Playwright runs an event loop in this thread for as long as the browser is open.
@pytest.fixture(scope="package")
def browser():
    require(missing())
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=find_chromium(), args=[*QUIET_FLAGS, ONLY_THE_BOX]
        )
        with closing(browser):
            yield browser


@pytest.fixture
def camera():
    """A test module overrides this to give the table one."""


@pytest.fixture
def party(home, camera):
    with closing(Party(home, camera)) as party:
        yield party


@pytest.fixture
def room(browser, party):
    with party.serving() as server, closing(Room(browser, party, server)) as room:
        yield room
    assert room.errors == []
