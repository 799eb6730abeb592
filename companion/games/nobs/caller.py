"""What the caller says of a game of Nobs. It works only when it is told that something has changed."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from companion.games.nobs import describing, wording
from companion.games.nobs.cell_states import Pending
from companion.games.nobs.foul_replay import foul_picture
from companion.games.nobs.ledger import Ledger
from companion.games.nobs.results import summarise
from companion.games.nobs.turns import TurnFollower
from companion.rules.match import Match
from companion.rules.nobs.board import Cell, Placement
from companion.rules.nobs.cards import Kind
from companion.rules.nobs.game import Ending, Nobs
from companion.rules.nobs.placing import Verdict
from companion.table.commands import Answer, Question
from companion.table.evening import Banter
from companion.table.host import Host
from companion.table.wording import listed, victory
from hardware.signals import Press

_MOST_MOVES_TOLD = 4  # of a whole board taken at once, most is old news
_IMPRESSIVE_CARDS = 10
_BUTTONS = {Press.ROLL: "roll for yes", Press.TIMER: "timer for no"}
BANTER = Banter(Path(__file__).with_name("banter.toml"))


@dataclass(frozen=True)
class _Deed:
    """A card laid, or with no cell, a turn at the pile."""

    player: str | None
    cell: Cell | None
    after: Nobs = field(compare=False)
    unseen: bool = field(compare=False)


def _deeds_of(match: Match[Nobs]) -> list[_Deed]:
    moves = zip(match.states, match.lines, match.states[1:], strict=False)
    return [
        _Deed(
            line.get("victim", before.next),
            after.board.last if "place" in line else None,
            after,
            "unseen" in line,
        )
        for before, line, after in moves
        if line.keys() & {"place", "cannot_play", "victim"}
    ]


def _correction(told: Sequence[_Deed], deeds: Sequence[_Deed]) -> str | None:
    """The one thing most worth saying about a past that has been rewritten."""
    layers = {deed.cell: deed.player for deed in told if deed.cell}
    cards = [deed for deed in deeds if deed.cell]
    if given := [card for card in cards if card.cell and layers.get(card.cell, card.player) != card.player]:
        return f"{'that' if given[-1] is cards[-1] else 'an earlier'} card was {given[-1].player}'s"
    was, now = (Counter(str(deed.player) for deed in each if not deed.cell) for each in (told, deeds))
    changes = (now - was, "picked up"), (was - now, "did not pick up")
    return ", and ".join(f"{listed(list(names))} {what}" for names, what in changes if names) or None


class NobsCaller:
    def __init__(self, host: Host[Nobs], turns: TurnFollower) -> None:
        self._host, self._turns = host, turns
        self._said = host.room.announcements
        self._deeds = _deeds_of(host.match)
        self._turn: Hashable = None
        self._questions: dict[str, str] = {}
        self._foul: Pending | None = None
        self.tried: Answer | None = None  # a foul that somebody tapped in, until the next move
        self.replay: Answer | None = None  # the last foul that was called, likewise

    def forget_news(self) -> None:
        """An undo or a redo speaks for itself."""
        self._deeds, self._turn, self.tried = _deeds_of(self._host.match), None, None
        self.replay = None
        for topic in ("move", "correction", "last card", "banter"):
            self._said.outdate(topic)

    def tell_moves(self, before: Nobs) -> None:
        host, game = self._host, self._host.game
        told, deeds = self._deeds, _deeds_of(host.match)
        self._deeds, self.tried, self.replay = deeds, None, None
        self._said.outdate("tapped foul")
        if (deeds, game.hands) != (told, before.hands):
            self._said.outdate("move")
            self._said.outdate("correction")
        hands = list(zip(game.players, before.hands, game.hands, strict=False))
        if any(was == 1 != now for _, was, now in hands):
            self._said.outdate("last card")
            self._said.outdate("banter")
        if len(game.board.cards) < len(before.board.cards):
            if game.players:
                whose = f" It is {game.next}'s go." if game.next else ""
                host.announce(f"Card taken back.{whose}", topic="turn")
                self._turn = self._turn_key
            return
        fresh = deeds[len(told) :]
        if deeds[: len(told)] != told:
            fresh = [deed for deed in deeds if deed.cell and deed.cell not in before.board.cards]
            if correction := _correction(told, deeds):
                host.say(f"On second thoughts, {correction}.", topic="correction")
        if not game.ending and len(game.finished) > len(before.finished):
            host.announce(f"{wording.went_out(game)}.", "good", topic="last card")
        tasks = [task for deed in fresh[-_MOST_MOVES_TOLD:] for task in self._tell_deed(deed)]
        if tasks and not game.ending:
            host.say(" ".join(tasks), topic="move")
        if (last := [name for name, was, now in hands if now == 1 != was]) and not game.ending:
            host.say(f"Last card, {listed(last)}!", topic="last card")
            BANTER.tell(host, "last_card", last[0])

    def _tell_deed(self, deed: _Deed) -> list[str]:
        """Celebrates a deed, and returns what people must know of it."""
        host, after, effects = self._host, deed.after, deed.after.effects
        if not deed.cell:
            if self._turns.out_of_turn:
                return []  # that they drew is only a guess
            drew = sum(count for _, count in effects.draws)
            took = "must have picked up" if deed.unseen else f"picks up {'one' if drew == 1 else drew}"
            return [f"{deed.player} {took if drew else 'passes'}."]
        if effects.chode:
            host.announce("A chode!", "party", essential=False)
        elif effects.finished_nob:
            host.announce(f"Nob finished: {effects.finished_nob} cards long!", "party", essential=False)
        if effects.finished_nob and not after.ending:
            size = "long" if effects.finished_nob >= _IMPRESSIVE_CARDS else "finished"
            BANTER.tell(host, "chode" if effects.chode else size, deed.player)
        tasks = []
        if len(after.board.cards) == 1 and self._turns.belief.best.remembered:  # otherwise it is asked
            tasks.append(f"I think {deed.player} laid the first card")
        if after.board.cards[deed.cell].card.kind is Kind.ASSHOLE:
            host.say("The Asshole!", essential=False)
            BANTER.tell(host, "asshole", deed.player)
            if host.game.awaits_victim and self._turns.sees_draws:
                tasks.append(f"{deed.player}: pick a victim")
        if after is host.game:
            tasks += wording.draws(after)
        else:  # the page shows the tasks of the latest move only
            for task in wording.draws(after):
                host.announce(f"{task}.")
        return [f"{task}." for task in tasks + wording.changes_of_turn(after)]

    @property
    def _turn_key(self) -> Hashable:
        return self._host.game.turn_key, self._turns.out_of_turn

    def tell_turn(self) -> None:
        if (key := self._turn_key) == self._turn:
            return
        game, self._turn = self._host.game, key
        if names := self._turns.out_of_turn:
            self._host.say(wording.out_of_turn(*names), topic="turn")
            return
        if not game.next:
            self._said.outdate("turn")
            return
        balls = ": new balls, please" if game.board.cards else ": balls to start"
        wanted = balls if game.board.needs_balls and not game.on_last_card else ""
        self._host.say(f"{game.next}'s go{wanted}.", topic="turn")

    def tell_seats(self, numbers: Sequence[int]) -> None:
        seats = zip(self._host.game.players, numbers, strict=True)
        self._host.say(
            f"On the box, {listed([f'{name} is {seat}' for name, seat in seats])}.", essential=False
        )

    def tell_foul(self, ledger: Ledger) -> None:
        """Call this as the buzzer sounds, so that the voice is as slow to accuse."""
        game = self._host.game
        self._foul = card = [foul for foul in ledger.fouls if foul.buzzed][-1]
        who = f", {card.player}" if card.player else ""
        why = wording.fault_text(game.board, card.placement, card.verdict.faults[0])
        penalty = ", and pick up one" if game.house_rules.penalty_card and game.pile else ""
        self._host.say(f"Foul{who}! {why} Take it back{penalty}.", topic="foul")
        BANTER.tell(self._host, "foul", card.player)
        jpeg = foul_picture(ledger, game.board, card)
        self.replay = {"jpeg": jpeg, "text": why} if jpeg else None

    def follow_foul(self, ledger: Ledger) -> None:
        if self._foul and not any(card is self._foul for card in ledger.pending.values()):
            self._foul = self._turn = None
            self._said.outdate("foul")

    def tell_tapped_foul(self, placement: Placement, verdict: Verdict) -> None:
        game = self._host.game
        tried = f"{game.next or 'Somebody'} tried {wording.card_name(placement.card)}."
        text = f"{tried} {wording.fault_text(game.board, placement, verdict.faults[0])}"
        faults = describing.describe_faults(game.board, placement, verdict)
        self.tried = {**describing.describe_card(placement), "text": text, "faults": faults}
        self._host.say(f"Foul! {text}", topic="tapped foul")

    def tell_questions(self, asked: Sequence[Question], *, at_box: Question | None) -> None:
        needed = {each["id"]: each["text"] for each in asked if not each.get("optional")}
        told, self._questions = self._questions, needed
        for key in told.keys() - needed.keys():
            self._said.outdate(f"question {key}")
        for key, text in needed.items():
            if told.get(key) != text:
                choices = at_box["choices"] if at_box and at_box["id"] == key else []
                buttons = sorted(_BUTTONS[choice["button"]] for choice in choices if "button" in choice)
                how = f" Press {', or '.join(buttons)}." if buttons else ""
                self._host.say(text + how, topic=f"question {key}")

    def tell_win(self, winners: Sequence[str] | None, *, at_box: bool, over: bool) -> None:
        """Whenever the winners change. Under blue balls there is one before the game is `over`."""
        host, game = self._host, self._host.game
        for topic in ("win", "ending", "longest nob", "rematch"):
            self._said.outdate(topic)
        if not winners:
            return
        if not over:
            host.announce(f"{victory(winners)} The rest play on.", "party", topic="win")
            return
        if game.ending is not Ending.WENT_OUT:
            host.say(wording.ending_text(game), topic="ending")
        host.announce(victory(winners), "party", topic="win")
        BANTER.tell(host, "win", listed(winners))
        if longest := summarise(host.match)["longest_nob"]:
            text = f"The longest nob was {longest['by']}'s, at {longest['cards']} cards."
            host.say(text, essential=False, topic="longest nob")
        if at_box:
            host.say("For a rematch, clear the table and lay balls.", topic="rematch")
