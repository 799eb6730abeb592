import re
import shutil
import time
from dataclasses import replace

import numpy as np
import pytest

from companion.decks.library import Library
from companion.workshop.teaching.learning import PhotoLearner
from companion.workshop.teaching.lesson import Lesson
from companion.workshop.teaching.store import LessonStore
from hardware.frames import Frame
from tests.browser.chromium import SMALL, catch_up, press, shows, tap, toasted, violations, visit
from tests.teaching.photos import OTHERS, SIZE, families, jpeg, laid_out, true_families
from tests.waiting import wait_for
from tests.web.party import HOST


class StillCamera:
    live = True
    cleared = False

    def read(self):
        time.sleep(0.2)
        photo = laid_out(OTHERS).photo
        return Frame(0, time.monotonic(), np.full_like(photo, 90) if self.cleared else photo)

    def close(self):
        pass


def give_photo(page, button, photo):
    with page.expect_file_chooser() as chooser:
        tap(page, button)
    chooser.value.set_files({"name": "photo.jpg", "mimeType": "image/jpeg", "buffer": jpeg(photo)})


@pytest.mark.parametrize("camera", [StillCamera])
def test_a_deck_is_taught_corrected_and_played_with(room, party, monkeypatch):
    page = room.device("owner", "#/decks")
    tap(page, "18 or over", exact=False)
    page.get_by_role("button", name=re.compile("^Print")).wait_for()
    assert violations(page) == []
    tap(page, "Teach the deck you own", "link", exact=False)
    wait_for(lambda: party.view["mode"] == "teaching")

    give_photo(page, "Add photos or scans", laid_out().photo)
    page.get_by_text("Batch 1: 8 cards").wait_for()
    tap(page, "Learn these cards")
    page.get_by_text("Batch 2: 4 cards").wait_for()
    monkeypatch.setattr(StillCamera, "cleared", True)  # or the cards would start a game of their own
    assert violations(page) == []

    tap(page, "Review the cards")
    shows(page, "only the Skips", "dialog")
    tap(page, "Go on to the next")
    shows(page, "only the Reverses", "dialog")
    give_photo(page, "Take or choose a photo", laid_out(("s32",)).photo)
    shows(page, "only the Magic 8-Ball", "dialog")
    give_photo(page, "Take or choose a photo", laid_out(("s32",)).photo)
    shows(page, "clear it away", "dialog")
    assert violations(page) == []
    tap(page, "Close")
    press(page.locator('[data-card="c05"] .edge.left'))
    press(page.get_by_role("group", name="The left edge is").get_by_role("button", name="Wild"))
    page.get_by_role("button", name="Left edge: wild").wait_for()
    assert violations(page) == []
    tap(page, "Close")
    tap(page, "Select several")
    for card_id in ("c05", "c06"):
        press(page.locator(f'[data-card="{card_id}"]'), "Space")
    tap(page, "Set 2 cards")
    tap(page, "Skip", "radio")
    page.locator('[data-card="c06"]', has_text="Skip").wait_for()

    page.reload()
    page.locator('[data-card="c05"]', has_text="left wild").wait_for()
    assert violations(page) == []
    tap(page, "Next")
    tap(page, "Go on without it")
    page.get_by_label("Deck name").fill("Holiday deck")
    assert violations(page) == []
    tap(page, "Save and use this deck")
    tap(page, "Start a game")
    page.get_by_label("Add a name").fill("Ann, Bo")
    tap(page, "Start")

    wait_for(lambda: party.view["mode"] == "game")
    cards = party.table.game_cards(HOST)
    assert len(cards) == 12
    assert cards["c05"]["edges"][3] == "wild"
    assert [cards[each]["action"] for each in ("c05", "c06", "c10")] == ["skip", "skip", "reverse"]


@pytest.fixture(scope="module")
def taught(tmp_path_factory):
    """Four cards, each with a doubt."""
    folder = tmp_path_factory.mktemp("taught")
    store = LessonStore(folder)
    PhotoLearner(store).add_batch(laid_out(OTHERS).photo, "first.jpg")
    lesson = store.load()
    for design in lesson.designs:
        lesson = lesson.with_changed(replace(design, proposal=replace(design.proposal, unsure_sides=(0,))))
    store.save(lesson)
    return folder


@pytest.fixture
def store(taught, home):
    return LessonStore(shutil.copytree(taught, home / "lesson", dirs_exist_ok=True))


def open_step(room, step):
    page = room.device("owner", f"#/lesson/{step}", size=SMALL)
    tap(page, "18 or over", exact=False)
    return page


def test_quick_taps_in_review_confirm_one_card_and_count_every_copy(room, store):
    page = open_step(room, "review")
    press(page.locator('[data-card="c01"]'))
    kind, bar = (page.locator(each).bounding_box() for each in (".segments >> nth=0", "dialog .dock"))
    assert kind["y"] + kind["height"] <= bar["y"]

    page.evaluate("""async () => {
        const pause = (ms) => new Promise((resume) => setTimeout(resume, ms));
        const send = window.fetch;
        window.fetch = (...order) => pause(200).then(() => send(...order));
        for (let taps = 0; taps < 10; taps++) document.querySelector('[aria-label$="one more"]').click();
        const looksRight = () => document.querySelector("dialog .dock button").click();
        looksRight();
        while (document.querySelector("#sheet-title").textContent === "Card c01") await pause(5);
        looksRight();
    }""")
    tap(page, "Copies: one more")  # it queues behind anything that the second tap sent
    wait_for(lambda: store.load().size == 4 + 10 + 1)
    assert store.load().cards[0].copies == 11
    assert [design.id for design in store.load().designs if design.checked] == ["c01"]


def test_a_false_card_is_removed_and_a_missed_one_tapped_in(room, store):
    page = open_step(room, "show")
    outline = page.get_by_role("button", name="Outline 2")
    outline.click()
    tap(page, "Remove it")
    shows(page, "Batch 1: 3 cards")
    photo = page.get_by_alt_text("The photo of batch 1")
    x, y = laid_out(OTHERS).cards[1][1].mean(axis=0) * photo.bounding_box()["width"] / SIZE[0]
    photo.click(position={"x": x, "y": y})
    shows(page, "Batch 1: 4 cards")
    assert families(store.load().cards) == true_families(OTHERS)


def test_a_reload_names_the_photos_not_sent_and_finishes_a_save_that_was_tapped_twice(room, party, store):
    page = open_step(room, "show")
    with page.expect_file_chooser() as chooser:
        tap(page, "Add photos or scans")
    page.route("**/api/jobs/*", lambda _: None, times=1)  # the page hears no more of it
    with page.expect_request("**/api/jobs/*"):
        chooser.value.set_files([{"name": name, "mimeType": "image/jpeg", "buffer": b"?"} for name in "ABC"])
    page.reload()
    shows(page, "A: not a picture")
    shows(page, "reloaded before it sent B, C.")

    tap(page, "Save", exact=False)
    page.route("**/api/jobs/*", lambda _: None, times=1)
    with page.expect_request("**/api/jobs/*"):
        page.get_by_role("button", name="Save and use this deck").dblclick()
    catch_up(page)
    assert page.get_by_text("busy").count() == 0
    page.reload()
    shows(page, "My deck is ready")
    wait_for(lambda: party.view["settings"]["deck"].startswith("my-deck"))


def test_a_save_whose_answer_is_lost_is_followed_up_and_a_taken_name_is_explained(room, party, store):
    page = open_step(room, "save")
    page.get_by_label("Deck name").fill("Nobs")
    page.evaluate("""() => {
        const send = window.fetch;
        window.fetch = async (path, options) => {
            const answer = await send(path, options);
            if (path.includes("finish")) window.cut = true;
            if (window.cut) throw new TypeError("Failed to fetch");
            return answer;
        };
    }""")
    tap(page, "Save and use this deck")
    wait_for(lambda: party.view["settings"]["deck"].startswith("nobs-2"))
    page.evaluate("window.cut = false")
    shows(page, "Nobs (2) is ready")
    shows(page, "Another deck is called Nobs")


def test_the_list_of_decks_follows_a_save_a_deletion_and_the_hiding_of_nobs(room, party, store, home):
    page = open_step(room, "save")
    with page.expect_request("**/finish*"):
        tap(page, "Save and use this deck")
    visit(page, "#/decks")
    page.locator(".deck.chosen", has_text="My deck").wait_for()
    shows(page, "Teach the deck you own")
    key = party.view["settings"]["deck"]
    tap(page, "Use this deck: Nobs")
    stale = page.get_by_role("button", name="Use this deck: My deck")
    stale.wait_for()
    catch_up(page)
    Library(home).delete(key)
    press(stale)
    toasted(page, "no such deck")
    stale.wait_for(state="detached")
    assert party.view["settings"]["deck"] == "builtin"
    party.send("change_settings", hide_adult_games=True)
    shows(page, "The adult game is hidden")


def test_a_card_is_taken_for_the_back_when_asked_and_an_emptied_lesson_is_discarded(room, store):
    page = open_step(room, "save")
    tap(page, "Show it")
    give_photo(page, "Take or choose a photo", laid_out(OTHERS[:1]).photo)
    tap(page, "It's the back")
    assert (store.load().size, bool(store.load().back)) == (3, True)
    store.save(store.load().without(["c02", "c03", "c04"]))
    page.reload()
    tap(page, "Discard this lesson")
    tap(page, "Discard")
    assert store.load() == Lesson()
