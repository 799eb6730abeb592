"""`companion die`: read the dice in photos."""

from pathlib import Path

import click

from companion.cli.options import echo_json, json_option
from vision.dice import LONGEST_SIDE, Throw, read_dice
from vision.pictures import read_picture


@click.command("die")
@click.argument("photos", metavar="PHOTO...", nargs=-1, required=True)
@json_option
def command(photos: tuple[str, ...], as_json: bool) -> None:
    """Read the top faces of the dice in photos, and add them up."""
    for photo in photos:
        throw = read_dice(read_picture(Path(photo), LONGEST_SIDE))
        if as_json:
            echo_json({"photo": photo, "dice": throw.faces, "sure": throw.sure, "total": sum(throw.faces)})
        else:
            click.echo(f"{click.format_filename(photo)}: {_sentence(throw)}")


def _sentence(throw: Throw) -> str:
    if not throw.faces:
        return "no dice"
    text = " + ".join(map(str, throw.faces))
    if len(throw.faces) > 1:
        text += f" = {sum(throw.faces)}"
    return text if throw.sure else f"{text} (unsure: check by eye)"
