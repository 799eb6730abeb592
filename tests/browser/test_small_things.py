"""What the page shows when something around it changes, on a small phone."""

from tests.browser.chromium import SMALL, SMALLEST, catch_up, press, shows, tap, toasted, visit
from tests.rules.cards import BALLS, GREEN, card
from tests.table.rig import choose_deck
from tests.waiting import wait_for


def within_the_screen(locator):
    """Whether a finger on its lower edge would reach it."""
    return locator.evaluate("""(it) => {
        const { x, width, bottom } = it.getBoundingClientRect();
        return it.contains(document.elementFromPoint(x + width / 2, bottom - 2));
    }""")


def test_nobs_on_a_small_phone(room, party):
    party.start("nobs", ["Christopher A", "Christopher B", "Cy"])
    party.send("place", id="c06", cell=[0, 0], rotation=0)
    phone = room.device(adult=True, size=SMALL)
    for name in ("Ch…A", "Ch…B"):
        shows(phone, name, within=".players")

    press(phone.get_by_role("button", name="Play a card"), "Enter")
    press(phone.locator('[data-card="c07"]'), "Enter")
    shows(phone, "Tap a cell to see why")
    assert phone.evaluate("document.activeElement.closest('main') !== null")
    press(phone.locator('[data-cell="1,0"]'), "Enter")
    shows(phone, "That would be a foul. New balls have to wait")
    tap(phone, "Put the card back")

    tap(phone, "Take a seat")
    press(phone.get_by_role("dialog").get_by_role("button", name="Cy"))
    counts = phone.locator(".players").bounding_box()
    assert toasted(phone, "Cy") >= counts["y"] + counts["height"]
    tap(phone, "Can't play")
    tap(phone, "Move for Christopher B")
    wait_for(lambda: party.view["game"]["next"] == "Cy")

    tap(phone, "Fix")
    tap(phone, "Someone forgot", exact=False)
    tap(phone, "Cy forgot That makes Christopher A 5, Christopher B 7, Cy 7.", exact=False)
    wait_for(lambda: party.view["game"]["next"] == "Christopher A")
    party.send("cannot_play")
    for label in ("Call a stalemate", "Play on"):
        assert within_the_screen(phone.get_by_role("button", name=label))
    tap(phone, "Call a stalemate")
    for label in ("Rematch", "Games"):
        assert within_the_screen(phone.get_by_text(label))
    phone.set_viewport_size(SMALLEST)
    assert within_the_screen(phone.get_by_text("Save the picture"))


def test_a_stalemate_that_a_card_brings_about_leaves_room_to_answer(room, party, home):
    choose_deck(home, [card(BALLS), card(GREEN, 40)])
    wait_for(lambda: party.view["settings"]["deck"] != "builtin")
    names = ["Alexandra Smith", "Alexander Smith", "Great-aunt Philippa", "Christopher Robin", "Ed"]
    party.start("nobs", names, camera=True)
    for name in names[1:]:
        party.send("set_hand", name=name, size=5)
    party.send("place", id=BALLS, cell=[0, 0], rotation=0)
    phone = room.device(adult=True, size=SMALL)
    shows(phone, "Al…ra", within=".players")
    assert within_the_screen(phone.get_by_role("button", name="Yes", exact=True))


def test_hiding_the_adult_game_clears_the_screens_that_are_open(room, party):
    party.start("nobs")
    player, owner = room.device(adult=True), room.device("owner", "#/decks", adult=True)
    television = room.device(screen="#/screen")
    shows(television, "Scan to join")
    visit(television, "#/home")
    television.locator(".tile").first.wait_for()
    assert "nobs" not in str(television.locator("a").evaluate_all("(links) => links.map((it) => it.href)"))
    tap(player, "Fix")
    tap(player, "How to play")
    shows(owner, "New games use")
    party.send("change_settings", hide_adult_games=True)
    player.get_by_role("dialog").wait_for(state="hidden")
    shows(owner, "The adult game is hidden")


def test_the_owners_screens(room, party):
    party.start("nobs")
    owner = room.device("owner", "#/lesson", adult=True)
    wait_for(lambda: party.view["mode"] == "teaching")
    guest = party.phone(adult=True)
    wait_for(lambda: party.table._session._aside_ends < float("inf"))
    assert guest.send("set_mode", mode="play").status_code == 409
    catch_up(owner)
    visit(owner, "#/decks")
    wait_for(lambda: party.view["mode"] == "game")

    for size in ("5", None):
        tap(owner, "More for", exact=False)
        tap(owner, "Print options", exact=False)
        if size:
            owner.get_by_label("Card size").fill(size)
            tap(owner, "Download the PDF")
            toasted(owner, "25 to 90")
    assert owner.get_by_label("Card size").input_value() == "45"

    owner.evaluate(
        "import('/static/js/commands.js').then((it) => void it.attempt(() => new Promise(() => {})))"
    )
    owner.reload()
    toasted(owner, "reloaded before it had finished")
    owner.goto(f"{room.address}/join/out-of-date")
    toasted(owner, "That link is out of date")


def test_a_refusal_in_a_sheet_can_still_be_read_once_that_has_closed(room, party):
    party.send("set_mode", mode="tools")
    party.send("sheet_add", name="Ann")
    phone = room.device()
    tap(phone, "More for Ann")
    phone.get_by_label("Points to add").fill("1e30")
    # All within the page, since a toast soon goes by itself.
    inside, outside = phone.evaluate("""async () => {
        const toast = async (place) => {
            await until(() => document.querySelector(`${place} > .toasts .toast`));
            return document.querySelector(`${place} > .toasts .toast`).textContent;
        };
        document.querySelector("dialog form").requestSubmit();
        const inside = await toast("dialog");
        document.querySelector('[aria-label="Close"]').click();
        return [inside, await toast("body")];
    }""")
    assert inside == outside
    assert phone.get_by_label("Points to add").input_value() == "1e30"


def test_every_step_counts_and_an_unsaved_one_says_so(room, party):
    party.send("set_mode", mode="tools")
    party.send("sheet_add", name="Ann")
    phone = room.device(guarded=True)
    plus = phone.get_by_role("button", name="one more")
    plus.wait_for()
    plus.evaluate("(it) => { for (let taps = 0; taps < 10; taps++) it.click(); }")
    shows(phone, "10", within="output")
    party.table.post(lambda: party.table._store._database.execute("PRAGMA query_only = ON") and None)
    plus.click()
    toasted(phone, "That counts, but it is not saved yet")
