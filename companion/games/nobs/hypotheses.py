"""The turn filter's model of a table: the ways in which each clue can come about, and their chances."""

import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import lru_cache, partial
from typing import Literal, NamedTuple

from companion.games.nobs.clues import Clue, Effect
from companion.games.nobs.seating import ANYWHERE, Seat, Seating, learnt
from companion.games.nobs.turn_rates import Rates
from companion.rules.nobs import moves
from companion.rules.nobs.turns import HAND_SIZE, Effects, Turns
from companion.rules.roster import Join, Leave

# Chances of what recordings show too seldom to be fitted.
NOT_BALLS = 0.78  # for each card of a hand from the rulebook's deck
OTHER_SEATS = 0.05  # people do not sit as they did in the last game
OUT_OF_TURN = 0.005  # for each other player
ABSENT = 0.004  # a name on the list is not at the table
WALKS_OFF = 0.0005  # for each turn: a player has gone, and nobody has said so
WRONG_COUNT = 0.01  # a move or a person's word is at odds with a hypothesis's hands or turn
PAID_LATE = 0.25  # the next thing seen is a card that was owed before the latest move
SECOND_PASS = 0.2  # a press just after a draw is the next player's, and not that draw's
PILE_MISSEEN = 0.1  # for each card that a hypothesis has in a pile that has gone
OFTEN = 0.25  # a share of a table's draws that go unseen
SUREST_TOOK = 0.98
DRAW_SECONDS, HASTY = 1.0, 0.1  # the least that a draw takes, and the chance of one with less time than that
PRESS_SECONDS = 7.0  # each time that this passes after a draw, a press is half as likely to be for it
DEBT_SECONDS = 60.0  # after which a card that was owed is taken to have been drawn unseen


class Step(NamedTuple):
    """Something that a hypothesis supposes at a clue, beyond what the clue says."""

    kind: Literal["unseen pass", "draw", "pressed", "paid", "turn", "leave", "victim", "like"]
    player: int
    like: str | None = None


class Story(NamedTuple):
    """The steps at one clue, linked to those before so that hypotheses share their past."""

    before: "Story | None"
    clue: int
    steps: tuple[Step, ...]


class Hypothesis(NamedTuple):
    turns: Turns
    seating: Seating
    remembered: bool = False  # people sit as in the last game
    debts: tuple[int, ...] = ()  # whose cards are in `turns.hands` already, but still on the pile
    overdue: tuple[int, ...] = ()  # the same, and play has gone on
    owed_at: float = 0.0
    taken: tuple[tuple[int, bool], ...] = ()  # for each card off the pile: whose, and if it was seen to go
    missed: int = 0  # draws that should have been seen
    idle: int = 0  # visits to the pile that took nothing
    layers: tuple[int, ...] = ()  # who laid each card
    victim: int | None = None  # of the latest Asshole
    passed_over: int | None = None  # whose turn it was, if the latest move was a card out of turn
    drew_at: float | None = None  # if the latest move was a draw that no press has announced
    steps: tuple[Step, ...] = ()  # at the latest clue
    story: Story | None = None
    moved_at: float = -math.inf  # the latest move that was seen

    @property
    def merge_key(self) -> Hashable:
        """Hypotheses with the same key predict much the same, so they are summed."""
        seats = self.seating.way_round, self.remembered, self.seating.unsettled
        owing = self.debts, self.overdue, self.victim
        return self.turns, owing, seats, self.layers[:1], self.layers[-1:], self.drew_at is None

    def having(self, turns: Turns, at: float) -> "Hypothesis":
        """After a move. Each card that it makes somebody pick up is a debt."""
        owed = [player for player, count in turns.effects.draws for _ in range(count)]
        debts, owed_at = tuple(sorted((*self.debts, *owed))), at if owed else self.owed_at
        return self._replace(turns=turns, debts=debts, owed_at=owed_at)

    def having_paid(self, player: int) -> "Hypothesis":
        debts, overdue = list(self.debts), list(self.overdue)
        (debts if player in debts else overdue).remove(player)
        return self._replace(debts=tuple(debts), overdue=tuple(overdue), taken=(*self.taken, (player, True)))

    def writing_off(self, players: Iterable[int]) -> "Hypothesis":
        """Their overdue cards were drawn unseen."""
        unseen = tuple((player, False) for player in self.overdue if player in players)
        left = tuple(player for player in self.overdue if player not in players)
        return self._replace(overdue=left, taken=self.taken + unseen) if unseen else self


# A chance, and how to work out the hypothesis that has it. Most are too unlikely to be worth working out.
Option = tuple[float, Callable[[], Hypothesis]]


class _Way(NamedTuple):
    """How the turn came round unseen to the player who moves."""

    chance: float
    turns: Turns
    steps: tuple[Step, ...] = ()
    taken: tuple[tuple[int, bool], ...] = ()
    missed: int = 0


@lru_cache(4096)
def _after_pass(turns: Turns) -> Turns:
    return turns.after_pass()


def openings(deals: Sequence[tuple[Turns, float]], seats: Sequence[float]) -> list[tuple[float, Hypothesis]]:
    """Before the first card, from each deal with its chance, and any seats that the last game showed."""
    found = [(1 - OTHER_SEATS, Hypothesis(deals[0][0], Seating.known(seats), True))] if seats else []
    for turns, chance in deals:
        ways = (1, -1) if len(turns.order) > 2 else (1,)
        share = chance * (OTHER_SEATS if seats else 1) / len(ways)
        found += [(share, Hypothesis(turns, Seating((Seat(),) * len(turns.order), way))) for way in ways]
    return found


class Options:
    """The ways in which one clue can follow from one hypothesis, whose own weight is `weight`."""

    def __init__(self, before: Hypothesis, weight: float, clue: Clue, rates: Rates, faintest: float) -> None:
        """Ways for the turn to have moved unseen are followed until their chance is `faintest`."""
        self._faintest = faintest
        self._before, self._weight, self._clue, self._rates = before, weight, clue, rates
        seating = before.seating
        self._arms = seating.densities(clue.angle, before.turns.order, rates)
        self._miss = learnt(rates.missed_draw, before.missed, before.missed + seating.draws)
        self._idle = learnt(rates.idle_visit, before.idle, before.idle + seating.draws + len(before.layers))
        self._unpaid = 1 - (1 - rates.draws_late) * (1 - self._miss)

    def __iter__(self) -> Iterator[Option]:
        clue, before = self._clue, self._before
        if clue.effects:
            return self._cards()
        if clue.took is not None:
            return self._visits(clue.took)
        if isinstance(clue.move, moves.CannotPlay):
            return self._presses(clue.move.drew)
        if isinstance(clue.move, moves.CallStalemate):
            return iter([(way.chance, partial(self._moved, way)) for way in self._ways()])
        chance, after = self._told() if clue.move else (PILE_MISSEEN ** min(before.turns.pile, 2), before)
        return iter([(self._weight * chance, lambda: after)])

    def _cannot_play(self, turns: Turns) -> float:
        rates, passes = self._rates, turns.turns_without_card
        if turns.on_last_card:
            return rates.passes_on_last_card
        if passes >= len(turns.order) - len(turns.finished):
            return rates.passes_again
        # A hand grows past its first size only with cards that have not fitted, and those help little.
        cards = min(max(turns.hands[turns.turn], 1), HAND_SIZE)
        if not turns.begun or self._clue.needs_balls:
            return NOT_BALLS**cards
        return (rates.misfit_after_pass if passes else rates.misfit) ** cards

    def _ways(self) -> list[_Way]:
        """To the player in turn, and to each later one if those between passed or left unseen."""
        before, clue, seats = self._before, self._clue, self._before.seating.seats
        turns, chance = before.turns, self._weight
        chance *= self._unpaid ** len(before.debts) if clue.watched else 1
        if turns.finished and not clue.blue_balls:  # play goes on, so whoever seemed to be out was not
            chance, turns = chance * WRONG_COUNT, turns.with_hand(turns.finished[-1], 1)
        ways = [_Way(chance, turns)]
        seats_known = any(seat.sightings for seat in seats) or (turns.begun and clue.angle is not None)
        if clue.by is None and not seats_known:
            return ways  # with no seat known, a pass would only shift every name along by one
        for way in ways:
            turns, player = way.turns, way.turns.turn
            after = _after_pass(turns)
            missed = bool(clue.watched and turns.begun and after.pile < turns.pile)
            chance = way.chance * self._cannot_play(turns) * (self._miss if missed else 1)
            if after.pile < turns.pile and (len(way.taken) + 1) * DRAW_SECONDS > clue.at - before.moved_at:
                chance *= HASTY
            wanted = clue.by is not None and len(way.steps) < len(turns.order) - 1
            possible = chance > self._faintest and (seats_known or clue.angle is not None)
            if (possible or wanted) and not after.all_stuck:
                taken = way.taken + ((player, False),) * (turns.pile - after.pile)
                steps = (*way.steps, Step("unseen pass", player))
                ways.append(_Way(chance, after, steps, taken, way.missed + missed))
            chance = way.chance * (WALKS_OFF if seats[player].sightings else ABSENT)
            may_go = seats_known and len(turns.still_in) > 2 and player not in clue.present
            if may_go and chance > self._faintest:
                steps = (*way.steps, Step("leave", player))
                ways.append(_Way(chance, turns.after_change(Leave(player)), steps, way.taken, way.missed))
        return ways

    def _moved(self, way: _Way) -> Hypothesis:
        """As things stand when the player moves. Cards that are still owed become overdue."""
        before, clue = self._before, self._clue
        owing = tuple(sorted(player for player in before.debts + before.overdue if player in way.turns.order))
        after = before._replace(
            turns=way.turns,
            debts=(),
            overdue=owing,
            taken=before.taken + way.taken,
            missed=before.missed + way.missed,
            passed_over=None,
            drew_at=None,
            steps=way.steps,
            moved_at=clue.at,
        )
        return after if clue.watched and clue.at < before.owed_at + DEBT_SECONDS else after.writing_off(owing)

    def _cards(self) -> Iterator[Option]:
        clue, ways = self._clue, self._ways()
        turns, jump = ways[0].turns, ways[0].chance * OUT_OF_TURN
        if turns.begun and (clue.by is not None or (clue.angle is not None and jump > self._faintest)):
            ways += [
                _Way(jump, turns.with_turn(it), (Step("turn", it),)) for it in turns.victims_for(turns.turn)
            ]
        for way in [way for way in ways if way.turns.turn == clue.by] or ways:
            turns = way.turns
            chance = way.chance * (1 - self._idle) * (1 - self._cannot_play(turns)) * self._such_a_card(turns)
            for effect, victim, share in self._effects(turns):
                laid = partial(self._laid, way, effect, victim)
                yield chance * share * self._arms[turns.turn], partial(laid, clue.angle)
                # A seat's first sighting may be a stray, which would put every name in the wrong place.
                if clue.angle is not None and not self._before.seating.seats[turns.turn].sightings:
                    stray = self._rates.stray_arm * ANYWHERE
                    yield chance * share * stray, partial(laid, None)

    def _effects(self, turns: Turns) -> Iterator[tuple[Effect, int | None, float]]:
        """What the card may do, to which victim, and the chance of that."""
        for effect in self._clue.effects:
            victims = turns.victims_for(turns.turn) if effect.has_victim and turns.pile else []
            victims = [self._clue.victim] if self._clue.victim in victims else victims
            for victim in victims or (None,):
                yield effect, victim, effect.chance / max(len(victims), 1)

    def _such_a_card(self, turns: Turns) -> float:
        """A last card must finish a nob, and few others do."""
        if (finishes := self._clue.finishes) is None:
            return 1
        share = 1 - WRONG_COUNT if turns.on_last_card else self._rates.finishes
        return share if finishes else 1 - share

    def _laid(self, way: _Way, effect: Effect, victim: int | None, angle: float | None) -> Hypothesis:
        clue, turns, player, steps = self._clue, way.turns, way.turns.turn, way.steps
        # At a table whose draws are often missed, one more is not worth a word.
        skipped = any(step.kind == "turn" for step in steps) or (way.missed and self._miss < OFTEN)
        if turns.on_last_card and clue.finishes is False:
            turns = turns.with_hand(player, 2)
        turns = turns.after_card(effect.action)
        if effect.like:
            steps += (Step("like", player, effect.like),)
        if victim is not None:
            turns = turns.after_draw(victim)
            steps += (Step("victim", victim),) if clue.victim is None else ()
        after = self._moved(way).writing_off([player]).having(turns, clue.at)
        return after._replace(
            seating=after.seating.after_reach(player, angle),
            layers=(*after.layers, player),
            victim=after.victim if victim is None else victim,
            passed_over=self._before.turns.turn if skipped and clue.by is None else None,
            steps=steps,
        )

    def _presses(self, drew: int) -> Iterator[Option]:
        """A press and the draw that it announces are one move, in whichever order they come."""
        before, clue, share = self._before, self._clue, 1.0
        if before.drew_at is not None and drew == 1 and clue.by in (None, drawer := before.taken[-1][0]):
            same = before._replace(drew_at=None, steps=(Step("pressed", drawer),))
            yield self._weight * 0.5 ** ((clue.at - before.drew_at) / PRESS_SECONDS), lambda: same
            share = SECOND_PASS
        ways = self._ways()
        for way in [way for way in ways if way.turns.turn == clue.by] or ways[:1]:
            yield way.chance * share, partial(self._passed, way, drew)

    def _passed(self, way: _Way, drew: int) -> Hypothesis:
        return self._moved(way).having(way.turns.after_pass(drew), self._clue.at)

    def _visits(self, took: float) -> Iterator[Option]:
        before, rates, arms = self._before, self._rates, self._arms
        took = min(max(took, 1 - SUREST_TOOK), SUREST_TOOK)
        odds = (took / (1 - took)) ** rates.took_trust
        in_turn = arms[before.turns.turn]
        anyone = (sum(arms.values()) - in_turn) / max(len(arms) - 1, 1)
        idle = self._idle / (1 + odds) * (rates.hesitates * in_turn + (1 - rates.hesitates) * anyone)
        yield self._weight * idle, lambda: before._replace(idle=before.idle + 1)
        taking = (1 - self._idle) * odds / (1 + odds)
        for player in {*before.debts, *before.overdue} & arms.keys():
            share = (1 - self._unpaid) / len(set(before.debts)) if player in before.debts else PAID_LATE
            whose = before.seating.drawing_arms(player, arms, rates)
            yield (
                self._weight * taking * share * sum(whose.values()),
                partial(self._drew, None, player, whose),
            )
        for way in self._ways():
            if way.turns.pile:
                whose = before.seating.drawing_arms(way.turns.turn, arms, rates)
                chance = way.chance * taking * self._cannot_play(way.turns) * (1 - self._miss)
                yield chance * sum(whose.values()), partial(self._drew, way, way.turns.turn, whose)

    def _drew(self, way: _Way | None, player: int, whose: dict[int, float]) -> Hypothesis:
        """The player took a card: for their turn, or with no `way`, one that they owed."""
        clue, arm = self._clue, max(whose, key=whose.__getitem__)
        after = (self._passed(way, 1) if way else self._before).having_paid(player)
        return after._replace(
            seating=after.seating.after_draw(player, arm, clue.angle),
            drew_at=clue.at if way else None,
            steps=(*after.steps, Step("draw" if way else "paid", player)),
        )

    def _told(self) -> tuple[float, Hypothesis]:
        """What a person says is so in every hypothesis, and favours those that had it right."""
        before, clue = self._before._replace(passed_over=None), self._clue
        turns = before.turns.changed(effects=Effects())
        match clue.move:
            case moves.SetHand(player, size):
                right, turns = turns.hands[player] == size, turns.with_hand(player, size)
            case moves.SetHands(sizes):
                right, turns = all(turns.hands[it] == sizes[it] for it in sizes), turns.with_hands(sizes)
            case moves.SetTurn(player):
                right, turns = turns.turn == player, turns.with_turn(player)
            case moves.Penalty(player) if player in turns.still_in:
                return 1, before.having(turns.after_draw(player), clue.at)
            case moves.Seat(player) if clue.angle is not None:
                return 1, before._replace(seating=before.seating.after_moving(player, clue.angle))
            case Join() as change:
                before = before._replace(seating=before.seating.after_joining(change.player))
                return 1, before.having(turns.after_change(change), clue.at)
            case Leave(player) as change if player in turns.order:
                # A hypothesis that has lost a player by guesswork must not end the game on that.
                chance = WALKS_OFF * (1 if len(turns.order) > 2 else WALKS_OFF)
                return chance, before._replace(turns=turns.after_change(change))
            case _:
                return 1, before
        return 1 if right else WRONG_COUNT, before._replace(turns=turns)
