"""Rounds and scores: a game of Nobjects."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from companion.rules import log
from companion.rules.log import GAME_OVER, NO_ROOM, Line
from companion.rules.nobjects.cards import CONCEPTS_PER_CARD, ConceptCard, Level
from companion.rules.nobjects.piles import Piles
from companion.rules.roster import Join, Leave, Order, read_change, with_item

FEWEST_PLAYERS, MOST_PLAYERS = 3, 10
WINNING_SCORE = 6
FEWEST_TOGETHER, ROUNDS_TOGETHER = 2, 12
DEFAULT_SECONDS, LONGEST_SECONDS = 60, 3600
GUESSER_IS_DRAWER = "guesser-is-drawer"
OPTIONS = ("boxed", "seconds", "shared-phone", "together", "easy")
_LEVEL_BY_SCORE = (Level.EASY, Level.EASY, Level.HARD, Level.HARD, Level.HARD, Level.CHALLENGING)


@dataclass(frozen=True)
class Round:
    """A round that has ended, so its concept is no secret."""

    drawer: str
    guesser: str | None
    concept: str | None
    timed_out: bool


@dataclass(frozen=True)
class Nobjects:
    """An immutable game. Without piles, the players draw from the boxed cards."""

    players: tuple[str, ...]
    scores: tuple[int, ...]
    order: Order
    piles: Piles | None = None
    seconds: int = DEFAULT_SECONDS  # 0 for no timer
    shared_phone: bool = False
    rounds_played: int = 0
    drawer: int = 0
    face: int | None = None
    last_round: Round | None = None
    dealt: str | None = None  # the concept, if the roll's line names it. In older logs the piles decide.
    together: bool = False  # one team: every point is everyone's, and all are winners after the last round
    easy: frozenset[str] = frozenset()  # those who draw from the easy deck whatever their score

    @classmethod
    def from_header(cls, header: Line, shuffled: Sequence[ConceptCard] = ()) -> "Nobjects":
        options = log.read_options(header, OPTIONS)
        together, easy = log.read_flag(options, "together"), options.get("easy", [])
        players = log.read_players(header, FEWEST_TOGETHER if together else FEWEST_PLAYERS, MOST_PLAYERS)
        if not isinstance(easy, list) or any(name not in players for name in easy):
            raise log.BadLineError(f'"easy" must be a list of players, not {easy!r}')
        dealing = shuffled and not log.read_flag(options, "boxed")
        return cls(
            players,
            (0,) * len(players),
            tuple(range(len(players))),
            Piles.of(shuffled) if dealing else None,
            log.read_number(options, "seconds", 0, LONGEST_SECONDS, default=DEFAULT_SECONDS),
            log.read_flag(options, "shared-phone"),
            together=together,
            easy=frozenset(easy),
        )

    @property
    def seated(self) -> tuple[str, ...]:
        return tuple(self.players[player] for player in self.order)

    @property
    def _next_drawer(self) -> int:
        return self.order[(self.order.index(self.drawer) + 1) % len(self.order)]

    @property
    def winners(self) -> tuple[str, ...] | None:
        if self.together:
            return self.seated if self.rounds_played >= ROUNDS_TOGETHER else None
        pairs = zip(self.players, self.scores, strict=True)
        return tuple(name for name, score in pairs if score >= WINNING_SCORE and name in self.seated) or None

    @property
    def next(self) -> str | None:
        return None if self.winners or len(self.order) == 1 else self.players[self.drawer]

    @property
    def level(self) -> Level | None:
        if not self.next:
            return None
        # A team has twice as many points to win, so it climbs the decks half as fast.
        score = self.scores[self.drawer] // (2 if self.together else 1)
        return Level.EASY if self.next in self.easy else _LEVEL_BY_SCORE[score]

    @property
    def card(self) -> ConceptCard | None:
        """The drawer's card, when the companion deals."""
        return self.piles.draw(self.level)[0] if self.piles and self.level else None

    @property
    def concept(self) -> str | None:
        """The drawer's secret, once the die has been rolled."""
        return self.dealt or (self.card.concepts[self.face - 1] if self.face and self.card else None)

    def follow(self, line: Line) -> tuple["Nobjects", tuple[str, ...]]:
        action = log.read_action(line, ("guessed_by", "unguessed", "roll", "score", "easy", "join", "leave"))
        if action in ("join", "leave"):
            return self._change(read_change(line, self.players))
        if action in ("score", "easy"):
            return self._correct(action, line)
        guesser = face = None
        if action == "roll":
            face = log.read_number(line, "roll", 1, CONCEPTS_PER_CARD)
        elif action == "guessed_by":
            guesser = log.read_player(line, "guessed_by", self.players)
        else:
            log.require_true(line, "unguessed")
        timed_out = log.read_flag(line, "timed_out")
        if not self.next:
            return self, (GAME_OVER,)
        if guesser not in (None, *self.order):
            raise log.BadLineError(f"{line['guessed_by']} has left the game")
        if guesser == self.drawer:
            return self, (GUESSER_IS_DRAWER,)
        if face:
            return replace(self, face=face, dealt=str(line.get("dealt", "")) or None), ()
        return self._end_round(guesser, timed_out), ()

    def _change(self, change: Join | Leave) -> tuple["Nobjects", tuple[str, ...]]:
        """A newcomer has no points, unless they join a team. A drawer who leaves takes their round along."""
        if self.winners or (isinstance(change, Leave) and not self.next):
            return self, (GAME_OVER,)
        game = replace(self, order=change.seated_in(self.order))
        if len(game.order) > MOST_PLAYERS:
            return self, (NO_ROOM,)
        if isinstance(change, Join) and game.order != self.order:
            scores = with_item(self.scores, change.player, self.scores[0] * self.together)
            game = replace(game, players=with_item(self.players, change.player, change.name), scores=scores)
        if self.drawer not in game.order or not game.next:
            drawer = self.drawer if self.drawer in game.order else self._next_drawer
            game = replace(game, drawer=drawer, face=None, dealt=None)
        return game, ()

    def _correct(self, action: str, line: Line) -> tuple["Nobjects", tuple[str, ...]]:
        """Set a player's score or deck. This is allowed after the end, since a wrong score may have won."""
        player = log.read_player(line, "of", self.players)
        if action == "easy":
            name = {self.players[player]}
            return replace(
                self, easy=self.easy | name if log.read_flag(line, "easy") else self.easy - name
            ), ()
        score = log.read_number(line, "score", 0, self.rounds_played if self.together else WINNING_SCORE)
        scores = (score if self.together or at == player else old for at, old in enumerate(self.scores))
        return replace(self, scores=tuple(scores)), ()

    def _end_round(self, guesser: int | None, timed_out: bool) -> "Nobjects":
        piles = self.piles
        if piles and self.level:
            card, piles = piles.draw(self.level)
            piles = piles.to_bottom(card) if guesser is None else piles.scored(card)
        team = range(len(self.players)) if self.together else (self.drawer, guesser)
        scorers = () if guesser is None else team
        guessed_by = None if guesser is None else self.players[guesser]
        return replace(
            self,
            scores=tuple(score + (player in scorers) for player, score in enumerate(self.scores)),
            piles=piles,
            rounds_played=self.rounds_played + 1,
            drawer=self._next_drawer,
            face=None,
            dealt=None,
            last_round=Round(self.players[self.drawer], guessed_by, self.concept, timed_out),
        )

    def report(self) -> dict[str, Any]:
        winners = self.winners
        return {
            "next": self.next,
            "scores": list(self.scores),
            "deck": self.level,
            "winners": winners and list(winners),
        }
