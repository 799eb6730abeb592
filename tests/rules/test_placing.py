import pytest

from companion.rules.nobs import Board, Fault, Placement, Reason, Side, judge, legal_plays
from tests.rules.cards import ASSHOLE, BALLS, FORK, GREEN, HEAD, SHAFT, board_of, card, laid

STARTED = board_of(laid(BALLS, 0))
FINISHED = board_of(laid(BALLS, 0), laid(HEAD, 1))
FOUR_SKIN = board_of(laid(BALLS, 0), laid("Hwwww", 1))
# Two connectors, one pink and one green, face the cell [1, 1].
CORNER = board_of(laid("B-pp-", 0), laid("S--pp", 1), laid("Spg--", 0, 1))

CASES = {
    "balls start": (Board(), laid(BALLS, 5, 5), []),
    "wild balls start": (Board(), laid("B-w--", 0), []),
    "the 8-ball starts": (Board(), laid("B-p-- all-draw", 0), []),
    "a shaft cannot start": (Board(), laid(SHAFT, 0), ["first-must-be-balls"]),
    "nor can the Asshole": (Board(), laid(ASSHOLE, 0), ["first-must-be-balls"]),
    "a shaft grows": (STARTED, laid(SHAFT, 1), []),
    "a chode": (STARTED, laid(HEAD, 1), []),
    "turned to fit": (STARTED, laid("Hp---", 1, 0, 270), []),
    "turned the wrong way": (STARTED, laid("Hp---", 1, 0, 90), ["connector-on-blank", "not-connected"]),
    "taken": (STARTED, laid(GREEN, 0), ["cell-taken"]),
    "wrong colour": (STARTED, laid(GREEN, 1), ["colour-mismatch", "not-connected"]),
    "blank joins nothing": (STARTED, laid(SHAFT, 0, 1), ["not-connected"]),
    "connector on blank": (STARTED, laid(SHAFT, -1), ["connector-on-blank", "not-connected"]),
    "wild takes any colour": (STARTED, laid("S-w-w", 1), []),
    "wild takes wild": (board_of(laid("B-w--", 0)), laid("H---w", 1), []),
    "wild must still join": (STARTED, laid("S-w-w", 3), ["not-connected"]),
    "a wild shaft may not touch blank": (STARTED, laid("S-w-w", -1), ["connector-on-blank", "not-connected"]),
    "every side is checked": (CORNER, laid("Sp--p", 1, 1), ["colour-mismatch"]),
    "an open connector cannot be walled off": (CORNER, laid("Hp---", 1, 1), ["connector-on-blank"]),
    "the Four Skin takes two colours": (CORNER, laid("Hwwww", 1, 1), []),
    "an action card must fit": (STARTED, laid("S-g-g skip", 1), ["colour-mismatch", "not-connected"]),
    "balls wait": (STARTED, laid(BALLS, 0, 1), ["nob-still-open"]),
    "balls do not join": (STARTED, laid("B---p", 1), ["nob-still-open"]),
    "new balls": (FINISHED, laid(BALLS, 0, 1), []),
    "new balls adrift": (FINISHED, laid(BALLS, 2, 1), ["not-adjacent"]),
    "new balls beside the Asshole": (FINISHED.place(laid(ASSHOLE, 5)), laid(BALLS, 6), []),
    "a head's spare edge is not open": (FOUR_SKIN, laid(SHAFT, 2), ["not-connected"]),
    "a head's wild edge may be laid on blank": (STARTED.place(laid(ASSHOLE, 2)), laid("Hwwww", 1), []),
    "blank may touch a sealed wild": (FOUR_SKIN, laid(BALLS, 2), []),
    "but not a sealed colour": (
        board_of(laid(BALLS, 0), laid("H-g-p", 1)),
        laid(BALLS, 2),
        ["connector-on-blank"],
    ),
    "balls into the Four Skin": (FOUR_SKIN, laid("B---g", 2), []),
    "the Asshole anywhere": (STARTED, laid(ASSHOLE, 9, 9), []),
    "the Asshole blank to blank": (STARTED, laid(ASSHOLE, -1), []),
    "the Asshole on a connector": (STARTED, laid(ASSHOLE, 1), ["connector-on-blank"]),
    "the Asshole on a sealed wild": (FOUR_SKIN, laid(ASSHOLE, 2), ["connector-on-blank"]),
}


@pytest.mark.parametrize(("board", "placement", "reasons"), CASES.values(), ids=CASES)
def test_verdict(board, placement, reasons):
    assert sorted(judge(board, placement).reasons) == reasons


def test_a_fault_names_the_card_and_side():
    assert judge(CORNER, laid("Sp--p", 1, 1)).faults == (Fault(Reason.COLOUR_MISMATCH, (1, 1), Side.LEFT),)
    assert judge(STARTED, laid(BALLS, 0, 1)).faults == (Fault(Reason.NOB_STILL_OPEN, (0, 0), Side.RIGHT),)


def test_already_played_stands_alone():
    only = card(BALLS)
    assert judge(board_of(Placement(only, (0, 0))), Placement(only, (1, 0))).reasons == ("already-played",)


def test_the_last_card_must_be_a_head_that_completes_its_own_nob():
    assert judge(STARTED, laid(HEAD, 1), last_card=True).legal
    assert judge(STARTED, laid(SHAFT, 1), last_card=True).reasons == ("must-finish-with-head",)
    assert judge(STARTED.place(laid(FORK, 1)), laid(HEAD, 2), last_card=True).reasons == (
        "must-finish-with-head",
    )
    assert "must-finish-with-head" not in judge(STARTED, laid(GREEN, 1), last_card=True).reasons


def test_a_last_head_need_not_complete_other_nobs():
    two_nobs = STARTED.place(laid(BALLS, 0, 1))
    assert judge(two_nobs, laid(HEAD, 1), last_card=True).legal


def test_balls_may_join_only_on_an_open_connector():
    assert judge(STARTED, laid("B---p", 1), balls_may_join=True).legal
    assert judge(STARTED, laid(BALLS, 0, 1), balls_may_join=True).reasons == ("nob-still-open",)


def test_a_loop_completes_a_nob():
    loop = CORNER.place(laid("Sp--g", 1, 1))
    assert loop.nob_at((0, 0)) == set(loop.cards)
    assert loop.is_complete(loop.nob_at((0, 0)))


def test_chodes():
    assert FINISHED.is_chode((1, 0))
    assert FOUR_SKIN.place(laid("B---g", 2)).is_chode((2, 0))
    assert not board_of(laid(BALLS, 0), laid(SHAFT, 1), laid(HEAD, 2)).is_chode((2, 0))


def test_legal_plays_lists_each_different_play_once():
    assert [(play.cell, play.rotation) for play in legal_plays(STARTED, card(SHAFT))] == [((1, 0), 0)]
    assert [play.rotation for play in legal_plays(STARTED, card(FORK))] == [0, 90, 180]
    assert legal_plays(STARTED, card(GREEN)) == []
