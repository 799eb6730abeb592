"""What history keeps of a game of Nobs, and of each player."""

from collections import Counter
from itertools import pairwise
from operator import itemgetter

from companion.rules.match import Match
from companion.rules.nobs.game import Nobs
from companion.store.records import PlayerResult, Result
from companion.table.commands import Answer


def result_of(match: Match[Nobs], settled: bool) -> Result:
    """A nob counts for the player who finished it."""
    game = match.game
    winners = game.winners if settled else None
    if game.finished and game.house_rules.blue_balls:  # the first out wins, however the game then ends
        winners = (game.players[game.finished[0]],)
    fouls = Counter(line.get("by") for line in match.fouls)
    longest = [0] * len(game.players)
    chodes: Counter[str] = Counter(summarise(match)["chodes"])
    for state in match.states:
        if (mover := state.effects.mover) is not None:
            longest[mover] = max(longest[mover], state.effects.finished_nob)
    players = (
        PlayerResult(name, name in (winners or ()), hand, fouls[name], nob, chodes[name])
        for name, hand, nob in zip(game.players, game.hands, longest, strict=True)
    )
    return Result(len(match.lines), winners, tuple(players))


def summarise(match: Match[Nobs]) -> Answer:
    """What is worth keeping of a game. Those who did not go out are placed by the cards they still hold."""
    game = match.game
    moves = [(before.next, after.effects) for before, after in pairwise(match.states)]
    by, longest = max(
        ((name, effects.finished_nob) for name, effects in moves), key=itemgetter(1), default=(None, 0)
    )
    fouls = Counter(line["by"] for line in match.fouls if line.get("by"))
    ranks = [
        (hand, game.finished.index(at) if at in game.finished else 0) for at, hand in enumerate(game.hands)
    ]
    order = [
        {"name": name, "place": sorted(ranks).index(rank) + 1, "hand": rank[0], "fouls": fouls[name]}
        for name, rank in zip(game.players, ranks, strict=True)
    ]
    return {
        "longest_nob": {"cards": longest, "by": by} if longest else None,
        "chodes": [name for name, effects in moves if effects.chode],
        "order": sorted(order, key=itemgetter("place")),
    }
