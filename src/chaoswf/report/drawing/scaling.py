"""The curves behind the invariants, each with its fitted range. They show the first realisation."""

import numpy as np
import xarray as xr
from matplotlib.axes import Axes

from chaoswf.report.analysis.choices import thinned
from chaoswf.report.drawing import style
from chaoswf.report.drawing.measures import label_x
from chaoswf.report.wording import uncertain_text

_FEWEST_STEPS = 12
_RADIUS = "Radius r (standard deviations)"


def correlation_sum(diagnostics: xr.Dataset, ax: Axes) -> None:
    """The correlation sum at several embedding dimensions."""
    one = _first(diagnostics)
    _by_dimension(ax, one.correlation_sum.where(one.correlation_sum > 0), "Correlation sum C(r)")
    style.log_axes(ax, "y")
    _show_fit(ax, one, "correlation_dimension", "Correlation dimension")


def correlation_slope(diagnostics: xr.Dataset, ax: Axes) -> None:
    """The local slopes of the correlation sum, which level off at the correlation dimension."""
    one = _first(diagnostics)
    _by_dimension(ax, one.correlation_slope, "Slope of log C(r) against log r")
    if not np.isnan(dimension := float(one.correlation_dimension)):
        ax.axhline(dimension, color=style.INK, linestyle="--", linewidth=0.8)
        ax.set_ylim(0, 2 * dimension + 1)
    _show_fit(ax, one, "correlation_dimension", "Correlation dimension")


def box_count(diagnostics: xr.Dataset, ax: Axes) -> None:
    """The number of occupied boxes against their size."""
    one = _first(diagnostics)
    ax.plot(one.box_size, one.box_count, "o-", color=style.COLOURS[0], ms=2.5, linewidth=1)
    ax.set(xlabel="Box side (share of the range)", ylabel="Occupied boxes")
    style.log_axes(ax)
    _show_fit(ax, one, "box_dimension", "Box-counting dimension")


def divergence(diagnostics: xr.Dataset, ax: Axes) -> None:
    """The growth of a perturbation, whose slope is the exponent, beside that between neighbours."""
    one = _first(diagnostics)
    _separations(ax, one)
    _show_fit(ax, one, "lyapunov", "Lyapunov exponent")


def early_divergence(diagnostics: xr.Dataset, ax: Axes) -> None:
    """The start of `divergence`, where a true model parts at the rate that neighbours do."""
    one = _first(diagnostics)
    apart = np.nan_to_num(one.neighbour_divergence.values)
    saturated = int((apart >= 0.9 * apart.max()).argmax())
    _separations(ax, one.isel(step=slice(max(2 * saturated, _FEWEST_STEPS))))
    style.set_title(ax, "The first steps of the separation")


def surrogates(diagnostics: xr.Dataset, ax: Axes) -> None:
    """The series' prediction error among those of surrogates with its spectrum and values."""
    one = _first(diagnostics)
    errors = np.sort(one.surrogate_error.values)
    p = float(one.surrogate_p)
    ranks = 1 + np.arange(len(errors))
    ax.plot(ranks, errors, "o", color=style.GREY, ms=2.5, label="surrogates")
    ax.axhline(float(one.prediction_error), color=style.COLOURS[1], lw=1.3, label="series")
    ax.set(xlabel="Surrogate, by rank", ylabel="Prediction error")
    top = np.nanmax([*errors, float(one.prediction_error), 1e-3])
    ax.set_ylim(-0.04 * top, 1.1 * top)
    style.whole_ticks(ax.xaxis)
    ax.legend(frameon=False)
    style.set_title(ax, "Surrogate test: " + ("no result" if np.isnan(p) else f"p = {p:.2g}"))


def _first(diagnostics: xr.Dataset) -> xr.Dataset:
    return diagnostics.isel(realisation=0, missing_dims="ignore")


def _by_dimension(ax: Axes, curves: xr.DataArray, label: str) -> None:
    shown = thinned(curves.dropna("m", how="all").m.values.tolist(), 6)
    for m, colour in zip(shown, style.ordered_colours(len(shown)), strict=True):
        ax.plot(curves.radius, curves.sel(m=m), color=colour, linewidth=1, label=str(m))
    ax.set(xlabel=_RADIUS, ylabel=label)
    style.log_axes(ax, "x")
    if shown:
        style.side_legend(ax, "m")


def _separations(ax: Axes, one: xr.Dataset) -> None:
    time = one.divergence_time
    ax.plot(time, one.divergence, color=style.COLOURS[0], lw=1.3, label="in a model of the series")
    ax.plot(time, one.neighbour_divergence, "--", color=style.INK, lw=1, label="of neighbours")
    label_x(ax, "Time", time)
    ax.set_ylabel("Mean log separation (nats)")
    ax.legend(frameon=False)


def _show_fit(ax: Axes, one: xr.Dataset, name: str, title: str) -> None:
    start, stop = float(one[f"{name}_fit_start"]), float(one[f"{name}_fit_stop"])
    if not np.isnan(start):
        ax.axvspan(start, stop, color=style.COLOURS[1], alpha=0.18, linewidth=0)
    estimate = uncertain_text(float(one[name]), float(one[f"{name}_uncertainty"]))
    style.set_title(ax, f"{title}: {estimate}")
