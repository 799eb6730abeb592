"""The emulated box from outside: its pins as the kernel has them, and its page."""

import http.cookiejar
import json
import subprocess
import time
import urllib.request
from pathlib import Path

from hardware.patterns import LAMPS, PIPS
from hardware.pins import BUZZER, DEFAULT_PINS

UNIT = "tabletop-companion"
HEADER = Path("/sys/devices/platform/gpio-sim.0/gpiochip1")
OUTPUTS = (*LAMPS, *PIPS, BUZZER)


def run(*command, check=True):
    done = subprocess.run(command, capture_output=True, text=True)
    assert not (check and done.returncode), f"{command}: {done.stdout}{done.stderr}"
    return done.stdout.strip()


def unit(field):
    return run("systemctl", "show", "--value", "--property", field, UNIT)


def wait_until(condition, seconds=45, every=0.3):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(every)
    return result


def line(part):
    return HEADER / f"sim_gpio{DEFAULT_PINS.gpio[part]}"


def high(*parts):
    return {part for part in parts if (line(part) / "value").read_text().strip() == "1"}


def push(button, down=True):
    (line(button) / "pull").write_text("pull-down" if down else "pull-up")


def tap(button):
    push(button)
    time.sleep(0.1)
    push(button, down=False)


class Browser:
    def __init__(self):
        self._opener = urllib.request.build_opener(
            urllib.request.HTTPCookieProcessor(http.cookiejar.CookieJar())
        )

    def get(self, path, body=None):
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(
            f"http://127.0.0.1{path}", data, {"Content-Type": "application/json"}
        )
        with self._opener.open(request, timeout=60) as answer:
            return answer.read()

    def view(self):
        return json.loads(self.get("/api/view"))
