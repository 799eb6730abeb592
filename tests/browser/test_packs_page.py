from companion.workshop.packs import PackShelf
from tests.browser.chromium import SMALLEST, tap, violations
from tests.waiting import wait_for

WORDS = ["čaj", "pes", "les", "ryba", "strom", "<b>auto</b>"]


def test_a_pack_is_previewed_mended_added_and_deleted(room, party):
    page = room.device("owner", "#/packs", size=SMALLEST)
    page.get_by_label("Or type them here").fill("Tent,easy\nBoot,tricky\nMap,easy")
    assert violations(page) == []
    tap(page, "Preview")
    page.get_by_role("alert").get_by_text('row 2: "tricky" is not a level').wait_for()
    assert page.get_by_role("button", name="Add this pack").is_disabled()
    tap(page, "Back")
    assert "Boot,tricky" in page.get_by_label("Or type them here").input_value()

    with page.expect_file_chooser() as chooser:
        tap(page, "Choose a file")
    saved = "".join(f"{word};1\r\n" for word in WORDS).encode("cp1250")
    chooser.value.set_files({"name": "Slova.csv", "mimeType": "text/csv", "buffer": saved})
    page.get_by_label("Encoding").select_option("cp1252")
    page.get_by_text("èaj").first.wait_for()
    page.get_by_label("Encoding").select_option("cp1250")
    page.get_by_text(" · ".join(WORDS)).wait_for()
    assert violations(page) == []
    page.get_by_label("Name", exact=True).fill("Česká slova")
    tap(page, "Add this pack")
    page.get_by_role("listitem").filter(has_text="Česká slova").get_by_text("In use").wait_for()
    key = party.view["settings"]["word_pack"]

    tap(page, "Use Everyday things")
    wait_for(lambda: party.view["settings"]["word_pack"] == "builtin")
    assert key in [pack["key"] for pack in PackShelf(party.table.home).overview()["packs"]]
    tap(page, "Delete Česká slova")
    tap(page, "Delete")
    wait_for(lambda: len(PackShelf(party.table.home).overview()["packs"]) == 1)
    page.get_by_role("listitem").filter(has_text="Česká slova").wait_for(state="detached")


def test_an_unclear_table_is_asked_about(room):
    page = room.device("owner", "#/packs", size=SMALLEST)
    rows = [f"sana {number};{'helppo' if number < 6 else 'vaikea'};huom {number}" for number in range(12)]
    page.get_by_label("Or type them here").fill("\n".join(["Sana;Taso;Huomautus", *rows]))
    tap(page, "Preview")
    page.get_by_text("What is in each column?").wait_for()
    assert violations(page) == []
    table, buttons = (page.locator(each).bounding_box() for each in (".file-top", "main .row.fill"))
    assert buttons["y"] >= table["y"] + table["height"]
    page.get_by_label("Column 3").select_option(label="Leave out")
    page.get_by_label("Column 2").select_option(label="Level")
    page.get_by_label("Easy is called").select_option("helppo")
    page.get_by_label("Hard is called").select_option("vaikea")
    page.get_by_text("Hard: 6 concepts on 1 card").wait_for()
    page.get_by_text("too small for a whole game").wait_for()
    tap(page, "Add this pack")
    with page.expect_download() as download:
        tap(page, "Export Your words")
    assert "hard,sana 11" in download.value.path().read_text("utf-8")
