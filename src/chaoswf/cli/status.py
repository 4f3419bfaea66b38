"""`chaoswf status`."""

import math
from dataclasses import asdict
from pathlib import Path

import typer

from chaoswf.cli.formats import as_json, as_table
from chaoswf.cli.options import Configfile, StudyFolder
from chaoswf.cli.output import AsJson


def status(
    directory: StudyFolder = Path(), configfile: Configfile = None, json: AsJson = False
) -> None:
    """Count a study's cells that are done, and those left.

    A cell counts once for each realisation. This is safe while the study runs.

    \b
    Example:
      chaoswf status study
    """
    from chaoswf.study.settings.loading import load_study
    from chaoswf.study.upkeep.status import survey

    sweeps = survey(load_study(directory, configfile), directory)
    rows = [
        (
            sweep.sweep,
            sweep.done,
            *(
                (math.nan, math.nan)
                if sweep.total is None
                else (sweep.total - sweep.done, sweep.total)
            ),
        )
        for sweep in sweeps
    ]
    text = as_table(("sweep", "done", "left", "total"), rows)
    if any(sweep.total is None for sweep in sweeps):
        text += "\n\nA sweep that leaves out an axis has no total until its diagnostics have run."
    typer.echo(as_json([asdict(sweep) for sweep in sweeps]) if json else text)
