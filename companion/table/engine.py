"""The one loop of the product. It has no threads and no clock, so a film replays as a live evening goes."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from companion.store.games import GameStore
from companion.table.button_menu import ButtonMenu
from companion.table.commands import (
    BOX,
    Actor,
    Answer,
    Arguments,
    CommandList,
    Question,
    RefusedError,
    Request,
)
from companion.table.host import GameKind
from companion.table.other_deck import OTHER_DECK_COMMANDS, OtherDeck
from companion.table.room import Report, Room
from companion.table.router import CommandRouter
from companion.table.session import Session
from companion.table.snapshot import Snapshot
from hardware.signals import Cue, Light, Press
from vision.sightings import Observation, Pile, Visibility

# None says only that time has passed.
Event = Request | Press | Observation | None

_BUTTONS = (Press.ROLL, Press.TIMER, Press.PASS, Press.UNDO)
# A press sooner than this after a question, or a start or pause of the timer, was meant for what came before.
HEARING_SECONDS = 1.0
_ENGINE_COMMANDS = CommandList()
# Why the camera cannot see, and what to do about it.
_CURES = {
    "hand": "A hand is in the way. Move it back from the cards.",
    "flicker": "The lamp flickers. Turn its dimmer right up, or use another lamp.",
    "bright": "It is too bright, and the cards are burnt out. Dim the lamp, or move it aside.",
    "dark": "It is too dark. Switch on a lamp.",
    "blur": "The picture is blurred. Wipe the lens, or focus it.",
    "shaking": "The camera is shaking. Steady its stand.",
}


@dataclass(frozen=True)
class Outcome:
    answer: Answer | RefusedError
    reports: list[Report]


class Engine:
    def __init__(
        self,
        room: Room,
        games: Iterable[GameKind[Any]],
        store: GameStore | None = None,
        play: Callable[[Cue], None] = lambda cue: None,
    ) -> None:
        """With no store nothing is kept, and the room's settings stay as they are given."""
        self.room, self._store, self._play = room, store, play
        self.session = Session(room, games, store)
        self.router = CommandRouter(self.session)
        self.router.offer(self, _ENGINE_COMMANDS)
        self.other_deck = OtherDeck(self.session)
        self.router.offer(self.other_deck, OTHER_DECK_COMMANDS)
        self._blindness_told: str | None = None
        self.menu: ButtonMenu | None = None

    @property
    def next_due(self) -> float:
        """When to step again, if nothing happens before."""
        return self.session.activity.next_due

    @property
    def light(self) -> Light:
        light = self.session.light
        light = Light.UNSURE if self.room.other_deck and light is Light.READY else light
        return Light.BLIND if self.room.why_blind and light not in (Light.FOUL, Light.PAUSED) else light

    def snapshot(self, **extras: object) -> Snapshot:
        why = self.room.why_blind
        blind = why and {"why": why, "text": _CURES[why]}
        return Snapshot.of(self.session, {"revision": self.router.revision, "blind": blind, **extras})

    def step(self, event: Event, now: float) -> Outcome:
        """Store first, then show: no sound may tell of a move that a power cut could lose."""
        room, session = self.room, self.session
        room.now = now
        answer = self._take(event)
        session.reload_settings()
        if cue := session.advance_timer():
            self._play(cue)  # no move, so it need not wait for the disk
        session.tick()
        if self.menu and self.menu.revision != self.router.revision:
            self._close_menu()
        elif self.menu and now >= self.menu.ends_at:
            self._close_menu().leave()
        if not session.watchlist.deck:
            room.visibility = room.pile = None
        self._tell_blindness()
        self.other_deck.follow()
        session.save()
        cues, reports, room.cues, room.reports = room.cues, room.reports, [], []
        for cue in cues:
            self._play(cue)
        if self._store and self._store.problem and not isinstance(answer, RefusedError):
            answer = {**answer, "stored": False}
        return Outcome(answer, reports)

    def _take(self, event: Event) -> Answer | RefusedError:
        if isinstance(event, Request):
            return self.router.handle(event)
        if isinstance(event, Press):
            if isinstance(self.push_button(BOX, event), RefusedError):
                self.room.cues.append(Cue.REFUSED)
        elif isinstance(event, Pile):
            self.room.pile = event
            self.session.observe(event)
        elif isinstance(event, Visibility):
            self._note_visibility(event)
        elif event is not None:
            self.session.observe(event)
        return {}

    def _note_visibility(self, visibility: Visibility) -> None:
        room, why = self.room, visibility.why
        if why and why != room.why_blind:
            room.reports.append(Report({"event": "blind", "why": why}, f"blind   {_CURES[why]}"))
        elif room.why_blind and not why:
            room.reports.append(Report({"event": "clear"}, "clear   The table can be seen again."))
        room.visibility = visibility

    def _tell_blindness(self) -> None:
        """Only while it matters to a game, which may have begun in the dark."""
        room, session = self.room, self.session
        told = room.why_blind if not session.game_over and session.light is not Light.PAUSED else None
        if told == self._blindness_told:
            return
        self._blindness_told = told
        room.announcements.outdate("sight")
        if told or not room.why_blind:
            text = f"I cannot see. {_CURES[told]}" if told else "I can see again."
            room.announce(text, None, essential=bool(told), topic="sight")

    def push_button(self, actor: Actor, button: Press) -> Answer | RefusedError:
        activity, name = self.session.activity, button.value
        timer = activity.timer
        if self.menu and button is not Press.UNDO:
            return self._choose(actor, self.menu, button)
        if button is Press.PASS and (items := self.session.menu_items()):
            self.menu = ButtonMenu(self.room, items, timer, self.router.revision)
            return {}
        if (asked := self.other_deck.yes_or_no or activity.yes_or_no) and button in (Press.ROLL, Press.TIMER):
            return self._answer(actor, asked, button)
        if button is Press.TIMER:
            if timer.state != "done" and self.room.now < timer.changed_at + HEARING_SECONDS:
                return {}
            name = "timer_pause" if timer.state == "running" else "timer_start"
        return self.router.handle(Request(actor, name, {}))

    def _choose(self, actor: Actor, menu: ButtonMenu, button: Press) -> Answer | RefusedError:
        if button is Press.PASS:
            menu.step()
        elif button is Press.TIMER:
            self._close_menu().leave()
        else:
            item = self._close_menu().item
            return self.router.handle(Request(actor, item.command, item.arguments))
        return {}

    def _close_menu(self) -> ButtonMenu:
        menu, self.menu = self.menu, None
        assert menu
        self.room.announcements.outdate("menu")
        return menu

    def _answer(self, actor: Actor, asked: Question, button: Press) -> Answer | RefusedError:
        if self.room.now < self.session.activity.asked_at + HEARING_SECONDS:
            return RefusedError("not-now", "That question has only just been asked. Press again.")
        for choice in asked["choices"]:
            if choice.get("button") is button:
                return self.router.handle(Request(actor, choice["command"], choice["arguments"]))
        return RefusedError("not-now", "That button does not answer this question.")


@_ENGINE_COMMANDS.add()
def press(engine: Engine, actor: Actor, arguments: Arguments) -> None:
    """The page's virtual panel. It acts with the rights of whoever tapped it."""
    if (button := arguments.get("button")) not in _BUTTONS:
        raise RefusedError("bad-input", f"The buttons are {', '.join(_BUTTONS)}.")
    engine.room.cues.append(Cue.PRESS)
    if isinstance(answer := engine.push_button(actor, Press(button)), RefusedError):
        raise answer
