"""The file that an owner sends with a bug, and the log kept for it. Neither holds a key, name or picture."""

import logging
import platform
import re
import traceback
from collections.abc import Iterable
from contextlib import suppress
from importlib import metadata
from logging.handlers import RotatingFileHandler
from pathlib import Path

from hardware.checkup import Finding

REPORT_FILE, LOG_FILE = "companion-report.txt", "companion.log"
_LOG_BYTES = 100_000
# Outside the system's folders a path may name a person, a deck or a key. It may have spaces in it, too.
_PATH = re.compile(r"(?<![\w:/])(/(?!dev/|usr/|opt/|sys/)|[A-Z]:\\).*?(?=: | has | cannot | hides |$)", re.M)


class _NamelessFormatter(logging.Formatter):
    """Any text that is put into a message, or into an exception, could be something that a player typed."""

    def format(self, record: logging.LogRecord) -> str:
        message = str(record.msg)
        if record.name.startswith("hardware."):  # It knows no players.
            message = record.getMessage()
        lines = [f"{self.formatTime(record)} {record.levelname} {record.name}: {_PATH.sub('...', message)}"]
        attached = (*(record.exc_info or ()), *(record.args or ()))
        if error := next((each for each in attached if isinstance(each, BaseException)), None):
            for frame in traceback.extract_tb(error.__traceback__):
                lines.append(
                    f"    {'/'.join(Path(frame.filename).parts[-2:])}:{frame.lineno} in {frame.name}"
                )
            lines.append(f"  {type(error).__name__} {getattr(error, 'strerror', None) or ''}".rstrip())
        return "\n".join(lines)


def log_file_handler(home: Path) -> logging.Handler:
    handler = RotatingFileHandler(home / LOG_FILE, "a", _LOG_BYTES, 1, "utf-8", delay=True)
    handler.setFormatter(_NamelessFormatter())
    return handler


def compose(home: Path, findings: Iterable[Finding], benchmark: Iterable[str]) -> str:
    libraries = {f"{package.name} {package.version}" for package in metadata.distributions()}
    sections = {
        "System": [f"{platform.platform()}, Python {platform.python_version()}"],
        "Checks": map(_nameless, findings),
        "Benchmark": benchmark,
        "Log": _read_log(home) or ["Nothing has been logged."],
        "Libraries": [", ".join(sorted(libraries, key=str.lower))],
    }
    return "\n".join(f"== {title}\n" + "\n".join(lines) + "\n" for title, lines in sections.items())


def _nameless(finding: Finding) -> str:
    text = finding.text
    if finding.check == "groups":
        text = re.sub(r"^.*? is ", "the user is ", text)
    elif finding.check == "webcams":  # A Mac lists "Ann's iPhone".
        text = text.partition(" is ")[0]
    elif finding.check == "service":  # Its warnings go on to quote decks and players.
        text = re.split(r": | ['\"]", text)[0]
    return f"{finding.state:<6}{finding.check:<10} {_PATH.sub('...', text)}"


def _read_log(home: Path) -> list[str]:
    lines = []
    for name in (f"{LOG_FILE}.1", LOG_FILE):
        with suppress(OSError):
            lines += (home / name).read_text("utf-8", "replace").splitlines()
    return lines
