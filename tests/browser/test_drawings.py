"""The replay and the gallery, on two phones."""

from xml.etree import ElementTree

from PIL import Image

from tests.browser.chromium import catch_up, tap, violations, visit
from tests.drawing.fingers import drawing, sightings

NAME = "<b>&Ann\uffff"


def test_a_drawing_is_replayed_after_its_round_and_saved_from_history(room, party):
    party.table._room.camera_works = True
    party.start("nobjects", [NAME, "Bo", "Cy"], boxed=True)
    party.send("roll")
    for seen in sightings(drawing()):
        party.table.post(seen)
    one, other = room.device(), room.device(reduced_motion="no-preference")
    one.get_by_role("button", name="Bo", exact=True).wait_for()
    assert one.locator("polyline").count() == 0
    party.send("guessed", name="Bo")
    for page in (one, other):
        page.get_by_role("img", name=f"By {NAME}").wait_for()
    assert (
        other.evaluate("getComputedStyle(document.querySelector('.easel polyline')).animationName") == "ink"
    )
    party.send("undo")
    catch_up(one)
    assert one.locator(".easel").count() == 0
    party.send("redo")

    for page, form in ((one, "SVG"), (other, "picture")):
        visit(page, "#/replay/1")
        tap(page, "Gallery")
        page.get_by_role("button", name=f"Replay By {NAME}").dblclick()
        with page.expect_download() as download:
            tap(page, f"Save as {form}")
        if form == "SVG":
            assert violations(page) == []
            assert "".join(ElementTree.parse(download.value.path()).getroot().itertext()) == "By <b>&Ann"
        else:
            with Image.open(download.value.path()) as picture:
                assert picture.convert("L").getextrema()[0] < 60
