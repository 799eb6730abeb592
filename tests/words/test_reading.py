import random
import unicodedata

import pytest

from companion.errors import BadInputError
from companion.words.layouts import ListChoices
from companion.words.reading import read_words
from tests.words.languages import AMBIGUOUS, LISTS
from tests.words.workbooks import ods, xlsx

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


def read(text, **choices):
    return read_words(
        text if isinstance(text, bytes) else text.encode(), "mine.csv", ListChoices.parse(choices)
    )


CSV = table([("word", "level"), *PAIRS])
SAME_WORDS = {
    "commas": CSV,
    "semicolons": table([("word", "level"), *PAIRS], ";"),
    "tabs": table([("word", "level"), *PAIRS], "\t"),
    "sep line": "sep=;\n" + table(PAIRS, ";"),
    "bom and crlf": CSV.replace("\n", "\r\n").encode("utf-8-sig"),
    "old mac line ends": CSV.replace("\n", "\r"),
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
        [("Easy", "Hard", "Challenging", "Notes"), *zip(EASY, HARD, TOP, "ABCDEF", strict=True)]
    ),
    "a card a row": table([(level, *concepts) for level, concepts in WANTED.items()]),
    "cards with a header": table(
        [("Level", *"123456", "Notes"), *((level, *concepts, "ok") for level, concepts in WANTED.items())]
    ),
    "headings": "# A comment, with a comma\nOur words\n" + under_headings("[{}]".format),
    "markdown": under_headings(lambda level: f"## {level.title()}", "- {}"),
    "colons and numbers": under_headings(lambda level: f"{level.upper()}:", "1. {}"),
    "german columns": table([("Leicht", "Mittel", "Schwer"), *zip(EASY, HARD, TOP, strict=True)], ";"),
    "german headings": under_headings({"easy": "Leicht", "hard": "Mittel", "challenging": "Schwer"}.get),
    "bare headings under a title": "Our words\n" + under_headings(str.title),
    "categories": table([("Wort", "Stufe", "Kategorie"), *((*pair, "Tiere") for pair in PAIRS)], ";"),
    "numbers from word": under_headings(str.title, "1.\t{}"),
    "bullets from word": under_headings(str.title, "\uf0b7\t{}"),
    "numbered with tabs": table([("Nr.", "Word", "Level"), *(("1.", *pair) for pair in PAIRS)], "\t").replace(
        "1.", "12."
    ),
    "labelled lines": "".join(f"{level.title()}: {table([words], ';')}" for level, words in WANTED.items()),
    "threes under headings": "".join(f"[{level}]\n{table([w[:3], w[3:]])}" for level, w in WANTED.items()),
    "cards under headings": "".join(f"{level}\n{table([concepts])}" for level, concepts in WANTED.items()),
    "stars": table(relabelled("*", "**", "***"), ";"),
    "drawn stars": table([("Wort", "Sterne"), *relabelled("★☆☆", "★★☆", "★★★")], "\t"),
    "feminine columns": table([("Fácil", "Media", "Difícil"), *zip(EASY, HARD, TOP, strict=True)], ";"),
    "very hard": table(relabelled("Leicht", "Schwer", "Sehr schwer"), ";"),
    "numbered levels": under_headings({"easy": "Level 1", "hard": "Level 2", "challenging": "Level 3"}.get),
    "counted headings": under_headings(lambda level: f"{level.title()} words (6)"),
    "underlined headings": under_headings("{}\n-----".format),
    "bold": under_headings("**{}:**".format, "1. **{}**"),
    "checklist": under_headings("=== {} ===".format, "- [x] {}"),
    "tight numbers": under_headings("### {}\n".format, "7){}").replace(")1984", ") 1984"),
    "levels in brackets": "".join(f"{concept} ({level})\n" for concept, level in PAIRS),
    "levels after dashes": "".join(f"• {concept} - {level}\n" for concept, level in PAIRS),
    "markdown table": "| A | B |\n|:--|--:|\n" + "".join(f"| {a} | {b} |\n" for a, b in PAIRS),
}
ERRORS = [
    (CSV.replace("Oven,hard", "Oven,tricky"), 'row 10: "tricky" is not a level'),
    ("\n\n" + CSV.replace("Oven,hard", "Oven,"), "row 12: the level is missing"),
    (under_headings("{}:".format).replace("hard:", "Tricky:"), 'row 9: "Tricky" is not a level.*--levels'),
    (CSV.replace("Oven,hard", "Oven,#REF!"), 'row 10: "#REF!" is not a level'),
    (CSV.replace("Oven", "#N/A"), "row 10: #N/A is a spreadsheet's error"),
    (CSV.replace("Oven", "O" * 61), "row 10: .* longer than 60"),
    (CSV.replace("Oven", '"Oven'), "row 10: a quotation mark"),
    (CSV.replace("Oven", "\x1b[31mOven"), "row 10: holds a character that cannot be shown"),
    (CSV.replace("Oven,hard\n", ""), "a card needs 6 concepts, and hard has only 5"),
    (table(relabelled("helppo", "keski", "vaikea")), 'not clear: 1 "Café", 2 "helppo". Say'),
    (table([(*pair, f"note {n}") for n, pair in enumerate(PAIRS)]), 'not clear: .* 3 "note 0"'),
    ("\n".join("abcdefg") + "\n[hard]\nh", "row 1: has no level"),
    ("", "at least 6 concepts, and this has 0"),
    (CSV.replace("level", "level,by").replace("Oven,hard", "Oven,hard,Bo"), 'not clear: .* 3 "by"'),
    (b"PK\x03\x04", "save it as CSV"),
    (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0", "not a text file"),
    ("a\n" * 20_001, "more than 20,000 rows"),
    ("\n".join(f"w{number}" for number in range(6001)), "the limit is 6,000"),
    ("a,b\n" * 1000 + "x," * 1000, "400,000 cells"),
]


@pytest.mark.parametrize("saved", SAME_WORDS.values(), ids=SAME_WORDS)
def test_the_same_words_however_they_were_saved(saved):
    assert read(saved).concepts == WANTED


@pytest.mark.parametrize(("saved", "message"), ERRORS, ids=[message for _, message in ERRORS])
def test_an_error_names_the_file_and_row(saved, message):
    with pytest.raises(BadInputError, match=f"^mine.csv: .*{message}"):
        read(saved)


@pytest.mark.parametrize("between", ["\r\n", ", "])
@pytest.mark.parametrize(("encoding", "words"), LISTS, ids=[encoding for encoding, _ in LISTS])
def test_a_short_list_is_decoded_unaided(encoding, words, between):
    found = read(between.join(words.split()).encode(encoding))
    assert found.concepts["hard"] == tuple(words.split())
    assert f"({found.encoding})" in found.notes[0]


@pytest.mark.parametrize(("encoding", "words"), AMBIGUOUS)
def test_an_encoding_that_is_not_clear_is_asked_for(encoding, words):
    saved = "\r\n".join(words.split()).encode(encoding)
    with pytest.raises(BadInputError, match=r"it may be .* or .*; give --encoding"):
        read(saved)
    assert all_of(read(saved, encoding=encoding)) == words.split()


def test_a_wrong_encoding_is_refused():
    saved = "\n".join([*"abcde", "čaj"]).encode("cp1250")
    for wrong, message in (
        ("klingon", "no such encoding"),
        ("zip", "no such encoding"),
        ("utf-8", "not text"),
    ):
        with pytest.raises(BadInputError, match=message):
            read(saved, encoding=wrong)


@pytest.mark.parametrize(
    "layout",
    ["\n".join, ", ".join, "\u3001".join, lambda words: "\n".join(["Our list", "", *words])],
    ids=["lines", "commas", "japanese commas", "title"],
)
def test_words_with_no_levels_are_shared_among_the_decks(layout):
    words = [f"thing {number}" for number in range(23)] + ["Hard"]
    assert list(read(layout(words)).concepts.values()) == [(*words[:6],), (*words[6:18],), (*words[18:],)]


THINGS = ["BMX", "Piñata", *(f"toy {letter}" for letter in "abcdefghijklmnop")]


def all_of(words):
    return [concept for concepts in words.concepts.values() for concept in concepts]


@pytest.mark.parametrize(
    "odd", [["Medium"], ["Word", "Level"], ["T. rex", "#hashtag", "1. FC Köln"], ["Die Hard", "Jaws (film)"]]
)
@pytest.mark.parametrize("at", [1, 5, 18])
@pytest.mark.parametrize("between", ["\n", ", "])
def test_a_plain_list_keeps_every_word(odd, at, between):
    words = [*THINGS[:at], *odd, *THINGS[at:]]
    assert all_of(read(between.join(words))) == words


@pytest.mark.parametrize("item", ["{}.\t", "{})\t", "{}. ", "{};", "•\t", "•", "o\t", "  - ", "a)\t"])
def test_numbers_and_bullets_are_no_part_of_a_concept(item):
    assert all_of(read("\n".join(item.format(n) + word for n, word in enumerate(THINGS, 1)))) == THINGS


def test_a_lone_columns_cell_may_hold_a_line_break():
    assert all_of(read("\n".join(['"Ice\ncream"', *THINGS]))) == ["Ice cream", *THINGS]


def under(first, second, item="{}"):
    return "\n".join([first, *map(item.format, THINGS[:9]), second, *map(item.format, THINGS[9:])])


@pytest.mark.parametrize(
    "saved",
    [under("Toys:", "Games:"), under("## Toys", "## Games", "* {}"), under("Toys\n===", "\nGames\n===")],
)
def test_marked_headings_are_no_concepts(saved):
    assert all_of(read(saved)) == THINGS


@pytest.mark.parametrize(
    "saved",
    [
        under("Toys", "\nGames"),
        under("Toys", "Games", "- {}"),
        under("Toys", "Games", "  {}"),
        under("**Toys**", "**Games**"),
        under("Round 1", "Round 2"),
    ],
)
def test_lines_that_stand_out_are_asked_about(saved):
    with pytest.raises(BadInputError, match=r"whether these are headings: row 1 .*--heading"):
        read(saved)
    assert all_of(read(saved, heading="yes")) == THINGS
    assert len(all_of(read(saved, heading="no"))) == len(THINGS) + 2


def test_headings_in_any_language_can_be_named_as_levels():
    saved = under_headings({"easy": "Helppo", "hard": "Keski", "challenging": "Vaikea"}.get)
    assert read(saved, levels="helppo,keski,vaikea").concepts == WANTED


@pytest.mark.parametrize("width", [3, 6])
def test_columns_that_may_be_categories_are_asked_about(width):
    saved = table([["Things", *"BCDEF"][:width], *(THINGS[at : at + width] for at in range(0, 18, width))])
    with pytest.raises(BadInputError, match="columns are not clear") as question:
        read(saved)
    assert (
        all_of(read(saved, columns=",".join(question.value.details["table"]["columns"]), heading="yes"))
        == THINGS
    )


def test_a_heading_is_proposed_and_can_be_overruled():
    assert all_of(read(table([("№", "Sana"), *((str(n), w) for n, w in enumerate(THINGS))], ";"))) == THINGS
    for above in ("Our party\nBy Ann\n", 'Our party\n""', "# Exported today"):
        assert all_of(read("\n".join([above, "Name", *THINGS]))) == THINGS
    for first in ("Begriff", "Easy"):
        assert all_of(read("\n".join([first, *THINGS]), heading="yes")) == THINGS
        assert all_of(read("\n".join([first, *THINGS]), heading="no")) == [first, *THINGS]
    assert all_of(read("\n".join(["Sana", *THINGS]), heading="yes")) == THINGS


@pytest.mark.parametrize(
    ("rows", "choices"),
    [
        (
            [("Helppo", "Keski", "Vaikea"), *zip(EASY, HARD, TOP, strict=True)],
            {"columns": "easy,hard,challenging"},
        ),
        ([("Sana", "Taso"), *relabelled("A", "B", "C")], {"columns": "concepts,level", "levels": "a,b,c"}),
    ],
)
def test_an_unclear_table_is_read_once_both_questions_are_answered(rows, choices):
    with pytest.raises(BadInputError, match=f'not clear: 1 "{rows[0][0]}"'):
        read(table(rows, ";"), columns=choices["columns"])
    assert read(table(rows, ";"), heading="yes", **choices).concepts == WANTED


@pytest.mark.parametrize("saved", SAME_WORDS.values(), ids=SAME_WORDS)
def test_agreeing_with_the_proposal_changes_nothing(saved):
    shown = read(saved).table
    assert read(saved, columns=",".join(shown["columns"]), heading=str(shown["heading"])).concepts == WANTED


@pytest.mark.parametrize("save", [xlsx, ods])
def test_a_workbook(save):
    rows = [("Word", "Level"), *relabelled(1, 2, 3)[:-1], (1984, 3)]
    assert read(save({"Empty": [], "Cover": [["Our words"]], "Ours": rows})).concepts == WANTED


def test_a_workbook_with_several_sheets_is_asked_about():
    saved = xlsx({"One": [[word] for word in THINGS], "Two": PAIRS})
    with pytest.raises(BadInputError, match="--sheet: One, Two"):
        read(saved)
    assert read(saved, sheet="Two").concepts == WANTED


@pytest.mark.parametrize(
    ("rows", "more", "cause"),
    [
        (PAIRS, '<row r="1048576"><c r="BZ1048576"><v>1</v></c></row>', "spans more than 400,000 cells"),
        ([["a " * 600_000]], "", "more than 1,000,000 characters"),
    ],
    ids=["a stray cell far away", "a huge cell"],
)
def test_a_workbook_that_would_fill_the_memory_is_refused(rows, more, cause):
    with pytest.raises(BadInputError, match=cause):
        read(xlsx({"One": rows}, more))


def test_nothing_is_left_out_without_a_note():
    saved = "Our words\n" + CSV.replace("level", "level,notes").replace("Oven,hard", "Oven,hard,Bo\nDOG,hard")
    assert read(saved).notes == (
        'Row 1 is taken as a heading: "Our words".',
        'Row 2 is taken as a heading: "word, level, notes".',
        'Column 3 is left out: "Bo" and so on.',
        "Repeats left out: 1, such as DOG.",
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
