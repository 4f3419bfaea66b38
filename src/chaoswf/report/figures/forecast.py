"""A forecast drawn after its history, and its backtest errors beside the baselines'."""

from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from chaoswf.report.drawing.style import (
    COLOURS,
    GREY,
    INK,
    blank_figure,
    date_ticks,
    paper,
    side_legend,
    whole_ticks,
)
from chaoswf.report.wording import with_units
from chaoswf.series.timeline import Timeline

_HISTORY_IN_HORIZONS, _LEAST_HISTORY = 3, 60
_MARKED_POINTS = 12


def forecast(result: xr.Dataset, ax: Axes, x: Any) -> None:
    """The end of the series x, its `forecast`, the interval, and where the skill ends."""
    history, leads = Timeline.of(x), result["horizon"].to_numpy()
    shown = slice(-max(_LEAST_HISTORY, _HISTORY_IN_HORIZONS * leads[-1]), None)
    past, future = _clock(history.times[shown]), _clock(history.after(leads))
    values, marker = history.values[shown], "." if len(leads) <= _MARKED_POINTS else ""
    lone = np.isnan(np.append(np.nan, values[:-1])) & np.isnan(np.append(values[1:], np.nan))
    ax.plot(past, values, ".-", color=INK, linewidth=0.9, markevery=lone, label="history")
    # The lines start from the last value, so that even one step shows as a fan.
    times = np.append(past[-1], future)
    middle, lower, upper = (
        np.append(values[-1], result[name]) for name in ("forecast", "lower", "upper")
    )
    ax.plot(times, middle, color=COLOURS[0], linewidth=1.2, marker=marker, label="forecast")
    label = f"{100 * result.attrs['level']:g} % interval"
    ax.fill_between(times, lower, upper, color=COLOURS[0], alpha=0.22, linewidth=0, label=label)
    if result.attrs["skill_ends"]:
        end = times[np.searchsorted(leads, result.attrs["skill_horizon"], side="right")]
        ax.axvline(end, color=COLOURS[3], linestyle="--", linewidth=0.9, label="skill ends")
    if past.dtype.kind == "M":
        date_ticks(ax.xaxis)
    ax.set_xlabel("time")
    ax.set_ylabel(with_units(result.attrs["series"], result["forecast"].attrs), parse_math=False)
    ax.margins(x=0.01)
    side_legend(ax)


def forecast_errors(result: xr.Dataset, ax: Axes) -> None:
    """The backtest's RMSE against horizon, for the model and for each baseline."""
    leads = result["horizon"]
    style: dict[str, Any] = {"marker": "." if len(leads) <= _MARKED_POINTS else ""}
    ax.plot(leads, result["backtest_rmse"], color=COLOURS[0], zorder=3, label="forecast", **style)
    colours = [*COLOURS[1:3], COLOURS[4], GREY]
    for errors, colour in zip(result["baseline_rmse"], colours, strict=True):
        ax.plot(leads, errors, color=colour, linewidth=0.8, label=errors.baseline.item(), **style)
    ax.set(xlabel="horizon (samples)", ylabel="backtest RMSE", ylim=(0, None))
    whole_ticks(ax.xaxis)
    side_legend(ax)


def forecast_overview(result: xr.Dataset, x: Any) -> Figure:
    """A new figure of a forecast and, below it, the backtest behind it."""
    with paper():
        figure = blank_figure(7.2, 4.8)
        above, below = figure.subplots(2, height_ratios=(3, 2))
        forecast(result, above, x)
        above.set_title(result.attrs["model"], parse_math=False, wrap=True)
        forecast_errors(result, below)
    return figure


def _clock(times: pd.Index) -> np.ndarray:
    """Times as a local clock shows them."""
    return (times.tz_localize(None) if isinstance(times, pd.DatetimeIndex) else times).to_numpy()
