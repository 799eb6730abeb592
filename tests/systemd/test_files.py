"""What can be checked without root. The installer itself runs in .ci/emulation."""

import configparser
import os
import re
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[2]
SYSTEMD = PROJECT / "systemd"


def run(program, *arguments):
    if not shutil.which(program):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not installed")
    return subprocess.run([program, *map(str, arguments)], capture_output=True, text=True, cwd=PROJECT)


@pytest.fixture
def unit(tmp_path):
    """A copy whose program exists here, which is all that differs."""
    text = (SYSTEMD / "tabletop-companion.service").read_text()
    copy = tmp_path / "tabletop-companion.service"
    copy.write_text(text.replace("/opt/tabletop-companion/current/bin/python", "/bin/true"))
    return copy


def test_systemd_accepts_the_units_and_would_notice_a_misspelling(unit):
    verify = ("systemd-analyze", "verify", "--recursive-errors=no", unit)
    result = run(*verify, SYSTEMD / "tabletop-companion-hotspot.service")
    assert result.returncode == 0, result.stderr
    unit.write_text(unit.read_text().replace("WatchdogSec", "WatchDogSec"))
    assert run(*verify).returncode == 1


def test_the_unit_is_hardened(unit):
    result = run("systemd-analyze", "security", "--offline=true", "--threshold=30", unit)
    assert result.returncode == 0, result.stdout


def test_the_hardening_leaves_the_camera_the_pins_and_the_speaker_reachable(unit):
    settings = re.findall(r"(?m)^(\w+)=(.*)", unit.read_text())
    devices = {value for key, value in settings if key == "DeviceAllow"}
    assert devices == {f"char-{kind} rw" for kind in ("video4linux", "media", "dma_heap", "gpiochip", "alsa")}
    named = dict(settings)
    assert not {"PrivateDevices", "ProcSubset"} & set(named)
    assert named["SupplementaryGroups"] == "video gpio audio"
    assert named["WorkingDirectory"] == f"/run/{named['RuntimeDirectory']}"


def test_the_scripts_pass_shellcheck():
    scripts = [*SYSTEMD.glob("*.sh"), SYSTEMD / "companion", *PROJECT.glob(".ci/emulation/**/*.sh")]
    result = run("shellcheck", "--external-sources", *scripts)
    assert result.returncode == 0, result.stdout


@pytest.mark.parametrize(
    ("line", "port"),
    [("#COMPANION_PORT=81", "80"), ('COMPANION_PORT=81\n COMPANION_PORT = "8080"\r', "8080")],
)
def test_the_port_is_read_from_a_defaults_file_with_a_dollar_in_a_password(tmp_path, line, port):
    (tmp_path / "defaults").write_text(f'COMPANION_OPTIONS="--camera rtsp://ann:pa$word`@phone/"\n{line}\n')
    result = run("sh", "-euc", '. systemd/places.sh; port_in "$0"', tmp_path / "defaults")
    assert (result.stdout, result.stderr) == (f"{port}\n", "")
    assert '. "$DEFAULTS"' not in (SYSTEMD / "companion").read_text()


def test_picamera2_1211_pip_may_bring_neither_numpy_nor_opencv():
    wanted = run(sys.executable, SYSTEMD / "requirements.py", PROJECT / "pyproject.toml").stdout.split()
    assert [name for name in wanted if re.match("numpy|opencv", name)] == [f"numpy=={version('numpy')}"]
    assert any(name.startswith("flask") for name in wanted)


def test_the_log_outlives_a_power_cut_and_the_radio_stays_awake():
    settings = configparser.ConfigParser()
    settings.read([SYSTEMD / "journal.conf", SYSTEMD / "wifi.conf"])
    assert (settings["Journal"]["Storage"], settings["connection"]["wifi.powersave"]) == ("persistent", "2")


def test_waitress_is_held_below_versions_that_nobody_has_tried():
    wanted = run(sys.executable, SYSTEMD / "requirements.py", PROJECT / "pyproject.toml").stdout
    assert re.search(r"(?m)^waitress.*<", wanted)
