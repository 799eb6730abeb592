"""A small deck and a small picture, so that a test through pixels takes a fraction of a second."""

from dataclasses import replace
from functools import cache

import numpy as np

from companion.rules.nobs.cards import Action, Card, Edge, Kind
from companion.simulator.art import STYLES, draw_card
from companion.simulator.conditions import CONDITIONS
from companion.simulator.decks import MadeUpDeck
from companion.simulator.rehearsal import Rehearsal
from hardware.signals import Cue

SIZE = (960, 540)
PINK, GREEN, ORANGE, CYAN, BLANK = Edge.PINK, Edge.GREEN, Edge.ORANGE, Edge.CYAN, Edge.BLANK


def across(name, kind, left, right, action=None):
    return Card(name, kind, (BLANK, right, BLANK, left), action, copies=4)


CARDS = (
    across("balls", Kind.BALLS, BLANK, PINK),
    across("pink-green", Kind.SHAFT, PINK, GREEN),
    across("green-orange", Kind.SHAFT, GREEN, ORANGE),
    across("orange-cyan", Kind.SHAFT, ORANGE, CYAN),
    across("cyan-pink", Kind.SHAFT, CYAN, PINK),
    across("skip", Kind.SHAFT, ORANGE, PINK, Action.SKIP),
    across("head", Kind.HEAD, ORANGE, BLANK),
    Card("asshole", Kind.ASSHOLE, (BLANK,) * 4),
)
# Laid left to right these are legal for ever. After the first three, NEXT fits and WRONG does not.
ROW = ("balls", *("pink-green", "green-orange", "orange-cyan", "cyan-pink") * 4)
NEXT, WRONG, END = "orange-cyan", "cyan-pink", (3, 0)


@cache
def deck(style="cartoon"):
    brush = np.random.default_rng(1)
    return MadeUpDeck(CARDS, {card.id: draw_card(card, STYLES[style], brush) for card in CARDS})


def conditions(named="plain", **changes):
    return replace(CONDITIONS[named], **{"card_pixels": 64, "centre": (2, 0), **changes})


def table_with(cards=3, named="plain", style="cartoon", seed=0, strangers=None, **changes):
    """A table on which the start of ROW already lay when the camera was switched on."""
    table = Rehearsal(deck(style), conditions(named, **changes), seed, SIZE, strangers)
    for column, card in enumerate(ROW[:cards]):
        table.scene.put(card, (column, 0), 0)
    assert calls(table.wait(0.5)) == [("legal", card, (column, 0)) for column, card in enumerate(ROW[:cards])]
    return table


def calls(moments):
    """Events in brief: what was said, of which card, where."""
    events = (event for moment in moments for event in moment.events)
    return [
        (_word(event), event["id"], tuple(event["cell"]))
        for event in events
        if event["event"] in ("placed", "removed", "unsure")
    ]


def _word(event):
    if event["event"] == "placed":
        return "legal" if event["legal"] else "foul"
    return event.get("why", event["event"])


def buzzes(moments):
    return sum(moment.cues.count(Cue.FOUL) for moment in moments)


def assert_play_goes_on(table, column=3):
    table.scene.lay(ROW[column], (column, 0), 0)
    assert calls(table.settle()) == [("legal", ROW[column], (column, 0))]
