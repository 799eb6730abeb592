"""The board, the referee's calls, and corrections. The views that a camera would report are made by hand."""

import pytest

from companion.decks.deck import load_deck
from companion.rules.nobs.cards import ROTATIONS, Edge, Kind
from tests.browser.chromium import SMALLEST, catch_up, press, shows, tap, violations
from tests.waiting import wait_for


def lying(kind, top, bottom):
    """The id and rotation of a plain card with these edges."""
    meaning = (kind, None, (top, Edge.BLANK, bottom, Edge.BLANK))
    cards = load_deck(None).cards
    return next((card.id, way) for card in cards for way in ROTATIONS if card.meaning(way) == meaning)


BALLS = ((0, 0), lying(Kind.BALLS, Edge.PINK, Edge.BLANK))
FITS, CLASHES = lying(Kind.SHAFT, Edge.CYAN, Edge.PINK), lying(Kind.SHAFT, Edge.CYAN, Edge.GREEN)
ABOVE = (0, -1)


@pytest.fixture
def phone(room, party):
    party.start("nobs", camera=True)
    party.see()
    party.see(BALLS)
    phone = room.device(adult=True, size=SMALLEST)
    shows(phone, "Ann played pink balls")
    return phone


def hands(party):
    return [player["hand"] for player in party.view["game"]["players"]]


def test_a_foul_is_told_marked_and_lit_and_the_table_may_let_it_stand(phone, party):
    phone.get_by_role("button", name="Open pink connector").wait_for()
    party.see(BALLS, (ABOVE, CLASHES))
    shows(phone, "Its green bottom edge touches pink")
    phone.locator(".mini-panel .lamp.red.on").wait_for()
    bar, card = (phone.locator(part).bounding_box() for part in (".fault-bar", ".cell.foul"))
    assert bar["y"] < card["y"] + card["height"] < bar["y"] + bar["height"]
    assert violations(phone) == []
    tap(phone, "Let it stand")
    shows(phone, "which the table let stand")
    assert phone.locator(".fault").count() == 0


def test_doubt_is_settled_in_one_tap_and_every_count_can_be_corrected(phone, party):
    party.see(BALLS, (ABOVE, CLASHES, FITS))
    shows(phone, "Which card is this?")
    assert violations(phone) == []
    press(phone.locator(".pictured").nth(1))
    shows(phone, "Bo played a")

    tap(phone, "Fix")
    assert violations(phone) == []
    tap(phone, "Someone forgot", exact=False)
    tap(phone, "Bo forgot That makes Ann 5, Bo 7, Cy 5.", exact=False)
    shows(phone, "Cy played a")
    assert hands(party) == [5, 7, 5]
    tap(phone, "Undo")
    shows(phone, "Bo played a")

    press(phone.locator(".player", has_text="Ann"))
    tap(phone, "Cards in hand")
    tap(phone, "Ann's cards: one more")
    tap(phone, "Save")
    press(phone.locator(".player", has_text="Ann"))
    assert hands(party)[0] == 6
    tap(phone, "It's Ann's turn")
    shows(phone, "Ann: match")

    press(phone.locator(".cell.last"))
    tap(phone, "It's a different card")
    phone.locator(f'[data-card="{CLASHES[0]}"]').wait_for()
    assert violations(phone) == []
    press(phone.locator(f'[data-card="{CLASHES[0]}"]'))
    tap(phone, "Shaft, cyan top, green bottom")
    wait_for(lambda: party.view["game"]["board"][1]["id"] == CLASHES[0])


def test_hints_a_tapped_foul_and_pausing(phone, party):
    tap(phone, "Hint")
    for card, _ in FITS, CLASHES:
        press(phone.locator(f'[data-card="{card}"]'))
    tap(phone, "Check 2 cards")
    shows(phone, "There is a play")
    assert phone.locator(".cell.spot").get_attribute("data-cell") == "0,-1"
    tap(phone, "Done")

    press(phone.locator(".cell.open"))
    press(phone.locator(f'[data-card="{CLASHES[0]}"]'))
    tap(phone, "Lay it")
    phone.get_by_role("img", name="Fault at the bottom edge").wait_for()
    tap(phone, "Put the card back")
    assert len(party.view["game"]["board"]) == 1

    tap(phone, "Pause")
    shows(phone, "Nothing on the table is judged")
    tap(phone, "Resume")
    wait_for(lambda: not party.view["game"]["paused"])


def test_a_card_that_is_put_back_stays_back_when_its_refusal_comes_late(phone):
    press(phone.locator(".cell.open"))
    press(phone.locator(f'[data-card="{CLASHES[0]}"]'))
    phone.get_by_role("button", name="Lay it").evaluate("""(lay) => {
        lay.click();
        document.querySelector('[aria-label="Put the card back"]').click();
    }""")
    catch_up(phone)
    assert phone.locator(".cell.preview").count() == 0


def test_the_board_pans_zooms_and_answers_to_arrow_keys(phone):
    card = phone.locator(".cell.last")
    before = card.bounding_box()
    card.hover()
    phone.mouse.down()
    phone.mouse.move(before["x"] + before["width"] / 2 + 60, before["y"] + before["height"] / 2, steps=2)
    phone.mouse.up()
    assert card.bounding_box()["x"] == pytest.approx(before["x"] + 60, abs=1)
    assert not phone.get_by_role("dialog").is_visible()
    tap(phone, "Zoom in")
    assert card.bounding_box()["width"] > 1.2 * before["width"]
    tap(phone, "Show the whole board")
    assert card.bounding_box() == pytest.approx(before, abs=1)
    card.press("ArrowUp")
    assert phone.locator(":focus").get_attribute("data-cell") == "0,-1"
