"""Whether the names are known to be on the right seats, and the questions that settle it."""

from collections.abc import Iterator

from companion.games.nobs.log_editor import LogEditor
from companion.games.nobs.turns import TurnFollower
from companion.keys import is_numbered
from companion.table.commands import Question, choice, no, question, yes

SURE = 0.95  # that people sit as in the last game, for nothing to be asked
CARDS_ASKED_ALOUD = 2  # after which the question waits on the page until the game ends


class Naming:
    def __init__(self, editor: LogEditor, turns: TurnFollower, *, asks: bool) -> None:
        """A game that was begun under release 2 never `asks`, or it would lose its result."""
        self._editor, self._turns, self._asks = editor, turns, asks

    @property
    def known(self) -> bool:
        return self.opener_known and not self.absent

    @property
    def opener_known(self) -> bool:
        """A pass cannot be heard, so the first card is the first name's only by guesswork."""
        editor, start = self._editor, self._editor.match.states[0]
        first = next((line for line in editor.lines if "place" in line), None)
        if not (first and self._asks and self._turns.active) or all(map(is_numbered, start.players)):
            return True
        tapped_in = "tapped" in first and "from" not in first and "maybe_by" not in first
        return "by" in first or tapped_in or self._turns.chance_of_same_seats >= SURE

    @property
    def absent(self) -> str | None:
        """A name whose seat seems to be empty, though nobody has said so."""
        lines = [line for line in self._editor.lines if "leave" in line]
        said = {line["leave"] for line in lines if "inferred" not in line}
        return next(
            (it["leave"] for it in lines if it["leave"] not in said and not is_numbered(it["leave"])), None
        )

    def questions(self) -> Iterator[Question]:
        game = self._editor.game
        cards, remembered = len(game.board.cards), self._turns.belief.best.remembered
        # In the last game's seats, the first round will probably tell.
        if not self.opener_known and (game.ending or not remembered or cards > len(game.order)):
            before = self._editor.before(next(iter(game.board.cards)))
            at = before.order.index(before.turn)
            guess, *others = before.seated[at:] + before.seated[:at]
            yield question(
                "seats",
                f"Who laid the first card? Was it {guess}?",
                yes(choice(guess, "played_by", name=guess, first=True)),
                *(choice(name, "played_by", name=name, first=True) for name in others),
                no(choice(f"Not {guess}", "played_by", name=others[0], first=True, sure=False)),
                optional=cards > CARDS_ASKED_ALOUD and not game.ending,
            )
        elif name := self.absent:
            yield self._about_absence(name)

    def _about_absence(self, name: str) -> Question:
        game, stays = self._editor.game, no(choice("Everyone is playing", "add_player", name=name))
        if self._turns.belief.best.seating.seats[game.players.index(name)].sightings:
            return question(
                "absent", f"Has {name} left?", yes(choice("Yes", "remove_player", name=name)), stays
            )
        # A seat that was never used does not show whose it is.
        opener = self._editor.player_of(next(iter(game.board.cards)))
        first, *others = (
            choice(f"{each} is not playing", "remove_player", name=each, from_start=True)
            for each in (name, *game.seated)
            if each != opener
        )
        return question(
            "absent", f"One seat never plays. Is {name} out of this game?", yes(first), *others, stays
        )
