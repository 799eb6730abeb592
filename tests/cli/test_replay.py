import json

import pytest

from companion.cli import main
from companion.decks.deck import load_deck
from companion.rules.nobs import Kind

BALLS = next(card.id for card in load_deck(None).cards if card.kind is Kind.BALLS and not card.action)
NOBS = '{"format": 1, "game": "nobs", "players": ["Zoë", "Bo"]}'
PLACE = json.dumps({"place": BALLS, "cell": [0, 0], "rotation": 90})


@pytest.fixture
def replay(tmp_path, capsys):
    def run(content, *flags):
        (tmp_path / "game.jsonl").write_bytes(content if isinstance(content, bytes) else content.encode())
        return main(["replay", str(tmp_path / "game.jsonl"), *flags]), *capsys.readouterr()

    return run


def test_nobs_lines(replay):
    status, out, _ = replay("\n".join([NOBS, PLACE, PLACE]), "--json")
    state = {"next": "Bo", "hands": [5, 6], "pile": 62, "winners": None}
    assert status == 0
    assert [json.loads(line) for line in out.splitlines()] == [
        {"legal": True, "reasons": [], **state},
        {"legal": False, "reasons": ["cell-taken"], **state},
    ]


def test_nobjects_lines(replay):
    rounds = ['{"guessed_by": "Bo"}', '{"guessed_by": "Ann"}', '{"unguessed": true}'] * 3
    header = '{"format": 1, "game": "nobjects", "players": ["Ann", "Bo", "Cy"]}'
    _, out, _ = replay("\n".join([header, *rounds]), "--json")
    lines = [json.loads(line) for line in out.splitlines()]
    assert [line["deck"] for line in lines] == [
        "easy",
        "easy",
        "hard",
        "hard",
        "easy",
        "hard",
        "challenging",
        None,
        None,
    ]
    assert lines[-1] == {
        "legal": False,
        "reasons": ["game-over"],
        "next": None,
        "scores": [6, 6, 0],
        "deck": None,
        "winners": ["Ann", "Bo"],
    }
    assert replay("\n".join([header, *rounds]))[1].splitlines()[-2:] == [
        "  10  Nobody guessed: FOUL (game-over)",
        "Ann and Bo share the win!",
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r", "\n \n\n"])
def test_a_log_reads_alike_however_it_was_saved(replay, encoding, line_end):
    lines = [NOBS, PLACE, '{"cannot_play": true}']
    saved = (line_end + line_end.join(lines) + line_end).replace("nobs", "Nobs ").encode(encoding)
    assert replay(saved, "--json") == replay("\n".join(lines), "--json")


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ([], "the log is empty"),
        ([PLACE], "line 1: a log starts with a header"),
        ([NOBS.replace("1", "2")], "line 1: this release reads format 1, not 2"),
        ([NOBS.replace("nobs", "chess")], "line 1: unknown game 'chess'"),
        ([NOBS, "", PLACE[:-5]], "line 3: not JSON"),
        ([NOBS, "[" * 100_000], "line 2: a number too long, or lists nested too deeply"),
        ([NOBS, "[]"], "line 2: each line must be one JSON object"),
        ([NOBS, "{}"], "line 2: not a move of this game"),
        ([NOBS, PLACE, PLACE.replace(BALLS, "c99")], "line 3: unknown card 'c99'"),
        ([NOBS, PLACE.replace("90", "45")], 'line 2: "rotation" must be'),
        ([NOBS, PLACE.replace("[0, 0]", "[0, NaN]")], 'line 2: "cell" must be'),
        ([NOBS, PLACE.replace("}", ', "target": "Di"}')], "line 2: unknown player 'Di'"),
        ([NOBS, '{"cannot_play": false}'], 'line 2: "cannot_play" must be true'),
        ([NOBS, PLACE.replace("}", ', "cell": [1, 1]}')], 'line 2: "cell" is given twice'),
        ([NOBS.replace("Bo", r"\ud83d"), PLACE], "line 1: a \\u escape is only half of a character"),
        ([NOBS, PLACE.replace("}", ', "foul": ["cell-taken"], "by": 7}')], "line 2: unknown player 7"),
        ([NOBS, PLACE, NOBS], "line 3: a second header"),
        ([NOBS, PLACE.replace(BALLS, "x" * 5000)], "line 2: unknown card 'xxx"),
    ],
)
def test_a_malformed_log_names_its_line_and_cause(replay, lines, cause):
    status, out, error = replay("\n".join(lines), "--json")
    assert (status, out, error.count("\n")) == (2, "", 1)
    assert f"game.jsonl: {cause}" in error
    assert len(error) < 1000


def test_a_log_pasted_from_a_web_page_reads_alike(replay):
    pasted = f"```json\n{NOBS}\n{PLACE}\n```".replace(" ", "\u00a0")
    assert replay(pasted, "--json") == replay(f"{NOBS}\n{PLACE}", "--json")


def test_people_are_told_of_a_game_with_no_moves_and_of_moves_after_the_end(replay):
    assert replay(NOBS)[1] == "The game is not over.\n"
    late = replay("\n".join([NOBS, PLACE, '{"stalemate": true}', '{"cannot_play": true}']))[1]
    assert "Somebody could not play: FOUL (game-over)" in late


@pytest.mark.parametrize("rubbish", [b"\0", b"\x81"])
def test_bytes_that_are_not_text_are_found_by_their_line(replay, rubbish):
    status, _, err = replay(f"{NOBS}\n{PLACE}\n".encode() + rubbish)
    assert (status, "line 3" in err) == (2, True)
