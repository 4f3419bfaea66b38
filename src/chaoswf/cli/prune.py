"""`chaoswf prune`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from chaoswf.cli.formats import as_json
from chaoswf.cli.options import Configfile, StudyFolder
from chaoswf.cli.output import AsJson


def prune(
    directory: StudyFolder = Path(),
    configfile: Configfile = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Delete without asking.")] = False,
    json: AsJson = False,
) -> None:
    """Delete stored cells that a study no longer uses.

    Says what would go, and asks first. With no terminal to ask on, it deletes only with --yes.

    \b
    Example:
      chaoswf prune study
    """
    from chaoswf.study.settings.loading import load_study
    from chaoswf.study.upkeep.prune import plan_pruning

    pruning = plan_pruning(load_study(directory, configfile), directory)
    typer.echo(pruning.describe(), err=json)
    deleted = pruning.files > 0 and (yes or _confirmed())
    if deleted:
        pruning.apply()
    if json:
        counts = {"cells": pruning.cells, "files": pruning.files, "bytes": pruning.size}
        typer.echo(as_json({**counts, "deleted": deleted}))
    elif pruning.files:
        typer.echo("Deleted." if deleted else "Nothing was deleted; --yes deletes without asking.")


def _confirmed() -> bool:
    return sys.stdin.isatty() and typer.confirm("Delete them?", err=True)
