"""The file that a command reads, and the options that say how."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

if TYPE_CHECKING:
    import xarray as xr

Column = Annotated[
    str | None,
    Option(
        "--column", "-c", metavar="NAME", help="The series' column: a name, or a number from 1."
    ),
]


@dataclass(frozen=True, kw_only=True)
class Reading:
    """The options of `read_series`."""

    missing: Annotated[
        list[str] | None,
        Option(metavar="CODE", help="A code for a missing value, such as -999. Repeatable."),
    ] = None
    time: Annotated[
        str | None, Option(metavar="NAME", help="The time column, or 'none' to ignore times.")
    ] = None
    dt: Annotated[
        float | None, Option(metavar="STEP", help="The step, if the file does not give it.")
    ] = None
    dates: Annotated[str | None, Option(metavar="ORDER", help="day-first or month-first.")] = None
    decimal: Annotated[str | None, Option(metavar="MARK", help="'.' or ','.")] = None
    resample: Annotated[
        str | None, Option(metavar="STEP", help="Average uneven times onto a step: 0.5, 1h, 1day.")
    ] = None
    sheet: Annotated[str | None, Option(metavar="NAME", help="The sheet of a workbook.")] = None
    encoding: Annotated[str | None, Option(metavar="NAME", help="If the text is not UTF-8.")] = None

    def given(self) -> dict[str, Any]:
        """The options that were set."""
        options = {field.name: getattr(self, field.name) for field in fields(Reading)}
        return {name: value for name, value in options.items() if value is not None}


@dataclass(frozen=True, kw_only=True)
class Source(Reading):
    """A file and how to read it."""

    file: Annotated[
        Path, Argument(metavar="FILE", help="A text, CSV, xlsx, npy, NetCDF or MATLAB file.")
    ]

    def read(self, column: str | None) -> "xr.DataArray":
        """One series, after saying what was understood."""
        return self.read_columns([column])[0]

    def read_columns(self, columns: Sequence[str | None]) -> list["xr.DataArray"]:
        """Several series on one time axis."""
        from chaoswf.series.reading.read import read_columns

        found = read_columns(self.file, columns, **self.given())
        for series in found:
            typer.echo(series.attrs["summary"], err=True)
        return found
