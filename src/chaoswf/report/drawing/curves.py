"""Curves of prediction error, each with its mean, its median and a band of quantiles."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from chaoswf.arrays import Floats
from chaoswf.report.analysis.cells import Cells
from chaoswf.report.analysis.choices import MOST_CURVES, spaced
from chaoswf.report.analysis.scales import CEILING, FLOOR
from chaoswf.report.drawing import style
from chaoswf.report.statistics import Spread, spread
from chaoswf.report.wording import AXIS_LABELS, band_text, settings_text, symbol, value_text

BEST_OVERALL = "best overall"

_MEDIAN: dict[str, Any] = {"linestyle": (0, (3, 1.5)), "linewidth": 0.8}
# The label, dashes and marker of each.
_BASELINES = {
    "persistence": ("persistence", (0, (1, 1.2)), "x"),
    "ar": ("AR", (0, (5, 1.5, 1, 1.5)), "<"),
}
_BAND_ALPHA = 0.13  # Six wide bands may overlap, and must not hide their lines.
_CENTRE = "chaoswf-centre"  # Marks the lines that decide the scale.


def against_horizon(
    ax: Axes, cells: Cells, by: str, most: int = MOST_CURVES, beside: Sequence[Cells] = ()
) -> None:
    """A curve for each of a few of the cells, which differ in the axis `by` alone.

    A value has the same colour here as in the panels of the cells `beside`.
    """
    shown = cells.where(**{by: spaced(cells.values(by), most)})
    values = sorted({value for part in (cells, *beside) for value in spaced(part.values(by), most)})
    palette = dict(zip(values, style.ordered_colours(len(values)), strict=True))
    labels = [value_text(by, value) for value in shown.table[by]]
    labelled_curves(ax, shown, symbol(by), labels, [palette[value] for value in shown.table[by]])


def labelled_curves(
    ax: Axes, cells: Cells, heading: str, labels: Sequence[str], colours: Sequence[Any]
) -> None:
    """A curve against the horizon for each cell, and for each baseline."""
    errors = cells.spread()
    for row, (label, colour) in enumerate(zip(labels, colours, strict=True)):
        _error_curve(ax, cells.horizons, Spread(*(part[row] for part in errors)), colour, label)
    for name, baseline in cells.baselines().items():
        label, dashes, _ = _BASELINES[name]
        curve = np.maximum(baseline, FLOOR)
        ax.plot(cells.horizons, curve, color=style.INK, ls=dashes, lw=0.9, gid=_CENTRE, label=label)
    _label(ax, cells, "horizon", "NRMSE")
    style.whole_ticks(ax.xaxis)
    style.side_legend(ax, heading)
    scale_errors([ax])


def against_axis(ax: Axes, cells: Cells, axis: str, horizons: Sequence[int]) -> None:
    """A curve for each horizon, through cells that differ in `axis` alone."""
    x = cells.table[axis].to_numpy() * (100 if axis == "noise" else 1)
    errors = cells.spread(horizons)
    colours = style.ordered_colours(len(horizons))
    for column, colour in enumerate(colours):
        curve = Spread(*(part[:, column] for part in errors))
        _error_curve(ax, x, curve, colour, str(horizons[column]))
    for name, baseline in cells.baselines().items():
        _baseline_marks(ax, name, baseline[cells.columns(horizons)], colours)
    _label(ax, cells, axis, "NRMSE")
    if x.min() > 0 and x.max() > 10 * x.min() and np.median(x) < 0.35 * x.max():
        style.log_axes(ax, "x")
    elif axis != "noise":
        style.whole_ticks(ax.xaxis)
    style.side_legend(ax, symbol("horizon"))
    scale_errors([ax])


def best_window(ax: Axes, cells: Cells) -> None:
    """The window of the cell with the least mean error, and of the best cell of each sample."""
    windows = cells.table["window"].to_numpy()
    each = spread(_window_of_least(cells.samples(), windows), axis=0)
    best = each._replace(mean=_window_of_least(cells.spread().mean, windows))
    _curve(ax, cells.horizons, best, style.COLOURS[0], None)
    _label(ax, cells, "horizon", "Best window (samples)")
    ax.set_ylim(bottom=0)
    style.whole_ticks(ax.xaxis)
    style.whole_ticks(ax.yaxis)


def window_collapse(ax: Axes, cells: Cells, horizon: int) -> None:
    """Every embedding as a point: they fall on one curve where the window alone matters."""
    errors = cells.spread([horizon])
    windows, taus = cells.table["window"].to_numpy(), cells.table["tau"].to_numpy()
    mean, _, low, high = (np.maximum(part[:, 0], FLOOR) for part in errors)
    ax.vlines(windows, low, high, color=style.GREY, linewidth=0.4, alpha=0.25)
    norm = LogNorm(taus.min(), taus.max())
    points = ax.scatter(windows, mean, 9, taus, cmap=style.COLOUR_MAP, norm=norm, lw=0, zorder=3)
    bar = style.colour_bar(ax, points, AXIS_LABELS["tau"])
    if taus.max() < 10 * taus.min():
        bar.set_ticks(spaced(cells.values("tau"), 5))
    _label(ax, cells, "window", "NRMSE", horizon=horizon)
    style.log_axes(ax, "y")
    bottom = np.nanmin([*low, *mean, 1.0]) / 1.05
    ax.set_ylim(bottom, min(1.05 * np.nanmax([*high, *mean, 1.1 * bottom]), CEILING))
    if windows.min() > 0:
        style.log_axes(ax, "x")


def scale_errors(axes: Sequence[Axes]) -> None:
    """Give panels one scale, from the least error to the ceiling, logarithmic if need be."""
    lines = [line for ax in axes for line in ax.lines if line.get_gid() == _CENTRE]
    errors = np.concatenate([[1.0], *(np.asarray(line.get_ydata()) for line in lines)])
    least, top = np.nanmin(errors), min(1.12 * np.nanmax(errors), CEILING)
    for ax in axes:
        if least < 0.1:
            style.log_axes(ax, "y")
            ax.set_ylim(least / 1.4, min(1.25 * top, CEILING))
        else:
            ax.set_ylim(0, top)


def add_key(figure: Figure, panels: Sequence[Cells], centre: str | None = None) -> None:
    """Say below the figure what the solid line, the dashed line and the band are."""
    sampled = [cells for cells in panels if cells.sample_count > 1]
    if not sampled:
        return
    samples = " or ".join(sorted({f"{c.sample_count} {c.sample_name}s" for c in sampled}))
    centres = {"whole test part" if cells.by_blocks else "mean" for cells in sampled}
    centre = centre or " or ".join(sorted(centres))
    handles = [
        Line2D([], [], color=style.GREY, linewidth=1.3, label=centre),
        Line2D([], [], color=style.GREY, label="median", **_MEDIAN),
        Patch(color=style.GREY, alpha=0.25, lw=0, label=f"{band_text()} of {samples}"),
    ]
    figure.legend(handles=handles, loc="outside lower center", ncols=3, frameon=False)


def _curve(ax: Axes, x: Any, y: Spread, colour: Any, label: str | None) -> None:
    marker = "o" if len(x) <= 20 else ""
    ax.fill_between(x, y.low, y.high, color=colour, alpha=_BAND_ALPHA, linewidth=0)
    ax.plot(x, y.median, color=colour, gid=_CENTRE, **_MEDIAN)
    ax.plot(x, y.mean, color=colour, gid=_CENTRE, lw=1.3, marker=marker, ms=2.6, mew=0, label=label)


def _error_curve(ax: Axes, x: Any, errors: Spread, colour: Any, label: str) -> None:
    """A curve of errors, with arrowheads on the top edge where its mean is off the scale."""
    _curve(ax, x, Spread(*(np.clip(part, FLOOR, 100 * CEILING) for part in errors)), colour, label)
    beyond = x[errors.mean > CEILING]
    if beyond.size:
        marks = beyond[:: max(len(x) // 12, 1)]
        ax.plot(marks, np.full(len(marks), CEILING), "^", color=colour, ms=4, mew=0, clip_on=False)


def _baseline_marks(ax: Axes, name: str, errors: Floats, colours: Sequence[Any]) -> None:
    """A baseline's error at each horizon, in the right margin and in that horizon's colour."""
    label, _, marker = _BASELINES[name]
    look: dict[str, Any] = {"marker": marker, "ms": 4, "mew": 1, "ls": "", "mfc": "none"}
    edge: dict[str, Any] = {"transform": ax.get_yaxis_transform(), "clip_on": False, "gid": _CENTRE}
    for error, colour in zip(np.clip(errors, FLOOR, CEILING), colours, strict=True):
        ax.plot([0.95], [error], color=colour, **look, **edge)
    ax.plot([], [], color=style.INK, label=label, **look)
    ax.set_xmargin(0.12)


def _label(ax: Axes, cells: Cells, x: str, y: str, **more: int) -> None:
    ax.set(xlabel=AXIS_LABELS[x], ylabel=y)
    style.set_title(ax, settings_text({**more, **cells.settings()}))
    if y == "NRMSE":
        ax.axhline(1, color=style.GREY, linewidth=0.6, zorder=1)


def _window_of_least(errors: Floats, windows: Any) -> Floats:
    """The window of the least error along the first axis; NaN where no cell has one."""
    least = np.nan_to_num(errors, nan=np.inf).argmin(axis=0)
    return np.where(np.isnan(errors).all(axis=0), np.nan, windows[least])
