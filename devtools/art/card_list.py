"""The 74 cards. The mix of connectors is tuned by `python -m devtools.benchmarks.deck_games`."""

from dataclasses import replace

from companion.rules.nobs.cards import Action, Card, Edge, Kind

NAME = "Nobs"

_EDGES = {"p": Edge.PINK, "g": Edge.GREEN, "o": Edge.ORANGE, "c": Edge.CYAN, "w": Edge.WILD, "-": Edge.BLANK}


def designs(kind: Kind, codes: str, action: Action | None = None, name: str | None = None) -> list[Card]:
    """Cards with no ids yet. A code is the initials of the top, right, bottom and left edges."""
    edges = ([_EDGES[letter] for letter in code] for code in codes.split())
    return [Card("", kind, (top, right, bottom, left), action, name) for top, right, bottom, left in edges]


_UNNUMBERED = [
    *designs(Kind.BALLS, "p--- p--- p--- p--- g--- g--- g--- g--- o--- o--- o--- c--- c--- c---"),
    *designs(Kind.BALLS, "c---", Action.ALL_DRAW, "Magic 8-Ball"),
    # Five heads take either of two colours, and leave a sealed connector to play around.
    *designs(Kind.HEAD, "--p- -gp- --g- -og- --o- -co- --c- -pc- -po-"),
    # Every shaft changes colour, so each fits twice as often. None branches: a branch needs a second head.
    *designs(Kind.SHAFT, "p-g- p-o- p-c- g-o- g-c- o-c- g-p- o-p- c-p- o-g- c-g- c-o- p-o-"),
    # Bends keep the board small enough for a camera.
    *designs(Kind.SHAFT, "pg-- po-- pc-- go-- gc-- oc-- gp-- op-- cp-- og-- cg-- co--") * 2,
    *designs(Kind.SHAFT, "-g-p -o-g -c-o -p-c", Action.SKIP, "Knotted Shaft"),
    *designs(Kind.SHAFT, "-o-p -c-g -g-o -p-c", Action.REVERSE, "Looped Shaft"),
    *designs(Kind.ASSHOLE, "----", name="The Asshole"),
]
# The rulebook calls these by their numbers.
_NUMBERED = {
    29: designs(Kind.HEAD, "--w-", name="Wild Head")[0],
    30: designs(Kind.SHAFT, "w-w-", name="Wild Shaft")[0],
    31: designs(Kind.BALLS, "w---", name="Wild Balls")[0],
    61: designs(Kind.HEAD, "wwww", name="The Four Skin")[0],
}


def _number_cards() -> tuple[Card, ...]:
    cards = list(_UNNUMBERED)
    for number, card in _NUMBERED.items():
        cards.insert(number - 1, card)
    return tuple(replace(card, id=f"c{number:02}") for number, card in enumerate(cards, 1))


CARDS = _number_cards()
