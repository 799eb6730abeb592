"""What the turn filter is given: the lines that people and cards put in the log, and what arms did."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from companion.rules.nobs import moves
from companion.rules.nobs.board import Board, Placement
from companion.rules.nobs.cards import Action, Card, Kind
from companion.rules.nobs.game import Nobs
from companion.rules.nobs.moves import Move, NobsLine
from companion.rules.nobs.placing import finishes

GUESS_RIGHT = 0.8  # that an unread card has the action of its likeliest reading, beyond the deck's own odds


class Effect(NamedTuple):
    """What a card may do to the turns."""

    action: Action | None = None
    has_victim: bool = False
    chance: float = 1.0
    like: str | None = None  # for an unread card, one that does this


class Clue(NamedTuple):
    """A card (`effects`), any other line (`move`), a visit to the pile (`took`), or else the pile's going."""

    at: float
    angle: float | None = None
    took: float | None = None
    effects: tuple[Effect, ...] = ()
    move: Move | None = None
    by: int | None = None  # a person said whose move it was
    victim: int | None = None  # a person named them
    finishes: bool | None = None  # the card could be somebody's last; None if it is unread
    # How things stood just before
    needs_balls: bool = False
    watched: bool = False  # a draw since the clue before would have been noticed
    blue_balls: bool = False
    present: frozenset[int] = frozenset()  # a person says later that these are still at the table


def read_clues(
    start: Nobs,
    names: Sequence[str],
    told: Sequence[NobsLine],
    observed: Iterable[Clue],
    watched: Callable[[float, float], bool],
) -> list[tuple[Clue, NobsLine | None]]:
    """The clues in order of time, each with the line that it came from."""
    timed: list[tuple[Clue, NobsLine | None]] = [(clue, None) for clue in observed]
    at = 0.0
    for line in told:
        timed.append((Clue(at := line.get("at", at), line.get("from")), line))
    timed.sort(key=lambda pair: pair[0].at)
    vouched = {names.index(line["seat"]): line.get("at", 0) for line in told if "seat" in line}
    clues: list[tuple[Clue, NobsLine | None]] = []
    board, blue_balls, asshole = Board(), start.house_rules.blue_balls, None
    for clue, source in timed:
        if source is None and not board.cards:
            continue  # the first card was taken back, so this was dealing
        present = frozenset(player for player, until in vouched.items() if clue.at <= until)
        seen = watched(clues[-1][0].at if clues else clue.at, clue.at)
        clue = clue._replace(
            needs_balls=board.needs_balls, watched=seen, blue_balls=blue_balls, present=present
        )
        if source is not None:
            move, by = moves.read_move(source, start.deck, names), source.get("by", source.get("maybe_by"))
            clue = clue._replace(by=names.index(by) if by else None)
            if isinstance(move, moves.Place):
                clue = clue._replace(
                    effects=_effects(move.placement, source, start),
                    finishes=finishes(board, move.placement) if move.placement.card.id else None,
                    victim=move.target,
                )
                board = board.place(move.placement)
                asshole = len(clues) if move.placement.card.kind is Kind.ASSHOLE else asshole
            else:
                clue, blue_balls = clue._replace(move=move), blue_balls or "blue_balls" in source
            if isinstance(move, moves.NameVictim) and asshole is not None:
                clues[asshole] = clues[asshole][0]._replace(victim=move.target), clues[asshole][1]
        clues.append((clue, source))
    return clues


def _effects(placement: Placement, line: NobsLine, game: Nobs) -> tuple[Effect, ...]:
    def effect(card: Card) -> tuple[Action | None, bool]:
        return card.action, card.kind is Kind.ASSHOLE

    if placement.card.id:
        return (Effect(*effect(placement.card)),)
    examples = {effect(card): card.id for card in game.deck.values()}
    copies = Counter(effect(card) for card in game.deck.values() for _ in range(card.copies))
    guess = effect(game.deck[line["guess"]]) if "guess" in line else None
    trust = GUESS_RIGHT if guess else 0
    return tuple(
        Effect(*each, trust * (each == guess) + (1 - trust) * count / copies.total(), examples[each])
        for each, count in copies.items()
    )
