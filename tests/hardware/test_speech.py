"""The real espeak-ng and aplay. ALSA is told to write what it would play to a file."""

import json
import os
import shutil
import wave

import numpy as np
import pytest

from companion.cli import main
from hardware import speech
from hardware.errors import HardwareError


@pytest.fixture(autouse=True)
def programs():
    if not (shutil.which("espeak-ng") and shutil.which("aplay")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("espeak-ng or aplay is not installed")


@pytest.fixture
def sound_cards(tmp_path, monkeypatch):
    """Gives a function that says which devices there are. Each plays to a file of its name."""

    def configure(*devices):
        lines = (
            f'pcm.{it} {{ type file slave.pcm {{ type null }} file "{tmp_path / it}" }}' for it in devices
        )
        (tmp_path / "alsa.conf").write_text("\n".join(lines))

    monkeypatch.setenv("ALSA_CONFIG_PATH", str(tmp_path / "alsa.conf"))
    return configure


def recorded(text, folder):
    speech.record(folder, text, folder / "line.wav")
    with wave.open(str(folder / "line.wav")) as file:
        return np.frombuffer(file.readframes(file.getnframes()), np.int16), file.getframerate()


def test_a_line_becomes_speech_and_reaches_the_speaker(tmp_path, sound_cards):
    samples, rate = recorded("Zoë draws, from the easy deck.", tmp_path)
    assert 1.5 < len(samples) / rate < 4
    assert samples.std() > 1000
    sound_cards("default")
    assert speech.say(tmp_path, "Zoë draws, from the easy deck.") == "default"
    assert (tmp_path / "default").read_bytes().startswith(samples.tobytes())


@pytest.mark.parametrize(
    ("name", "plain"), [("[[Ann]]", "Ann"), ("\x0110SAnn", "10SAnn"), ("--help", " --help")]
)
def test_a_name_is_never_a_command(tmp_path, name, plain):
    assert np.array_equal(recorded(f"{name} wins!", tmp_path)[0], recorded(f"{plain} wins!", tmp_path)[0])


def test_what_is_missing_is_named(tmp_path, sound_cards, monkeypatch):
    sound_cards()
    with pytest.raises(HardwareError, match=r"no speaker would play .*audio open error"):
        speech.say(tmp_path, "Hello.")
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(HardwareError, match="espeak-ng"):
        speech.say(tmp_path, "Hello.")
    (tmp_path / speech.PIPER_VOICE).write_text("no model")
    with pytest.raises(HardwareError, match=r"voice\.onnx could not be loaded"):
        speech.say(tmp_path, "Hello.")


@pytest.mark.parametrize(
    ("plugged_in", "used"),
    [("Headphones vc4hdmi1 UAC", "UAC"), ("Headphones vc4hdmi1", "vc4hdmi1"), ("Headphones", "Headphones")],
)
def test_a_pi_prefers_usb_then_a_television_then_its_jack(tmp_path, monkeypatch, plugged_in, used):
    (aplay := tmp_path / "aplay").write_text(f"""#!/bin/sh
        [ "$1" = -L ] && exec printf 'sysdefault:CARD=%s\\n    A card\\n' Headphones vc4hdmi0 vc4hdmi1 UAC
        for card in {plugged_in}; do [ "$3" = "sysdefault:CARD=$card" ] && exit 0; done
        exit 1""")
    aplay.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setattr("hardware.service.is_raspberry_pi", lambda: True)
    assert speech.say(tmp_path, "Hello.") == f"sysdefault:CARD={used}"


def test_a_line_that_is_no_longer_wanted_is_cut_short(tmp_path, monkeypatch):
    monkeypatch.setattr(speech, "_players", lambda: [["tail", "-f", "-n0"]])  # it would play for ever
    wanted = [False, True, True]
    speech.say(tmp_path, "Hello.", wanted.pop)
    assert wanted == []


@pytest.mark.parametrize(("devices", "state"), [(["default"], "ok"), ([], "note")])
def test_the_doctor_tries_it(sound_cards, capsys, tmp_path, devices, state):
    sound_cards(*devices)
    main(["doctor", "--json", "--camera", "none"])
    findings = map(json.loads, capsys.readouterr().out.splitlines())
    assert [finding["state"] for finding in findings if finding["check"] == "speech"] == [state]
    assert (tmp_path / "default").exists() == bool(devices)
