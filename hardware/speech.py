"""Says a line through this machine's speaker, with espeak-ng, or with Piper if it has been given a voice."""

import re
import subprocess
import sys
import tempfile
import wave
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from hardware import service
from hardware.errors import HardwareError

PIPER_VOICE = "voice.onnx"  # in the data folder, beside its voice.onnx.json
_ESPEAK = ("espeak-ng", "--stdin", "-b", "1", "-v", "en-gb", "-s", "165", "-w")
# Both engines read [[...]] as phonemes, and espeak-ng takes control characters as commands.
_COMMANDS = re.compile(r"[][\x00-\x1f\ud800-\udfff]")
_GLANCE_SECONDS = 0.05
_ANSWER_SECONDS = 20


def say(home: Path, text: str, wanted: Callable[[], bool] = lambda: True) -> str:
    """Speak until the line ends or is no longer wanted, and name the speaker. Raises HardwareError."""
    problem = ""
    try:
        with tempfile.TemporaryDirectory() as folder:
            record(home, text, sound := Path(folder, "line.wav"))
            for player in _players():
                if not (problem := _play([*player, str(sound)], wanted)):
                    return player[-1]
    except (OSError, subprocess.SubprocessError, wave.Error) as error:
        raise HardwareError(str(error)) from error
    raise HardwareError(f"no speaker would play ({problem})")


def record(home: Path, text: str, sound: Path) -> None:
    """Write the spoken line to a WAV file."""
    text = _COMMANDS.sub(" ", text)
    if (model := home / PIPER_VOICE).exists():
        voice = _piper(model)
        with wave.open(str(sound), "wb") as file:
            voice.synthesize_wav(text, file)
    else:
        _run(*_ESPEAK, str(sound), text=text)


@cache
def _piper(model: Path) -> Any:
    try:
        from piper import PiperVoice  # Late: it is an extra, and takes 200 MB.

        return PiperVoice.load(model)
    except Exception as error:  # onnxruntime's errors have no common base.
        raise HardwareError(f"{model} could not be loaded: {error}") from error


def _players() -> list[list[str]]:
    """The commands that might play a sound file, best first."""
    if sys.platform == "darwin":
        return [["afplay"]]
    # A Pi's default is its jack, which cannot tell whether anything is plugged in. Unplugged HDMI fails.
    cards = re.findall(r"(?m)^sysdefault:.*", _run("aplay", "-L")) if service.is_raspberry_pi() else []
    cards.sort(key=lambda card: ("Headphones" in card, "hdmi" in card))
    return [["aplay", "-q", "-D", device] for device in (*cards, "default")]


def _run(*command: str, text: str = "") -> str:
    done = subprocess.run(
        command, input=text.encode(), capture_output=True, check=True, timeout=_ANSWER_SECONDS
    )
    return done.stdout.decode(errors="replace")


def _play(command: list[str], wanted: Callable[[], bool]) -> str:
    """The player's complaint, or "" if it played or was cut short."""
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, errors="replace") as player:
        while wanted():
            with suppress(subprocess.TimeoutExpired):
                complaint = player.communicate(timeout=_GLANCE_SECONDS)[1].strip().rpartition("\n")[2]
                return (complaint or "it stopped") if player.returncode else ""
        player.kill()
    return ""
