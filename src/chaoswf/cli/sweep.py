"""`chaoswf sweep`."""

import signal
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

import chaoswf as cw
from chaoswf.cli.formats import as_table
from chaoswf.cli.options import number_list, with_shared_options
from chaoswf.cli.output import Output
from chaoswf.cli.source import Column, Source

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd
    import xarray as xr

_ROUNDING = 1e-9  # Errors that differ by less than this are equal.
Numbers = list[str] | None


def _axis(name: str, description: str) -> Any:
    return Option(f"--{name}", metavar="LIST", help=description)


@with_shared_options
def sweep(
    source: Source,
    output: Output,
    column: Column = None,
    m: Annotated[Numbers, _axis("m", "Embedding dimensions.")] = None,
    window: Annotated[Numbers, _axis("window", "Windows (m - 1) tau, in the place of m.")] = None,
    tau: Annotated[Numbers, _axis("tau", "Delays, in samples.")] = None,
    k: Annotated[Numbers, _axis("k", "Numbers of neighbours.")] = None,
    q: Annotated[Numbers, _axis("q", "Principal components; 0 averages the neighbours.")] = None,
    horizon: Annotated[
        int | None, Option(metavar="N", min=1, help="The largest horizon, in samples.")
    ] = None,
    test: Annotated[
        int | None, Option(metavar="N", min=3, help="Points at the end to predict.")
    ] = None,
    show: Annotated[Numbers, _axis("show", "The horizons to print.")] = None,
    measures: Annotated[
        list[str] | None, _axis("measures", "Also write mse, rmse, nmse, mae, mape or mpe.")
    ] = None,
    neighbours: Annotated[str, Option(metavar="HOW", help="exact or approximate.")] = "exact",
    strategy: Annotated[str, Option(metavar="HOW", help="direct or iterated.")] = "direct",
    threads: Annotated[
        int | None, Option(metavar="N", min=1, help="By default, every core.")
    ] = None,
) -> None:
    """Score local prediction over a grid of m, tau, k and q.

    Prints the best cell at several horizons, beside persistence and a linear autoregression. An
    axis that is left out is chosen from the diagnostics of the training part. A LIST is written
    as 3, 2,4,8, 1:10 or 10:50:5.

    \b
    Example:
      chaoswf sweep levels.csv --m 2:10 --tau 1,2,4 --horizon 20 --plot map.png
    """

    from chaoswf.report.analysis.best import best_by_horizon
    from chaoswf.series.checks import require_variation
    from chaoswf.series.holding_out import default_split
    from chaoswf.study.jobs.measured import without_closing_gap
    from chaoswf.study.settings.series import block_count
    from chaoswf.sweeps.cells import check_split

    given = {"m": m, "window": window, "tau": tau, "k": k, "q": q}
    axes = {name: number_list(texts, name) for name, texts in given.items() if texts}
    shown = number_list(show, "show")
    series = source.read(column)
    x = (without_closing_gap(series) if test is None else series).to_numpy()
    require_variation(x, "the series")
    test, horizon = default_split(x, test, horizon or (max(shown) if shown else None))
    check_split(len(x), test, horizon)
    if test < horizon + 2:
        raise ValueError(f"--test must be at least {horizon + 2}, to choose and score cells apart")
    if shown and not 1 <= min(shown) <= max(shown) <= horizon:
        raise ValueError(f"--show must lie between 1 and the horizon, {horizon}")
    grid = _completed(axes, x[:-test])
    with _ended_at_once_by_interrupt():
        cube = cw.sweep(
            x,
            **grid,
            horizon=horizon,
            test=test,
            measures=",".join(measures).split(",") if measures else (),
            blocks=block_count(test, horizon),
            baselines=True,
            neighbours=neighbours,
            strategy=strategy,
            threads=threads,
        )
    best = best_by_horizon([cube], shown)
    settings = {"read": series.summary, "grid": grid, "test": test, "horizon": horizon}
    output.deliver(
        text=_text(grid, cube, best),
        record={**settings, "split": best.attrs["split"], "best": best},
        dataset=cube.assign_attrs(
            read=series.summary, dt=series.attrs["dt"], dt_unit=series.dt_unit
        ),
        table=lambda: _long_table(cube),
        figure=lambda: cw.plot.sweep_overview(cube),
    )


@contextmanager
def _ended_at_once_by_interrupt() -> Iterator[None]:
    """Python would wait for the running kernels. No output is open yet, so none needs tidying."""
    usual = signal.getsignal(signal.SIGINT)
    if usual is not signal.SIG_IGN:  # As it is in a script's background job.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)


def _completed(axes: dict[str, Any], training: "np.ndarray") -> dict[str, Any]:
    """The axes that were given, and suggestions for the others."""
    from chaoswf.diagnostics.suggestion import suggest_grid
    from chaoswf.study.settings.sweeps import suggested_axes

    if "m" in axes and "window" in axes:
        raise ValueError("give either --m or --window")
    grid = {
        name: axes.get(name) for name in ("window" if "window" in axes else "m", "tau", "k", "q")
    }
    filled = {} if all(grid.values()) else suggested_axes(grid, suggest_grid(training))
    return grid | {name: list(values) for name, values in filled.items()}


def _text(grid: dict[str, list[int]], cube: "xr.Dataset", best: "pd.DataFrame") -> str:
    axes = "; ".join(f"{name} = {_compact(values)}" for name, values in grid.items())
    rows = [
        (
            *row[["horizon", "m", "tau", "window", "k", "q"]].astype(int).tolist(),
            row.nrmse,
            f"{row.low:.3g} to {row.high:.3g}" if row.low <= row.high else "-",
            row.persistence,
            row.ar,
        )
        for _, row in best.iterrows()
    ]
    header = (
        "horizon",
        "m",
        "tau",
        "window",
        "k",
        "q",
        "NRMSE",
        "95 % interval",
        "persistence",
        "AR",
    )
    notes = [best.attrs["split"], _against_baselines(best)]
    if reasons := [reason for reason in cube.reason.values.flat if reason]:
        notes.append(f"Cells left out: {len(reasons):,} (for instance, {reasons[0]}).")
    return "\n".join(
        [
            textwrap.fill(f"{axes}; predicting the last {cube.attrs['test']:,} points", 100),
            "",
            as_table(header, rows, digits=3),
            "",
            *(textwrap.fill(note, 100) for note in notes),
        ]
    )


def _against_baselines(best: "pd.DataFrame") -> str:
    """A low error alone is no success: a random walk has one."""
    rivals = best[["persistence", "ar"]].assign(mean=1.0).min(axis=1)
    ahead = best.horizon[best.high < rivals - _ROUNDING].tolist()
    if not ahead:
        return (
            "At no horizon shown does the best cell clearly beat persistence, AR and the mean (1)."
        )
    where = "every horizon shown" if len(ahead) == len(best) else f"horizon {_compact(ahead)}"
    return f"The best cell clearly beats persistence, AR and the mean (1) at {where}."


def _compact(values: list[int]) -> str:
    if len(values) > 3 and values == list(range(values[0], values[0] + len(values))):
        return f"{values[0]}:{values[-1]}"
    return ",".join(map(str, values))


def _long_table(cube: "xr.Dataset") -> "pd.DataFrame":
    """A row for each cell and horizon, scored on the whole test part."""
    baselines = cube.baseline_nrmse.to_dataset("baseline")
    flat = cube.drop_dims(["block", "baseline"]).assign(baselines)
    table = flat.to_dataframe(dim_order=flat.nrmse.dims).reset_index()
    first = ["m", "tau", "window", "k", "q", "horizon"]
    return table[[*first, *table.columns.drop([*first, "reason"]), "reason"]].astype({"m": "Int64"})
