"""Small pieces of plain English."""

from collections.abc import Sequence

from companion.rules.log import Line

UNFINISHED = "Only one player is left, so the game has ended unfinished."


def coming_or_going(line: Line) -> str:
    return f"{line['join']} joined" if "join" in line else f"{line['leave']} left"


def listed(names: Sequence[str]) -> str:
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} and {names[-1]}"


def counted(number: int, thing: str) -> str:
    return f"{number} {thing}{'' if number == 1 else 's'}"


def victory(winners: Sequence[str]) -> str:
    return f"{listed(winners)} {'wins' if len(winners) == 1 else 'share the win'}!"
