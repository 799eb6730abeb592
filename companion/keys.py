"""The keys and names that decks and word packs are kept under."""

import re
import secrets
import unicodedata
from collections.abc import Collection, Mapping

from companion.errors import BadInputError

BUILT_IN = "builtin"
MAX_NAME_LENGTH = 80
# Printable to Unicode, yet blank on a screen: fillers, empty braille and variation selectors.
_BLANKS = re.compile("[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\ufe00-\ufe0f\U000e0100-\U000e01ef]")


def new_key(name: str) -> str:
    """A key that hints at the name. Its random end keeps a deleted key from ever meaning something else."""
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    return "-".join(filter(None, [re.sub(r"[^a-z0-9]+", "-", plain)[:24].strip("-"), secrets.token_hex(3)]))


def is_key(text: str) -> bool:
    """Keys become file names, so nothing else may pass for one."""
    return re.fullmatch(r"[a-z0-9][a-z0-9-]{0,39}", text) is not None


def tidy_name(text: str, field: str = "name") -> str:
    """A name on one line, with no stray spaces. It may be empty."""
    name = unicodedata.normalize("NFC", " ".join(text.split()))
    if len(name) > MAX_NAME_LENGTH:
        raise BadInputError(f"{field}: longer than {MAX_NAME_LENGTH} characters")
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name):
        raise BadInputError(f"{field}: holds a character that cannot be shown")
    return name


def name_key(name: str) -> str:
    """What two spellings of one person's name share: no case, and nothing that cannot be seen."""
    seen = (c for c in unicodedata.normalize("NFKC", name) if c.isprintable() and not _BLANKS.match(c))
    return " ".join("".join(seen).split()).casefold()


def name_after(file_name: str) -> str:
    """A name for something that was given none."""
    return " ".join("".join(filter(str.isprintable, file_name)).split())[:MAX_NAME_LENGTH] or "Untitled"


def free_name(name: str, taken: Collection[str]) -> str:
    """The name, numbered if another has it already."""
    folded = {other.casefold() for other in taken}
    candidate, count = name, 1
    while candidate.casefold() in folded:
        count += 1
        suffix = f" ({count})"
        candidate = name[: MAX_NAME_LENGTH - len(suffix)] + suffix
    return candidate


def find_key(wanted: str, names: Mapping[str, str], what: str) -> str:
    """The key that someone means by a key or a name, given the names by key."""
    if wanted in names:
        return wanted
    typed = unicodedata.normalize("NFC", wanted).strip().casefold()
    matches = [key for key, name in names.items() if typed in (key, name.casefold())]
    if len(matches) > 1:
        raise BadInputError(f"{wanted}: more than one {what} has that name; use {' or '.join(matches)}")
    if not matches:
        raise BadInputError(f"{wanted}: no such {what}; there is {', '.join(names.values())}")
    return matches[0]


def numbered(players: int) -> list[str]:
    """Stand-in names, for a game begun with no way to type any."""
    return [f"Player {number}" for number in range(1, players + 1)]


def is_numbered(name: str) -> bool:
    return re.fullmatch(r"Player \d+", name) is not None
