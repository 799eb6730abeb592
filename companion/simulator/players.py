"""Simulated players, who hold real hands and keep a head back to finish with."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from companion.rules.nobs.board import Placement
from companion.rules.nobs.cards import ROTATIONS, Card, Kind
from companion.rules.nobs.game import Nobs
from companion.rules.nobs.house_rules import HouseRules
from companion.rules.nobs.moves import CallStalemate, CannotPlay, Move, Place
from companion.rules.nobs.placing import judge
from companion.rules.nobs.turns import HAND_SIZE
from companion.rules.roster import Join, Leave, Order

NAMES = ("Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal")


@dataclass(frozen=True)
class Turn:
    before: Nobs
    move: Move
    after: Nobs
    hand: tuple[Card, ...]  # what the player held before moving


def play_game(
    cards: Iterable[Card], players: int, seed: int, house_rules: HouseRules | None = None, comings: float = 0
) -> Iterator[Turn]:
    """Yield every turn of one game, all legal; the last turn's `after.ending` says how it ended.

    The default house rule is play-out-the-pile. Without it, the players call a stalemate as soon as no
    card that anyone holds fits an open connector. `comings` is the share of turns at which
    somebody joins or leaves.
    """
    chance = random.Random(seed)
    game = Nobs.deal(cards, NAMES[:players], house_rules or HouseRules(play_out_the_pile=True))
    pile = [card for card in game.deck.values() for _ in range(card.copies)]
    chance.shuffle(pile)
    hands = [[pile.pop() for _ in range(HAND_SIZE)] for _ in game.players]
    while not game.ending:
        hand = tuple(hands[game.turn])
        change = _come_or_go(game, chance) if comings and chance.random() < comings else None
        move = change or _choose(game, hands, pile, chance)
        after = game.apply(move)
        hands += [[] for _ in after.players[len(hands) :]]
        if isinstance(move, Leave):
            pile[:0], hands[move.player] = hands[move.player], []
        if isinstance(move, Place):
            hands[game.turn].remove(move.placement.card)
        for player, count in after.effects.draws:
            hands[player] += [pile.pop() for _ in range(count)]
        yield Turn(game, move, after, hand)
        game = after


def seating_order(turns: Sequence[Turn]) -> Order:
    """Everyone who takes part in a game, round the table."""
    order = turns[0].before.order
    for turn in turns:
        order = turn.move.seated_in(order) if isinstance(turn.move, Join) else order
    return order


def _come_or_go(game: Nobs, chance: random.Random) -> Join | Leave | None:
    player, newcomer = chance.choice(game.order), len(game.players)
    if not game.board.cards:
        return None
    if chance.random() < 0.5:
        return Leave(player) if len(game.order) > 2 else None
    return Join(NAMES[newcomer], newcomer, player) if game.pile and newcomer < len(NAMES) else None


def _choose(game: Nobs, hands: list[list[Card]], pile: list[Card], chance: random.Random) -> Move:
    hand = hands[game.turn]
    plays = [play for card in hand for play in game.legal_plays(card)]
    if plays:
        return _play(game, hand, plays, chance)
    if game.may_call_stalemate and not any(game.legal_plays(card) for held in hands for card in held):
        return CallStalemate()
    if game.house_rules.draw_until_head and game.on_last_card and pile:
        heads = (depth for depth, card in enumerate(reversed(pile), 1) if card.kind is Kind.HEAD)
        return CannotPlay(next(heads, len(pile)))
    return CannotPlay()


def _play(game: Nobs, hand: list[Card], plays: list[Placement], chance: random.Random) -> Place:
    if sum(card.kind is Kind.HEAD for card in hand) == 1:
        plays = [play for play in plays if play.card.kind is not Kind.HEAD] or plays
    # People lay the Asshole against the board when they can.
    border = game.board.border()
    placement = chance.choice([play for play in plays if play.cell in border] or plays)
    if placement.card.kind is not Kind.ASSHOLE:
        return Place(placement)
    return Place(placement, min(game.victims_for(game.turn), key=game.hands.__getitem__, default=None))


def tempting_foul(turn: Turn, chance: random.Random) -> Placement | None:
    """A card from the player's hand, laid beside the board where its edges or kind forbid it."""
    game = turn.before
    cells = sorted(game.board.open_cells() or game.board.border())
    tries = [
        Placement(card, cell, rotation) for card in turn.hand for cell in cells for rotation in ROTATIONS
    ]
    chance.shuffle(tries)
    joining = game.house_rules.balls_may_join
    return next((play for play in tries if not judge(game.board, play, balls_may_join=joining).legal), None)
