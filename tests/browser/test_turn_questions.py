"""What the camera's following of turns puts on a small phone: seats, and questions about them."""

import time

import pytest

from companion.decks.deck import load_deck
from tests.browser.chromium import SMALL, SMALLEST, press, shows, tap, violations
from tests.table.rig import EVERYWHERE
from tests.table.test_turns import place_at
from tests.waiting import wait_for
from vision.sightings import Pile, Reading, Sighting, View

NAMES = [
    "Maximiliana Featherstone",
    "Wolfgang Amadeus",
    "Bartholomew Cumberbatch",
    "Christopher Robin Milne",
    "Dionysia Papadopoulou",
    "Edwina Montgomery-Smythe",
    "Florence Nightingale",
    "Gustavus Adolphus Vasa",
]
SIDEWAYS = {"width": 568, "height": 320}
ASSHOLE = next(card.id for card in load_deck(None).cards if card.kind == "asshole")
WARNING = "A standing warning, such as one of a full disk, that is long enough to take three lines."
SHAFTS = ["c25", "c28", "c33", "c36", "c26", "c37", "c32", "c38", "c34"]
COVERED = """(selector) => [...document.querySelectorAll(selector)].map((button) => {
    const { x, y, width, height } = button.getBoundingClientRect();
    return !button.contains(document.elementFromPoint(x + width / 2, y + height - 3));
})"""
GUARD_AFTER_A_BLINK = """() => new Promise((resolve) => {
    const look = () => resolve(document.documentElement.className);
    const changes = { subtree: true, childList: true, characterData: true };
    new MutationObserver(look).observe(document.querySelector(".mini-panel"), changes);
})"""


@pytest.fixture
def lay(party):
    """After the first round. Lays a card from a player's seat, or from between two."""
    cards = {}

    def lay(player):
        cell, corners = (len(cards), 0), ((0, 0), (1, 0), (1, 1), (0, 1))
        reading = Reading(SHAFTS[cell[0] - 1], 270, 1) if cards else Reading("c01", 90, 1)
        seat = place_at(45 * player)
        cards[cell] = Sighting(cell, corners, (reading,), True, 1, since=time.monotonic(), laid_from=seat)
        party.table.post(View(dict(cards), in_picture=EVERYWHERE))
        wait_for(lambda: len(party.view["game"]["board"] + party.view["game"]["pending"]) == len(cards))

    party.table.post(Pile(time.monotonic(), (0.2, 0.5), "seen"))
    party.start("nobs", NAMES, camera=True)
    for player in range(8):
        lay(player)
    party.send("played_by", name=NAMES[0], first=True)
    return lay


def can_be_reached(page, selector, number):
    """Waits, since the tap guard covers everything for a moment after each change."""
    return wait_for(lambda: page.evaluate(COVERED, selector) == [False] * number)


def test_seats_and_answers_can_be_reached_and_two_phones_answer_once(room, party, lay):
    def hands():
        return [player["hand"] for player in party.view["game"]["players"]][:3]

    page = room.device(adult=True, size=SMALL, guarded=True)
    assert can_be_reached(page, ".seat", 8)

    party.table.post(lambda: setattr(party.table._session, "resume_problem", WARNING))
    shows(page, WARNING)
    lay(4)
    page.get_by_text("Out of turn?").wait_for()
    assert can_be_reached(page, ".answers button", 2)
    assert page.evaluate("document.documentElement.scrollHeight") == SMALL["height"]
    tap(page, f"It was {NAMES[0]}'s card")
    wait_for(lambda: not party.view["game"]["questions"])
    assert hands() == [4, 5, 5]

    party.send("set_hand", name=NAMES[1], size=1)
    lay(1)
    page.get_by_role("button", name="No, 5 left").wait_for()
    assert can_be_reached(page, ".answers button", 6)
    assert page.evaluate("document.documentElement.scrollHeight") == SMALL["height"]
    # The blinking lamp must not count as a change of controls, which would hold back every tap.
    wait_for(lambda: page.evaluate(GUARD_AFTER_A_BLINK) == "")
    assert violations(page) == []
    other, revision = party.phone(adult=True), party.view["revision"]
    late = party.view["game"]["questions"][0]["choices"][0]
    tap(page, "No, 3 left")
    wait_for(lambda: not party.view["game"]["questions"])
    body = {"id": "late", "revision": revision, "arguments": late["arguments"]}
    assert (other.post(f"/api/commands/{late['command']}", body).status_code, hands()[1]) == (409, 3)


def test_a_stalemates_counts_are_corrected_together_and_only_then_is_a_winner_shown(room, party, lay):
    party.send("call_stalemate")
    page = room.device(adult=True, size=SMALL)
    shows(page, "Count your cards")
    assert can_be_reached(page, ".answers button", 2)
    tap(page, "No, count again")
    for change in ("one less", "one less", "one more"):
        page.get_by_role("button", name=f"{NAMES[1]}'s cards: {change}").click()
    assert (violations(page), party.view["game"]["winners"]) == ([], None)
    tap(page, "These are right")
    shows(page, f"{NAMES[1]} wins!")


def test_two_phones_that_both_add_a_card_add_one(room, party):
    party.start("nobs", camera=False)
    party.send("cannot_play")
    pages = [room.device(adult=True) for _ in range(2)]
    for page in pages:
        tap(page, "Fix")
        page.get_by_text("Cards in hand").click()
        page.get_by_role("button", name="Ann's cards: one more").click()
    for page in pages:
        tap(page, "Save")
        page.locator("dialog").wait_for(state="hidden")
    assert party.view["game"]["players"][0]["hand"] == 7


@pytest.mark.parametrize("size", [SMALLEST, SIDEWAYS])
def test_who_began_and_the_assholes_victim_can_be_answered_on_any_phone(room, party, size):
    names = ["Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal"]
    party.start("nobs", names, camera=True)
    party.see()
    party.see(((0, 0), ("c01", 90)))
    page = room.device(adult=True, size=size)
    shows(page, "Who laid the first card?")
    assert can_be_reached(page, ".answers button", 2)
    tap(page, "Somebody else")
    page.locator("dialog").get_by_text("Cy").click()
    wait_for(lambda: party.view["game"]["next"] == "Di")
    party.send("place", id=ASSHOLE, cell=[5, 5], rotation=0)
    shows(page, "Who picks up?")
    assert can_be_reached(page, ".answers button", 7)


@pytest.mark.parametrize(("game", "menu"), [("nobs", "Fix"), ("nobjects", "More")])
def test_people_join_and_leave_from_the_page(room, party, game, menu):
    party.start(game)
    page = room.device(adult=True, size=SMALL)
    tap(page, menu)
    page.get_by_text("Add a player").click()
    page.get_by_label("They play after").select_option("Ann")
    page.get_by_label("Their name").fill("Di")
    assert violations(page) == []
    tap(page, "Join")
    wait_for(lambda: [player["name"] for player in party.view["game"]["players"]][:2] == ["Ann", "Di"])
    for name in ("Ann", "Bo", "Cy"):
        press(page.locator("button.player", has_text=name))
        page.get_by_text(f"{name} is leaving").click()
        tap(page, "Yes, leaving")
    shows(page, "the game has ended unfinished")
    assert [player["name"] for player in party.view["game"]["players"]] == ["Di"]


def test_a_small_game_is_offered_playing_out_the_pile_and_the_choice_is_remembered(room):
    page = room.device(adult=True, screen="#/new/nobs")
    page.get_by_role("switch", name="Play out the pile").check()
    page.reload()
    assert page.get_by_role("switch", name="Play out the pile").is_checked()
