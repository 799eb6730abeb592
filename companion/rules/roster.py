"""People who join and leave a game in progress.

A game's `players` are all who have been in it, so that an index always means the same person. Its `order`
has the indexes of those who are still there, in playing order.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

from companion.rules.log import BadLineError, Line, read_player

Order = tuple[int, ...]
_Item = TypeVar("_Item")


@dataclass(frozen=True)
class Join:
    name: str
    player: int  # the index that they will have, or had before they left
    after: int | None  # whom they follow; None to sit last

    def seated_in(self, order: Order) -> Order:
        at = order.index(self.after) + 1 if self.after in order else len(order)
        return order if self.player in order else (*order[:at], self.player, *order[at:])


@dataclass(frozen=True)
class Leave:
    player: int

    def seated_in(self, order: Order) -> Order:
        """The last player cannot leave: the game has ended round them."""
        return tuple(player for player in order if player != self.player) or order


def read_change(line: Line, players: Sequence[str]) -> Join | Leave:
    if "leave" in line:
        return Leave(read_player(line, "leave", players))
    if not (isinstance(name := line["join"], str) and name.strip()):
        raise BadLineError(f'"join" must be a name, not {name!r}')
    after = None if line.get("after") is None else read_player(line, "after", players)
    return Join(name, [*players, name].index(name), after)


def with_item(items: tuple[_Item, ...], at: int, value: _Item) -> tuple[_Item, ...]:
    """A copy with one item replaced, or with one more if `at` is just past the end."""
    return (*items[:at], value, *items[at + 1 :])
