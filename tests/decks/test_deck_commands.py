import io
import json
import shutil

import pytest
from PIL import Image, ImageEnhance

from companion.cli import main
from companion.decks.deck import load_deck
from companion.store.settings import load_settings
from tests.decks.small_deck import edited, picture, write_deck


@pytest.fixture
def run(capsys):
    def run(*arguments, status=0):
        assert main(["deck", *map(str, arguments)]) == status
        return capsys.readouterr()

    return run


def warnings_about(run, folder):
    return json.loads(run("check", folder, "--json").out)["warnings"]


def look_alikes(run, folder):
    return [warning for warning in warnings_about(run, folder) if "look" in warning]


def test_a_deck_is_imported_chosen_renamed_exported_and_deleted(run, tmp_path, home):
    run("import", write_deck(tmp_path / "source"))
    run("choose", "café")
    run("rename", "Café", "Attic")
    listed = [json.loads(line) for line in run("list", "--json").out.splitlines()]
    assert [(deck["name"], deck["chosen"]) for deck in listed] == [("Nobs", False), ("Attic", True)]
    run("export", listed[1]["key"], "--out", tmp_path / "attic.zip")
    run("delete", "attic")
    assert load_settings(home).deck == "builtin"
    assert "Added Attic, 3 cards" in run("import", tmp_path / "attic.zip").out
    assert "Attic, 3 cards" in run("list").out
    assert "forgotten: 0" in run("forget", "Attic").out


def test_commands_take_a_folder_a_name_or_a_key_and_default_to_the_chosen_deck(run, tmp_path, home):
    def printed(*deck):
        return run("print", "--out", tmp_path / "deck.pdf", *deck).out.split()[1]

    def checked(*deck):
        return json.loads(run("check", "--json", *deck).out)["name"]

    folder = write_deck(tmp_path / "source")
    key = run("import", folder).out.split()[-1]
    assert [printed("--deck", each) for each in (folder, "CAFÉ", key)] == ["3"] * 3
    assert printed() == "74"
    run("choose", key)
    assert (printed(), checked(), checked("café")) == ("3", "Café", "Café")
    assert printed("--deck", "builtin") == "74"
    assert "Cafe: no such folder or deck; there is Nobs, Café" in run("check", "Cafe", status=2).err
    shutil.rmtree(home / "decks" / key)
    assert f"{key}: no such deck; give --deck" in run("check", status=2).err
    assert checked(folder) == "Café"


def test_mistakes_get_one_line(run, tmp_path):
    assert run("choose", "Other", status=2).err == "companion: Other: no such deck; there is Nobs\n"
    assert "gone.zip: No such file" in run("import", tmp_path / "gone.zip", status=2).err


def test_help_lists_learn(run):
    assert "  learn " in run().out


def test_check_lists_every_error(run, tmp_path):
    result = run("check", write_deck(tmp_path, edited('"pink"', '"pnk"')), status=2)
    assert [line.split(": ")[1:3] for line in result.out.splitlines()] == [
        ["card a", "edges"],
        ["card b", "edges"],
    ]
    assert len(result.err.splitlines()) == 1


def test_check_lists_every_bad_picture(run, tmp_path):
    folder = write_deck(tmp_path, {"a.png": b"", "b.png": b"text"})
    errors = json.loads(run("check", "--deck", folder, "--json", status=2).out)["errors"]
    assert [error[-8:] for error in errors] == ["(card a)", "(card b)"]


def test_check_warns_of_counts_and_odd_edges_without_failing(run, tmp_path):
    warnings = warnings_about(run, write_deck(tmp_path, edited('"cyan"', '"blank"')))
    assert "Cards of kind balls: 2, where the rulebook has 16." in warnings
    assert "There is no Wild Head." in warnings
    assert "Card b: A shaft has connectors on two edges or more, and this has one." in warnings
    assert not any("8-Ball" in warning or "look" in warning for warning in warnings)


def test_check_names_a_card_photographed_twice_and_given_two_meanings(run, tmp_path):
    original, again = load_deck(None).picture("c45"), io.BytesIO()
    with Image.open(original) as card:
        askew = card.convert("RGB").rotate(90, translate=(9, -8), fillcolor="white").resize((150, 150))
    ImageEnhance.Brightness(askew).enhance(0.9).save(again, "JPEG", quality=60)
    folder = write_deck(tmp_path, {"a.png": original.read_bytes(), "b.png": again.getvalue()})
    assert look_alikes(run, folder) in (
        ["Cards a and b mean different things but look too alike (with b turned 90 degrees)."],
        ["Cards b and a mean different things but look too alike (with a turned 270 degrees)."],
    )


def test_check_names_a_card_whose_two_ends_look_alike(run, tmp_path):
    folder = write_deck(tmp_path, {"b.png": picture("#ff1493", "#f81a8c")})
    assert look_alikes(run, folder) == [
        "Card b looks too much the same turned 180 degrees, but its edges change."
    ]


def test_cards_that_mean_the_same_may_look_the_same(run, tmp_path):
    shaft = 'kind = "shaft"\nedges = ["pink", "blank", "cyan", "blank"]\naction = "all-draw"'
    twin = edited(shaft, 'kind = "balls"\nedges = ["pink", "blank", "blank", "blank"]')
    assert look_alikes(run, write_deck(tmp_path, twin | {"b.png": picture()})) == []
