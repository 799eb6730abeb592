"""The start of a game with the built-in deck."""

from companion.decks.deck import load_deck
from companion.rules.nobs import Board, Edge, Kind, Placement, judge, legal_plays
from companion.rules.nobs.cards import ROTATIONS


def opening():
    """Plain balls, then for the cell that they open a card of the wrong colour and one that fits."""
    cards = load_deck(None).cards
    first = Placement(next(c for c in cards if c.kind is Kind.BALLS and Edge.WILD not in c.edges), (0, 0))
    board = Board().place(first)
    (cell,) = board.open_cells()
    plays = (Placement(card, cell, rotation) for card in cards for rotation in ROTATIONS)
    wrong = next(play for play in plays if judge(board, play).reasons == ("colour-mismatch", "not-connected"))
    right = next(play for card in cards for play in legal_plays(board, card) if play.cell == cell)
    return first, wrong, right
