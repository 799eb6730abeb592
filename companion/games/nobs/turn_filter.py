"""A forward filter over who did what: after each clue, the likeliest hypotheses and their probabilities."""

import math
from collections.abc import Callable, Hashable, Iterable, Sequence
from operator import itemgetter
from typing import NamedTuple

from companion.games.nobs.clues import Clue
from companion.games.nobs.hypotheses import WRONG_COUNT, Hypothesis, Option, Options, Story
from companion.games.nobs.turn_rates import FITTED, Rates
from companion.rules.match import shared_length
from companion.rules.nobs import moves

MOST_HYPOTHESES = 40
LEAST_SHARE = 2e-5  # of the likeliest option, below which one is dropped
FAINTEST = 3e-6  # of all probability, below which a run of unseen passes is followed no further
# The options to weigh in one step of the engine, which takes about 15 ms. After a correction far back in
# the game, the rest are left for the steps that follow.
WORK_AT_ONCE = 800
# Only so many of the latest beliefs are kept, and one in so many before them, since a large heap makes
# Python's garbage collector pause.
BELIEFS_KEPT = 24

Weighted = tuple[float, Hypothesis]


class Belief(NamedTuple):
    hypotheses: list[Weighted]  # likeliest first; the weights add up to 1
    clues: int = 0  # how many have been weighed
    log_evidence: float = 0.0  # of those clues
    kept: float = 1.0  # the share of all probability that has not been pruned along the way
    work: int = 0  # the options that the latest clue had

    @classmethod
    def of(cls, hypotheses: Iterable[Weighted]) -> "Belief":
        ranked = sorted(hypotheses, key=itemgetter(0), reverse=True)
        total = sum(weight for weight, _ in ranked)
        return cls([(weight / total, each) for weight, each in ranked])

    @property
    def best(self) -> Hypothesis:
        return self.hypotheses[0][1]

    def chance(self, holds: Callable[[Hypothesis], object]) -> float:
        return sum(weight for weight, each in self.hypotheses if holds(each))

    def after(self, clue: Clue, rates: Rates = FITTED, most: int = MOST_HYPOTHESES) -> "Belief":
        options: list[Option] = []
        faintest = FAINTEST * (MOST_HYPOTHESES / most) ** 2
        recount = isinstance(clue.move, moves.SetHand | moves.SetHands)
        for weight, each in self.hypotheses[:most]:
            # Putting a hand right must not move the turn.
            weight *= WRONG_COUNT if recount and each.turns.turn != self.best.turns.turn else 1
            options += Options(each._replace(steps=()) if each.steps else each, weight, clue, rates, faintest)
        options.sort(key=itemgetter(0), reverse=True)
        merged: dict[Hashable, Weighted] = {}
        for weight, work_out in options[: 3 * most]:
            if weight < options[0][0] * LEAST_SHARE:
                break
            each = work_out()
            before, first = merged.get(key := each.merge_key, (0, each))
            merged[key] = before + weight, first
        likeliest = [
            (weight, each._replace(story=Story(each.story, self.clues, each.steps)) if each.steps else each)
            for weight, each in sorted(merged.values(), key=itemgetter(0), reverse=True)[:most]
        ]
        total = sum(weight for weight, _ in options)
        kept = self.kept * sum(weight for weight, _ in likeliest) / total
        evidence = self.log_evidence + math.log(total)
        return Belief(Belief.of(likeliest).hypotheses, self.clues + 1, evidence, kept, len(options))


class TurnFilter:
    """Remembers its earlier beliefs, so that a change costs only the clues from there on."""

    def __init__(self, start: Belief) -> None:
        self.clues: list[Clue] = []
        self.beliefs = [start]

    @property
    def behind(self) -> bool:
        return self.beliefs[-1].clues < len(self.clues)

    def before(self, count: int) -> Belief:
        """The latest belief that is kept of those that had weighed at most so many clues."""
        return next(belief for belief in reversed(self.beliefs) if belief.clues <= count)

    def update(self, start: Belief, clues: Sequence[Clue], work: float) -> float:
        """Weigh these clues as far as the work allows, and return how much is left of it."""
        same = shared_length(self.clues, clues)
        beliefs = [it for it in self.beliefs if it.clues <= same] if self.beliefs[0] == start else [start]
        while (done := beliefs[-1].clues) < len(clues) and (work > 0 or done == len(clues) - 1):
            beliefs.append(beliefs[-1].after(clues[done]))
            work -= beliefs[-1].work
            if len(beliefs) > BELIEFS_KEPT and beliefs[-BELIEFS_KEPT].clues % BELIEFS_KEPT:
                del beliefs[-BELIEFS_KEPT]
        self.clues, self.beliefs = list(clues), beliefs
        return work

    def preview(self, clues: Sequence[Clue], most: int) -> Belief:
        """The belief after other clues, from few hypotheses. Visits that were idle are taken to stay so."""
        belief = self.before(shared_length(self.clues, clues))
        story, busy = self.beliefs[-1].best.story, set()
        while story and story.clue >= belief.clues:
            busy.add(self.clues[story.clue].at)
            story = story.before
        for clue in clues[belief.clues :]:
            idle = clue.took is not None and clue.at not in busy
            belief = belief._replace(clues=belief.clues + 1) if idle else belief.after(clue, most=most)
        return belief
