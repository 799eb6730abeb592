import json

import pytest
from PIL import Image

from companion.cli import main
from companion.decks.deck import load_deck
from companion.decks.references import load_references
from companion.simulator.conditions import Conditions
from companion.simulator.stills import still
from tests.teaching.photos import FEW, OTHERS, SIZE, deck, families, jpeg, laid_out, true_families
from vision.cards import Recogniser


@pytest.fixture
def photo(tmp_path):
    path = tmp_path / "première série.JPG"
    path.write_bytes(jpeg(laid_out().photo))
    return path


def learn(*arguments):
    return main(["deck", "learn", *map(str, arguments)])


def test_a_learnt_deck_loads_and_reads_a_board_of_touching_cards(photo, tmp_path, capsys):
    sideways = Image.fromarray(laid_out(OTHERS).photo[..., ::-1]).transpose(Image.Transpose.ROTATE_90)
    exif = Image.Exif()
    exif[0x0112] = 6
    sideways.save(tmp_path / "phone.jpg", exif=exif, quality=92)

    assert learn(photo, tmp_path / "phone.jpg", "--out", tmp_path / "Mine", "--json") == 0

    first, second, summary = map(json.loads, capsys.readouterr().out.splitlines())
    assert (first["cards"], second["cards"], summary["cards"]) == (8, 4, 12)
    assert any("rulebook has 46" in warning for warning in summary["warnings"])
    learnt = load_deck(tmp_path / "Mine")
    assert (learnt.name, families(learnt.cards)) == ("Mine", true_families(FEW + OTHERS))

    board, truth = still(
        {each: deck().pictures[each] for each in FEW}, Conditions(card_pixels=70), 1, 5, SIZE
    )
    cards = {card.id: card for card in (*learnt.cards, *deck().cards)}
    seen = [sighting.readings[0] for sighting in Recogniser(load_references(learnt.folder)).scan(board)]
    meanings = [sorted(str(cards[each.id].meaning(each.rotation)) for each in lot) for lot in (seen, truth)]
    assert meanings[0] == meanings[1]


@pytest.mark.parametrize("content", [None, b"", b"not a picture"])
def test_a_bad_photo_gives_one_line_and_no_deck(content, tmp_path, capsys):
    if content is not None:
        (tmp_path / "bad.jpg").write_bytes(content)
    assert learn(tmp_path / "bad.jpg", "--out", tmp_path / "deck") == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert "bad.jpg" in line
    assert not (tmp_path / "deck").exists()


@pytest.mark.parametrize("name", ["deck.toml", "C01.jpg"])
def test_nothing_is_overwritten(name, photo, tmp_path, capsys):
    (tmp_path / name).write_text("mine")
    assert learn(photo, "--out", tmp_path) == 2
    assert name in capsys.readouterr().err
    assert (tmp_path / name).read_text() == "mine"
