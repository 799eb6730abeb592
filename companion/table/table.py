"""The one thread that runs the engine. Everyone else queues an event, or reads the latest snapshot."""

import logging
import queue
import threading
import time
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from companion.decks.kept import find_kept
from companion.errors import BadInputError
from companion.store.games import GameStore
from companion.table.camera_choice import CameraChoice
from companion.table.commands import Actor, Answer, Arguments, RefusedError, Request, require_owner
from companion.table.engine import Engine, Event
from companion.table.history import History
from companion.table.host import GameKind
from companion.table.panel_driver import PANEL_COMMANDS, PanelDriver
from companion.table.room import Room
from companion.table.snapshot import Snapshot
from companion.table.speaker import Say, Speaker
from companion.table.vision_worker import VisionWorker, preview
from hardware import service
from hardware.feed import CameraStatus, Opener
from hardware.panel import Panel
from hardware.pins import PINS_FILE
from hardware.signals import Light, Press
from vision.sightings import Image

_log = logging.getLogger(__name__)
HEARTBEAT_SECONDS = 1.0
MOST_WAITING_JOBS = 200
ANSWER_SECONDS = 20.0
VOICE_SECONDS = 20.0  # a page asks for the view every five, unless it has closed or fallen asleep


# What the table's thread is asked to do: step the engine with an event, or something that only a box does.
_Job = tuple[Event | Callable[[], None], Future[Answer | RefusedError] | None]


class Table:
    def __init__(
        self,
        home: Path,
        games: Iterable[GameKind[Any]],
        camera: CameraChoice | Opener | None = None,
        pin_factory: Any = None,
        *,
        demo: bool = False,
        say: Say | None = None,
    ) -> None:
        """In a `demo` the camera is simulated, so its picture is nobody's secret."""
        self._choice = camera if isinstance(camera, CameraChoice) else None
        camera = camera.opener if isinstance(camera, CameraChoice) else camera
        self.home, self._demo = home, demo
        self._jobs: queue.SimpleQueue[_Job | None] = queue.SimpleQueue()
        self._changed = threading.Condition()
        # From the clock, so that a page from before a restart does not take it for the version it has.
        self.version = time.time_ns() // 1000
        self._panel = Panel(home / PINS_FILE, self._pressed, self.touch, pin_factory)
        self._panel.show(Light.BOOTING)
        self._store = GameStore(home)
        self._room = Room(home, time.monotonic(), camera_works=camera is not None, demo=demo)
        self._engine = Engine(self._room, games, self._store, lambda cue: self.panel_driver.play(cue))
        self._session = self._engine.session
        self.panel_driver: PanelDriver = PanelDriver(self._panel, self._engine)
        self._engine.router.offer(self.panel_driver, PANEL_COMMANDS)
        self._engine.other_deck.run_search = self._run_aside
        self._vision = VisionWorker(camera, self.post, self._camera_changed)
        self._camera: Answer = {"state": "starting" if camera else "none", "message": ""}
        self._snapshot = self._take_snapshot()
        self._speaker = Speaker(say) if say else None
        self._thread = threading.Thread(target=self._run, name="table", daemon=True)
        self.history = History(self._store, self._session.games, lambda: self._snapshot.settings)

    def start(self) -> None:
        self.post(None)
        self._thread.start()
        self._vision.start()

    def close(self) -> None:
        self._jobs.put(None)
        if self._thread.is_alive():
            self._thread.join(ANSWER_SECONDS)
        self._panel.show(Light.SHUTTING_DOWN)
        try:
            if self._speaker:
                self._speaker.close()
            self._vision.close()
            self._store.close()
        finally:
            self._panel.close()

    # For pages

    def send(
        self,
        actor: Actor,
        name: str,
        arguments: Arguments,
        command_id: str | None = None,
        revision: str | None = None,
    ) -> Answer:
        """Carry out a command, and return once its effects are stored. Raises RefusedError."""
        busy = RefusedError("busy", "The table is busy. Try again in a moment.")
        if self._jobs.qsize() > MOST_WAITING_JOBS or not self._thread.is_alive():
            raise busy
        reply: Future[Answer | RefusedError] = Future()
        self._jobs.put((Request(actor, name, arguments, command_id, revision), reply))
        try:
            answer = reply.result(ANSWER_SECONDS)
        except TimeoutError:
            if reply.cancel():
                raise busy from None
            answer = reply.result()  # it is under way, so it cannot be called refused
        if isinstance(answer, RefusedError):
            raise RefusedError(answer.code, str(answer), answer.details)
        return answer

    def view(self, actor: Actor) -> Answer:
        version = self.version  # read first: a view may be newer than its version, but never older
        if actor.device == (said := self._room.announcements).voice_device:
            said.voice_heard = time.monotonic()
        return {
            **self._snapshot.seen_by(actor, time.monotonic()),
            "version": version,
            "panel": self._panel.state(),
        }

    def wait(self, version: int, timeout: float) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self.version != version, timeout)

    def touch(self) -> None:
        """Wake every page."""
        with self._changed:
            self.version += 1
            self._changed.notify_all()

    def release_seats(self) -> None:
        self.post(lambda: self._room.seats.keep_only(()))

    def game_cards(self, actor: Actor) -> Answer:
        snapshot = self._snapshot
        kind, game = snapshot.kind, snapshot.game
        shown = snapshot.shows_game_to(actor)
        if kind and game and shown and (cards := kind.show_cards(snapshot.equipment, game)):
            return cards
        raise RefusedError("not-found", "No game with cards is being played.")

    def drawings(self, actor: Actor) -> list[Answer]:
        snapshot = self._snapshot
        return list(snapshot.drawings) if snapshot.shows_game_to(actor) else []

    def _sees_adult_games(self, actor: Actor) -> bool:
        return actor.adult and not self._snapshot.settings.hide_adult_games

    def card_picture(self, actor: Actor, deck: str, card_id: str) -> Path:
        if not self._sees_adult_games(actor):
            raise RefusedError("forbidden", "These cards are for adults.")
        try:
            return find_kept(self.home, deck).picture(card_id)
        except BadInputError as error:
            raise RefusedError("not-found", "There is no such picture.") from error

    def camera_image(self) -> Image | None:
        return self._vision.image if self._camera["state"] in ("ok", "ended") else None

    def cameras(self, wanted: Arguments | None = None) -> Answer:
        """The cameras to choose from, after changing to the `wanted` one."""
        if not self._choice:
            raise RefusedError("not-now", "This table's camera cannot be changed.")
        if wanted is not None:
            self._choice.choose(wanted)
            self._vision.use(self._choice.opener)
        return self._choice.describe()

    def camera_jpeg(self, actor: Actor) -> bytes:
        if not (self._demo and self._sees_adult_games(actor)):
            require_owner(actor)
        return preview(self._picture_for(actor))

    def aim(self, actor: Actor) -> Answer:
        if (advice := self._vision.observer.advice(self._picture_for(actor))) is None:
            raise RefusedError("not-now", "The camera is not looking for cards yet.")
        return advice

    def bug_bundle(self, actor: Actor) -> bytes:
        self._picture_for(actor)
        return self._vision.recent.bundle()

    def _picture_for(self, actor: Actor) -> Image:
        """Whatever is being played, the adult game's cards may be lying on the table."""
        if not actor.adult:
            raise RefusedError(
                "forbidden", "The camera's picture is for adults. Confirm that you are 18 or over."
            )
        if (image := self.camera_image()) is None:
            raise RefusedError("not-now", "There is no picture from the camera.")
        return image

    # For the camera and the panel

    def post(self, job: Event | Callable[[], None]) -> None:
        self._jobs.put((job, None))

    def _run_aside(self, work: Callable[[], None]) -> None:
        def run() -> None:
            work()
            self.post(None)

        threading.Thread(target=run, name="decks", daemon=True).start()

    def _pressed(self, press: Press) -> None:
        if press is Press.SHUT_DOWN:
            self.post(lambda: self.panel_driver.power_off())
        elif press is Press.ADMIT_OWNER:
            self.post(lambda: self.panel_driver.admit_owner())
        else:
            self.post(press)

    def _camera_changed(self, status: CameraStatus) -> None:
        def note() -> None:
            if asdict(status) == self._camera:
                return
            if self._session.mode == "game" and self._session.watchlist.deck and status.state == "failed":
                self._room.announce("I cannot see. The camera has stopped.", None, topic="camera")
            else:
                self._room.announcements.outdate("camera")
            self._camera, self._room.camera_works = asdict(status), status.state in ("starting", "ok")

        self.post(note)

    # The table's own thread

    def _run(self) -> None:
        while item := self._next_job():
            job, reply = item
            if reply and not reply.set_running_or_notify_cancel():
                continue
            try:
                answer = self._engine.step(job() if callable(job) else job, time.monotonic()).answer
                self._show()
            except Exception:
                _log.exception("A step failed")
                answer = RefusedError("not-now", "Something went wrong, and that may not have been kept.")
            if reply:
                reply.set_result(answer)
        self._room.now = time.monotonic()
        self._session.pause_timers()
        self._session.save()

    def _next_job(self) -> _Job | None:
        wait = min(self._engine.next_due - time.monotonic(), HEARTBEAT_SECONDS)
        with suppress(queue.Empty):
            return self._jobs.get(timeout=max(wait, 0.001))
        return None, None

    def _show(self) -> None:
        vision, watchlist = self._vision, self._session.watchlist
        vision.watchlist = watchlist
        if self._room.settings.mains_hz != self._snapshot.settings.mains_hz:
            vision.feed.reopen()
        broken = self._camera["state"] == "failed" or bool(vision.problem)
        self.panel_driver.show(camera_fault=broken and watchlist.deck is not None)
        if self._room.now - self._room.announcements.voice_heard > VOICE_SECONDS:
            self._room.announcements.voice = None
        if (snapshot := self._take_snapshot()) != self._snapshot:
            self._snapshot = snapshot
            self.touch()
            if self._speaker:
                self._speaker.follow(snapshot)
        if self._panel.healthy() and vision.healthy():
            service.notify("WATCHDOG")

    def _take_snapshot(self) -> Snapshot:
        warnings = (
            self._store.problem,
            self._store.damage,
            self._session.resume_problem,
            self._session.settings_problem,
            self._panel.problem and f"The lights and buttons: {self._panel.problem}",
            self.panel_driver.problem,
            self._vision.warning,
        )
        return self._engine.snapshot(
            camera=self._camera, demo=self._demo, warnings=list(filter(None, warnings))
        )
