"""A game of Nobs from the deal to the winner."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from companion.rules import log
from companion.rules.log import BadLineError, Line
from companion.rules.nobs import moves
from companion.rules.nobs.board import Board, Placement
from companion.rules.nobs.cards import ROTATIONS, Card, Kind
from companion.rules.nobs.house_rules import HouseRules
from companion.rules.nobs.moves import FEWEST_PLAYERS, MOST_PLAYERS, Move
from companion.rules.nobs.placing import Fault, Reason, Verdict, can_go_on, judge, legal_plays
from companion.rules.nobs.turns import HAND_SIZE, Effects, Turns
from companion.rules.roster import Join, Leave, with_item


class Ending(StrEnum):
    WENT_OUT = "went-out"
    NOTHING_FITS = "nothing-fits"
    ALL_STUCK = "all-stuck"
    CALLED = "called"


@dataclass(frozen=True, kw_only=True)
class Nobs(Turns):
    """An immutable game. With no players it referees placements alone, and never ends."""

    deck: Mapping[str, Card]
    players: tuple[str, ...]
    house_rules: HouseRules
    board: Board
    owed_victims: tuple[int, ...] = ()  # played the Asshole and have yet to name anyone
    ending: Ending | None = None
    confirmed: bool = False

    @classmethod
    def deal(
        cls, cards: Iterable[Card], players: Sequence[str] = (), house_rules: HouseRules | None = None
    ) -> "Nobs":
        deck = {card.id: card for card in cards}
        total = sum(card.copies for card in deck.values())
        if total < HAND_SIZE * len(players):
            raise BadLineError(f"a deck of {total} cards is too small to deal to {len(players)} players")
        turns, rules = vars(Turns.dealt(len(players), total)), house_rules or HouseRules()
        return cls(**turns, deck=deck, players=tuple(players), house_rules=rules, board=Board())

    @classmethod
    def from_header(cls, header: Line, cards: Iterable[Card]) -> "Nobs":
        alone = header.get("players") == []
        players = () if alone else log.read_players(header, FEWEST_PLAYERS, MOST_PLAYERS)
        return cls.deal(cards, players, HouseRules.from_header(header))

    @property
    def seated(self) -> tuple[str, ...]:
        return tuple(self.players[player] for player in self.order)

    @property
    def winners(self) -> tuple[str, ...] | None:
        if not self.ending:
            return None
        if self.finished:
            return (self.players[self.finished[0]],)
        fewest = min(self.hands[player] for player in self.order)
        return tuple(self.players[player] for player in sorted(self.order) if self.hands[player] == fewest)

    @property
    def next(self) -> str | None:
        return self.players[self.turn] if len(self.order) > 1 and not self.ending else None

    @property
    def turn_key(self) -> tuple[str | None, int, int]:
        """Changes with each new turn, even if it is the same player's."""
        return self.next, len(self.board.cards), self.turns_without_card

    @property
    def may_call_stalemate(self) -> bool:
        return not self.board.needs_balls and not (self.house_rules.play_out_the_pile and self.pile)

    @property
    def awaits_victim(self) -> bool:
        """Whether naming the Asshole's victim could still change a hand that matters."""
        owed = self.owed_victims and self.victims_for(self.owed_victims[0])
        return bool(owed and self.pile) and self.ending is not Ending.WENT_OUT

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
        if isinstance(move, moves.Penalty) and not self.house_rules.penalty_card:
            raise BadLineError('"penalty" needs the house rule penalty-card')
        if isinstance(move, moves.Deal) and self.board.cards:
            raise BadLineError('"players" must come before the first card')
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
            case moves.Seat() | Leave() if move.player not in self.order:
                return Verdict()
            case Join() if not self.ending:
                room = self.pile and len(self.order) < MOST_PLAYERS
                return Verdict() if room else Verdict((Fault(Reason.NO_ROOM),))
            case _ if len(self.order) == 1 or (self.ending and not self._disputes_ending(move)):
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
        recounts = isinstance(move, moves.SetHand | moves.SetHands | moves.Seat | Leave)
        return not self.confirmed and (plays_on or names_late or recounts)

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
        game = self.changed(effects=Effects())
        match move:
            case moves.Place():
                return game._place(move)
            case moves.CannotPlay():
                game = game.after_pass(move.drew)
                return game.changed(ending=Ending.ALL_STUCK if game.all_stuck else None)
            case moves.CallStalemate():
                return game.changed(ending=Ending.CALLED)
            case moves.NameVictim():
                return game.changed(owed_victims=game.owed_victims[1:]).after_draw(move.target)
            case moves.Penalty() if move.player in game.still_in:
                return game.after_draw(move.player)
            case moves.BlueBalls():
                rules = replace(game.house_rules, blue_balls=True)
                return game.changed(house_rules=rules, ending=None, confirmed=False)._end_if_certain()
            case moves.ConfirmResult():
                return game.changed(confirmed=game.ending is not None)
        return game._correct(move)

    def _correct(self, move: Move) -> "Nobs":
        """The game after a change to who is playing, whose turn it is or what they hold."""
        reopened = self.changed(ending=None if self.ending is Ending.WENT_OUT else self.ending)
        match move:
            case moves.Deal():
                return Nobs.deal(self.deck.values(), move.players, self.house_rules)
            case Join():
                players = with_item(self.players, move.player, move.name)
                return self.changed(players=players).after_change(move)
            case Leave():
                game = self.after_change(move)
                return game._end_if_certain() if len(game.order) > 1 else game.changed(ending=None)
            case moves.SetTurn():
                return self.with_turn(move.player)
            case moves.SetHand():
                return reopened.with_hand(move.player, move.size)._end_if_certain()
            case moves.SetHands():
                # Hands that are counted at the end include any card that the Asshole cost.
                game = reopened.changed(owed_victims=() if self.ending else self.owed_victims)
                return game.with_hands(move.sizes)._end_if_certain()
        return self

    def _place(self, move: moves.Place) -> "Nobs":
        cell, card, mover = move.placement.cell, move.placement.card, self.turn
        board = self.board.place(move.placement)
        game = self.changed(board=board, ending=None)
        game = game.after_card(card.action) if self.players else game.changed(pile=max(0, game.pile - 1))
        nob = board.nob_at(cell)
        complete = len(nob) > 1 and board.is_complete(nob) and nob.isdisjoint(board.beside_unnamed())
        effects = game.effects._replace(finished_nob=len(nob) * complete, chode=board.is_chode(cell))
        game = game.changed(effects=effects)
        if card.kind is Kind.ASSHOLE and (victims := game.victims_for(mover)):
            if move.target is not None and move.target in victims:
                game = game.after_draw(move.target)
            else:
                game = game.changed(owed_victims=(*game.owed_victims, mover))
        return game._end_if_certain() if self.players else game

    def _end_if_certain(self) -> "Nobs":
        if self.finished and not (self.house_rules.blue_balls and self.still_in):
            return self.changed(ending=Ending.WENT_OUT)
        if self.board.unnamed or can_go_on(self.board, self.deck.values(), self.house_rules.balls_may_join):
            return self
        return self.changed(ending=Ending.NOTHING_FITS)
