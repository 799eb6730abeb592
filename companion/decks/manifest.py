"""The text of deck.toml, read as people type it."""

import difflib
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

import tomli_w

from companion.errors import BadInputError
from companion.keys import tidy_name
from companion.rules.nobs.cards import Action, Card, Edge, Edges, Kind
from hardware.typed_text import decode_names, parse_toml

FORMAT = 1
MAX_CARDS = 1000  # counting copies
MAX_MORE_IMAGES = 8  # of one card

_DECK_FIELDS = ("format", "name", "back", "cards")
_CARD_FIELDS = ("id", "kind", "edges", "action", "name", "copies", "image", "more_images")
_KINDS = {kind.value: kind for kind in Kind} | {"ball": Kind.BALLS, "arsehole": Kind.ASSHOLE}
_EDGES = {edge.value: edge for edge in Edge} | dict.fromkeys(("white", "none", "-", ""), Edge.BLANK)
_ACTIONS: dict[str, Action | None] = {action.value: action for action in Action}
_ACTIONS |= dict.fromkeys(("none", "-", ""))

_Value = TypeVar("_Value")


@dataclass(frozen=True)
class Entry:
    """A card and the file names of its pictures. With no `image`, the file is named after the id."""

    card: Card
    image: str | None
    more_images: tuple[str, ...] = ()


@dataclass(frozen=True)
class Manifest:
    name: str
    entries: tuple[Entry, ...]
    back: str | None = None


class DeckError(BadInputError):
    """A deck that cannot be used. The message gives the first problem; `problems` has them all."""

    def __init__(self, problems: list[str], source: str = "") -> None:
        self.problems = [f"{source}: {problem}" if source else problem for problem in problems]
        super().__init__(self.problems)

    def __str__(self) -> str:
        others = len(self.problems) - 1
        return self.problems[0] + (
            f" (and {others} more, which `companion deck check` lists)" if others else ""
        )


def parse_manifest(data: bytes, source: str, default_name: str) -> Manifest:
    """Read deck.toml. `source` names the file in errors."""
    try:
        document = _document(decode_names(data))
        _check_format(document)
        fields = _fields(document, _DECK_FIELDS)
        name = _name(fields.get("name", ""), "name") or default_name
        back = _text(fields.get("back", ""), "back") or None
        tables = _card_tables(fields.get("cards"))
    except (ValueError, RecursionError) as error:
        raise DeckError([str(error)], source) from error
    entries, problems = _entries(tables)
    if problems:
        raise DeckError(problems, source)
    return Manifest(name, entries, back)


def format_manifest(manifest: Manifest) -> bytes:
    """The text of deck.toml, with a card's edges on one line so that it is easy to edit."""
    lines = [f"format = {FORMAT}", *_assignments({"name": manifest.name, "back": manifest.back})]
    for entry in manifest.entries:
        card = entry.card
        fields = {
            "id": card.id,
            "kind": card.kind.value,
            "edges": [edge.value for edge in card.edges],
            "action": card.action and card.action.value,
            "name": card.name,
            "copies": card.copies if card.copies != 1 else None,
            "image": entry.image,
            "more_images": list(entry.more_images) or None,
        }
        lines += ["", "[[cards]]", *_assignments(fields)]
    return "\n".join([*lines, ""]).encode()


def _name(value: object, field: str) -> str:
    return tidy_name(_text(value, field), field)


def _assignments(fields: Mapping[str, object]) -> list[str]:
    return [f"{key} = {_toml_value(value)}" for key, value in fields.items() if value is not None]


def _toml_value(value: object) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_toml_value, value))}]"
    return tomli_w.dumps({"v": value}).removeprefix("v = ").rstrip("\n")


def _document(text: str) -> dict[str, Any]:
    # TOML would take [[Cards]] and [[cards]] for two lists, and a Windows path's slashes for escapes.
    text = re.sub(r"(?im)^[ \t]*\[\[ *cards? *\]\]", "[[cards]]", text)
    text = re.sub(r"(?im)^[ \t]*(?:image|back)[ \t]*=.*", lambda line: re.sub(r"\\+", "/", line[0]), text)
    return parse_toml(text)


def _check_format(document: Mapping[str, object]) -> None:
    value = next((value for key, value in document.items() if _word(key) == "format"), FORMAT)
    version = _whole_number(value, "format")
    if version > FORMAT:
        raise BadInputError(f"format {version} is newer than this program reads ({FORMAT}); update it")


def _fields(table: Mapping[str, object], known: tuple[str, ...]) -> dict[str, object]:
    """Fields by their proper names. Others are left alone, unless they look like a slip of the hand."""
    fields: dict[str, object] = {}
    for key, value in table.items():
        name = _word(key).replace("-", "_")
        if name in fields:
            raise BadInputError(f"{name}: given twice")
        fields[name] = value
    absent = [name for name in known if name not in fields]
    for name in fields:
        if name not in known and (close := difflib.get_close_matches(name, absent, 1, 0.8)):
            raise BadInputError(f"{name}: no such field; did you mean {close[0]}?")
    return fields


def _card_tables(tables: object) -> list[dict[str, object]]:
    if not tables or not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise BadInputError("no cards: start each one with a line [[cards]]")
    if len(tables) > MAX_CARDS:
        raise BadInputError(f"{len(tables)} cards, but the limit is {MAX_CARDS}")
    return tables


def _entries(tables: list[dict[str, object]]) -> tuple[tuple[Entry, ...], list[str]]:
    entries: dict[str, Entry] = {}
    problems = []
    for position, table in enumerate(tables, 1):
        label = f"card number {position}"
        try:
            fields = _fields(table, ())
            card_id = _name(_required(fields, "id"), "id")
            if not card_id:
                raise BadInputError("id: empty")
            label = f"card {card_id}"
            if card_id in entries:
                raise BadInputError("id: used twice; for identical cards, set copies")
            entries[card_id] = read_entry(card_id, _fields(table, _CARD_FIELDS))
        except BadInputError as error:
            problems.append(f"{label}: {error}")
    if (total := sum(entry.card.copies for entry in entries.values())) > MAX_CARDS:
        problems.append(f"{total} cards counting copies, but the limit is {MAX_CARDS}")
    return tuple(entries.values()), problems


def read_entry(card_id: str, fields: Mapping[str, object]) -> Entry:
    card = Card(
        card_id,
        _choice(_required(fields, "kind"), "kind", _KINDS, list(Kind)),
        _edges(_required(fields, "edges")),
        _choice(fields.get("action", ""), "action", _ACTIONS, list(Action)),
        _name(fields.get("name", ""), "name") or None,
        _whole_number(fields.get("copies", 1), "copies"),
    )
    more = fields.get("more_images", [])
    if not isinstance(more, list) or len(more) > MAX_MORE_IMAGES:
        raise BadInputError(f"more_images: must be a list of up to {MAX_MORE_IMAGES} file names")
    image = _text(fields.get("image", ""), "image") or None
    return Entry(card, image, tuple(_text(name, "more_images") for name in more))


def _edges(value: object) -> Edges:
    words = re.split(r"\s*[,;]\s*|\s+", value.strip()) if isinstance(value, str) else value
    if not isinstance(words, list) or len(words) != 4:
        raise BadInputError("edges: must list four, for top, right, bottom and left")
    top, right, bottom, left = (_choice(word, "edges", _EDGES, list(Edge)) for word in words)
    return top, right, bottom, left


def _required(fields: Mapping[str, object], field: str) -> object:
    if field not in fields:
        raise BadInputError(f"{field}: missing")
    return fields[field]


def _choice(value: object, field: str, spellings: Mapping[str, _Value], proper: list[str]) -> _Value:
    word = _word(_text(value, field))
    if word not in spellings:
        raise BadInputError(f'{field}: "{str(value)[:40]}" is not one of {", ".join(proper)}')
    return spellings[word]


def _word(text: str) -> str:
    return re.sub(
        r"[\s_\u2010-\u2015]+", "-", unicodedata.normalize("NFKC", text).strip().removesuffix(".").casefold()
    )


def _text(value: object, field: str) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise BadInputError(f"{field}: must be text in quotes")
    return str(value).replace("\u200b", "").strip()


def _whole_number(value: object, field: str) -> int:
    if not (match := re.fullmatch(r"0*([1-9][0-9]{0,8})(\.0*)?", str(value).strip())):
        raise BadInputError(f"{field}: must be a whole number, 1 or more")
    return int(match[1])
