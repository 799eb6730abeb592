"""`companion doctor`."""

import contextlib
import dataclasses
import http.client
import json
import queue
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import click
from filelock import FileLock

from companion import bug_report
from companion.cli.options import echo_json, json_option
from companion.errors import BadInputError
from companion.home import find_home
from companion.store.camera import load_camera
from hardware import checkup, locks, service, speech
from hardware.checkup import Finding
from hardware.errors import HardwareError
from hardware.parts import Parts
from hardware.pins import PINS_FILE, Pins, load_pins
from hardware.walk import Walk
from vision import weights

UNIT = Path("/etc/systemd/system/tabletop-companion.service")
# A running panel looks every second for a doctor that wants its pins.
LOAN_SECONDS = 6.0
_ANSWER_SECONDS = 15
_BENCHMARK_FRAMES = 2
_COLOURS = {"ok": "green", "note": "yellow", "fault": "red"}
_RESTART = "sudo systemctl restart tabletop-companion, then see journalctl -u tabletop-companion"


@click.command("doctor")
@click.option("--camera", metavar="NAME", help="As for serve.")
@click.option("--walk/--no-walk", default=None, help="Try each LED and button. Default: in a terminal.")
@click.option("--report", is_flag=True, help=f"Also write {bug_report.REPORT_FILE}, to send with a bug.")
@json_option
def command(camera: str | None, walk: bool | None, report: bool, as_json: bool) -> int:
    """Check the camera, panel and system, and say how to mend them. Status 1 means a fault was found."""
    walk = (sys.stdin.isatty() and not as_json and not report) if walk is None else walk
    home, findings = find_home(), []
    for finding in _examine(home, camera, walk):
        findings.append(finding)
        if as_json:
            echo_json(dataclasses.asdict(finding))
            continue
        state = click.style(f"{finding.state:<6}", fg=_COLOURS[finding.state])
        click.echo(f"{state}{finding.check:<10} {finding.text}")
        if finding.cure:
            click.echo(f"{'':<17}-> {finding.cure}")
    faults = sum(finding.state == "fault" for finding in findings)
    if not as_json:
        click.echo(f"\n{faults} to mend." if faults else "\nNo faults found.")
    if report:
        Path(bug_report.REPORT_FILE).write_text(bug_report.compose(home, findings, _benchmark()), "utf-8")
        click.echo(f"Wrote {bug_report.REPORT_FILE}. It holds no keys, names or pictures.", err=as_json)
    return min(faults, 1)


def _benchmark() -> Iterator[str]:
    try:
        from companion.bench import stills  # Late: OpenCV may be what is broken.

        yield from stills.report(_BENCHMARK_FRAMES, 0, None, False)
    except Exception as error:
        yield f"It could not run: {type(error).__name__}"


def _examine(home: Path, camera: str | None, walk: bool) -> Iterator[Finding]:
    yield from checkup.check_board()
    yield from checkup.check_versions()
    yield from checkup.check_groups()
    yield from checkup.check_power()
    yield from checkup.check_storage(home)
    yield from checkup.check_pins_file(home / PINS_FILE)
    yield _try_speech(home)
    lacks = weights.problem()
    yield Finding("hands", "fault" if lacks else "ok", lacks or "the models are here, and whole")
    serving = locks.is_held(home / locks.SERVING)
    if camera != "none":
        yield from checkup.check_attached_cameras()
    if serving:
        yield from _ask_service(home / locks.SERVING_PORT)
    else:
        if UNIT.exists():
            yield Finding("service", "note", "installed, but not running on this data folder", _RESTART)
        try:
            yield from checkup.check_camera(camera or load_camera(home))
        except BadInputError as error:
            yield checkup.camera_fault(str(error))
    if service.is_raspberry_pi() and (walk or not serving):
        with FileLock(home / locks.PINS_WANTED) if serving else contextlib.nullcontext():
            yield from _try_panel(home / PINS_FILE, LOAN_SECONDS if serving else 0.0, walk)


def _try_speech(home: Path) -> Finding:
    """A box with no speaker works, so this finds no fault."""
    try:
        return Finding("speech", "ok", f"said a line through {speech.say(home, 'I can speak.')}")
    except HardwareError as error:
        cure = "for a voice, plug in a speaker, and install espeak-ng and alsa-utils"
        return Finding("speech", "note", str(error), cure)


def _ask_service(port_file: Path) -> Iterator[Finding]:
    """It holds the camera and the pins, so it is asked about them and left to play on."""
    try:
        port = int(port_file.read_text())
        view = _fetch_view(port)
        camera, warnings, mock = view["camera"], view["warnings"], view["panel"]["mock"]
    except (OSError, ValueError, KeyError, http.client.HTTPException) as error:
        yield Finding("service", "fault", f"running, but its page does not answer: {error}", _RESTART)
        return
    yield Finding("service", "ok", f"running on port {port}")
    if camera["state"] == "failed":
        yield checkup.camera_fault(camera["message"])
    elif camera["state"] == "ok":
        yield Finding("camera", "ok", "sending pictures to the service")
    else:
        yield Finding("camera", "note", f"the service's camera is {camera['state']}")
    if not mock:
        yield Finding("pins", "ok", "driven by the service")
    for warning in warnings:
        if not (camera["message"] and camera["message"] in warning) and warning != weights.problem():
            yield Finding("service", "fault", warning)


def _fetch_view(port: int) -> Any:
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port, timeout=_ANSWER_SECONDS)) as page:
        page.request("GET", "/api/view")
        return json.load(page.getresponse())


def _try_panel(pins_file: Path, patience: float, walk: bool) -> Iterator[Finding]:
    try:
        pins = load_pins(pins_file)
    except HardwareError:
        return  # Already reported.
    presses: queue.SimpleQueue[str] = queue.SimpleQueue()
    try:
        parts = _claim(pins, lambda button, down: presses.put(button) if down else None, patience)
    except HardwareError as error:
        yield Finding("pins", "fault", str(error), checkup.REINSTALL)
        return
    with contextlib.closing(parts):
        yield from checkup.check_pins(parts)
        if walk:
            say, ask = partial(click.echo, err=True), partial(click.confirm, default=True, err=True)
            yield from Walk(pins, parts, presses, say, ask).findings()


def _claim(pins: Pins, on_edge: Callable[[str, bool], None], patience: float) -> Parts:
    deadline = time.monotonic() + patience
    while (parts := Parts(pins, None, on_edge)).problems and time.monotonic() < deadline:
        parts.close()
        time.sleep(0.2)
    return parts
