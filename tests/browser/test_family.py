"""Nobjects for a small family, the end of an evening, and the table between games."""

from PIL import Image

from companion.simulator.demo import DemoNobjects
from tests.browser.chromium import (
    SMALLEST,
    TELEVISION,
    catch_up,
    press,
    shows,
    tap,
    toasted,
    violations,
    visit,
)
from tests.browser.test_small_things import within_the_screen
from tests.drawing.fingers import drawing, sightings

WHISPERS = """
    window.whispers = [];
    const speak = ({ text, volume }) => whispers.push([text, volume < 0.5]);
    Object.defineProperty(window, "speechSynthesis", { value: { speak } });
"""


def test_two_play_as_a_team_on_one_phone_and_save_the_evening(room, party):
    phone = room.device(screen="#/new/nobjects", size=SMALLEST, script=WHISPERS)
    phone.get_by_label("Add a name").fill("Grandma, Grandpa")
    assert phone.get_by_role("button", name="Add 1 more player").is_disabled()
    tap(phone, "Play as one team", "switch", exact=False)
    tap(phone, "One shared phone", "radio")
    tap(phone, "Start")
    shows(phone, "Round 1 of 12")
    assert phone.locator(".players bdi").all_inner_texts() == ["Grandma", "Grandpa"]
    tap(phone, "Roll")
    tap(phone, "Another word")
    word = phone.locator(".secret").bounding_box()
    assert toasted(phone, "Grandma has a new word") >= word["y"] + word["height"] - 1
    tap(phone, "Whisper it")
    concept = party.send("reveal")["concept"]
    assert phone.evaluate("whispers")[-1] == [f"{concept}. {concept}.", True]
    assert (phone.get_by_text(concept, exact=True).count(), violations(phone)) == (0, [])
    assert within_the_screen(phone.get_by_role("button", name="Start timer"))
    tap(phone, "Grandpa")

    press(phone.locator(".player").first)
    tap(phone, "Keep to the easy deck", "switch", exact=False)
    tap(phone, "Take a point away")
    phone.keyboard.press("Escape")
    assert [(it["score"], it["easy"]) for it in party.view["game"]["players"]] == [(0, True), (0, False)]
    for _ in range(10):
        party.send("give_up")
    party.send("guessed", name="Grandma")
    shows(phone, "Together you got 1 of 12. A new best!")
    with phone.expect_download() as saved:
        tap(phone, "Save tonight's picture")
    with Image.open(saved.value.path()) as picture:
        assert (picture.width, len(picture.getcolors(2**24)) > 100) == (1080, True)
    visit(phone, "#/history")
    shows(phone, "Nobjects: Played as a team")
    tap(phone, "Nobjects:", "link", exact=False)
    shows(phone, "12 of 12", within=".scrubber")


def test_ten_final_scores_fit_above_the_captions(room, party):
    party.start("nobjects", [f"Cousin {letter}" for letter in "ABCDEFGHIJ"])
    party.send("set_score", name="Cousin J", score=6)
    screen = room.device(screen="#/screen", size=TELEVISION)
    shows(screen, "Cousin J wins!", within=".result")
    catch_up(screen)
    assert [within_the_screen(line) for line in screen.locator(".podium li").all()] == [True] * 10


def test_removing_someone_from_the_score_sheet_asks_first(room, party):
    party.send("set_mode", mode="tools")
    party.send("sheet_add", name="Ann")
    party.send("sheet_score", name="Ann", by=37)
    phone = room.device()
    for answer, names in (("Cancel", 1), ("Remove", 0)):
        tap(phone, "More for Ann")
        tap(phone, "Remove from the sheet")
        shows(phone, "Their score of 37 goes too.", within="dialog")
        tap(phone, answer)
        assert len(party.view["sheet"]) == names


def test_a_roll_and_a_countdown_at_an_idle_table_show_on_every_screen(room, party):
    pages = [room.device(screen=screen) for screen in ("", "#/history", "#/screen")]
    for button in ("roll", "timer"):
        party.send("press", button=button)
    for page in pages:
        page.get_by_role("img", name=f"Die showing {party.view['die']['faces'][0]}").wait_for()
        shows(page, "to go", within=".dial")


def test_a_screen_that_outlasts_a_revoke_shows_the_new_code_at_once(room, party):
    screen = room.device("owner", "#/screen", size=TELEVISION)
    shows(screen, old := party.access.table_code[:4], within=".invite")
    screen.evaluate("import('/static/js/api.js').then((api) => api.post('/api/revoke'))")
    catch_up(screen)
    screen.evaluate("until(() => !unanswered)")
    assert party.access.table_code[:4] != old
    assert party.access.table_code[:4] in screen.locator(".invite").inner_text()


def test_the_demo_shows_a_child_nobjects_from_a_phones_first_screen_to_the_winning_replay(room, party):
    table = party.table
    table._demo = table._room.demo = table._room.camera_works = True
    table._session.games["nobjects"] = DemoNobjects()
    party.start("nobs", camera=True)
    phone = room.device(size=SMALLEST)
    tap(phone, "See Nobjects")
    shows(phone, "Ann draws")
    party.send("set_score", name="Bo", score=5)
    party.send("roll")
    for seen in sightings(drawing()):
        table.post(seen)
    party.send("guessed", name="Bo")
    shows(phone, "Bo wins!")
    assert within_the_screen(phone.locator(".easel"))
