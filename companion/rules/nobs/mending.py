"""Keeping a log true to the table: a card that was laid stays laid, whatever a correction says of it."""

from collections.abc import Iterable
from typing import Any

from companion.rules.log import Line
from companion.rules.nobs.game import Ending, Nobs
from companion.rules.nobs.moves import lays_card, read_placement
from companion.rules.nobs.placing import Reason


def mend(start: Nobs, lines: Iterable[Line]) -> list[Line]:
    """The same log, made legal: cards are let stand, and other moves that no longer apply are dropped."""
    game, mended = start, []
    for line in lines:
        for needed in _letting_stand(game, line) if lays_card(line) else [line]:
            game, reasons = game.follow(needed)
            if not reasons:
                mended.append(needed)
    return mended


def _letting_stand(game: Nobs, line: Line) -> list[Line]:
    counts: list[Line] = []
    if game.ending is Ending.WENT_OUT:
        # Play went on, so whoever seemed to be out was not.
        counts.append({"hand": 1, "of": game.players[game.finished[-1]]})
        game, _ = game.follow(counts[-1])
    placement = read_placement(line, game.deck)
    plain: dict[str, Any] = {key: value for key, value in line.items() if key != "accepted"}
    if spare := game.spare_copy(placement):
        plain |= {"place": spare.card.id, "rotation": spare.rotation}
    _, reasons = game.follow(plain)
    if Reason.BAD_TARGET in reasons:
        del plain["target"]
        _, reasons = game.follow(plain)
    if Reason.MUST_FINISH_WITH_HEAD in reasons and not line.get("accepted"):
        return [*counts, {"hand": 2, "of": game.next}, *_after_recount(game, plain)]
    return [*counts, {**plain, "accepted": True} if reasons else plain]


def _after_recount(game: Nobs, line: Line) -> list[Line]:
    """The second card may be one that no pile or hand can spare, and then the play is simply accepted."""
    game, _ = game.follow({"hand": 2, "of": game.next})
    _, reasons = game.follow(line)
    return [{**line, "accepted": True} if reasons else line]
