"""The `companion` command."""

import importlib
import os
import sys

import click

from companion.errors import BadInputError
from hardware.errors import HardwareError
from vision.errors import ModelError, PictureError

# Each is a module here with a click command named `command`.
COMMANDS = "bench deck demo die doctor hands models replay scan serve watch words".split()  # noqa: SIM905


class _LazyGroup(click.Group):
    """Imports only the command that runs, since OpenCV and Flask take seconds to load on a Pi."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"companion.cli.{cmd_name}").command
        return command


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="tabletop-companion")
def _companion() -> None:
    """A camera referee for real card play."""


def main(arguments: list[str] | None = None) -> int:
    """Run a command and return its exit status: 2, with one line on standard error, for bad input."""
    # Our matrices are small: BLAS threads only fight the camera and the page for cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        status = _companion.main(arguments or ["--help"], prog_name="companion", standalone_mode=False)
    except click.Abort:
        return 130
    except click.ClickException as error:
        return _refuse(error.format_message())
    except (BadInputError, HardwareError, ModelError, PictureError) as error:
        return _refuse(str(error))
    except OSError as error:
        return _refuse(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    return status if isinstance(status, int) else 0


def _refuse(message: str) -> int:
    click.echo(f"companion: {' '.join(message.splitlines())}", err=True)
    return 2
