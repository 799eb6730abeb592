import json
import os
import queue
import sys
import threading
from contextlib import closing
from types import SimpleNamespace

import pytest
from filelock import FileLock
from gpiozero.pins.mock import MockFactory, MockPWMPin

from companion.cli import doctor, main
from companion.table.table import Table
from hardware import checkup, parts, service, walk
from hardware.errors import HardwareError
from hardware.pins import DEFAULT_PINS, Pins
from tests.waiting import wait_for
from web.access import Access
from web.server import open_server


@pytest.fixture
def examine(capsys, monkeypatch, tmp_path):
    monkeypatch.setattr(doctor, "UNIT", tmp_path / "no unit")

    def run(*options):
        status = main(["doctor", "--json", *options])
        return status, [json.loads(line) for line in capsys.readouterr().out.splitlines()]

    return run


@pytest.fixture
def pi(tmp_path, monkeypatch):
    factory = MockFactory(pin_class=MockPWMPin)
    monkeypatch.setattr(service, "pi_model", lambda: "Raspberry Pi 5 Model B")
    monkeypatch.setattr(parts, "header_pins", lambda: factory)
    monkeypatch.setattr(checkup, "SENSORS", tmp_path)
    monkeypatch.setattr(checkup, "SYSTEM_PACKAGES", tmp_path)
    monkeypatch.setenv("PATH", str(tmp_path))
    return factory


def faults(findings):
    return [finding["text"] for finding in findings if finding["state"] == "fault"]


def test_a_sound_laptop_has_no_faults_and_is_left_untouched(examine, home):
    status, findings = examine("--camera", "none")
    assert (status, faults(findings), home.exists()) == (0, [], False)
    assert {finding["check"] for finding in findings} >= {"versions", "storage", "pins file"}


@pytest.mark.usefixtures("pi")
@pytest.mark.filterwarnings("ignore:setDaemon:DeprecationWarning")
def test_on_a_pi_it_tries_the_camera_and_the_pins(examine, plug_in):
    _, findings = examine("--camera", "picamera")
    assert any("ribbon cable" in text for text in faults(findings))
    plug_in("imx219")
    texts = [finding["text"] for finding in examine()[1]]
    assert {"imx219 sends 1640 x 1232 pictures", "every pin could be claimed"} <= set(texts)


def test_a_bad_pins_file_is_a_fault_with_a_cure(examine, home):
    home.mkdir()
    (home / "pins.toml").write_text("[lights]\nred = 40")
    status, findings = examine("--camera", "none")
    (fault,) = (finding for finding in findings if finding["state"] == "fault")
    assert (status, "red = 40" in fault["text"], bool(fault["cure"])) == (1, True, True)


def test_a_running_service_is_asked_and_its_camera_left_alone(examine, home, monkeypatch):
    def busy_camera():
        raise HardwareError("the camera has stopped sending pictures")

    monkeypatch.setattr(checkup, "check_camera", None)
    home.mkdir()
    with (
        closing(Table(home, (), busy_camera)) as table,
        closing(open_server(table, Access(home), "127.0.0.1", 0)) as page,
    ):
        table.start()
        threading.Thread(target=page.run, daemon=True).start()
        wait_for(lambda: doctor._fetch_view(page.port)["camera"]["state"] == "failed")
        (home / "serving.port").write_text(str(page.port))
        with FileLock(home / "serving.lock"):
            texts = [finding["text"] for finding in examine()[1]]
    assert texts[-2:] == [f"running on port {page.port}", "the camera has stopped sending pictures"]


@pytest.mark.usefixtures("pi")
class TestChecks:
    @pytest.mark.parametrize(
        ("flags", "state", "words"),
        [
            ("0x0", "ok", "no under"),
            ("0x50005", "fault", "now"),
            ("0x50000", "fault", "since"),
            ("0x80000", "note", "cool"),
        ],
    )
    def test_power_from_the_firmware(self, tmp_path, flags, state, words):
        (tmp_path / "vcgencmd").write_text(f"#!/bin/sh\necho throttled={flags}")
        (tmp_path / "vcgencmd").chmod(0o755)
        (finding,) = checkup.check_power()
        assert (finding.state, words in finding.text) == (state, True)

    def test_power_from_the_kernel_and_never_a_guess(self, tmp_path):
        assert next(checkup.check_power()).state == "note"
        (tmp_path / "hwmon1").mkdir()
        (tmp_path / "hwmon1/name").write_text("rpi_volt\n")
        (tmp_path / "hwmon1/in0_lcrit_alarm").write_text("1\n")
        assert next(checkup.check_power()).state == "fault"

    def test_missing_groups(self, monkeypatch):
        monkeypatch.setattr("pwd.getpwuid", lambda _: SimpleNamespace(pw_name="ann"))
        monkeypatch.setattr("grp.getgrall", lambda: [SimpleNamespace(gr_name="video", gr_gid=os.getgid())])
        assert next(checkup.check_groups()).cure.startswith("sudo usermod --append --groups gpio ann")

    def test_old_libraries_a_second_numpy_and_a_broken_opencv(self, tmp_path, monkeypatch):
        (tmp_path / "numpy").mkdir()
        monkeypatch.setattr(
            checkup.metadata, "version", lambda name: "0.3.9" if name == "picamera2" else "2.0"
        )
        monkeypatch.setitem(sys.modules, "cv2", None)
        opencv, old, numpy = (
            finding.text for finding in checkup.check_versions() if finding.state == "fault"
        )
        assert opencv.startswith("cv2 does not load")
        assert old == "picamera2 0.3.9 is too old"
        assert numpy.endswith("hides the system's")

    def test_a_full_or_unwritable_card(self, tmp_path, monkeypatch):
        monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=9_000_000))
        assert next(checkup.check_storage(tmp_path)).state == "fault"
        (tmp_path / "file").touch()
        assert "cannot be written" in next(checkup.check_storage(tmp_path / "file")).text


class TestWalk:
    def walk(self, pins, factory, say, ask):
        presses = queue.SimpleQueue()
        with closing(parts.Parts(pins, factory, lambda button, down: down and presses.put(button))) as fitted:
            return list(walk.Walk(pins, fitted, presses, say, ask).findings())

    @pytest.fixture(autouse=True)
    def _brief(self, monkeypatch):
        monkeypatch.setattr(walk, "TONE_SECONDS", 0)
        monkeypatch.setattr(walk, "PRESS_SECONDS", 0)

    def test_each_part_is_tried_alone(self, pi):
        pin = {walk.label(part): pi.pin(gpio) for part, gpio in DEFAULT_PINS.gpio.items()}

        def look(question):
            lit = [name for name in pin if pin[name].function == "output" and pin[name].state]
            return lit == [name for name in pin if f"the {name} lit" in question]

        findings = self.walk(
            DEFAULT_PINS, pi, lambda words: pin[words[len("Press the ") : -1]].drive_low(), look
        )
        assert [finding.state for finding in findings] == ["ok"] * 14
        assert 0.5 in [change.state for change in pin["buzzer"].states]

    def test_each_wiring_fault_has_its_cure(self, pi):
        pins = Pins({"red": 22, "buzzer": 18, "roll": 4, "timer": 5, "cannot_play": 6})
        findings = self.walk(
            pins, pi, lambda words: "roll" in words and pi.pin(5).drive_low(), lambda _: False
        )
        assert [finding.text for finding in findings] == [
            "red LED on GPIO 22 (header pin 15) does not light",
            "buzzer on GPIO 18 (header pin 12) sounds when it should be off",
            "roll button on GPIO 4 (header pin 7) acts as the timer button",
            "timer button on GPIO 5 (header pin 29) is always pressed",
            "cannot-play button on GPIO 6 (header pin 31) was not pressed",
        ]
        assert all(finding.cure for finding in findings)
