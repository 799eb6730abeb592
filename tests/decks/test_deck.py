import pickle
import subprocess
import sys
import unicodedata

import pytest

from companion.decks.deck import load_deck, save_deck
from companion.decks.manifest import DeckError
from companion.decks.references import load_references
from companion.errors import BadInputError
from companion.rules.nobs.cards import Action, Card, Edge, Kind
from tests.decks.small_deck import MANIFEST, edited, picture, write_deck

CARDS = (
    Card("a", Kind.BALLS, (Edge.PINK, Edge.BLANK, Edge.BLANK, Edge.BLANK), copies=2),
    Card("b", Kind.SHAFT, (Edge.PINK, Edge.BLANK, Edge.CYAN, Edge.BLANK), Action.ALL_DRAW, "Zoë"),
)
AS_TYPED = {
    "clean": {},
    "bom and crlf": {"deck.toml": MANIFEST.replace("\n", "\r\n").encode("utf-8-sig")},
    "utf-16": {"deck.toml": MANIFEST.encode("utf-16")},
    "windows-1252": {"deck.toml": MANIFEST.encode("cp1252")},
    "a comment in another code page": {
        "deck.toml": "# Моя колода\n".encode("cp1251") + MANIFEST.encode("cp1252")
    },
    "decomposed accents": {"deck.toml": unicodedata.normalize("NFD", MANIFEST).encode()},
    "code fence": {"deck.toml": f"```toml\n{MANIFEST}```\n".encode()},
    "capitals and spaces": edited('"pink"', '"Pink "'),
    "white": edited('"blank"', '"WHITE"'),
    "none": edited('"blank"', '"none"'),
    "action in words": edited("all-draw", "All draw"),
    "field case": edited("kind =", "Kind ="),
    "table case": edited('[[cards]]\nid = "b"', '[[Cards]]\nid = "b"'),
    "curly quotes": edited('"balls"', "\u201cballs\u201d"),
    "edges as text": edited('["pink", "blank", "cyan", "blank"]', '"pink, blank, cyan, blank"'),
    "quoted number": edited("copies = 2", 'copies = "2"'),
    "own field": edited("copies = 2", 'copies = 2\nnotes = "bent corner"'),
    "no format": edited("format = 1", ""),
    "no image field": edited('image = "a.png"', ""),
    "picture case": {"a.png": None, "A.PNG": picture()},
    "windows path": edited('"b.png"', '"art\\b.png"') | {"b.png": None, "Art/b.png": picture()},
    "notepad's name": {"deck.toml": None, "Deck.toml.txt": MANIFEST.encode()},
}
BROKEN = [
    (edited('"cyan"', '"blue"'), 'card b: edges: "blue" is not one of pink, green, orange, cyan, wild'),
    (edited(', "cyan"', ""), "card b: edges: must list four"),
    (edited('kind = "shaft"', ""), "card b: kind: missing"),
    (edited('"shaft"', "[1]"), "card b: kind: must be text"),
    (edited("all-draw", "dance"), 'card b: action: "dance" is not one of'),
    (edited("action", "acton"), "card b: acton: no such field; did you mean action"),
    (edited("copies = 2", "copies = 0"), "card a: copies: must be a whole number"),
    (edited("copies = 2", "copies = true"), "card a: copies: must be a whole number"),
    (edited("copies = 2", "copies = 9999"), "10000 cards counting copies, but the limit is 1000"),
    (edited('id = "b"', 'id = "a"'), "card a: id: used twice"),
    (edited('id = "b"', ""), "card number 2: id: missing"),
    (edited("Zoë", "Z" * 81), "card b: name: longer than 80"),
    (edited('"b.png"', '"../b.png"'), "card b: image: ../b.png must be a file inside"),
    (edited('"b.png"', '"/b.png"'), "card b: image: /b.png must be a file inside"),
    (edited("format = 1", 'format = 1\nback = "z.png"'), "back: no file z.png"),
    (edited("format = 1", "format = 2"), "format 2 is newer"),
    (edited('"balls"', "balls"), "not valid TOML: .*line 6"),
    *(
        (
            {"deck.toml": MANIFEST.replace("Café", "A").replace("Zoë", name).encode(page)},
            f'it may be {page} ."{name}".; save it as UTF-8',
        )
        for name, page in (("Колода", "cp1251"), ("Τράπουλα", "cp1253"), ("デッキ", "cp932"))
    ),
    ({"b.png": None}, "card b: image: no file b.png"),
    ({"deck.toml": b""}, "no cards"),
    ({"deck.toml": b"a = " + b"[" * 5000}, "not valid TOML"),
    ({"deck.toml": picture()}, "not (a )?text"),
    ({"deck.toml": b"#" * 600_000}, "larger than the limit of 512 KB"),
]


@pytest.mark.parametrize("changes", AS_TYPED.values(), ids=AS_TYPED)
def test_a_deck_reads_the_same_however_it_was_typed(tmp_path, changes):
    deck = load_deck(write_deck(tmp_path, changes))
    assert (deck.name, deck.cards, deck.size) == ("Café", CARDS, 3)
    assert [deck.picture(card.id).name.lower() for card in deck.cards] == ["a.png", "b.png"]


@pytest.mark.parametrize(("changes", "message"), BROKEN, ids=[message for _, message in BROKEN])
def test_an_error_names_the_file_card_and_field(tmp_path, changes, message):
    with pytest.raises(BadInputError, match=f"deck.toml: {message}"):
        load_deck(write_deck(tmp_path, changes))


def test_every_broken_card_is_reported_even_from_a_child_process(tmp_path):
    with pytest.raises(DeckError) as caught:
        load_deck(write_deck(tmp_path, edited('"pink"', '"pnk"')))
    error = pickle.loads(pickle.dumps(caught.value))
    assert [problem.split(": ")[1] for problem in error.problems] == ["card a", "card b"]
    assert "and 1 more" in str(error)


def test_a_missing_or_empty_folder_is_named(tmp_path):
    with pytest.raises(BadInputError, match="gone: no such folder"):
        load_deck(tmp_path / "gone")
    with pytest.raises(BadInputError, match=r"no deck\.toml and no pictures"):
        load_references(tmp_path)


def test_a_saved_deck_loads_unchanged_whatever_its_ids(tmp_path):
    ids = ["../x", "X", "x", "back", 'a "b" \\ 猫']
    cards = tuple(Card(card_id, Kind.HEAD, CARDS[0].edges, name="back\\slash") for card_id in ids)
    pictures = {card_id: picture(size=(40 + index,) * 2) for index, card_id in enumerate(ids)}
    save_deck(tmp_path / "deck", 'The "best"', cards, pictures, back=picture("navy"))
    deck = load_deck(tmp_path / "deck")
    assert (deck.name, deck.cards) == ('The "best"', cards)
    assert {card_id: deck.picture(card_id).read_bytes() for card_id in ids} == pictures
    assert deck.back.read_bytes() == picture("navy")
    assert [path.name for path in tmp_path.iterdir()] == ["deck"]


def test_references_carry_meanings_extra_pictures_and_the_back(tmp_path):
    text = 'back = "z.png"\n' + MANIFEST + 'more_images = ["b2.jpg"]\n'
    extras = {"z.png": picture("navy"), "b2.jpg": picture(size=(600, 570), kind="JPEG")}
    references = load_references(write_deck(tmp_path, {"deck.toml": text.encode(), **extras}))
    assert [(each.id, each.ignored) for each in references] == [
        ("a", False),
        ("b", False),
        ("b", False),
        ("(back)", True),
    ]
    assert references[1].meanings[1] == CARDS[1].meaning(90)
    assert references[2].image.shape == (256, 256, 3)


def test_a_bare_folder_of_pictures_is_a_deck_for_scanning(tmp_path):
    write_deck(tmp_path, {"deck.toml": None, "._a.png": b"litter", "notes.txt": b"hello"})
    assert [(each.id, each.meanings) for each in load_references(tmp_path)] == [("a", None), ("b", None)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "empty"), (picture()[:90], "truncated"), (picture(size=(64, 100)), "not square")],
    ids=["empty", "truncated", "oblong"],
)
def test_a_bad_picture_names_its_card(tmp_path, content, cause):
    with pytest.raises(BadInputError, match=rf"b\.png: .*{cause}.*\(card b\)"):
        load_references(write_deck(tmp_path, {"b.png": content}))


def test_loading_a_deck_needs_no_opencv():
    script = "import sys, companion.decks.deck as d; d.load_deck(None); sys.exit('cv2' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
