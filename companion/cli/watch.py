"""`companion watch`: referee a game from a camera or a recording, with no page and nothing kept."""

from contextlib import closing, suppress
from pathlib import Path

import click

from companion.cli.options import deck_option, echo_json, json_option
from companion.decks.deck import Deck, load_deck
from companion.decks.library import Library
from companion.decks.references import references_of
from companion.games.nobs.host import COUNT_PLAYERS
from companion.games.nobs.watching import WatchedGame
from companion.home import find_home
from companion.simulator.source import SimulatedTable
from companion.store.settings import load_settings
from companion.table.panel_driver import PanelDriver
from companion.table.room import Report
from hardware.frames import Source
from hardware.panel import Panel
from hardware.pins import PINS_FILE
from hardware.signals import Cue
from hardware.sources import open_source
from vision import weights
from vision.pictures import read_picture

SIMULATED, AUTO = "simulated", "auto"


@click.command("watch")
@click.argument("source")
@deck_option
@click.option("--players", metavar="ANN,BO", help="Follow turns too: names in playing order, or auto.")
@json_option
def command(source: str, deck_folder: Path | None, players: str | None, as_json: bool) -> None:
    """Judge each card as it is laid.

    SOURCE is camera, webcam:N, a stream's address, a video, a folder of stills, a "this was wrong" bundle,
    or simulated.
    """
    home, deck = find_home().absolute(), load_deck(deck_folder)
    settings, names = load_settings(home), [] if players in (None, AUTO) else str(players).split(",")
    options: dict[str, object] = {COUNT_PLAYERS: players == AUTO}
    cues: list[Cue] = []
    game = WatchedGame(deck.cards, references_of(deck), names, options, settings, cues.append)
    game.engine.other_deck.library = Library(home)
    index = 0
    with closing(_open(source, deck, settings.mains_hz)) as frames, suppress(KeyboardInterrupt):
        weights.provide()
        # A recording runs on its own clock, so only a camera drives the lights.
        lights = PanelDriver(_open_panel(home), game.engine) if frames.live else None
        for frame in iter(frames.read, None):
            index = frame.index
            for report in game.see(frame):
                _print(report, index, as_json)
            if lights:
                lights.show()
                for cue in cues:
                    lights.play(cue)
            cues.clear()
    for report in game.finish() if players else ():
        _print(report, index, as_json)


def _print(report: Report, frame: int, as_json: bool) -> None:
    if as_json:
        echo_json({"frame": frame, **report.fields})
    else:
        click.echo(f"frame {frame:5}  {report.text}")


def _open(source: str, deck: Deck, mains_hz: int) -> Source:
    return SimulatedTable(deck) if source == SIMULATED else open_source(source, read_picture, mains_hz)


def _open_panel(home: Path) -> Panel:
    """It switches itself off at exit."""
    panel = Panel(home / PINS_FILE, lambda press: None, lambda: None)
    if panel.problem:
        click.echo(f"companion: no lights: {panel.problem}", err=True)
    return panel
