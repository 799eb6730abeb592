"""A small deck whose ids spell the cards: the kind, then the top, right, bottom and left edges."""

from companion.rules.nobs import Action, Board, Card, Edge, Kind, Placement

EDGES = {"p": Edge.PINK, "g": Edge.GREEN, "o": Edge.ORANGE, "c": Edge.CYAN, "w": Edge.WILD, "-": Edge.BLANK}
KINDS = {"B": Kind.BALLS, "S": Kind.SHAFT, "H": Kind.HEAD, "A": Kind.ASSHOLE}


def card(spelling, copies=1):
    """`S-p-p` is a straight pink shaft lying across, and `S-p-p skip` has an action."""
    letters, _, action = spelling.partition(" ")
    edges = tuple(EDGES[letter] for letter in letters[1:])
    return Card(spelling, KINDS[letters[0]], edges, Action(action) if action else None, copies=copies)


def laid(spelling, column, row=0, rotation=0):
    return Placement(card(spelling, 99), (column, row), rotation)


def board_of(*placements):
    board = Board()
    for placement in placements:
        board = board.place(placement)
    return board


BALLS, SHAFT, HEAD, ASSHOLE = "B-p--", "S-p-p", "H---p", "A----"
GREEN, FORK, SKIP, REVERSE, EIGHT_BALL = "S-g-g", "S-ppp", "S-p-p skip", "S-p-p reverse", "B-p-- all-draw"
COPIES = {BALLS: 15, EIGHT_BALL: 1, SHAFT: 30, GREEN: 8, FORK: 4, SKIP: 2, REVERSE: 2, HEAD: 11, ASSHOLE: 1}
DECK = [card(spelling, copies) for spelling, copies in COPIES.items()]


def place(spelling, column, row=0, rotation=0, **extras):
    return {"place": spelling, "cell": [column, row], "rotation": rotation, **extras}
