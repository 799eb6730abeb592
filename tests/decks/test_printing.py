import json
import re
import shutil
import subprocess

import numpy as np
import pytest
from PIL import Image, ImageColor
from reportlab.lib.units import inch, mm

from companion.bench.stills_scoring import Label, Scorer
from companion.cli import main
from companion.decks.deck import load_deck
from companion.decks.kept import token_of
from companion.decks.palette import INKS
from companion.decks.references import load_references
from companion.errors import BadInputError
from companion.rules.nobs.board import Board, Placement
from companion.rules.nobs.cards import Card, Edge
from companion.rules.nobs.placing import Reason, judge
from companion.simulator.conditions import mixed_conditions
from companion.simulator.stills import still
from companion.workshop.printing import DEFAULT_SIZE_MM, PAPERS, Sheet, print_deck, print_table_card
from companion.workshop.rules_sheet import EXAMPLES
from companion.workshop.table_card import LIGHTS_IN_PLAY, OTHER_LIGHTS
from devtools.art.tubes import COLOURS
from hardware.gestures import BUTTONS
from hardware.signals import Light
from tests.decks.small_deck import picture, write_deck
from vision.cards import Recogniser
from vision.pictures import read_picture

needs_poppler = pytest.mark.skipif(not shutil.which("pdftoppm"), reason="needs pdftoppm (poppler-utils)")


def rasterise(pdf, dpi):
    subprocess.run(["pdftoppm", "-r", str(dpi), pdf, pdf.with_name("page")], check=True)
    return sorted(pdf.parent.glob("page-*.ppm"))


def words_of(pdf):
    """The text of each page."""
    text = subprocess.run(["pdftotext", "-", "-"], input=pdf, capture_output=True, check=True).stdout
    return [" ".join(page.split()) for page in text.decode().split("\f")[:-1]]


@pytest.fixture(scope="module")
def printed(tmp_path_factory):
    pdf = tmp_path_factory.mktemp("printed") / "deck.pdf"
    assert main(["deck", "print", "--out", str(pdf)]) == 0
    return pdf


def cut_out(pdf, pixels):
    """The cards of the built-in deck, printed with the default options."""
    sheet = Sheet(*PAPERS["a4"], DEFAULT_SIZE_MM * mm)
    scale, prefix = pixels / sheet.side, pdf.with_name("sheet")
    subprocess.run(["pdftoppm", "-r", str(scale * inch), "-l", "4", pdf, prefix], check=True)
    pages = [read_picture(path) for path in sorted(pdf.parent.glob("sheet-*"))]
    lefts = [round(sheet.x(column) * scale) for column in range(sheet.columns)]
    tops = [round((sheet.height - sheet.y(row)) * scale) for row in range(sheet.rows)]
    cuts = (page[y : y + pixels, x : x + pixels] for page in pages for y in tops for x in lefts)
    return {card.id: cut.copy() for card, cut in zip(load_deck(None).cards, cuts, strict=False)}


@pytest.fixture(scope="module")
def new_cards(printed):
    return cut_out(printed, 200)


def extent(page, colour):
    """Left, top, right and bottom of all that is printed in this colour."""
    with Image.open(page) as image:
        rows, columns = np.nonzero(np.abs(np.asarray(image, int) - colour).max(axis=2) < 40)
    return np.array([columns.min(), rows.min(), columns.max() + 1, rows.max() + 1])


@needs_poppler
def test_scanning_the_printed_pages_gives_exactly_the_74_cards(printed, capsys):
    pages = rasterise(printed, 70)
    capsys.readouterr()
    assert main(["scan", *map(str, pages), "--json"]) == 0
    found = [json.loads(line)["cards"] for line in capsys.readouterr().out.splitlines()]
    assert [len(cards) for cards in found] == [20, 20, 20, 14, 0, 0]
    assert all(card["sure"] for cards in found for card in cards)
    seen = {(card["id"], card["rotation"]) for cards in found for card in cards}
    assert seen == {(card.id, 0) for card in load_deck(None).cards}


def test_the_built_in_pictures_are_still_those_of_release_1():
    """Decks that it printed are read against them, and its games name their pictures by this token."""
    assert token_of(load_deck(None)) == "e3ad11a1ce6e5a6e"


@needs_poppler
def test_prints_with_and_without_corner_marks_read_surely_on_a_table(new_cards, tmp_path, monkeypatch):
    monkeypatch.setattr("companion.workshop.printing.draw_corner_marks", lambda *_: None)
    (tmp_path / "old.pdf").write_bytes(print_deck(load_deck(None)))
    old_cards = cut_out(tmp_path / "old.pdf", 200)
    assert corner_inks(old_cards["c27"]) == set()
    references = load_references(None)
    for prints in (old_cards, new_cards), (new_cards, old_cards):
        mixed = {card_id: prints[index % 2][card_id] for index, card_id in enumerate(old_cards)}
        image, truth = still(mixed, mixed_conditions(1), 1, len(mixed))
        labels = [Label(each.center, each.side, each.id, (each.rotation,), each.cell) for each in truth]
        tally = Scorer(references).tally(Recogniser(references).scan(image), labels)
        assert tally.counts["right"] == tally.cards == 74, tally


def corner_inks(card):
    """The colours in the strip that a tight fan shows: a tenth of the card, above any connector."""
    strip = card[: len(card) * 31 // 100, : len(card) // 10, ::-1].astype(int)
    near = {edge: np.abs(strip - ImageColor.getrgb(ink)).max(axis=2) < 40 for edge, ink in INKS.items()}
    return {edge for edge in COLOURS if near[edge].any()}


@needs_poppler
def test_a_fanned_hand_shows_the_colours_of_every_card(new_cards):
    for card in load_deck(None).cards:
        shown = corner_inks(new_cards[card.id])
        if Edge.WILD in card.edges:
            assert {Edge.GREEN, Edge.ORANGE} <= shown, card.id  # the star's tips are too fine to count
        else:
            assert shown == set(card.edges) - {Edge.BLANK}, card.id


def test_a_copy_of_the_deck_gets_corner_marks_and_other_art_does_not(tmp_path, monkeypatch):
    marked = []
    monkeypatch.setattr("companion.workshop.printing.draw_corner_marks", lambda *each: marked.append(each))
    monkeypatch.setattr("companion.workshop.printing._picture", lambda *_: Image.new("RGB", (8, 8)))
    folder = shutil.copytree(load_deck(None).folder, tmp_path / "copy")
    print_deck(load_deck(folder))
    assert len(marked) == 74
    (folder / "c01.png").write_bytes(picture())
    print_deck(load_deck(folder))
    assert len(marked) == 74


@pytest.mark.parametrize(
    ("caption", "reason"),
    list(zip(EXAMPLES, (None, None, Reason.COLOUR_MISMATCH, Reason.CONNECTOR_ON_BLANK), strict=True)),
)
def test_the_rules_agree_with_the_diagram(caption, reason):
    board = Board()
    for column, (kind, left, right) in enumerate(EXAMPLES[caption]):
        laid = Placement(Card(str(column), kind, (Edge.BLANK, right, Edge.BLANK, left)), (column, 0), 0)
        verdict = judge(board, laid)
        assert verdict.legal or column == len(EXAMPLES[caption]) - 1
        board = board.place(laid)
    assert (reason in verdict.reasons) if caption.startswith("Foul") else verdict.legal
    assert reason or bool(board.open_cells()) == caption.startswith("Open")


@needs_poppler
def test_the_rules_tell_of_the_box_and_the_table_card_follows(printed):
    *_, rules, table_card = words_of(printed.read_bytes())
    for words in "Blue balls", "corner marks", "Red: a foul", "Yes, to a question", "1.5 s":
        assert words in rules
    assert [table_card] == words_of(print_table_card())


@needs_poppler
@pytest.mark.parametrize("paper", PAPERS)
def test_the_table_card_is_one_page_that_a_family_can_keep_out(tmp_path, paper):
    assert main(["deck", "print", "--table-card", "--paper", paper, "--out", str(tmp_path / "card.pdf")]) == 0
    (words,) = words_of((tmp_path / "card.pdf").read_bytes())
    assert all(button.replace("_", " ").upper() in words for button in BUTTONS)
    assert not re.search(r"(?i)\b(nobs?|balls|shaft|chode|asshole)\b", words)
    assert {*LIGHTS_IN_PLAY, *OTHER_LIGHTS} == set(Light) - {Light.OFF}


@needs_poppler
@pytest.mark.parametrize(("paper", "page_mm", "size"), [("a4", (210, 297), 45), ("Letter", (216, 279), 38.5)])
def test_cards_are_true_to_size_and_their_backs_lie_behind_them(tmp_path, paper, page_mm, size):
    folder = write_deck(tmp_path / "deck")
    for name, colour in {"a": "red", "b": "red", "z": "blue"}.items():
        Image.new("RGB", (64, 64), colour).save(folder / f"{name}.png")
    (folder / "deck.toml").write_bytes(b'back = "z.png"\n' + (folder / "deck.toml").read_bytes())
    (tmp_path / "deck.pdf").write_bytes(print_deck(load_deck(folder), paper, size, backs=True))
    pixels_per_mm = 2.5
    fronts, backs, _rules, _blank, _table_card = rasterise(tmp_path / "deck.pdf", pixels_per_mm * 25.4)
    with Image.open(fronts) as page:
        assert np.array(page.size) / pixels_per_mm == pytest.approx(page_mm, abs=1)
    left, top, right, bottom = extent(fronts, (255, 0, 0)) / pixels_per_mm
    assert (right - left, bottom - top) == pytest.approx((3 * size, size), abs=1)
    bleed = 1.5
    mirrored = page_mm[0] - right - bleed, top - bleed, page_mm[0] - left + bleed, bottom + bleed
    assert extent(backs, (0, 0, 255)) / pixels_per_mm == pytest.approx(mirrored, abs=1)


@pytest.mark.parametrize(
    "options", [{"size_mm": 5}, {"size_mm": 300}, {"size_mm": float("nan")}, {"paper": "a3"}]
)
def test_impossible_options_are_refused(options):
    with pytest.raises(BadInputError, match=r"^(size|paper): "):
        print_deck(load_deck(None), **options)


def test_a_failed_print_leaves_an_earlier_file_alone(tmp_path, capsys):
    folder = write_deck(tmp_path / "deck", {"b.png": picture()[:90]})
    (tmp_path / "deck.pdf").write_text("earlier")
    assert main(["deck", "print", "--deck", str(folder), "--out", str(tmp_path / "deck.pdf")]) == 2
    assert "card b" in capsys.readouterr().err
    assert (tmp_path / "deck.pdf").read_text() == "earlier"
