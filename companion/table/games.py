"""The games that the table can play. A new one is added here, and nowhere else in the table."""

from typing import Any

from companion.table.host import GameKind
from companion.table.nobjects.kind import NobjectsKind
from companion.table.nobs.kind import NobsKind

GAMES: dict[str, GameKind[Any]] = {kind.key: kind for kind in (NobsKind(), NobjectsKind())}
