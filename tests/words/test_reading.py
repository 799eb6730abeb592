import random
import unicodedata

import pytest

from companion.errors import BadInputError
from companion.words.reading import read_words
from tests.words.languages import LISTS

EASY = ("Café", "Ice cream", "Dog", "Hard hat", "Deck", "Cat's eye")
HARD = ("Bär", "Salt, pepper", "Oven", "Red", "Yo-yo", "Well")
TOP = ("Echo", "Luck", "=Fear", "Word", "Idea", "1984")
WANTED = {"easy": EASY, "hard": HARD, "challenging": TOP}
PAIRS = [(concept, level) for level, concepts in WANTED.items() for concept in concepts]


def table(rows, separator=","):
    quoted = ([f'"{cell}"' if separator in cell else cell for cell in row] for row in rows)
    return "".join(f"{separator.join(row)}\n" for row in quoted)


def relabelled(*labels):
    names = dict(zip(WANTED, labels, strict=True))
    return [(concept, names[level]) for concept, level in PAIRS]


def under_headings(heading, item="{}"):
    sections = ([heading(level), *map(item.format, concepts), ""] for level, concepts in WANTED.items())
    return "\n".join(line for section in sections for line in section)


def read(text):
    return read_words(text if isinstance(text, bytes) else text.encode(), "mine.csv")


CSV = table([("word", "level"), *PAIRS])
SAME_WORDS = {
    "commas": CSV,
    "semicolons": table([("word", "level"), *PAIRS], ";"),
    "tabs": table([("word", "level"), *PAIRS], "\t"),
    "sep line": "sep=;\n" + table(PAIRS, ";"),
    "bom and crlf": CSV.replace("\n", "\r\n").encode("utf-8-sig"),
    "old mac": CSV.replace("\n", "\r").encode("mac-roman"),
    "windows-1252": CSV.encode("cp1252"),
    "utf-16": table(PAIRS, "\t").encode("utf-16"),
    "utf-16 without a mark": CSV.encode("utf-16-le"),
    "decomposed accents": unicodedata.normalize("NFD", CSV),
    "header case": CSV.replace("word,level", " Concept , DIFFICULTY "),
    "title and empty rows": "Our words,\n,\n\n" + CSV.replace("easy\n", "easy\n,\n  \n"),
    "header repeated": CSV.replace("Oven", "word,level\nOven"),
    "no header": table(PAIRS),
    "level first": table([pair[::-1] for pair in PAIRS]),
    "level case": table(relabelled("Easy ", "HARD", "challenging.")),
    "numbers": table(relabelled("1", "2.0", "03")),
    "medium": table(relabelled("easy", "medium", "hard")),
    "german": table([("Begriff", "Stufe"), *relabelled("leicht", "mittel", "schwer")], ";"),
    "spanish": table(relabelled("Fácil", "Medio", "Difícil"), ";"),
    "numbered rows": table([(str(number), *pair) for number, pair in enumerate(PAIRS, 1)]),
    "notes column": table(
        [("#", "word", "level", "notes"), *(("7", *pair, "two\nlines, ok") for pair in PAIRS)]
    ),
    "all quoted": "".join(f'"{concept}" , "{level}" \n' for concept, level in PAIRS),
    "a column a level": table(
        [("Easy", "Hard", "Challenging", "By"), *zip(EASY, HARD, TOP, "ABCDEF", strict=True)]
    ),
    "a card a row": table([(level, *concepts) for level, concepts in WANTED.items()]),
    "cards with a header": table(
        [("Level", *"123456", "Notes"), *((level, *concepts, "ok") for level, concepts in WANTED.items())]
    ),
    "headings": "# A comment, with a comma\nOur words\n" + under_headings("[{}]".format),
    "markdown": under_headings(lambda level: f"## {level.title()}", "- {}"),
    "colons and numbers": under_headings(lambda level: f"{level.upper()}:", "1. {}"),
    "cards under headings": "".join(f"{level}\n{table([concepts])}" for level, concepts in WANTED.items()),
}
ERRORS = [
    (CSV.replace("Oven,hard", "Oven,tricky"), 'row 10: "tricky" is not a level'),
    ("\n\n" + CSV.replace("Oven,hard", "Oven,"), "row 12: the level is missing"),
    (CSV.replace("Oven,hard", ",hard"), "row 10: the concept is missing"),
    (CSV.replace("Oven,hard", "Oven,#REF!"), 'row 10: "#REF!" is not a level'),
    (CSV.replace("Oven", "#N/A"), "row 10: #N/A is a spreadsheet's error"),
    (CSV.replace("Oven", "O" * 61), "row 10: .* longer than 60"),
    (CSV.replace("Oven", '"Oven'), "row 10: a quotation mark"),
    (CSV.replace("Oven", "\x1b[31mOven"), "row 10: holds a character that cannot be shown"),
    (CSV.replace("Oven,hard\n", ""), "row 8: a card needs 6 concepts of one level, and hard has only 5"),
    (table(relabelled("helppo", "keski", "vaikea")), 'row 1: "helppo" is not a level'),
    ("\n".join("abcdefg") + "\n[hard]\nh", "row 1: comes before the first heading"),
    ("", "at least 6 concepts, and this has 0"),
    ("word,level\n", "at least 6 concepts, and this has 0"),
    (b"PK\x03\x04", "save it as CSV"),
    (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0", "not a text file"),
    ("a\n" * 20_001, "more than 20,000 rows"),
    ("\n".join(f"w{number}" for number in range(6001)), "the limit is 6,000"),
    ("a,b\n" * 1000 + "x," * 1000, "row 1001: 1,001 columns is too many"),
    ("a" * 600_000, "larger than the limit of 512 KB"),
]


@pytest.mark.parametrize("saved", SAME_WORDS.values(), ids=SAME_WORDS)
def test_the_same_words_however_they_were_saved(saved):
    assert read(saved).concepts == WANTED


@pytest.mark.parametrize(("saved", "message"), ERRORS, ids=[message for _, message in ERRORS])
def test_an_error_names_the_file_and_row(saved, message):
    with pytest.raises(BadInputError, match=f"^mine.csv: .*{message}"):
        read(saved)


@pytest.mark.parametrize(("encoding", "words"), LISTS, ids=[encoding for encoding, _ in LISTS])
def test_a_list_in_its_own_languages_code_page(encoding, words):
    saved = table([(word, "easy") for word in words.split()], ";")
    assert read(saved.encode(encoding)).concepts["easy"] == tuple(words.split())


def test_a_guessed_encoding_is_noted_and_can_be_overruled():
    saved = "\n".join([*"abcde", "čaj"]).encode("cp1250")
    assert "Western European (cp1252)" in read(saved).notes[0]
    assert read_words(saved, "mine.txt", "Windows-1250").concepts["hard"][-1] == "čaj"
    for wrong, message in (
        ("klingon", "no such encoding"),
        ("zip", "no such encoding"),
        ("utf-8", "not text"),
    ):
        with pytest.raises(BadInputError, match=message):
            read_words(saved, "mine.txt", wrong)


@pytest.mark.parametrize(
    "layout",
    ["\n".join, ", ".join, "\u3001".join, lambda words: "\n".join(["Our list", "", *words])],
    ids=["lines", "commas", "japanese commas", "title"],
)
def test_words_with_no_levels_are_shared_among_the_decks(layout):
    words = [f"thing {number}" for number in range(23)] + ["Hard"]
    assert list(read(layout(words)).concepts.values()) == [(*words[:6],), (*words[6:18],), (*words[18:],)]


def test_nothing_is_left_out_without_a_note():
    saved = "Our words\n" + CSV.replace("level", "level,by").replace("Oven,hard", "Oven,hard,Bo\nDOG,hard")
    assert read(saved).notes == (
        'Row 1 is taken as a title: "Our words".',
        'Columns left out: "by".',
        'Row 12: "DOG" is in row 5 already, and is left out.',
    )


def test_the_last_card_is_topped_up_so_that_every_concept_is_dealt():
    assert read("[easy]\n" + "\n".join("abcdefgh")).decks()["easy"] == (tuple("abcdef"), tuple("ghabcd"))


def test_any_jumble_is_read_into_whole_cards_or_refused():
    chance = random.Random(1)
    pieces = [
        *',,;\t"\n\n\n#[]: -12é',
        "easy",
        "hard",
        "word",
        "level",
        "sep=",
        *(f"w{n}" for n in range(20)),
    ]
    cards = []
    for _ in range(1500):
        try:
            decks = read("".join(chance.choices(pieces, k=chance.randrange(120)))).decks()
        except BadInputError:
            continue
        cards += [card for deck in decks.values() for card in deck]
    assert len(cards) > 100
    assert all(len(set(card)) == 6 and all(card) for card in cards)
