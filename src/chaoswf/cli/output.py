"""Where a command's result goes: the terminal, a data file and a picture."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Option

from chaoswf.cli.formats import as_json, write_csv
from chaoswf.files import replacing, write_netcdf

if TYPE_CHECKING:
    import pandas as pd
    import xarray as xr
    from matplotlib.figure import Figure

AsJson = Annotated[bool, Option("--json", help="Print the result as JSON.")]


@dataclass(frozen=True, kw_only=True)
class Output:
    """The output options. They are checked before any work is done."""

    path: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", help="Write the full result: .csv or .nc."),
    ] = None
    plot: Annotated[
        Path | None, Option(metavar="FILE", help="Draw the result: .png, .pdf or .svg.")
    ] = None
    json: AsJson = False

    def __post_init__(self) -> None:
        _require_target(self.path, "-o", (".csv", ".nc"))
        _require_target(self.plot, "--plot", (".png", ".pdf", ".svg"))

    def keep_clear_of(self, source: Path) -> None:
        """Refuse to write over the file that is being read."""
        for target in (self.path, self.plot):
            if target and target.exists() and source.exists() and target.samefile(source):
                raise ValueError(f"{target} is the input file; choose another name for the output")

    def deliver(
        self,
        *,
        text: str,
        record: dict[str, Any],
        dataset: "xr.Dataset",
        table: Callable[[], "pd.DataFrame"],
        figure: Callable[[], "Figure"],
    ) -> None:
        """Write the files that were asked for, all or none, then print `text` or `record`.

        `dataset` goes to a NetCDF file and `table()` to a CSV file, without its index.
        """
        with ExitStack() as files:
            if self.path and self.path.suffix.lower() == ".nc":
                write_netcdf(dataset, files.enter_context(replacing(self.path)))
            elif self.path:
                write_csv(table(), files.enter_context(replacing(self.path)))
            if self.plot:
                figure().savefig(files.enter_context(replacing(self.plot)), dpi=200)
        typer.echo(as_json(record) if self.json else text)
        for target in filter(None, (self.path, self.plot)):
            typer.echo(f"Wrote {target}", err=True)


def _require_target(target: Path | None, option: str, suffixes: tuple[str, ...]) -> None:
    if target and target.suffix.lower() not in suffixes:
        raise ValueError(f"{option} {target} must end in {' or '.join(suffixes)}")
    if target and target.exists() and not target.is_file():
        raise ValueError(f"{option} {target} exists and is not a file")
