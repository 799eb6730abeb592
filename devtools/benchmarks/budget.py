"""A Pi 4's budget: the service follows a film at full speed, then held to a share of one core (Linux)."""

import json
import os
import re
import secrets
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import click
import cv2
import numpy as np

from companion.decks.library import Library
from hardware.sources.video import Video
from web.addresses import LOOPBACK

SMALL_WIDTH = 384  # as the camera module's small stream
SLICE_SECONDS = 0.004  # Processor time that may be saved up, and so how finely the service is held back.
LEAD_IN_SECONDS = 15.0  # Laying out the game, while the deck loads.
LEAD_OUT_SECONDS = 5.0
TAP_EVERY_SECONDS = 1.0


@dataclass
class Run:
    ready: float = 0.0
    processor: float = 0.0  # Cores used while the film ran.
    verdicts: dict[tuple[Any, ...], float] = field(default_factory=dict)  # When each first reached a page.
    taps: list[float] = field(default_factory=list)
    megabytes: tuple[float, float] = (0, 0)  # After the film, and at the peak.


@dataclass(frozen=True)
class Box:
    pid: int
    link: str


class Client:
    """One device, which has joined and confirmed that it is adult."""

    def __init__(self, box: Box) -> None:
        link = urlsplit(box.link)
        self.connection = HTTPConnection(LOOPBACK, link.port, timeout=30)
        self.headers = {"Content-Type": "application/json"}
        self.fetch(link.path)
        self.fetch("/api/adult", {"adult": True})

    def fetch(self, path: str, body: dict[str, Any] | None = None) -> bytes:
        method, content = ("GET", None) if body is None else ("POST", json.dumps(body).encode())
        self.connection.request(method, path, content, self.headers)
        with self.connection.getresponse() as response:
            if cookie := response.getheader("Set-Cookie"):
                self.headers["Cookie"] = cookie.partition(";")[0]
            if response.status >= 400:
                raise HTTPException(f"{path}: {response.status} {response.read()!r}")
            return response.read()

    def send(self, command: str, /, **arguments: Any) -> None:
        body = {"id": secrets.token_hex(8), "revision": None, "arguments": arguments}
        self.fetch(f"/api/commands/{command}", body)


def decode(film: Path, target: Path) -> tuple[float, float]:
    """Writes every frame at both sizes. Returns the film's frames a second and its length."""
    with closing(Video(film)) as video:
        times = [(last := frame).time for frame in iter(video.read, None)]
    height, width = last.image.shape[:2]
    small = (SMALL_WIDTH, round(SMALL_WIDTH * height / width))
    layout = [("image", np.uint8, last.image.shape), ("small", np.uint8, (*small[::-1], 3))]
    frames = np.lib.format.open_memmap(target, "w+", layout, (len(times),))
    with closing(Video(film)) as video:
        for frame in iter(video.read, None):
            frames[frame.index] = frame.image, cv2.resize(frame.image, small, interpolation=cv2.INTER_AREA)
    return (len(times) - 1) / (times[-1] - times[0]), times[-1] - times[0]


def processor_seconds(pid: int) -> float:
    return time.clock_gettime(~pid << 3 | 2)  # What clock_getcpuclockid gives, which Python lacks.


def hold_back(server: subprocess.Popen[bytes], share: float, done: threading.Event) -> None:
    """Stops the whole process for as long as it is over its share. Idle time is not saved up."""
    credit, then, used = 0.0, time.monotonic(), 0.0
    while not done.wait(max(-credit / share, SLICE_SECONDS)):
        now, total = time.monotonic(), processor_seconds(server.pid)
        credit = min(credit + (now - then) * share - (total - used), SLICE_SECONDS)
        then, used = now, total
        os.kill(server.pid, signal.SIGSTOP if credit < 0 else signal.SIGCONT)
    os.kill(server.pid, signal.SIGCONT)


@contextmanager
def serving(frames: Path, fps: float, home: Path, share: float | None) -> Iterator[Box]:
    command = [sys.executable, "-m", f"{__package__}.budget_camera", str(frames), str(fps)]
    command += ["serve", "--host", LOOPBACK, "--port", "0", "--json"]
    done = threading.Event()
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, env=os.environ | {"COMPANION_HOME": str(home)}
    ) as server:
        assert server.stdout
        if share:
            threading.Thread(target=hold_back, args=(server, share, done)).start()
        try:
            yield Box(server.pid, json.loads(server.stdout.readline())["owner"])
        finally:
            done.set()
            server.terminate()


def wait_for_camera(page: Client) -> None:
    view = json.loads(page.fetch("/api/view"))
    while view["camera"]["state"] == "starting":
        view = json.loads(page.fetch(f"/api/view?after={view['version']}"))
    if view["camera"]["state"] != "ok":
        raise click.ClickException(f"the film does not reach the service: {view['camera']['message']}")


def follow(box: Box, note: Callable[[tuple[Any, ...]], object], until: float) -> None:
    """A page. Each card that is accepted, called a foul or taken off is a verdict."""
    page, path, before = Client(box), "/api/view", set[tuple[Any, ...]]()
    with closing(page.connection):
        while time.monotonic() < until:
            view = json.loads(page.fetch(path))
            path = f"/api/view?after={view['version']}"
            cards = [*view["game"]["board"], *view["game"]["pending"]]
            shown = {(card.get("state", "legal"), *card["cell"], card["id"]) for card in cards}
            shown = {card for card in shown if card[0] in ("legal", "foul")}
            for verdict in (*shown, *(("gone", *card) for card in before - shown)):
                note(verdict)
            before = shown


def megabytes(pid: int, name: str) -> float:
    return int(re.findall(rf"{name}:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) * 1024 / 1e6


def measure(frames: Path, fps: float, length: float, deck: Path | None, share: float | None) -> Run:
    run = Run()
    with tempfile.TemporaryDirectory() as home:
        key = Library(Path(home)).add(deck) if deck else "builtin"
        started = time.monotonic()
        with serving(frames, fps, Path(home), share) as box, closing((phone := Client(box)).connection):
            wait_for_camera(phone)
            run.ready = time.monotonic() - started
            phone.send("change_settings", deck=key)
            phone.send("new_game", game="nobs", players=[], options={"camera": True})
            time.sleep(LEAD_IN_SECONDS)
            _play(box, phone, length + LEAD_OUT_SECONDS, run)
            run.megabytes = megabytes(box.pid, "VmRSS"), megabytes(box.pid, "VmHWM")
    return run


def _play(box: Box, phone: Client, seconds: float, run: Run) -> None:
    began, used = time.monotonic(), processor_seconds(box.pid)
    os.kill(box.pid, signal.SIGUSR1)
    note = lambda verdict: run.verdicts.setdefault(verdict, time.monotonic() - began)  # noqa: E731
    page = threading.Thread(target=follow, args=(box, note, began + seconds))
    page.start()
    while page.is_alive():
        tapped = time.monotonic()
        phone.send("timer_reset", seconds=60 + len(run.taps))
        run.taps.append(time.monotonic() - tapped)
        page.join(TAP_EVERY_SECONDS)
    run.processor = (processor_seconds(box.pid) - used) / (time.monotonic() - began)


def _spread(seconds: list[float]) -> str:
    return "median {:.0f} ms, 95th percentile {:.0f}, most {:.0f}".format(
        *1000 * np.percentile(seconds, [50, 95, 100])
    )


def report(film: Path, deck: Path | None, share: float) -> Iterator[str]:
    runs = []
    with tempfile.TemporaryDirectory() as folder:
        fps, length = decode(film, frames := Path(folder, "frames.npy"))
        yield f"{length:.0f} s at {fps:.0f} frames a second; OpenCV {cv2.__version__}, numpy {np.__version__}"
        for held in (None, share):
            runs.append(run := measure(frames, fps, length, deck, held))
            yield f"Held to {held} of one core" if held else "At full speed"
            yield f"  start to ready: {run.ready:.1f} s; during the film: {run.processor:.3f} of a core"
            yield f"  {len(run.verdicts)} verdicts; {len(run.taps)} taps answered: {_spread(run.taps)}"
            yield "  {:.0f} MB after the film, {:.0f} at most".format(*run.megabytes)
    fast, slow = (run.verdicts for run in runs)
    yield f"The same verdicts: {len(fast.keys() & slow)} of {len(fast)}"
    if later := [slow[verdict] - fast[verdict] for verdict in fast.keys() & slow]:
        yield f"  later by: {_spread(later)}"
    for verdict in fast.keys() ^ slow:
        yield f"  only {'at full speed' if verdict in fast else 'when held back'}: {verdict}"


@click.command()
@click.argument("film", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--deck", type=click.Path(exists=True, path_type=Path), help="By default, the built-in deck.")
@click.option(
    "--share", type=click.FloatRange(0.01, 1), default=0.125, show_default=True, help="Of one core."
)
def main(film: Path, deck: Path | None, share: float) -> None:
    for line in report(film, deck, share):
        click.echo(line)


if __name__ == "__main__":
    main()
