"""One game of Nobjects at the table."""

from collections.abc import Hashable, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from companion.games.nobjects import buttons
from companion.games.nobjects.dealing import deal, stored_cards
from companion.games.nobjects.gallery import DRAWING, Gallery
from companion.keys import is_numbered, name_key
from companion.rules.log import Line
from companion.rules.nobjects.game import MOST_PLAYERS, ROUNDS_TOGETHER, Nobjects, Round
from companion.store.records import GameRecord, PlayerResult, Result
from companion.table.activity import DieShown
from companion.table.button_menu import MenuItem
from companion.table.commands import Answer, RefusedError
from companion.table.evening import Banter
from companion.table.host import GameKind, Host
from companion.table.room import Room
from companion.table.wording import UNFINISHED, listed, victory
from hardware.signals import Cue
from vision.observer import Watchlist
from vision.sightings import CameraMoved, Hands, Observation

BEST_TOGETHER = "best together"  # the room's note of each team's best score
BANTER = Banter(Path(__file__).with_name("banter.toml"))


def round_text(ended: Round) -> str:
    drawing = f"{ended.drawer}'s drawing" + (f": {ended.concept}" if ended.concept else "")
    if ended.guesser:
        return f"{ended.guesser} guessed {drawing}"
    return f"Time ran out on {drawing}" if ended.timed_out else f"Nobody guessed {drawing}"


class NobjectsHost(Host[Nobjects]):
    def __init__(self, kind: GameKind[Nobjects], room: Room, record: GameRecord) -> None:
        super().__init__(kind, room, record)
        self.timer.reset(self.game.seconds)
        self.peeker: str | None = None  # the device that last read a concept
        self._team = ", ".join(sorted(map(name_key, self.game.players)))
        self._best_before: int = room.notes.get(BEST_TOGETHER, {}).get(self._team, 0)
        self._turn_told: Hashable = None
        self._gallery = Gallery(room, record, self.match)
        self._show_logged_face()

    @property
    def watchlist(self) -> Watchlist:
        return replace(super().watchlist, fingertips=self._gallery.watching)

    @property
    def next_due(self) -> float:
        return min(super().next_due, self._gallery.next_due)

    @property
    def seat(self) -> int | None:
        """Players with no names go by the number on the pips."""
        game = self.game
        if game.face or not (game.next and is_numbered(game.next)):
            return None
        return min(self.room.table_order(game.players).index(game.next) + 1, MOST_PLAYERS)

    def menu_items(self) -> Sequence[MenuItem]:
        if self.abandoned:
            return super().menu_items()
        if not self.game.winners:
            return buttons.in_play(self.game, self.room, may_guess_late=self.may_guess_late)
        rematch, *others = super().menu_items()
        return [replace(rematch, text=f"{buttons.scores_text(self.game)} {rematch.text}"), *others]

    @property
    def drawings(self) -> list[Answer]:
        return self._gallery.shown

    def observe(self, observation: Observation) -> None:
        if isinstance(observation, Hands | CameraMoved):
            self._gallery.see(observation)
        super().observe(observation)

    def note(self) -> dict[str, Any]:
        return {**super().note(), "peeker": self.peeker, "best": self._best_before}

    def restore(self, note: dict[str, Any]) -> None:
        super().restore(note)
        self.peeker, self._best_before = note.get("peeker"), note.get("best", 0)

    def rematch_options(self) -> dict[str, Any]:
        easy = [name for name in self.game.seated if name in self.game.easy]
        return {**super().rematch_options(), "seconds": self.timer.seconds, "easy": easy}

    def result(self) -> Result:
        """A team has won only if it has beaten its best."""
        game = self.game
        won = () if game.together and game.scores[0] <= self._best_before else game.winners or ()
        players = tuple(PlayerResult(name, name in won, score) for name, score in self.scores.items())
        return Result(game.rounds_played, game.winners, players)

    @property
    def scores(self) -> dict[str, int]:
        return {self.game.players[player]: self.game.scores[player] for player in self.game.order}

    @property
    def roll_line(self) -> Line:
        """The roll of the round in play, which is always the log's last line, or {} before it."""
        return self.match.lines[-1] if self.game.face else {}

    @property
    def lines_before_roll(self) -> list[Line]:
        return self.match.lines[:-1] if self.game.face else self.match.lines

    @property
    def may_guess_late(self) -> bool:
        return any(line.get("timed_out") for line in self.lines_before_roll[-1:])

    def describe(self) -> Answer:
        game, ended = self.game, self.game.last_round
        return {
            "players": [
                {"name": name, "score": score, "easy": name in game.easy}
                for name, score in self.scores.items()
            ],
            "next": game.next,
            "winners": game.winners and list(game.winners),
            "prompt": self._prompt(),
            "questions": [],
            "level": game.level,
            "face": game.face,
            "boxed": game.piles is None,
            "round": game.rounds_played + (not game.winners),
            "last_round": ended and asdict(ended),
            "may_guess_late": self.may_guess_late,
            "may_swap": bool(game.concept) and "swapped" not in self.roll_line,
            "team": {"rounds": ROUNDS_TOGETHER, "best": self._best_before} if game.together else None,
            "drawings": self._gallery.listed,
        }

    def _prompt(self) -> str:
        game = self.game
        if self.abandoned:
            return UNFINISHED
        if game.winners and game.together:
            best = (
                "A new best!" if game.scores[0] > self._best_before else f"Your best is {self._best_before}."
            )
            return f"Together you got {game.scores[0]} of {ROUNDS_TOGETHER}. {best}"
        if game.winners:
            return victory(game.winners)
        if game.face:
            return f"{game.next} draws{'' if game.piles else f' number {game.face}'}. Everyone else: guess!"
        if game.piles:
            return f"{game.next}: roll the die for your {game.level} concept."
        return f"{game.next}: take a card from the {game.level} deck, then roll."

    def tick(self) -> None:
        self._gallery.update()
        game, notes = self.game, self.room.notes
        if game.together:
            best = max(self._best_before, game.scores[0] if game.winners else 0)
            notes[BEST_TOGETHER] = {**notes.get(BEST_TOGETHER, {}), self._team: best}
        if (turn := (game.rounds_played, game.next, game.level, game.face)) == self._turn_told:
            return
        self._turn_told = turn
        if game.face:
            self.room.announcements.withdraw("concept")  # a small pack may deal it again
            self.say(f"{game.next} rolled {game.face}. Everyone else: guess!", essential=False, topic="turn")
        elif game.next:
            self.say(f"{game.next} draws, from the {game.level} deck.", topic="turn")

    def after_stepping(self, before: Nobjects) -> None:
        self.room.announcements.withdraw("concept")
        self.room.announcements.outdate("win")
        if before.rounds_played != self.game.rounds_played:
            self.timer.reset()
        self._show_logged_face()

    def _show_logged_face(self) -> None:
        self.die = DieShown()
        if self.game.face:
            self.show_roll((self.game.face,), self.roll_line.get("by", "typed"))

    def see_dice(self, faces: tuple[int, ...], sure: bool) -> None:
        if self.game.face:
            return
        if not self.game.next:
            super().see_dice(faces, sure)
        elif sure and len(faces) == 1:
            self.log_roll(faces[0], "camera")
        else:
            super().see_dice(faces, sure=False)

    def on_time_up(self) -> None:
        if not self.game.next:
            super().on_time_up()
        elif self.game.piles and not self.game.face:
            self.announce(f"Time ran out before the roll. It is still {self.game.next}'s turn.")
        else:
            self.end_round({"unguessed": True, "timed_out": True})

    def log_roll(self, face: int, source: str, *, swap: bool = False) -> None:
        """Log a roll, in place of any that the round has. With dealt cards, each deals a fresh concept."""
        game, line = self.game, {**self.roll_line, "roll": face, "by": source}
        if swap:
            line["swapped"] = True
        if game.piles and game.level:
            # Undone rolls too: their concepts may have been read.
            seen = {old.get("dealt") for entry in self.match.entries for old in entry.get("lines", ())}
            seen |= {state.concept for state in self.match.states if state.face}
            line["dealt"] = deal(self.room, stored_cards(self.record.equipment), game.level, face, seen)
        # With the boxed cards, a misread die changes nothing of what is being drawn.
        if self.room.camera_works and (game.piles or DRAWING not in line):
            line[DRAWING] = len(self.match.entries)
        self.match.rewrite(f"{game.next}'s {'new word' if swap else 'roll'}", [*self.lines_before_roll, line])
        self._show_logged_face()
        if self.timer.state == "done":
            self.timer.reset()

    def after(self, game: Nobjects, line: Line) -> Nobjects:
        after, reasons = game.follow(line)
        if reasons:
            raise RefusedError("foul", "The drawer cannot be the guesser.")
        return after

    def amend(self, label: str, line: Line, *, replacing: int = 0) -> None:
        """Put a line in before the round in play, in place of that many. The roll stands, unless the
        drawer or their deck has changed."""
        before, at = self.game, len(self.lines_before_roll) - replacing
        after = self.after(self.match.states[at], line)
        stands = before.face and (after.next, after.level) == (before.next, before.level)
        self.match.rewrite(label, [*self.match.lines[:at], line, *([self.roll_line] if stands else [])])
        if before.face and not stands:
            self.timer.reset()
            self._show_logged_face()
            if after.next:
                self.announce(
                    f"That changes {before.next}'s round, so the word is withdrawn. Roll again.", "warn"
                )

    def change_players(self, label: str, line: Line) -> None:
        if self.game.follow(line)[1]:
            raise RefusedError("not-now", "The game is over.")
        self.amend(label, line)

    def end_round(self, line: Line) -> None:
        after = self.after(self.game, line)
        self._gallery.keep()
        # The label names no concept: undoing this makes it a secret again.
        self.match.add(f"the end of {self.game.next}'s round", line)
        if not line.get("timed_out"):
            self.timer.reset()
        self.tell_round(after.last_round)

    def tell_round(self, ended: Round | None) -> None:
        assert ended
        self._show_logged_face()
        drawing = round_text(replace(ended, concept=None))
        self.announce(f"{drawing}.", "good" if ended.guesser else "info")
        self.room.announcements.outdate()
        if ended.concept and not self.game.face:
            self.say(f"It was: {ended.concept}.", essential=False, topic="concept")
        if ended.guesser:
            both = " and ".join(f"{name} has {self.scores[name]}" for name in (ended.drawer, ended.guesser))
            team = f"That makes {self.game.scores[0]}."
            self.say(team if self.game.together else f"A point each: {both}.", topic="score")
        if self.game.winners:
            self.tell_win()
        elif not ended.guesser:
            BANTER.tell(self, "unguessed", ended.drawer)
        else:
            self.room.cues.append(Cue.POINT)
            # A joke after every point would wear thin.
            if self.game.rounds_played % 4 == 1:
                BANTER.tell(self, "guessed", ended.drawer)
            elif self.game.rounds_played % 4 == 3:
                BANTER.tell(self, "sharp", ended.guesser)

    def tell_win(self) -> None:
        self.room.announcements.outdate("turn")
        self.announce(self._prompt(), "party", topic="win")
        BANTER.tell(self, "win", listed(self.game.winners or ()))
        self.room.cues.append(Cue.WIN)
