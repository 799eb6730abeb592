"""Options and output that several commands share."""

import json
from collections.abc import Mapping
from pathlib import Path

import click

from companion.errors import BadInputError
from companion.home import find_home
from companion.store.settings import settings_in_force


def find_deck_folder(wanted: str | None) -> Path | None:
    """The folder meant by a path, or a stored deck's name or key, or else the chosen deck's.

    None stands for the built-in deck.
    """
    from companion.decks.library import Library  # here, so that commands with no deck do not load OpenCV

    if wanted and Path(wanted).exists():
        return Path(wanted)
    library = Library(find_home())
    if wanted is not None:
        return library.folder_of(library.find(wanted, "folder or deck"))
    try:
        return library.folder_of(settings_in_force(find_home())[0].deck)
    except BadInputError as error:
        raise BadInputError(f"{error}; give --deck, or run `companion deck choose`") from error


deck_option = click.option(
    "--deck",
    "deck_folder",
    callback=lambda context, option, wanted: find_deck_folder(wanted),
    metavar="DECK",
    help="A deck folder, or a stored deck's name or key. The default is the chosen deck.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")


def echo_json(line: Mapping[str, object]) -> None:
    click.echo(json.dumps(line))
