"""`chaoswf diagnose`."""

import textwrap
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

import chaoswf as cw
from chaoswf.cli.formats import as_table, shown
from chaoswf.cli.options import with_shared_options
from chaoswf.cli.output import Output
from chaoswf.cli.source import Column, Source
from chaoswf.diagnostics.layout import CHOICES, ESTIMATES

if TYPE_CHECKING:
    import pandas as pd
    import xarray as xr


Range = tuple[float, float] | None


def _range(description: str) -> Any:
    return Option(metavar="FROM TO", help=description)


@with_shared_options
def diagnose(
    source: Source,
    output: Output,
    column: Column = None,
    tau: Annotated[int | None, Option(help="The delay to embed with; else chosen.")] = None,
    m: Annotated[int | None, Option("--m", help="The dimension to embed in; else chosen.")] = None,
    theiler: Annotated[
        int | None, Option(help="Points this close in time are not neighbours; else chosen.")
    ] = None,
    correlation_range: Annotated[Range, _range("Radii to fit, in standard deviations.")] = None,
    box_range: Annotated[Range, _range("Box sizes to fit, as fractions of the range.")] = None,
    lyapunov_range: Annotated[Range, _range("Times to fit the divergence over.")] = None,
    surrogates: Annotated[int, Option(help="How many surrogates to test against.")] = 19,
    seed: Annotated[int, Option(help="The seed of the surrogates.")] = 0,
) -> None:
    """Estimate delay, dimensions and exponent; test for chaos.

    A CSV file gets the estimates, and a NetCDF file also the curves behind them.

    \b
    Example:
      chaoswf diagnose levels.csv --column level --plot diagnostics.png
    """
    series = source.read(column)
    found = cw.diagnose(
        series,
        series.attrs["dt"],
        tau=tau,
        m=m,
        theiler=theiler,
        correlation_range=correlation_range,
        box_range=box_range,
        lyapunov_range=lyapunov_range,
        surrogates=surrogates,
        seed=seed,
        time_unit=series.dt_unit,
    )
    estimates = _estimates(found)
    scalars = {str(name): found[name].item() for name in found if found[name].ndim == 0}
    output.deliver(
        text=_text(estimates, found),
        record={"read": series.summary, "dt": series.attrs["dt"], **scalars},
        dataset=found.assign_attrs(read=series.summary),
        table=lambda: _with_choices(estimates, found),
        figure=lambda: cw.plot.diagnostics_overview(found, series),
    )


def _estimates(found: "xr.Dataset") -> "pd.DataFrame":
    import pandas as pd

    return pd.DataFrame(
        {
            "name": name,
            "value": found[name].item(),
            "uncertainty": found[f"{name}_uncertainty"].item(),
            "units": "" if found[name].units == "1" else found[name].units,
            "reason": found[f"{name}_reason"].item(),
        }
        for name in ESTIMATES
    )


def _with_choices(estimates: "pd.DataFrame", found: "xr.Dataset") -> "pd.DataFrame":
    import pandas as pd

    rows = {name: {"name": name, "value": found[name].item()} for name in CHOICES}
    rows["chaotic"]["reason"] = rows.pop("chaotic_reason")["value"]
    return pd.concat([estimates, pd.DataFrame(rows.values())])


def _text(estimates: "pd.DataFrame", found: "xr.Dataset") -> str:
    rows = [
        (
            row.name,
            row.value,
            _spread(row.uncertainty),
            "" if row.reason else row.units,
            ESTIMATES[row.name][0],
        )
        for row in estimates.itertuples()
    ]
    notes = [f"{row.name}: {row.reason}" for row in estimates.itertuples() if row.reason]
    notes.append(f"Embedded with m = {found.m_used.item()} and tau = {found.tau_used.item()}.")
    notes.append(f"Chaotic: {found.chaotic.item()}. {found.chaotic_reason.item()}")
    wrapped = [textwrap.fill(note, 100, subsequent_indent="  ") for note in notes]
    return "\n".join([as_table(("estimate", "value", "", "units", "meaning"), rows), "", *wrapped])


def _spread(uncertainty: float) -> str:
    return f"± {shown(uncertainty, 2)}" if uncertainty > 0 else ""
