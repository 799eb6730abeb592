"""What history keeps of a game of Nobs, and of each player."""

from collections import Counter
from itertools import pairwise
from operator import itemgetter

from companion.rules.match import Match
from companion.rules.nobs.game import Nobs
from companion.store.records import PlayerResult, Result
from companion.table.commands import Answer


def out_by_count(match: Match[Nobs], player: int) -> bool:
    """Whether only the referee's count says that this player, who has no cards, has gone out."""
    at = max(at for at, state in enumerate(match.states) if state.hands[player : player + 1] > (0,))
    name = match.game.players[player]
    return "at" in match.lines[at] and not any(
        line.get("of") == name or line.keys() & {"hands", "confirmed", "blue_balls"}
        for line in match.lines[at:]
    )


def winners_of(match: Match[Nobs], over: bool) -> tuple[str, ...] | None:
    """Under blue balls the first out wins however the game then ends, as soon as that is certain."""
    game = match.game
    if game.finished and game.house_rules.blue_balls and not out_by_count(match, game.finished[0]):
        return (game.players[game.finished[0]],)
    return game.winners if over else None


def result_of(match: Match[Nobs], over: bool) -> Result:
    """A nob counts for the player who finished it."""
    game, winners = match.game, winners_of(match, over)
    fouls = Counter(line.get("by") for line in match.fouls)
    players = []
    for player in _placed(game):
        name, moves = game.players[player], [it.effects for it in match.states if it.effects.mover == player]
        longest, chodes = max((it.finished_nob for it in moves), default=0), sum(it.chode for it in moves)
        players.append(
            PlayerResult(name, name in (winners or ()), game.hands[player], fouls[name], longest, chodes)
        )
    return Result(len(match.lines), winners, tuple(players))


def _placed(game: Nobs) -> list[int]:
    """Everyone but those who left with cards in hand."""
    return list(dict.fromkeys(game.order + game.finished))


def summarise(match: Match[Nobs]) -> Answer:
    """What is worth keeping of a game. Those who did not go out are placed by the cards they still hold."""
    game = match.game
    moves = [(before.next, after.effects) for before, after in pairwise(match.states)]
    by, longest = max(
        ((name, effects.finished_nob) for name, effects in moves), key=itemgetter(1), default=(None, 0)
    )
    fouls = Counter(line["by"] for line in match.fouls if line.get("by"))
    ranks = {
        game.players[it]: (game.hands[it], game.finished.index(it) if it in game.finished else 0)
        for it in _placed(game)
    }
    order = [
        {"name": name, "place": sorted(ranks.values()).index(rank) + 1, "hand": rank[0], "fouls": fouls[name]}
        for name, rank in ranks.items()
    ]
    return {
        "longest_nob": {"cards": longest, "by": by} if longest else None,
        "chodes": [name for name, effects in moves if effects.chode],
        "order": sorted(order, key=itemgetter("place")),
    }
