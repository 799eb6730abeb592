"""Whose turn it is and how many cards each holds: all of a game of Nobs that needs no board."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from companion.rules.nobs.cards import Action
from companion.rules.roster import Join, Leave, Order, with_item

HAND_SIZE = 6


class Effects(NamedTuple):
    """What the latest move did, for telling the players."""

    mover: int | None = None
    draws: tuple[tuple[int, int], ...] = ()  # player, cards
    skipped: int | None = None
    reversed: bool = False
    finished_nob: int = 0  # its length in cards
    chode: bool = False


@dataclass(frozen=True)
class Turns:
    """Immutable. Each method returns the state after a move that is taken to be legal."""

    hands: tuple[int, ...]
    pile: int
    order: Order
    turn: int = 0
    direction: int = 1
    begun: bool = False  # a card has been laid
    finished: tuple[int, ...] = ()  # in the order they went out
    passed: frozenset[int] = frozenset()  # have had their free pass on the empty board
    stuck: frozenset[int] = frozenset()  # could not play, with the pile empty, since the last card
    turns_without_card: int = 0
    effects: Effects = field(default=Effects(), compare=False)

    @staticmethod
    def dealt(players: int, cards: int) -> "Turns":
        return Turns((HAND_SIZE,) * players, cards - HAND_SIZE * players, tuple(range(players)))

    def changed(self, **fields: Any) -> Self:
        """As `dataclasses.replace`, but several times as fast, which the turn filter needs."""
        copy = object.__new__(type(self))
        vars(copy).update(vars(self), **fields)
        return copy

    @property
    def still_in(self) -> list[int]:
        return [player for player in self.order if self.hands[player]]

    @property
    def all_stuck(self) -> bool:
        return self.stuck.issuperset(self.still_in)

    @property
    def on_last_card(self) -> bool:
        return bool(self.hands) and self.hands[self.turn] == 1

    def victims_for(self, player: int) -> list[int]:
        return [other for other in self.still_in if other != player]

    def after_card(self, action: Action | None) -> Self:
        mover, nobody = self.turn, frozenset[int]()
        game = self._with_hand(mover, self.hands[mover] - 1).changed(
            begun=True, passed=nobody, stuck=nobody, turns_without_card=0, effects=Effects(mover)
        )
        if action is Action.REVERSE:
            game = game.changed(direction=-game.direction, effects=Effects(mover, reversed=True))
        elif action is Action.ALL_DRAW:
            for player in game._players_after(mover):
                game = game.after_draw(player, int(player != mover))
        elif action is Action.SKIP:
            game = game._move_on()
            game = game.changed(effects=Effects(mover, skipped=game.turn))
        return game._move_on()

    def after_pass(self, drew: int = 1) -> Self:
        mover = self.turn
        game = self.changed(effects=Effects(mover), turns_without_card=self.turns_without_card + 1)
        if not self.begun and mover not in self.passed:
            game = game.changed(passed=game.passed | {mover})
        elif self.pile:
            game = game.after_draw(mover, drew)
        else:
            game = game.changed(stuck=game.stuck | {mover})
        return game._move_on()

    def after_draw(self, player: int, wanted: int = 1) -> Self:
        if not (count := min(wanted, self.pile)):
            return self
        effects = self.effects._replace(draws=(*self.effects.draws, (player, count)))
        game = self._with_hand(player, self.hands[player] + count)
        return game.changed(pile=self.pile - count, effects=effects)

    def after_change(self, change: Join | Leave) -> Self:
        """A newcomer takes a hand from the pile, and a leaver's cards go under it.

        Somebody who leaves after going out keeps their place.
        """
        player, order = change.player, change.seated_in(self.order)
        if order == self.order:
            return self
        game = self.changed(hands=with_item(self.hands, player, 0), stuck=frozenset())
        if isinstance(change, Join):
            return game.changed(order=order).after_draw(player, HAND_SIZE)
        return game.with_turn(game.turn).changed(order=order, pile=self.pile + self.hands[player])

    def with_turn(self, player: int) -> Self:
        """If that player is out, it is the next one's."""
        game = self.changed(turn=player)
        return game if self.hands[player] else game._move_on()

    def with_hand(self, player: int, size: int) -> Self:
        """Cards come from the pile and then from the biggest other hands, so that none is invented."""
        hands = list(with_item(self.hands, player, size))
        for _ in range(size - self.hands[player] - self.pile):
            spare = [other for other, hand in enumerate(hands) if other != player and hand > 1]
            hands[max(spare, key=hands.__getitem__, default=player)] -= 1
        return self.with_hands(dict(enumerate(hands)))

    def with_hands(self, sizes: Mapping[int, int]) -> Self:
        """The sizes stand as they are given, and the pile has whatever is left."""
        game = self
        for player in self.order:
            game = game._with_hand(player, sizes.get(player, self.hands[player]))
        pile = max(0, self.pile + sum(self.hands) - sum(game.hands))
        return game.changed(pile=pile, stuck=frozenset()).with_turn(self.turn)

    def _with_hand(self, player: int, size: int) -> Self:
        hands = with_item(self.hands, player, size)
        finished = tuple(other for other in self.finished if not hands[other])
        if not size and player not in finished:
            finished += (player,)
        return self.changed(hands=hands, finished=finished)

    def _players_after(self, player: int) -> list[int]:
        order = self.order[:: self.direction]
        at = order.index(player) + 1 if player in order else 0
        return [other for other in order[at:] + order[:at] if self.hands[other]]

    def _move_on(self) -> Self:
        return self.changed(turn=next(iter(self._players_after(self.turn)), self.turn))
