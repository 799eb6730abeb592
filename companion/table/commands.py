"""Who asks the table for something, and how it says no."""

import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NotRequired, TypedDict, TypeVar, Unpack

from companion.keys import name_key
from hardware.signals import Press

LONGEST_NAME = 24

Arguments = Mapping[str, Any]
Answer = dict[str, Any]
_Function = TypeVar("_Function", bound=Callable[..., Answer | None])


@dataclass(frozen=True)
class Actor:
    device: str  # stable, and no secret
    owner: bool = False
    adult: bool = False


# The box's own buttons and camera.
BOX = Actor("box", adult=True)


class RefusedError(Exception):
    """`code` is one of the API's, such as stale, forbidden, bad-input, not-now or foul."""

    def __init__(self, code: str, message: str, details: Answer | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.details = details or {}


@dataclass(frozen=True)
class Request:
    actor: Actor
    name: str
    arguments: Arguments
    command_id: str | None = None
    revision: str | None = None


@dataclass(frozen=True)
class Command:
    """`run(target, actor, arguments)` checks all that it is given before it changes anything."""

    run: Callable[[Any, Actor, Arguments], Answer | None]
    owner: bool
    any_revision: bool  # it means the same whatever the screen showed
    changes_nothing: bool


class CommandList(dict[str, Command]):
    def add(
        self, *, owner: bool = False, any_revision: bool = False, changes_nothing: bool = False
    ) -> Callable[[_Function], _Function]:
        """Offer a function to phones under its own name."""

        def offer(run: _Function) -> _Function:
            self[run.__name__] = Command(run, owner, any_revision or changes_nothing, changes_nothing)
            return run

        return offer


def require_owner(actor: Actor) -> None:
    if not actor.owner:
        raise RefusedError("forbidden", "Only the owner can do that.")


def read_name(name: object) -> str:
    """A name as typed, without stray spaces or the control characters that could disguise it."""
    if not isinstance(name, str):
        raise RefusedError("bad-input", "A name must be text.")
    spaced = " ".join(name.split())
    # The zero-width joiner and non-joiner are part of emoji and of Persian and Indic spelling.
    kept = (c for c in spaced if c in "\u200c\u200d" or unicodedata.category(c) not in ("Cc", "Cf", "Cs"))
    tidy = unicodedata.normalize("NFC", " ".join("".join(kept).split()))
    if len(tidy) > LONGEST_NAME or all(unicodedata.category(c)[0] in "MZ" for c in name_key(tidy)):
        raise RefusedError("bad-input", f"A name needs 1 to {LONGEST_NAME} characters.")
    return tidy


class Choice(TypedDict):
    """One ready-made answer to a question."""

    label: str
    command: str
    arguments: Answer
    button: NotRequired[Press]  # the box's button that gives it
    card: NotRequired[Answer]  # its picture


class _Details(TypedDict, total=False):
    optional: bool  # it is not asked aloud
    cell: list[int]
    not_in_deck: bool
    teach: bool  # the page offers to teach a deck


class Question(_Details):
    id: str
    about: str
    text: str
    choices: list[Choice]


def choice(label: str, name: str, /, **arguments: Any) -> Choice:
    return {"label": label, "command": name, "arguments": arguments}


def yes(answer: Choice) -> Choice:
    """Marks the choice that the box's roll button gives."""
    return answer | {"button": Press.ROLL}


def no(answer: Choice) -> Choice:
    """Marks the choice that the box's timer button gives."""
    return answer | {"button": Press.TIMER}


def question(key: str, text: str, *choices: Choice, about: str = "", **details: Unpack[_Details]) -> Question:
    return {
        "id": key,
        "about": about or key.partition(":")[0],
        "text": text,
        "choices": list(choices),
        **details,
    }
