"""The mean error over the plane of two axes, at one horizon: as cells, or as contours."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LogNorm
from matplotlib.patheffects import withStroke
from matplotlib.ticker import MaxNLocator

from chaoswf.report.analysis.cells import Cells
from chaoswf.report.analysis.scales import FLOOR, colour_range
from chaoswf.report.drawing import style
from chaoswf.report.wording import AXIS_LABELS, settings_text

_NO_CELL = "#e5e7eb"
_LEVELS = 13
_MOST_TICKS = 10
_OUTLINE: list[Any] = [withStroke(linewidth=1.6, foreground=style.INK)]


def cell_map(ax: Axes, cells: Cells, horizon: int, x: str = "tau", y: str = "m") -> None:
    """A square for each cell, however unevenly the axes' values are spaced."""
    errors = _plane(cells, horizon, x, y)
    norm = LogNorm(*colour_range(errors.to_numpy()))
    edges = [np.arange(count + 1) - 0.5 for count in errors.shape[::-1]]
    mesh = ax.pcolormesh(*edges, errors.to_numpy(), cmap=style.COLOUR_MAP, norm=norm)
    mesh.set(edgecolor="face", linewidth=0.1)  # Else PDF viewers show seams between the cells.
    for axis, values in [(ax.xaxis, errors.columns), (ax.yaxis, errors.index)]:
        ticks = range(0, len(values), -(-len(values) // _MOST_TICKS))
        axis.set_ticks(list(ticks), [str(values[tick]) for tick in ticks])
    _star_least(ax, errors.set_axis(range(len(errors))).set_axis(range(errors.shape[1]), axis=1))
    _finish(ax, cells, horizon, errors, mesh)


def contour_map(ax: Axes, cells: Cells, horizon: int) -> None:
    """Contours over tau and m, crossed by dotted lines of equal window."""
    errors = _plane(cells, horizon, "tau", "m")
    if min(errors.shape) < 2:
        raise ValueError("contours need two or more values of both m and tau")
    low, high = colour_range(errors.to_numpy())
    contours = ax.contourf(
        errors.columns,
        errors.index,
        np.clip(errors.to_numpy(), low * (1 + 1e-9), high * (1 - 1e-9)),
        np.geomspace(low, high, _LEVELS),
        cmap=style.COLOUR_MAP,
        norm=LogNorm(low, high),
    )
    contours.set(edgecolor="face", linewidth=0.1)
    _equal_windows(ax, errors.columns.to_numpy(), errors.index.to_numpy())
    _star_least(ax, errors)
    style.whole_ticks(ax.xaxis)
    style.whole_ticks(ax.yaxis)
    _finish(ax, cells, horizon, errors, contours)


def _plane(cells: Cells, horizon: int, x: str, y: str) -> pd.DataFrame:
    mean = np.maximum(cells.spread([horizon]).mean[:, 0], FLOOR)
    return cells.table.assign(error=mean).pivot(index=y, columns=x, values="error")


def _star_least(ax: Axes, errors: pd.DataFrame) -> None:
    for y, x in errors.stack().dropna().nsmallest(1).index:
        ax.plot(x, y, "*", color="white", mec=style.INK, mew=0.5, ms=8, clip_on=False, zorder=5)


def _equal_windows(ax: Axes, taus: Any, ms: Any) -> None:
    """Hyperbolas m = window / tau + 1, labelled where they cross the map's diagonal."""
    ax.set(xlim=(taus[0], taus[-1]), ylim=(ms[0], ms[-1]))
    steps = np.linspace(0, 1, 200)
    tau, m = taus[0] + steps * np.ptp(taus), ms[0] + steps * np.ptp(ms)
    diagonal = (m - 1) * tau
    for target in np.interp([0.16, 0.32, 0.48, 0.64, 0.8], steps, diagonal):
        round_numbers = MaxNLocator(8, integer=True).tick_values(0, 2 * target)
        window = min(round_numbers[1:], key=lambda number: abs(number - target))
        ax.plot(tau, window / tau + 1, color="white", linestyle=":", linewidth=0.9)
        spot = np.interp(window, diagonal, tau), np.interp(window, diagonal, m)
        label = ax.text(*spot, f"{window:g}", color="white", size=7, ha="center", va="center")
        label.set(path_effects=_OUTLINE, clip_on=True)


def _finish(ax: Axes, cells: Cells, horizon: int, errors: pd.DataFrame, colours: Any) -> None:
    """Label the map, and add a colour bar that is pointed if some errors lie beyond it."""
    ax.set(xlabel=AXIS_LABELS[errors.columns.name], ylabel=AXIS_LABELS[errors.index.name])
    ax.set_facecolor(_NO_CELL)
    style.set_title(ax, settings_text({"horizon": horizon, **cells.settings()}))
    beyond = (errors.to_numpy() > colours.norm.vmax).any()
    scale = ScalarMappable(colours.norm, colours.cmap)
    label = "Mean NRMSE" if cells.sample_count > 1 and not cells.by_blocks else "NRMSE"
    style.colour_bar(ax, scale, label, pointed=bool(beyond))
