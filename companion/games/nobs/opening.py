"""Picks a game's first card from among the face-up cards that lie about."""

from collections.abc import Iterable, Mapping

from companion.games.nobs.alignment import Seen
from companion.games.nobs.ordering import legal_order
from companion.games.nobs.spares import distance, group_at, touches
from companion.rules.nobs.board import Board, Cell
from companion.rules.nobs.cards import Card, Kind
from companion.rules.nobs.placing import judge
from vision.sightings import Sighting, View

CLEARANCE = 3  # cells round a first card, when no phone has said that a game is starting
MOST_SPARE_CARDS = 2  # with more put down just before a game, somebody is sorting the deck
TOGETHER_SECONDS = 1.0  # cards that arrive within this of each other were put down at once
FIRST_LOOK_SECONDS = 0.25
EARLY_SECONDS = 3.0  # a lone card may come this long before the game that it starts
RECENT_SECONDS = 30.0  # cards that have lain for longer are not being sorted


class Opening:
    def __init__(self, began: float, *, takes_old_board: bool) -> None:
        """`began` is on the engine's clock. A game with no players follows whatever board it finds."""
        self.began, self.takes_old_board = began, takes_old_board
        self._lying: set[float] | None = None  # when each was laid; None if the camera was not yet looking
        self._looked_at: float | None = None

    def see(self, view: View, *, at_start: bool) -> None:
        """Take note of the table as it is when the game begins, or else of when the camera began to look."""
        self._looked_at = view.time if self._looked_at is None else self._looked_at
        if at_start:
            just_laid = (card for card in view.cards.values() if card.since >= self.began - EARLY_SECONDS)
            self._lying = {card.since for card in view.cards.values()}
            self._lying -= {card.since for card in just_laid if _lies_alone(card, view)}

    def is_old(self, seen: Seen) -> bool:
        """Whether the card lay there before the game. A camera dates those from when it began to look."""
        if self._lying is not None:
            return seen.since in self._lying
        by_an_arm = seen.sighting and seen.sighting.laid_from
        return seen.since <= (self._looked_at or 0) + FIRST_LOOK_SECONDS and not by_an_arm

    def played_on(self, cards: Mapping[Cell, Seen]) -> Cell | None:
        """Balls from which most of a group of cards have been played."""
        for cell, balls in cards.items():
            if balls.placement and _may_be_balls(balls):
                group = [cards[each] for each in group_at([cell], cards) - {cell}]
                new = (each.placement for each in group if self.takes_old_board or not self.is_old(each))
                order = legal_order(
                    Board().place(balls.placement),
                    list(filter(None, new)),
                    lambda board, card: judge(board, card, balls_may_join=True, count_copies=False).legal,
                )
                if order and 2 * len(order) >= len(group):
                    return cell
        return None

    def first_card(self, cards: Mapping[Cell, Seen]) -> Cell | None:
        """Balls that a card has been put to, or else the latest card to come alone, balls first."""
        if cell := self.played_on(cards):
            return cell
        if self.takes_old_board and cards and len(group_at(list(cards)[:1], cards)) == len(cards):
            return max(cards, key=lambda cell: _may_be_balls(cards[cell]))
        new = [seen for seen in cards.values() if not self.is_old(seen)]
        if self.takes_old_board:  # until balls come, every card is called, from one origin
            order = [
                *filter(_may_be_balls, new),
                *(seen for seen in cards.values() if not _may_be_balls(seen)),
            ]
            return order[0].cell if order else None
        tried = [seen.cell for seen in new if not _may_be_balls(seen)]
        for cell, seen in cards.items():
            lone = not touches(cell, cards.keys() - tried)
            if _may_be_balls(seen) and self.is_old(seen) and lone and touches(cell, tried):
                return cell
        alone = [seen for seen in new if sum(_came_together(seen, other) for other in new) == 1]
        plausible = [seen for seen in alone if seen.placement or _may_be_balls(seen) or len(cards) == 1]
        first = max(plausible, key=lambda seen: (_may_be_balls(seen), seen.since), default=None)
        return first.cell if first else None


def _may_be_balls(seen: Seen) -> bool:
    return bool(seen.readings) and seen.readings[0].card.kind is Kind.BALLS


def _came_together(one: Seen, other: Seen) -> bool:
    return distance(one.cell, [other.cell]) <= 2 and abs(one.since - other.since) < TOGETHER_SECONDS


def _lies_alone(card: Sighting, view: View) -> bool:
    return distance(card.cell, view.cards.keys() - {card.cell}) > CLEARANCE


def lone_balls_laid(before: View | None, view: View, cards: Iterable[Card]) -> bool:
    """The sign that people have begun to play without touching a phone.

    The balls must be new, so that the last card left while packing up starts nothing.
    """
    balls = {card.id for card in cards if card.kind is Kind.BALLS}
    earlier = {card.since for card in before.cards.values() if card.sure} if before else set()
    recent = [card for card in view.cards.values() if card.since > view.time - RECENT_SECONDS]
    return len(recent) <= 1 + MOST_SPARE_CARDS and any(
        card.readings[0].id in balls and _lies_alone(card, view)
        for card in recent
        if card.sure and card.since not in earlier
    )
