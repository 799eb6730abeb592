"""Turns, hands and the pile: a game of Nobs from the deal to the winner."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any

from companion.rules import log
from companion.rules.log import BadLineError, Line
from companion.rules.nobs import moves
from companion.rules.nobs.board import Board, Placement
from companion.rules.nobs.cards import ROTATIONS, Action, Card, Kind
from companion.rules.nobs.house_rules import HouseRules
from companion.rules.nobs.moves import Move
from companion.rules.nobs.placing import Fault, Reason, Verdict, judge, legal_plays

HAND_SIZE = 6
FEWEST_PLAYERS, MOST_PLAYERS = 2, 8


class Ending(StrEnum):
    WENT_OUT = "went-out"
    NOTHING_FITS = "nothing-fits"
    ALL_STUCK = "all-stuck"
    CALLED = "called"


@dataclass(frozen=True)
class Effects:
    """What the latest move did, for telling the players."""

    mover: int | None = None
    draws: tuple[tuple[int, int], ...] = ()  # player, cards
    skipped: int | None = None
    reversed: bool = False
    finished_nob: int = 0  # its length in cards
    chode: bool = False


@dataclass(frozen=True)
class Nobs:
    """An immutable game. With no players it referees placements alone, and never ends."""

    deck: Mapping[str, Card]
    players: tuple[str, ...]
    house_rules: HouseRules
    board: Board
    hands: tuple[int, ...]
    pile: int
    turn: int = 0
    direction: int = 1
    finished: tuple[int, ...] = ()  # in the order they went out
    passed: frozenset[int] = frozenset()  # have had their free pass on the empty board
    stuck: frozenset[int] = frozenset()  # could not play, with the pile empty, since the last card
    turns_without_card: int = 0
    owed_victims: tuple[int, ...] = ()  # played the Asshole and have yet to name anyone
    ending: Ending | None = None
    confirmed: bool = False
    effects: Effects = field(default_factory=Effects)

    @classmethod
    def deal(
        cls, cards: Iterable[Card], players: Sequence[str] = (), house_rules: HouseRules | None = None
    ) -> "Nobs":
        deck = {card.id: card for card in cards}
        total = sum(card.copies for card in deck.values())
        if total < HAND_SIZE * len(players):
            raise BadLineError(f"a deck of {total} cards is too small to deal to {len(players)} players")
        hands = (HAND_SIZE,) * len(players)
        return cls(deck, tuple(players), house_rules or HouseRules(), Board(), hands, total - sum(hands))

    @classmethod
    def from_header(cls, header: Line, cards: Iterable[Card]) -> "Nobs":
        alone = header.get("players") == []
        players = () if alone else log.read_players(header, FEWEST_PLAYERS, MOST_PLAYERS)
        return cls.deal(cards, players, HouseRules.from_header(header))

    @property
    def still_in(self) -> list[int]:
        return [player for player, hand in enumerate(self.hands) if hand]

    @property
    def winners(self) -> tuple[str, ...] | None:
        if not self.ending:
            return None
        if self.finished:
            return (self.players[self.finished[0]],)
        return tuple(
            name for name, hand in zip(self.players, self.hands, strict=True) if hand == min(self.hands)
        )

    @property
    def next(self) -> str | None:
        return self.players[self.turn] if self.players and not self.ending else None

    @property
    def on_last_card(self) -> bool:
        return bool(self.players) and self.hands[self.turn] == 1

    @property
    def may_call_stalemate(self) -> bool:
        return not self.board.needs_balls and not (self.house_rules.play_out_the_pile and self.pile)

    @property
    def awaits_victim(self) -> bool:
        """Whether naming the Asshole's victim could still change a hand that matters."""
        owed = self.owed_victims and self.victims_for(self.owed_victims[0])
        return bool(owed and self.pile) and self.ending is not Ending.WENT_OUT

    def victims_for(self, player: int) -> list[int]:
        return [other for other in self.still_in if other != player]

    def legal_plays(self, card: Card) -> list[Placement]:
        """Where the player to move may put this card."""
        if self.ending:
            return []
        joining = self.house_rules.balls_may_join
        return legal_plays(self.board, card, last_card=self.on_last_card, balls_may_join=joining)

    def spare_copy(self, placement: Placement) -> Placement | None:
        """The same play with an unplayed card that means the same: cameras and taps mix those up."""
        if self.board.copies_left(placement.card) or not placement.card.id:
            return placement
        twins = (
            Placement(card, placement.cell, rotation)
            for card in self.deck.values()
            if card.family == placement.card.family and self.board.copies_left(card)
            for rotation in ROTATIONS
        )
        return next((twin for twin in twins if twin.edges == placement.edges), None)

    def follow(self, line: Line) -> tuple["Nobs", tuple[str, ...]]:
        move = moves.read_move(line, self.deck, self.players)
        if isinstance(move, moves.CannotPlay) and move.drew > 1 and not self.house_rules.draw_until_head:
            raise BadLineError('"drew" more than one card needs the house rule draw-until-head')
        verdict = self.check(move)
        return (self.apply(move) if verdict.legal else self), verdict.reasons

    def report(self) -> dict[str, Any]:
        winners = self.winners
        return {
            "next": self.next,
            "hands": list(self.hands),
            "pile": self.pile,
            "winners": winners and list(winners),
        }

    def check(self, move: Move) -> Verdict:
        """The verdict on a move by the player whose turn it is."""
        match move:
            case moves.CalledFoul():
                return Verdict(tuple(Fault(reason, move.placement.cell) for reason in move.reasons))
            case moves.ConfirmResult():
                return Verdict()
            case moves.BlueBalls() if self.ending is Ending.WENT_OUT and self.still_in:
                return Verdict()
            case _ if self.ending and not self._disputes_ending(move):
                return Verdict((Fault(Reason.GAME_OVER),))
            case moves.Place():
                return self._check_place(move)
            case moves.CallStalemate() if not self.may_call_stalemate:
                return Verdict((Fault(Reason.STALEMATE_NOT_ALLOWED),))
            case moves.NameVictim() if not self._may_name(move.target):
                return Verdict((Fault(Reason.BAD_TARGET),))
        return Verdict()

    def _disputes_ending(self, move: Move) -> bool:
        """Endings rest on counts, which the table may put right until it has confirmed the result."""
        plays_on = isinstance(move, moves.Place) and move.accepted and self.ending is not Ending.WENT_OUT
        names_late = isinstance(move, moves.NameVictim) and self.awaits_victim
        return not self.confirmed and (plays_on or names_late or isinstance(move, moves.SetHand))

    def _may_name(self, target: int) -> bool:
        return bool(self.owed_victims) and target in self.victims_for(self.owed_victims[0])

    def _check_place(self, move: moves.Place) -> Verdict:
        placement = move.placement
        if move.accepted and placement.cell not in self.board.cards:
            return Verdict()
        names_someone = placement.card.kind is Kind.ASSHOLE and move.target is not None
        bad_target = names_someone and move.target not in self.victims_for(self.turn)
        verdict = judge(
            self.board,
            placement,
            last_card=self.on_last_card and not bad_target,
            balls_may_join=self.house_rules.balls_may_join,
        )
        alone = {Reason.CELL_TAKEN, Reason.ALREADY_PLAYED, Reason.FIRST_MUST_BE_BALLS}
        if bad_target and alone.isdisjoint(verdict.reasons):
            return Verdict((*verdict.faults, Fault(Reason.BAD_TARGET)))
        return verdict

    def apply(self, move: Move) -> "Nobs":
        """The game after a move that `check` has passed."""
        game = replace(self, effects=Effects())
        match move:
            case moves.Place():
                return game._place(move)
            case moves.CannotPlay():
                return game._cannot_play(move.drew)
            case moves.CallStalemate():
                return replace(game, ending=Ending.CALLED)
            case moves.NameVictim():
                return replace(game, owed_victims=game.owed_victims[1:])._draw(move.target, 1)
            case moves.SetTurn():
                return replace(game, turn=move.player)._move_on_if_out()
            case moves.SetHand():
                return game._set_hand(move.player, move.size)
            case moves.BlueBalls():
                rules = replace(game.house_rules, blue_balls=True)
                return replace(game, house_rules=rules, ending=None, confirmed=False)._end_if_certain()
            case moves.ConfirmResult():
                return replace(game, confirmed=game.ending is not None)
        return self

    def _place(self, move: moves.Place) -> "Nobs":
        cell, mover = move.placement.cell, self.turn
        board = self.board.place(move.placement)
        nob = board.nob_at(cell)
        complete = board.is_complete(nob) and nob.isdisjoint(board.beside_unnamed())
        finished_nob = len(nob) if len(nob) > 1 and complete else 0
        effects = Effects(
            mover if self.players else None, finished_nob=finished_nob, chode=board.is_chode(cell)
        )
        game = replace(
            self, board=board, effects=effects, stuck=frozenset(), turns_without_card=0, ending=None
        )
        if not self.players:
            return replace(game, pile=max(0, game.pile - 1))
        game = game._with_hand(mover, game.hands[mover] - 1)
        if move.placement.card.kind is Kind.ASSHOLE:
            game = game._choose_victim(move.target)
        return game._act(move.placement.card.action)._end_if_certain()

    def _choose_victim(self, target: int | None) -> "Nobs":
        victims = self.victims_for(self.turn)
        if target is not None and target in victims:
            return self._draw(target, 1)
        return replace(self, owed_victims=(*self.owed_victims, self.turn)) if victims else self

    def _act(self, action: Action | None) -> "Nobs":
        game = self
        if action is Action.REVERSE:
            game = replace(game, direction=-game.direction, effects=replace(game.effects, reversed=True))
        elif action is Action.ALL_DRAW:
            for player in game._players_after(game.turn):
                if player != game.turn:
                    game = game._draw(player, 1)
        elif action is Action.SKIP:
            game = game._move_on()
            game = replace(game, effects=replace(game.effects, skipped=game.turn))
        return game._move_on()

    def _cannot_play(self, drew: int) -> "Nobs":
        mover = self.turn
        game = replace(self, effects=Effects(mover), turns_without_card=self.turns_without_card + 1)
        if not self.board.cards and mover not in self.passed:
            game = replace(game, passed=game.passed | {mover})
        elif self.pile:
            game = game._draw(mover, drew)
        else:
            game = replace(game, stuck=game.stuck | {mover})
        all_stuck = game.stuck.issuperset(game.still_in)
        return replace(game._move_on(), ending=Ending.ALL_STUCK if all_stuck else None)

    def _set_hand(self, player: int, size: int) -> "Nobs":
        """Cards come from the pile and then from the biggest other hands, so that none is invented."""
        hands, pile = list(self.hands), self.pile + self.hands[player] - size
        hands[player] = size
        while pile < 0:
            spare = [other for other, hand in enumerate(hands) if other != player and hand > 1]
            hands[max(spare, key=hands.__getitem__, default=player)] -= 1
            pile += 1
        ending = None if self.ending is Ending.WENT_OUT else self.ending
        game = replace(self, hands=tuple(hands), pile=pile, stuck=frozenset(), ending=ending)
        return game._with_hand(player, hands[player])._move_on_if_out()._end_if_certain()

    def _with_hand(self, player: int, size: int) -> "Nobs":
        hands = (*self.hands[:player], size, *self.hands[player + 1 :])
        finished = tuple(other for other in self.finished if not hands[other])
        if not size and player not in finished:
            finished += (player,)
        return replace(self, hands=hands, finished=finished)

    def _draw(self, player: int, wanted: int) -> "Nobs":
        count = min(wanted, self.pile)
        if not count:
            return self
        effects = replace(self.effects, draws=(*self.effects.draws, (player, count)))
        return replace(
            self._with_hand(player, self.hands[player] + count), pile=self.pile - count, effects=effects
        )

    def _players_after(self, player: int) -> list[int]:
        seats = len(self.players)
        order = ((player + self.direction * step) % seats for step in range(1, seats + 1))
        return [other for other in order if self.hands[other]]

    def _move_on(self) -> "Nobs":
        return replace(self, turn=next(iter(self._players_after(self.turn)), self.turn))

    def _move_on_if_out(self) -> "Nobs":
        return self if self.hands[self.turn] else self._move_on()

    def _end_if_certain(self) -> "Nobs":
        if self.finished and not (self.house_rules.blue_balls and self.still_in):
            return replace(self, ending=Ending.WENT_OUT)
        if self.board.unnamed:
            return self
        joining = self.house_rules.balls_may_join
        families = {card.family: card for card in self.deck.values() if self.board.copies_left(card)}
        if any(card.kind is Kind.ASSHOLE for card in families.values()) or any(
            legal_plays(self.board, card, balls_may_join=joining) for card in families.values()
        ):
            return self
        return replace(self, ending=Ending.NOTHING_FITS)
