"""The owner's settings, in settings.toml."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import tomlkit

from companion.errors import BadInputError
from companion.home import write_durably
from companion.size_limits import read_limited
from hardware.typed_text import decode, parse_toml, straighten

SETTINGS_FORMAT = 1
LONGEST_FOUL_DELAY = 10
_LARGEST_FILE = 64 * 1024


@dataclass(frozen=True)
class Settings:
    sounds: str = "all"
    foul_delay: float = 1.0  # people lay a card, look, then turn it
    hide_adult_games: bool = False
    deck: str = "builtin"
    word_pack: str = "builtin"
    mains_hz: int = 50
    read_dice: bool = True
    follow_turns: bool = True
    replay_drawings: bool = True
    set_up: bool = False  # the owner has been through the first run, or has put it away


_Rule = tuple[Callable[[Any], bool], str]
_SWITCH: _Rule = (lambda value: isinstance(value, bool), "true or false, with no quotes")
_KEY: _Rule = (lambda value: isinstance(value, str) and 0 < len(value) <= 200, "a name in quotes")
_ALLOWED: dict[str, _Rule] = {
    "sounds": (lambda value: value in ("all", "fouls", "off"), '"all", "fouls" or "off"'),
    "foul_delay": (
        lambda value: type(value) in (int, float) and 0 <= value <= LONGEST_FOUL_DELAY,
        f"0 to {LONGEST_FOUL_DELAY} seconds, with no quotes",
    ),
    "hide_adult_games": _SWITCH,
    "deck": _KEY,
    "word_pack": _KEY,
    "mains_hz": (lambda value: value in (50, 60), "50 or 60, with no quotes"),
    "read_dice": _SWITCH,
    "follow_turns": _SWITCH,
    "replay_drawings": _SWITCH,
    "set_up": _SWITCH,
}


def settings_file(home: Path) -> Path:
    return home / "settings.toml"


def _good_copy(home: Path) -> Path:
    return home / "settings.last-good.toml"


def _waiting(home: Path) -> Path:
    """Changes made on the page while settings.toml could not be read. They go into it once it can."""
    return home / "settings.waiting.toml"


def _waiting_changes(home: Path) -> dict[str, Any]:
    with suppress(BadInputError):
        return _read(_waiting(home))
    return {}


def load_settings(home: Path) -> Settings:
    """Only the file's own word shows an adult game again: a lost line, or a lost file, does not."""
    path = settings_file(home)
    values = _read(path) if path.exists() else {}
    if path.exists() and not values:
        return _last_good(home)
    hidden = _good_copy(home).exists() and _last_good(home).hide_adult_games
    return _changed(Settings(hide_adult_games=hidden), values | _waiting_changes(home))


def settings_in_force(home: Path) -> tuple[Settings, str | None]:
    """The file's or, with a warning, the last good ones."""
    try:
        return load_settings(home), None
    except BadInputError as error:
        return _last_good(home), f"The settings cannot be read, so the last good ones stand: {error}"


def settings_stamp(home: Path) -> tuple[int, int, int] | None:
    """Changes whenever the file does. Its time alone would miss a second change within one clock tick."""
    try:
        status = settings_file(home).stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_ino, status.st_size


def _last_good(home: Path) -> Settings:
    """What stands in for a file that cannot be read. If nothing is known, adult games are hidden."""
    values = {}
    with suppress(BadInputError):
        values = _read(_good_copy(home))
    return _changed(Settings(hide_adult_games=True), values | _waiting_changes(home))


def keep_good_settings(home: Path, settings: Settings) -> None:
    """Call it after the file has been read without error."""
    waited = _waiting(home).exists()
    if waited:
        _update(settings_file(home), asdict(settings))
    if waited or not _good_copy(home).exists() or settings != _last_good(home):
        _write(_good_copy(home), asdict(settings))
    _waiting(home).unlink(missing_ok=True)


def change_settings(home: Path, /, **changes: Any) -> Settings:
    """Raises BadInputError if the file cannot be read, and leaves it alone."""
    settings = _changed(load_settings(home), changes)
    _update(settings_file(home), asdict(settings))
    keep_good_settings(home, settings)
    return settings


def change_settings_later(home: Path, /, **changes: Any) -> Settings:
    """For while the file cannot be read: the changes stand now, and outlast its mending."""
    settings = _changed(_last_good(home), changes)
    _write(_waiting(home), _waiting_changes(home) | {name: getattr(settings, name) for name in changes})
    return settings


def _write(path: Path, values: Mapping[str, Any]) -> None:
    write_durably(path, tomlkit.dumps({"format": SETTINGS_FORMAT, **values}).encode())


def _update(path: Path, values: Mapping[str, Any]) -> None:
    """Change only the values that differ, so that the owner's comments, order and spelling stay."""
    document = tomlkit.parse(straighten(decode(path.read_bytes())) if path.exists() else "")
    spelt = {_name_of(key): key for key in document}
    for name, value in {"format": SETTINGS_FORMAT, **values}.items():
        if document.get(key := spelt.get(name, name)) != value:
            document[key] = value
    write_durably(path, document.as_string().encode())


def _name_of(key: str) -> str:
    return key.lower().replace("-", "_")


def _read(path: Path) -> dict[str, Any]:
    """The settings that a file names, checked."""
    data = read_limited(path, _LARGEST_FILE)
    try:
        typed = parse_toml(decode(data))
        values = {_name_of(key): value for key, value in typed.items()}
        if len(values) < len(typed):
            raise BadInputError("a setting is given twice, in different spellings")
        version = values.pop("format", SETTINGS_FORMAT)
        if version not in (SETTINGS_FORMAT, str(SETTINGS_FORMAT)):
            raise BadInputError(f"format {version!r} is not one that this release reads; upgrade it")
        _changed(Settings(), values)
    except (ValueError, RecursionError) as error:
        raise BadInputError(f"{path}: {error}") from error
    return values


def _changed(settings: Settings, changes: Mapping[str, Any]) -> Settings:
    for name, value in changes.items():
        if name not in _ALLOWED:
            raise BadInputError(f"there is no setting {name!r}; there are {', '.join(_ALLOWED)}")
        if name == "sounds" and isinstance(value, str):
            value = value.strip().lower()
        allowed, wanted = _ALLOWED[name]
        if not allowed(value):
            raise BadInputError(f"{name} must be {wanted}, not {value!r}")
        settings = replace(settings, **{name: value})
    return settings
