"""Options and output that several commands share."""

import json
from collections.abc import Mapping
from pathlib import Path

import click

deck_option = click.option(
    "--deck",
    "deck_folder",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="A deck folder. The default is the built-in deck.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")


def echo_json(line: Mapping[str, object]) -> None:
    click.echo(json.dumps(line))
