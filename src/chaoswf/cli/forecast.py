"""`chaoswf forecast`."""

import json
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

import chaoswf as cw
from chaoswf.cli.formats import as_table
from chaoswf.cli.options import with_shared_options
from chaoswf.cli.output import Output
from chaoswf.cli.source import Column, Source

if TYPE_CHECKING:
    import pandas as pd
    import xarray as xr

_ROWS_SHOWN = 15
_OWN_OPTIONS = ("x", "horizon", "level", "model", "seed", "u", "u_future")


@with_shared_options
def forecast(
    source: Source,
    output: Output,
    column: Column = None,
    horizon: Annotated[int, Option(metavar="STEPS", help="How many steps to forecast.")] = 20,
    level: Annotated[
        float, Option(metavar="SHARE", help="The share of outcomes that the interval holds.")
    ] = 0.9,
    model: Annotated[
        str, Option(metavar="NAME", help="auto, kernel, local, ar, arma, seasonal, ...")
    ] = "auto",
    setting: Annotated[
        list[str] | None,
        Option("--set", metavar="NAME=VALUE", help="A setting of the model. Repeatable."),
    ] = None,
    u: Annotated[
        str | None,
        Option(
            "--input",
            "--u",
            metavar="NAME",
            help="The input column, for --model transfer. Its last rows, where the series has no "
            "value, are the future input.",
        ),
    ] = None,
    temperature: Annotated[
        str | None, Option(metavar="NAME", help="A temperature column, for --set rainfall=wetness.")
    ] = None,
    seed: Annotated[int, Option(metavar="N", help="Fixes the search for a model.")] = 0,
) -> None:
    """Forecast past the end of a series, with intervals.

    \b
    Example:
      chaoswf forecast levels.csv --horizon 30 -o forecast.csv --plot forecast.png
    """
    settings = dict(map(_setting, setting or []))
    named = {name: key for name, key in (("u", u), ("temperature", temperature)) if key is not None}
    series, *others = source.read_columns([column, *named.values()])
    settings |= dict(zip(named, others, strict=True))
    if u is not None:
        series, inputs = _with_input(series, settings["u"])
        settings |= inputs
    result = cw.forecast(series, horizon, level, model, seed=seed, **settings)
    table = _table(result)
    output.deliver(
        text=f"{result.attrs['summary']}\n\n{_shown(table, result)}",
        record={"read": series.attrs["summary"], **result.attrs, "forecast": table},
        dataset=result,
        table=lambda: table,
        figure=lambda: cw.plot.forecast_overview(result, series),
    )


def _setting(text: str) -> tuple[str, Any]:
    """NAME=VALUE, where the value is JSON (3, 1e-6, true, [1, 2]) or else a word."""
    name, equals, value = text.partition("=")
    if not equals or name in _OWN_OPTIONS:
        raise ValueError(f"--set is {text!r}; expected a setting of the model, such as m=4")
    try:
        return name, json.loads(value)
    except ValueError:
        return name, value


def _with_input(y: "xr.DataArray", u: "xr.DataArray") -> tuple["xr.DataArray", dict[str, Any]]:
    """Split the rows at the last value of y: the input after that is the future input."""
    end = int(y.notnull().to_numpy().nonzero()[0][-1]) + 1
    return y[:end], {"u": u[:end], "u_future": u[end:] if u[end:].notnull().any() else None}


def _table(result: "xr.Dataset") -> "pd.DataFrame":
    columns = ["time", "horizon", "forecast", "lower", "upper"]
    return result[columns[2:]].to_dataframe().reset_index()[columns]


def _shown(table: "pd.DataFrame", result: "xr.Dataset") -> str:
    """The first rows and an even choice of the rest, with enough digits to tell them apart."""
    import numpy as np

    from chaoswf.series.reading.steps import show_time

    rows = np.arange(len(table))
    if len(rows) > 2 * _ROWS_SHOWN:
        spaced = np.linspace(0, len(rows), _ROWS_SHOWN - 4).round().astype(int)[1:] - 1
        rows = np.union1d(rows[:5], spaced)
    values = table[["forecast", "lower", "upper"]].to_numpy()[rows]
    ratio = np.abs(values).max() / (np.ptp(values) or 1)
    digits = int(np.clip(4 + np.log10(max(ratio, 1)), 4, 10))
    times = map(show_time, table["time"].to_numpy()[rows])
    lines = [[time, row + 1, *cells] for time, row, cells in zip(times, rows, values, strict=True)]
    level = f"{100 * result.attrs['level']:g} %"
    header = ["time", "horizon", "forecast", f"lower {level}", f"upper {level}"]
    note = f"\n{len(rows)} of {len(table):,} rows; -o writes them all." * (len(rows) < len(table))
    return as_table(header, lines, digits) + note
