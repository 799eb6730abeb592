"""Turns a log into the turn filter's input, and the filter's belief back into a log."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from companion.games.nobs.clues import Clue
from companion.games.nobs.hypotheses import Step, openings
from companion.games.nobs.seating import turn_between
from companion.games.nobs.turn_filter import Belief
from companion.keys import is_numbered, numbered
from companion.rules.nobs.game import Nobs
from companion.rules.nobs.moves import MOST_PLAYERS, NobsLine
from companion.rules.nobs.turns import HAND_SIZE, Turns

LIKELY = 0.8  # a draw goes into the log only with this chance
LIKELY_VICTIM = 0.55  # somebody certainly drew, so a guess is better than no card at all
TABLE_SIZES = {2: 0.25, 3: 0.25, 4: 0.25, 5: 0.1, 6: 0.08, 7: 0.04, 8: 0.03}  # a guess at how common each is


class Cast(NamedTuple):
    """Who is playing, as far as a log says."""

    names: list[str]  # by index, newcomers included
    start: Belief
    # The log's line of players, if it has one. None while they are being counted, and `names` has spares.
    deal: list[NobsLine] | None

    @classmethod
    def of(cls, game: Nobs, lines: Sequence[NobsLine], earlier: Mapping[str, float]) -> "Cast":
        """`game` is the state before the log, and `earlier` the seats of the last game."""
        deal = lines[0] if lines and "players" in lines[0] else NobsLine()
        names, cards = deal.get("players", list(game.players)), sum(game.hands) + game.pile
        if names and "inferred" not in deal:
            seats = [earlier[name] for name in game.players] if earlier.keys() >= set(game.players) else []
            start = Belief.of(openings([(Turns.dealt(len(names), cards), 1)], seats))
            joiners = (line["join"] for line in lines if "join" in line)
            return cls(list(dict.fromkeys([*names, *joiners])), start, [deal] if deal else [])
        fewest = max((count for count, name in enumerate(names, 1) if not is_numbered(name)), default=0)
        sizes = [count for count in TABLE_SIZES if fewest <= count <= max(2, cards // HAND_SIZE)]
        start = Belief.of(openings([(Turns.dealt(count, cards), TABLE_SIZES[count]) for count in sizes], []))
        angle = next((line.get("from") for line in lines if "place" in line), None)
        numbers = list(dict.fromkeys(_numbers_from(angle, earlier) + numbered(MOST_PLAYERS)))
        spare = [name for name in numbers[len(names) :] + numbers if name not in names]
        return cls(list(dict.fromkeys(names + spare)), start, None)


def _numbers_from(angle: float | None, earlier: Mapping[str, float]) -> list[str]:
    """Numbered seats keep their numbers in a rematch, whoever begins it."""
    names = list(earlier)
    if angle is None or not names or not all(map(is_numbered, names)):
        return []
    first = names.index(min(names, key=lambda name: abs(turn_between(earlier[name], angle))))
    return names[first:] + names[:first]


def likeliest_log(
    belief: Belief, clues: Sequence[tuple[Clue, NobsLine | None]], cast: Cast
) -> list[NobsLine]:
    """The told lines, with the likeliest hypothesis's steps among them."""
    best, story = belief.best, belief.best.story
    steps: defaultdict[int, tuple[Step, ...]] = defaultdict(tuple)
    while story:
        steps[story.clue], story = story.steps, story.before
    lines: list[NobsLine] = []
    for number, (clue, line) in enumerate(clues):
        lines += _lines_at(clue.at, line, steps[number], lines, cast.names)
    victims = [line for line in lines if "victim" in line and "inferred" in line]
    if victims and belief.chance(lambda each: each.victim == best.victim) < LIKELY_VICTIM:
        lines.remove(victims[-1])
    _drop_doubtful_passes(belief, lines)
    if cast.deal is not None:
        return cast.deal + lines
    if not any(seat.sightings for seat in best.seating.seats):
        return [line for line in lines if "inferred" not in line]  # with no arms seen, there are no players
    return [{"players": cast.names[: len(best.turns.hands)], "inferred": True}, *lines]


def _lines_at(
    at: float, told: NobsLine | None, steps: Sequence[Step], earlier: list[NobsLine], names: Sequence[str]
) -> list[NobsLine]:
    """The lines for one clue. A press takes the line of the draw that it announces out of `earlier`."""
    lines: list[NobsLine] = []
    after: list[NobsLine] = []
    inferred = NobsLine(inferred=True, at=at)
    for kind, player, like in steps:
        if kind == "draw":
            lines.append(NobsLine(cannot_play=True) | inferred)
        elif kind == "unseen pass":
            lines.append(NobsLine(cannot_play=True, unseen=True) | inferred)
        elif kind == "turn":
            lines.append(NobsLine(turn=names[player], unseen=True) | inferred)
        elif kind == "leave":
            lines.append(NobsLine(leave=names[player]) | inferred)
        elif kind == "victim":
            after.append(NobsLine(victim=names[player]) | inferred)
        elif kind == "pressed":
            del earlier[max(n for n, line in enumerate(earlier) if "cannot_play" in line)]
        elif like and told:
            told = told | {"like": like}
    return lines + ([told] if told else []) + after


def _drop_doubtful_passes(belief: Belief, lines: list[NobsLine]) -> None:
    """Those since the latest card or press wait until they are likely, so that few have to be withdrawn."""
    passes = belief.best.turns.turns_without_card
    for at in reversed([at for at, line in enumerate(lines) if "cannot_play" in line or "place" in line]):
        chance = sum(weight for weight, each in belief.hypotheses if each.turns.turns_without_card >= passes)
        if chance >= LIKELY or "inferred" not in lines[at]:
            return
        del lines[at]
        passes -= 1
