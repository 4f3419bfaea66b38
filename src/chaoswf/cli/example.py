"""`chaoswf example`."""

from datetime import date, timedelta
from pathlib import Path
from typing import Annotated

import typer

import chaoswf as cw
from chaoswf.files import replacing

_DAYS = 4000
_FIRST_DAY = date(2010, 1, 1)
_SKIPPED_DAYS = {1200, 1201, 1202}


def example(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The file to write.")] = Path(
        "levels.csv"
    ),
) -> None:
    """Write a small simulated series to try things on.

    \b
    Example:
      chaoswf example && chaoswf diagnose levels.csv
    """
    if file.exists():
        raise ValueError(f"{file} exists already; choose another name")
    levels = cw.simulate("mackey_glass", _DAYS, noise=0.01, delay=17)
    lines = [
        "# Simulated: the Mackey-Glass equation with a delay of 17 days, and 1 % noise.",
        "date,level",
        *(
            f"{_FIRST_DAY + timedelta(day)},{level:.4f}"
            for day, level in enumerate(levels)
            if day not in _SKIPPED_DAYS
        ),
    ]
    with replacing(file) as partial:
        partial.write_text("\n".join(lines) + "\n", newline="\n")
    typer.echo(f"Wrote {file}")
