"""`companion serve`: the referee and its page."""

import gc
import logging
import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

import click
import segno
from filelock import FileLock, Timeout

from companion.bug_report import log_file_handler
from companion.cli.options import echo_json, json_option
from companion.errors import BadInputError
from companion.games.catalogue import GAMES
from companion.home import find_home
from companion.table.camera_choice import CameraChoice
from companion.table.table import Table
from hardware import locks, memory, service, speech
from vision import weights
from web.access import Access
from web.server import open_server

DEFAULT_PORT = 8080
_Command = TypeVar("_Command", bound=Callable[..., None])


def address_options(function: _Command) -> _Command:
    port = click.option("--port", type=click.IntRange(0, 65535), default=DEFAULT_PORT, show_default=True)
    host = click.option("--host", default="0.0.0.0", show_default=True, help="The address to listen on.")
    return port(host(function))


@click.command("serve")
@address_options
@click.option("--camera", help="Any source that watch takes, or none. Default: the one chosen on the page.")
@click.option("--links", "only_links", is_flag=True, help="Print the links and stop.")
@json_option
def command(port: int, host: str, camera: str | None, only_links: bool, as_json: bool) -> None:
    """Run the referee and serve its page."""
    home = find_home()
    if only_links:
        _print_links(Access(home).links(port, host), as_json=as_json, secrets=True)
        return
    if camera and os.path.lexists(camera):
        # Importing lgpio can change the working directory.
        camera = str(Path(camera).absolute())
    with _sole_server(home, port):
        table = Table(home, GAMES, CameraChoice(home, camera), say=partial(speech.say, home))
        run(table, host, port, as_json=as_json)


def run(
    table: Table, host: str, port: int, *, as_json: bool, on_start: Callable[[], None] = lambda: None
) -> None:
    """Serve a table until the process is told to stop."""
    memory.share_one_heap()
    logging.basicConfig(
        format="%(levelname)s %(name)s: %(message)s",
        handlers=[logging.StreamHandler(), log_file_handler(table.home)],
    )
    with closing(table):
        access = Access(table.home)
        with closing(open_server(table, access, host, port)) as server, suppress(KeyboardInterrupt):
            signal.signal(signal.SIGTERM, lambda number, frame: server.close())
            weights.provide()
            gc.freeze()  # or each full collection holds the table's thread while it walks the libraries
            table.start()
            on_start()
            # The journal is no place for links that let people in.
            _print_links(
                access.links(server.port, host), as_json=as_json, secrets="NOTIFY_SOCKET" not in os.environ
            )
            service.notify("READY")
            server.run()
        service.notify("STOPPING")


def _print_links(links: dict[str, str], *, as_json: bool, secrets: bool) -> None:
    if as_json:
        echo_json(links)
        return
    click.echo(f"The page:      {links['address']}")
    if secrets:
        click.echo(f"For players:   {links['table']}\nFor the owner: {links['owner']}")
        if sys.stdout.isatty():
            segno.make(links["table"]).terminal(compact=True)


@contextmanager
def _sole_server(home: Path, port: int) -> Iterator[None]:
    """Two tables on one data folder would each resume the same game."""
    with ExitStack() as held:
        try:
            # The wait outlasts the doctor's look at the lock.
            held.enter_context(FileLock(home / locks.SERVING, timeout=0.2))
            (home / locks.SERVING_PORT).write_text(str(port))
        except Timeout:
            raise BadInputError(f"{home}: another `companion serve` is using this folder") from None
        except OSError:
            pass  # A full or read-only disk must not stop play. The table warns of it.
        yield
