"""The rules of Nobs. The names listed here are the project's public Python interface."""

from companion.rules.nobs.board import Board, Placement
from companion.rules.nobs.cards import Action, Card, Edge, Kind, Side
from companion.rules.nobs.placing import Fault, Reason, Verdict, judge, legal_plays

__all__ = [
    "Action",
    "Board",
    "Card",
    "Edge",
    "Fault",
    "Kind",
    "Placement",
    "Reason",
    "Side",
    "Verdict",
    "judge",
    "legal_plays",
]
