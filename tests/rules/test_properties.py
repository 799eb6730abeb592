"""Seeded whole games with the built-in deck, under every house rule."""

import random

import pytest

from companion.decks.deck import load_deck
from companion.rules.match import Match
from companion.rules.nobs import Placement, judge, legal_plays
from companion.rules.nobs.cards import ROTATIONS, Kind
from companion.rules.nobs.house_rules import HouseRules
from companion.rules.nobs.mending import mend
from companion.rules.nobs.moves import CannotPlay, Place, lays_card, place_line
from companion.simulator.players import play_game
from tests.rules.cards import board_of

CARDS = load_deck(None).cards


@pytest.fixture(scope="module", params=range(16))
def turns(request):
    seed = request.param
    rules = HouseRules(*(bool(seed >> bit & 1) for bit in range(4)))
    return list(play_game(CARDS, 2 + seed % 7, seed, rules))


def line_of(turn):
    if isinstance(turn.move, Place):
        target = turn.move.target
        return place_line(turn.move.placement) | (
            {} if target is None else {"target": turn.before.players[target]}
        )
    return (
        {"cannot_play": True, "drew": turn.move.drew}
        if isinstance(turn.move, CannotPlay)
        else {"stalemate": True}
    )


def test_74_cards_are_always_accounted_for_and_every_game_ends(turns):
    for turn in turns:
        assert turn.before.check(turn.move).legal
        assert len(turn.hand) == turn.before.hands[turn.before.turn]
        assert sum(turn.after.hands) + turn.after.pile + len(turn.after.board.cards) == 74
    assert turns[-1].after.winners
    assert len(turns) < 74 * 9


def test_undo_is_the_inverse_of_a_move_and_the_entries_rebuild_it_all(turns):
    match = Match(turns[0].before)
    for turn in turns:
        match.add("a move", line_of(turn))
        match.undo()
        assert match.game == turn.before
        match.redo()
        assert match.game == turn.after
    assert Match(turns[0].before, match.entries).states == match.states


def test_verdicts_do_not_change_when_the_board_is_turned_or_shifted(turns):
    chance = random.Random(len(turns))
    board = chance.choice(turns[len(turns) // 2 :]).after.board
    across, down = chance.randint(-50, 50), chance.randint(-50, 50)

    def moved(placement):
        column, row = placement.cell
        return Placement(placement.card, (across - row, down + column), (placement.rotation + 90) % 360)

    other = board_of(*map(moved, board.cards.values()))
    cells = [*sorted(board.open_cells()) * 10, *sorted(board.border()), *board.cards]
    for _ in range(300):
        placement = Placement(chance.choice(CARDS), chance.choice(cells), chance.choice(ROTATIONS))
        last = chance.random() < 0.3
        before, after = (
            judge(board, placement, last_card=last),
            judge(other, moved(placement), last_card=last),
        )
        assert set(before.reasons) == set(after.reasons)


def test_legal_plays_misses_none(turns):
    board = turns[min(8, len(turns) - 1)].after.board
    cells = {(column + x, row + y) for column, row in board.cards for x in range(-2, 3) for y in range(-2, 3)}
    for card in (card for card in CARDS[len(turns) % 6 :: 6] if card.kind is not Kind.ASSHOLE):
        everywhere = (Placement(card, cell, rotation) for cell in cells for rotation in ROTATIONS)
        expected = {(play.cell, play.edges) for play in everywhere if judge(board, play).legal}
        assert {(play.cell, play.edges) for play in legal_plays(board, card)} == expected


def test_no_correction_takes_a_card_off_the_board(turns):
    chance, lines = random.Random(len(turns)), [line_of(turn) for turn in turns]
    shuffled = [line for line in lines if lays_card(line) or chance.random() < 0.3]
    match = Match(turns[0].before)
    match.rewrite("a correction", mend(match.game, shuffled))
    assert match.game.board.cards.keys() == turns[-1].after.board.cards.keys()
    assert sum(match.game.hands) + match.game.pile + len(match.game.board.cards) == 74
