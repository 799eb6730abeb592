import errno
import io
import os
import random
import stat
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image

from companion.decks import archive, deck
from companion.decks.library import MAX_REMEMBERED, Library
from companion.errors import BadInputError
from tests.decks.small_deck import edited, files, picture, write_deck


@pytest.fixture
def library(home):
    return Library(home)


@pytest.fixture
def key(library, tmp_path):
    return library.add(write_deck(tmp_path / "source"))


def zipped(entries, method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as bundle:
        for name, content in entries.items():
            bundle.writestr(name, content)
    return file.getvalue()


def everything_in(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def names(library):
    return [summary.name for summary in library.list()]


def link(name):
    entry = zipfile.ZipInfo(name)
    entry.external_attr = (stat.S_IFLNK | 0o777) << 16
    return entry


def huge_picture():
    file = io.BytesIO()
    Image.new("1", (4100, 4100)).save(file, "PNG")
    return file.getvalue()


def test_listing_an_empty_home_gives_the_built_in_deck_and_writes_nothing(library, home):
    assert [(each.key, each.size) for each in library.list()] == [("builtin", 74)]
    assert not home.exists()


def test_add_rename_and_delete(library, key, home, tmp_path):
    second = library.add(tmp_path / "source")
    assert names(Library(home)) == ["Nobs", "Café", "Café (2)"]
    library.rename(second, "  Attic   box ")
    assert names(library) == ["Nobs", "Attic box", "Café"]
    assert library.get(second).cards == library.get(key).cards
    library.delete(key)
    assert [path.name for path in (home / "decks").iterdir()] == [second]
    assert library.add(tmp_path / "source") != key


def test_the_built_in_deck_stays(library):
    with pytest.raises(BadInputError, match="cannot be deleted"):
        library.delete("builtin")
    with pytest.raises(BadInputError, match="cannot be renamed"):
        library.rename("builtin", "Mine")


@pytest.mark.parametrize("wrong", ["", ".", "..", "../source", "gone"])
def test_only_a_key_names_a_deck(library, key, wrong):
    with pytest.raises(BadInputError, match="no such deck"):
        library.delete(wrong)


def test_a_deck_from_a_newer_release_is_listed_but_left_untouched(library, key):
    path = library.get(key).folder / "deck.toml"
    path.write_text("format = 2")
    assert "format 2 is newer" in library.list()[1].problem
    with pytest.raises(BadInputError, match="newer"):
        library.rename(key, "Other")
    assert path.read_text() == "format = 2"


def test_large_and_unusual_pictures_are_stored_small_enough_for_phones(library, tmp_path):
    changes = {"a.png": picture(size=(1500, 1400)), "b.png": picture(kind="TIFF")}
    stored = library.get(library.add(write_deck(tmp_path / "big", changes)))
    with Image.open(stored.picture("a")) as first, Image.open(stored.picture("b")) as second:
        assert (first.size, first.format, second.format) == ((512, 512), "JPEG", "JPEG")


def test_export_then_import_changes_nothing_and_keeps_remembered_pictures(library, key, tmp_path):
    library.remember(key, "b", picture("red"))
    exported = library.export_zip(key)
    other = Library(tmp_path / "other")
    imported = other.import_zip(exported)
    assert other.export_zip(imported) == exported
    assert other.get(imported).pictures["b"][1].read_bytes() == picture("red")


def test_remembered_pictures_are_capped_and_can_be_forgotten(library):
    shown = [picture(size=(50 + index,) * 2) for index in range(MAX_REMEMBERED + 2)]
    for content in shown:
        library.remember("builtin", "c07", content)
    assert [path.read_bytes() for path in library.get("builtin").pictures["c07"][1:]] == shown[2:]
    assert names(library) == ["Nobs"]
    assert library.forget("builtin") == MAX_REMEMBERED
    assert len(library.get("builtin").pictures["c07"]) == 1


def test_only_a_real_picture_of_a_real_card_is_remembered(library, key):
    with pytest.raises(BadInputError, match="no card z"):
        library.remember(key, "z", picture())
    with pytest.raises(BadInputError, match="not a picture"):
        library.remember(key, "a", b"hello")
    library.remember(key, "a", picture("red"))
    assert [reference.id for reference in library.references(key)] == ["a", "a", "b"]


@pytest.mark.parametrize("prefix", ["My deck/", "a/b/", "My deck\\"])
def test_a_zipped_folder_imports_with_its_litter_left_out(library, prefix):
    entries = {prefix + name: content for name, content in files().items()}
    litter = {f"__MACOSX/{prefix}._deck.toml": b"x", f"{prefix}Thumbs.db": b"x"}
    folder = library.get(library.import_zip(zipped(entries | litter))).folder
    assert sorted(path.name for path in folder.iterdir()) == ["a.png", "b.png", "deck.toml"]


BAD_ZIPS = {
    "escape": (lambda: zipped(files() | {"../../evil.png": b"x"}), "points outside"),
    "windows escape": (lambda: zipped(files() | {"..\\evil.png": b"x"}), "points outside"),
    "absolute": (lambda: zipped(files() | {"/evil.png": b"x"}), "points outside"),
    "drive": (lambda: zipped(files() | {"C:evil.png": b"x"}), "points outside"),
    "link": (lambda: zipped(files() | {link("c.png"): b"../.."}), "points outside"),
    "escape by deck.toml": (
        lambda: zipped(files() | edited("b.png", "../b.png")),
        "inside the deck's folder",
    ),
    "long name": (lambda: zipped(files() | {"x" * 300 + ".png": b"x"}), "not a usable file name"),
    "file and folder": (lambda: zipped(files() | {"a.png/c.png": b"x"}), "same name"),
    "bomb": (lambda: zipped(files() | {"c.png": bytes(3 * 2**20)}), "unpacks to more than"),
    "many files": (lambda: zipped(files() | {f"{n}.png": b"" for n in range(60)}), "more than 50 files"),
    "huge picture": (lambda: zipped(files() | {"b.png": huge_picture()}), "b.png is over the limit"),
    "not a picture": (lambda: zipped(files() | {"b.png": b"<svg/>"}), r"b\.png: not a picture.*card b"),
    "bad card": (lambda: zipped(files() | edited("cyan", "teal")), r"deck\.toml: card b: edges"),
    "no deck": (lambda: zipped({"a.png": picture()}), r"no deck\.toml"),
    "two decks": (lambda: zipped(files() | {"x/deck.toml": b""}), "more than one deck"),
    "bzip2": (lambda: zipped(files(), zipfile.ZIP_BZIP2), "compressed in an unusual way"),
    "truncated": (lambda: zipped(files())[:-40], "not a zip"),
    "empty": (lambda: b"", "not a zip"),
}


@pytest.mark.parametrize(("make", "message"), BAD_ZIPS.values(), ids=BAD_ZIPS)
def test_a_bad_zip_is_refused_and_changes_nothing(library, key, tmp_path, monkeypatch, make, message):
    monkeypatch.setattr(archive, "MAX_UNPACKED_BYTES", 2 * 2**20)
    monkeypatch.setattr(archive, "MAX_FILES", 50)
    before = everything_in(tmp_path)
    with pytest.raises(BadInputError, match=rf"^gift\.zip: .*{message}"):
        library.import_zip(make(), "gift.zip")
    assert everything_in(tmp_path) == before


def test_a_zip_damaged_anywhere_is_refused_or_read_whole(library):
    chance, good = random.Random(1), zipped(files())
    refused = 0
    for _ in range(90):
        damaged = bytearray(good)
        damaged[chance.randrange(len(good))] = chance.randrange(256)
        try:
            key = library.import_zip(bytes(damaged))
        except BadInputError:
            refused += 1
        else:
            assert library.get(key).picture("b").read_bytes() == files()["b.png"]
            library.delete(key)
    assert refused > 30


def test_a_full_disk_leaves_no_half_deck(library, key, tmp_path, monkeypatch):
    write = deck.write_durably

    def fill_up(path, content):
        if path.name == "deck.toml":
            raise OSError(errno.ENOSPC, "No space left on device")
        write(path, content)

    monkeypatch.setattr(deck, "write_durably", fill_up)
    before = everything_in(tmp_path)
    with pytest.raises(OSError, match="No space"):
        library.import_zip(zipped(files()))
    assert everything_in(tmp_path) == before


def test_a_draft_left_by_a_power_cut_is_hidden_and_later_swept(library, key, home):
    draft = write_deck(home / "decks" / ".draft-old")
    assert names(library) == ["Nobs", "Café"]
    os.utime(draft, (0, 0))
    library.delete(key)
    assert not draft.exists()


def test_imports_side_by_side_all_arrive_whole(home):
    with ThreadPoolExecutor(4) as pool:
        keys = set(pool.map(lambda _: Library(home).import_zip(zipped(files())), range(8)))
    assert len(keys) == 8
    assert {each.key for each in Library(home).list() if each.size == 3} == keys
