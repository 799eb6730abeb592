"""`companion deck`: print, learn, check and keep decks."""

from dataclasses import asdict
from pathlib import Path

import click

from companion.cli.deck_learn import learn
from companion.cli.options import deck_option, echo_json, find_deck_folder, json_option
from companion.decks.archive import MAX_ZIP_BYTES
from companion.decks.checking import check_deck
from companion.decks.deck import load_deck
from companion.decks.library import Library
from companion.decks.manifest import DeckError
from companion.home import find_home
from companion.keys import BUILT_IN
from companion.size_limits import read_limited
from companion.store.settings import change_settings, load_settings
from companion.workshop.printing import DEFAULT_SIZE_MM, PAPERS, print_deck, print_table_card

_deck_argument = click.argument("deck")


@click.group("deck", invoke_without_command=True)
@click.pass_context
def command(context: click.Context) -> None:
    """Print, learn, check and keep decks. DECK is a name or key from `deck list`."""
    if not context.invoked_subcommand:
        click.echo(context.get_help())


command.add_command(learn)


@command.command("print")
@click.option("--out", required=True, type=click.Path(dir_okay=False, path_type=Path), metavar="FILE.pdf")
@deck_option
@click.option(
    "--paper", type=click.Choice(list(PAPERS), case_sensitive=False), default="a4", show_default=True
)
@click.option(
    "--size", type=float, default=DEFAULT_SIZE_MM, metavar="MM", show_default=True, help="A card's side."
)
@click.option("--backs", is_flag=True, help="Add the backs, for printing on both sides.")
@click.option("--table-card", is_flag=True, help="Only the page of lights, sounds and button labels.")
def print_cards(
    out: Path, deck_folder: Path | None, paper: str, size: float, backs: bool, table_card: bool
) -> None:
    """Make a PDF of the cards at true size, with the rules and the table card."""
    if table_card:
        out.write_bytes(print_table_card(paper))
        click.echo(f"Wrote the table card to {out}. Print it at 100%.")
        return
    deck = load_deck(deck_folder)
    out.write_bytes(print_deck(deck, paper, size, backs))
    click.echo(f"Wrote {deck.size} cards, the rules and the table card to {out}. Print it at 100%.")


@command.command()
@click.argument("wanted", required=False, metavar="[DECK]")
@click.option("--deck", "option", metavar="DECK", help="The same as the argument.")
@json_option
def check(wanted: str | None, option: str | None, as_json: bool) -> None:
    """Explain what is wrong with a deck or deck folder, and name cards that look too alike."""
    try:
        deck = load_deck(find_deck_folder(wanted or option))
        warnings = check_deck(deck)
    except DeckError as error:
        if as_json:
            echo_json({"errors": error.problems, "warnings": []})
        elif len(error.problems) > 1:
            click.echo("\n".join(error.problems))
        raise
    if as_json:
        echo_json({"name": deck.name, "cards": deck.size, "errors": [], "warnings": warnings})
    else:
        verdict = "It can be played, but:" if warnings else "No problems found."
        click.echo("\n- ".join([f"{deck.name}: {deck.size} cards. {verdict}", *warnings]))


@command.command("list")
@json_option
def list_decks(as_json: bool) -> None:
    """List the decks. A star marks the one that new games use."""
    chosen = load_settings(find_home()).deck
    for summary in Library(find_home()).list():
        if as_json:
            echo_json({**asdict(summary), "chosen": summary.key == chosen})
        else:
            about = summary.problem or f"{summary.name}, {summary.size} cards"
            click.echo(f"{'*' if summary.key == chosen else ' '} {summary.key:<31} {about}")


@command.command()
@_deck_argument
def choose(deck: str) -> None:
    """Use this deck for new games."""
    library, key = _find(deck)
    name = library.get(key).name
    change_settings(find_home(), deck=key)
    click.echo(f"New games use {name}.")


@command.command()
@_deck_argument
@click.argument("name")
def rename(deck: str, name: str) -> None:
    """Give a deck another name."""
    library, key = _find(deck)
    library.rename(key, name)
    click.echo(f"The deck is now called {library.get(key).name}.")


@command.command()
@_deck_argument
def delete(deck: str) -> None:
    """Delete a deck. Past games keep their own copy."""
    library, key = _find(deck)
    library.delete(key)
    click.echo(f"Deleted {deck}.")
    if load_settings(find_home()).deck == key:
        change_settings(find_home(), deck=BUILT_IN)
        click.echo("New games use the built-in deck.")


@command.command()
@_deck_argument
def forget(deck: str) -> None:
    """Drop the pictures that a deck picked up during play."""
    library, key = _find(deck)
    click.echo(f"Pictures forgotten: {library.forget(key)}.")


@command.command()
@_deck_argument
@click.option("--out", required=True, type=click.Path(dir_okay=False, path_type=Path), metavar="FILE.zip")
def export(deck: str, out: Path) -> None:
    """Save a deck as one zip file."""
    library, key = _find(deck)
    out.write_bytes(library.export_zip(key))
    click.echo(f"Wrote {out}.")


@command.command("import")
@click.argument("source", type=click.Path(path_type=Path), metavar="ZIP_OR_DIR")
def import_deck(source: Path) -> None:
    """Add a zipped deck, or a deck folder, to the list."""
    library = Library(find_home())
    if source.is_dir() or source.suffix.lower() == ".toml":
        key = library.add(source)
    else:
        key = library.import_zip(read_limited(source, MAX_ZIP_BYTES), str(source))
    deck = library.get(key)
    click.echo(f"Added {deck.name}, {deck.size} cards. To play with it: companion deck choose {key}")


def _find(deck: str) -> tuple[Library, str]:
    library = Library(find_home())
    return library, library.find(deck)
