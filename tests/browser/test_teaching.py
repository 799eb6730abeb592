import re
import time

import pytest

from hardware.frames import Frame
from tests.browser.chromium import tap, violations
from tests.teaching.photos import OTHERS, jpeg, laid_out
from tests.web.party import HOST, wait_for


class StillCamera:
    live = True

    def read(self):
        time.sleep(0.2)
        return Frame(0, time.monotonic(), laid_out(OTHERS).photo)

    def close(self):
        pass


@pytest.fixture
def camera():
    return StillCamera


def test_a_deck_is_taught_corrected_and_played_with(room, party):
    page = room.device("owner", "#/decks")
    tap(page, "18 or over", exact=False)
    page.get_by_role("button", name=re.compile("^Print")).wait_for()
    assert violations(page) == []
    tap(page, "Teach the deck you own", "link", exact=False)
    wait_for(lambda: party.view["mode"] == "teaching")

    with page.expect_file_chooser() as chooser:
        tap(page, "Add photos or scans")
    chooser.value.set_files({"name": "first.jpg", "mimeType": "image/jpeg", "buffer": jpeg(laid_out().photo)})
    page.get_by_text("Batch 1: 8 cards").wait_for()
    tap(page, "Learn these cards")
    page.get_by_text("Batch 2: 4 cards").wait_for()
    assert violations(page) == []

    tap(page, "Review the cards")
    page.locator('[data-card="c05"] .edge.left').click()
    page.get_by_role("group", name="The left edge is").get_by_role("button", name="Wild").click()
    page.get_by_role("button", name="Left edge: wild").wait_for()
    assert violations(page) == []
    tap(page, "Close")
    tap(page, "Select several")
    for card_id in ("c05", "c06"):
        page.locator(f'[data-card="{card_id}"]').press("Space")
    tap(page, "Set 2 cards")
    tap(page, "Skip", "radio")
    page.locator('[data-card="c06"]', has_text="Skip").wait_for()

    page.reload()
    page.locator('[data-card="c05"]', has_text="left wild").wait_for()
    assert violations(page) == []
    tap(page, "Next")
    page.get_by_label("Deck name").fill("Holiday deck")
    assert violations(page) == []
    tap(page, "Save and use this deck")
    tap(page, "Start a game")
    page.get_by_label("Add a name").fill("Ann, Bo")
    tap(page, "Start")

    wait_for(lambda: party.view["mode"] == "game")
    cards = party.table.game_cards(HOST)
    assert len(cards) == 12
    assert (cards["c05"]["edges"][3], cards["c05"]["action"], cards["c06"]["action"]) == (
        "wild",
        "skip",
        "skip",
    )
