"""`chaoswf init`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from chaoswf.cli.formats import as_json
from chaoswf.cli.options import with_shared_options
from chaoswf.cli.output import AsJson
from chaoswf.cli.source import Column, Reading, Source


@with_shared_options
def init(
    directory: Annotated[Path, Argument(metavar="DIR", help="The folder to create.")],
    reading: Reading,
    data: Annotated[
        list[Path] | None, Option(metavar="FILE", help="Study this file, which is copied in.")
    ] = None,
    column: Column = None,
    json: AsJson = False,
) -> None:
    """Write a study folder for snakemake to run.

    Without --data it holds the default study, of simulated systems. Nothing is overwritten.

    \b
    Example:
      chaoswf init study --data levels.csv && cd study && snakemake --cores all
    """
    from chaoswf.series.reading.options import listed_codes
    from chaoswf.study.upkeep.scaffold import create_study

    options = reading.given() | ({"column": column} if column else {})
    if options and not data:
        raise ValueError(f"--{next(iter(options))} describes a file, so it needs --data")
    if data and len(data) > 1:
        raise ValueError("--data takes one file; add the others to the new study's config")
    if data:
        Source(file=data[0], **reading.given()).read(column)  # Says what is understood.
    if "missing" in options:  # So that the config says -999, and not '-999'.
        options["missing"] = listed_codes(options["missing"])
    config = create_study(directory, {"file": data[0], **options} if data else None)
    command = f"cd {shlex.quote(str(directory))} && snakemake --cores all"
    text = (
        f"Wrote {config}. Edit it if you wish, then run\n\n"
        f"  {command}\n\nand open reports/index.html."
    )
    typer.echo(as_json({"config": config, "command": command}) if json else text)
