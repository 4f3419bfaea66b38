"""Figures of a transfer function, from the Dataset of `chaoswf identify` or of a study."""

from collections.abc import Iterator

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from chaoswf.report.drawing.style import (
    COLOURS,
    GREY,
    INK,
    blank_figure,
    date_ticks,
    new_figure,
    panel_figure,
    paper,
    set_title,
    side_legend,
    whole_ticks,
    wrapped,
)
from chaoswf.report.figures.gallery import Location, Picture, save_figures
from chaoswf.report.wording import number_text, with_units

CORRECTION_LABELS = {"none": "uncorrected", "ar": "AR correction", "local": "local correction"}
_POINTS_SHOWN = 730
_PATH_POINTS = 2000
_MOST_PATHS = 12
_MOST_STRUCTURES = 6


def draw_transfer(results: Location, folder: Location) -> None:
    save_figures(folder, _pictures(xr.load_dataset(results)))


def transfer_overview(summary: xr.Dataset) -> Figure:
    """The best fit, its impulse response and the ranking, in one figure."""
    with paper():
        figure = blank_figure(7.2, 6.2)
        layout = [["input"] * 2, ["output"] * 2, ["ranking", "impulse"]]
        axes = figure.subplot_mosaic(layout, height_ratios=[1, 2.2, 2.4])  # type: ignore[arg-type]
        fit_to_data(summary, axes["input"], axes["output"])
        fit_by_delay(summary, axes["ranking"])
        impulse_response(summary, axes["impulse"])
    return figure


def fit_to_data(summary: xr.Dataset, above: Axes, below: Axes) -> None:
    """The end of the record: the input above, the measured and simulated outputs below."""
    shown = summary.isel(time=slice(-_POINTS_SHOWN, None))
    held_out = summary.time[summary.attrs["training"] :]
    above.sharex(below)
    above.plot(shown.time, shown["input"], color=GREY, linewidth=0.6)
    above.tick_params(labelbottom=False)
    below.plot(shown.time, shown["output"], color=INK, linewidth=0.6, label="measured")
    if "simulated" in shown:
        below.plot(shown.time, shown["simulated"], color=COLOURS[1], lw=0.9, label="simulated")
    if 0 < len(held_out) < _POINTS_SHOWN:
        below.axvspan(*held_out.values[[0, -1]], color=GREY, alpha=0.1, lw=0, label="held out")
    for ax, name in ((above, "input"), (below, "output")):
        about = summary[name].attrs
        ax.set_ylabel(wrapped(with_units(about["long_name"], about), 18))
    _time_axis(below, shown.time)
    below.legend(ncols=3, loc="lower right", bbox_to_anchor=(1, 1), borderaxespad=0, borderpad=0)
    best = summary.isel(rank=0)
    set_title(above, f"{_structure(best)}: {best['status'].item()}")


def fit_by_delay(summary: xr.Dataset, ax: Axes) -> None:
    """R² against the delay, for the orders that rank highest."""
    fits = _converged(summary)[["na", "nb", "delay", "r2"]].to_dataframe()
    for (na, nb), rows in list(fits.groupby(["na", "nb"], sort=False))[:_MOST_STRUCTURES]:
        r2 = rows.set_index("delay")["r2"].reindex(np.unique(summary["delay"]))
        ax.plot(r2.index, r2, marker="o", markersize=2.5, linewidth=0.8, label=f"{na}, {nb}")
    for place, line in enumerate(ax.lines):
        line.set_zorder(2 - place / 100)
    if len(fits):
        _mark_first(ax, *fits[["delay", "r2"]].iloc[0])
        side_legend(ax, "na, nb")
    ax.set(xlabel="Delay (samples)", ylabel="R² of the simulated output")
    whole_ticks(ax.xaxis)
    set_title(ax, "Fit by delay" if len(fits) else "No fit converged")


def fit_against_yic(summary: xr.Dataset, ax: Axes) -> None:
    fits = _converged(summary)
    for size, group in fits.groupby(fits["na"] + fits["nb"]) if fits.sizes["rank"] else ():
        ax.plot(group["yic"], group["r2"], "o", markersize=3, label=str(size))
    if fits.sizes["rank"]:
        _mark_first(ax, fits["yic"].values[0], fits["r2"].values[0])
        side_legend(ax, "na + nb")
    ax.set(xlabel="YIC (lower: better defined)", ylabel="R² of the simulated output")
    set_title(ax, "Fit against definition")


def impulse_response(summary: xr.Dataset, ax: Axes) -> None:
    if "impulse_response" not in summary:
        set_title(ax, "The best fit is unstable")
        return
    response = summary["impulse_response"]
    ax.axhline(0, color=GREY, linewidth=0.6)
    ax.plot(response.lag, response, marker="o" if len(response) < 80 else "", markersize=3, lw=1)
    ax.set(xlabel="Lag (samples)", ylabel="Output per unit of input")
    whole_ticks(ax.xaxis)
    set_title(ax, f"Impulse response; gain {number_text(summary['gain'].item())}")


def parameter_path(summary: xr.Dataset, ax: Axes, parameter: str) -> None:
    """A path with its 95 % band, against the constant estimate."""
    training = summary.attrs["training"]
    one = summary.sel(parameter=parameter).isel(
        time=slice(0, training, 1 + training // _PATH_POINTS)
    )
    path, reach = one["path"], 1.96 * one["path_error"]
    ax.fill_between(one.time, path - reach, path + reach, alpha=0.25, linewidth=0)
    ax.plot(one.time, path, linewidth=0.9)
    ax.axhline(one["estimate"].item(), color=INK, linewidth=0.7, linestyle="--")
    _time_axis(ax, one.time)
    ax.set_ylabel(parameter)
    ax.margins(y=0.15)


def skill_by_lead(summary: xr.Dataset, ax: Axes, future_input: str) -> None:
    """NRMSE against the lead. Leads that read measured input from after the origin are shaded."""
    for (correction, label), marker in zip(CORRECTION_LABELS.items(), "os.", strict=True):
        errors = summary["nrmse"].sel(future_input=future_input, correction=correction)
        ax.plot(errors.horizon, errors, marker=marker, markersize=4, linewidth=1, label=label)
    persistence = summary["persistence_nrmse"]
    ax.plot(persistence.horizon, persistence, ".--", color=GREY, linewidth=1, label="persistence")
    beyond = summary.horizon.values[summary["beyond_delay"].values]
    if future_input == "measured" and len(beyond):
        span = beyond[0] - 0.5, beyond[-1] + 0.5
        ax.axvspan(*span, color=GREY, alpha=0.12, linewidth=0, label="uses measured future input")
    ax.set(xlabel="Lead (samples)", ylabel="NRMSE")
    ax.set_ylim(bottom=0)
    whole_ticks(ax.xaxis)
    set_title(ax, "Future input known" if future_input == "measured" else "Past input only")


def _pictures(summary: xr.Dataset) -> Iterator[Picture]:
    figure, (left, right) = new_figure(1, 2)
    fit_by_delay(summary, left)
    fit_against_yic(summary, right)
    yield Picture("ranking", "The fits that converged. The ring marks the first in rank.", figure)

    figure = blank_figure(7.2, 3.8)
    fit_to_data(summary, *figure.subplots(2, height_ratios=[1, 2.4]))
    yield Picture("fit", "The end of the record, and the best fit's simulation of it.", figure)

    figure, (ax,) = new_figure()
    impulse_response(summary, ax)
    yield Picture("impulse_response", "The linear model's response to one unit of input.", figure)

    if "path" in summary:
        names = summary["parameter"].values[:_MOST_PATHS]
        figure, axes = panel_figure(len(names))
        for ax, name in zip(axes, names, strict=True):
            parameter_path(summary, ax, name)
        caption = (
            "Parameters through the training part by Kalman smoother, with 95 % bands. "
            "Dashed: the constant estimate. A flat path means that the likelihood found no drift."
        )
        yield Picture("paths", caption, figure)

    if "nrmse" in summary:
        figure, (left, right) = new_figure(1, 2)
        skill_by_lead(summary, left, "measured")
        skill_by_lead(summary, right, "expected")
        for ax in (left, right):
            ax.set_ylim(0, max(left.get_ylim()[1], right.get_ylim()[1]))
        figure.legend(*left.get_legend_handles_labels(), loc="outside lower center", ncols=5)
        caption = (
            "Forecast error on the held-out part. Beyond the delay a forecast needs future input: "
            "on the left it is given the measured input, and on the right only its expected value."
        )
        yield Picture("skill", caption, figure)


def _converged(summary: xr.Dataset) -> xr.Dataset:
    table = summary[["na", "nb", "delay", "r2", "yic"]]
    return table.isel(rank=summary["status"].values == "converged")


def _mark_first(ax: Axes, x: float, y: float) -> None:
    ax.plot(x, y, "o", markersize=8, markerfacecolor="none", color=INK, clip_on=False)


def _structure(fit: xr.Dataset) -> str:
    return ", ".join(f"{name} = {fit[name].item()}" for name in ("na", "nb", "delay"))


def _time_axis(ax: Axes, time: xr.DataArray) -> None:
    if time.dtype.kind == "M":
        date_ticks(ax.xaxis)
    else:
        ax.set_xlabel("Time")
    ax.margins(x=0)
