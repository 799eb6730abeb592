"""`companion models`."""

import click

from companion.errors import BadInputError
from vision import weights


@click.command("models")
def command() -> None:
    """Fetch the models that know a hand by its looks, unless they are here."""
    weights.fetch()
    if problem := weights.problem():
        raise BadInputError(problem)
    click.echo(f"The hand models are in {weights.folder()}")
