"""The commands, and the entry point that turns any fault of the input into one line."""

import re
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from chaoswf.cli.diagnose import diagnose
from chaoswf.cli.example import example
from chaoswf.cli.forecast import forecast
from chaoswf.cli.identify import identify
from chaoswf.cli.init import init
from chaoswf.cli.prune import prune
from chaoswf.cli.status import status
from chaoswf.cli.sweep import sweep
from chaoswf.version import __version__

# Plain help: rich would take longer to import than all the rest.
app = typer.Typer(
    add_completion=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
app.command()(diagnose)
app.command()(sweep)
app.command()(forecast)
app.command()(identify)
app.command()(init)
app.command()(status)
app.command()(prune)
app.command()(example)


def _show_version(asked: bool) -> None:
    if asked:
        typer.echo(f"chaoswf {__version__}")
        raise typer.Exit


@app.callback()
def _overview(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Study and forecast chaotic time series.

    \b
    Example:
      chaoswf diagnose levels.csv --plot diagnostics.png
    """


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command. The status is 1 for bad input, 2 for bad usage and 130 if interrupted."""
    arguments = list(sys.argv[1:] if arguments is None else arguments) or ["--help"]
    try:
        return typer.main.get_command(app).main(arguments, "chaoswf", standalone_mode=False) or 0
    except typer.Abort:
        return _fail("stopped", 130)
    except typer.TyperException as error:
        return _fail(f"{error.format_message()} (see --help)", 2)
    except ValueError as error:
        # The library writes its options as `name=value`.
        return _fail(re.sub(r"`([a-z]+(?:=[^`]*)?)`", r"--\1", str(error)))
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except MemoryError:
        return _fail("there is not enough memory")


def _fail(message: str, status: int = 1) -> int:
    typer.echo(f"chaoswf: error: {' '.join(message.splitlines())}", err=True)
    return status
