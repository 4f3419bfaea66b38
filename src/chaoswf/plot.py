"""The report's figures, from a Dataset onto given axes.

A `cube` is what `sweep` returns, or a study's file. Keywords named after its axes (m, window, tau,
k, q, noise, length, strategy) select values. An axis that is neither drawn nor selected is fixed at
a usual value, which the title states. `diagnostics` is what `diagnose` returns, or a study's file.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from chaoswf.report.analysis.cells import Cells, require_axes
from chaoswf.report.analysis.choices import MOST_CURVES, telling_horizons
from chaoswf.report.drawing import curves, maps, portraits
from chaoswf.report.drawing.measures import (
    autocorrelation,
    false_neighbours,
    mutual_information,
    spectrum,
)
from chaoswf.report.drawing.scaling import (
    box_count,
    correlation_slope,
    correlation_sum,
    divergence,
    early_divergence,
    surrogates,
)
from chaoswf.report.drawing.style import paper
from chaoswf.report.figures import series, sweep
from chaoswf.report.figures.forecast import forecast, forecast_errors, forecast_overview

__all__ = [
    "autocorrelation",
    "best_window",
    "box_count",
    "cell_map",
    "contour_map",
    "correlation_slope",
    "correlation_sum",
    "diagnostics_overview",
    "divergence",
    "early_divergence",
    "error_against",
    "error_by_horizon",
    "false_neighbours",
    "forecast",
    "forecast_errors",
    "forecast_overview",
    "key",
    "mutual_information",
    "paper",
    "reconstruction",
    "spectrum",
    "surrogates",
    "sweep_overview",
    "window_collapse",
]


def error_by_horizon(cube: xr.Dataset, ax: Axes, by: str = "window", **selected: Any) -> None:
    """NRMSE against horizon, a curve for each value of `by`: those selected, or at most six."""
    cells = _slice(cube, [by], selected)
    curves.against_horizon(ax, cells, by, len(cells) if by in selected else MOST_CURVES)


def error_against(
    cube: xr.Dataset, ax: Axes, axis: str, horizons: Sequence[int] | None = None, **selected: Any
) -> None:
    """NRMSE against a numeric axis, such as "q" or "window", a curve for each of the horizons."""
    if axis == "strategy":
        raise ValueError('strategy is not numeric; use error_by_horizon(cube, ax, "strategy")')
    cells = _slice(cube, [axis], selected)
    shown = telling_horizons(cells, 5) if horizons is None else np.atleast_1d(horizons).tolist()
    curves.against_axis(ax, cells, axis, shown)


def best_window(cube: xr.Dataset, ax: Axes, **selected: Any) -> None:
    """The window of the embedding with the least error, against horizon."""
    curves.best_window(ax, _slice(cube, ["window", "tau"], selected))


def window_collapse(cube: xr.Dataset, ax: Axes, horizon: int, **selected: Any) -> None:
    """The NRMSE of every embedding against its window, coloured by tau."""
    curves.window_collapse(ax, _slice(cube, ["window", "tau"], selected), horizon)


def cell_map(
    cube: xr.Dataset, ax: Axes, horizon: int, x: str = "tau", y: str = "m", **selected: Any
) -> None:
    """The mean NRMSE at one horizon over two axes, a square for each cell."""
    if x == y or "strategy" in (x, y):
        raise ValueError(f"a map needs two different numeric axes, not {x!r} and {y!r}")
    maps.cell_map(ax, _slice(cube, [x, y], selected), horizon, x, y)


def contour_map(cube: xr.Dataset, ax: Axes, horizon: int, **selected: Any) -> None:
    """Contours of the mean NRMSE at one horizon over tau and m, with lines of equal window."""
    maps.contour_map(ax, _slice(cube, ["tau", "m"], selected), horizon)


def key(cube: xr.Dataset, figure: Figure) -> None:
    """Explain the solid line, dashed line and band, below a figure of constrained layout."""
    curves.add_key(figure, [Cells.of(cube)])


def reconstruction(x: Any, ax: Axes, tau: int) -> None:
    """A series in two delay coordinates, or in three on 3-D axes."""
    portraits.reconstruction(ax, _series(x).values, tau)


def sweep_overview(cube: xr.Dataset) -> Figure:
    """A new figure of the few panels that say most about a sweep."""
    with paper():
        return sweep.overview(_selection(cube, {}))


def diagnostics_overview(diagnostics: xr.Dataset, x: Any) -> Figure:
    """A new figure of a series and its main diagnostics."""
    with paper():
        return series.overview(diagnostics, _series(x))


def _selection(cube: xr.Dataset, selected: dict[str, Any]) -> Cells:
    cells = Cells.of(cube).where(**selected)
    if not len(cells):
        raise ValueError("the cube has no valid cell" + (f" with {selected}" if selected else ""))
    return cells


def _slice(cube: xr.Dataset, free: Sequence[str], selected: dict[str, Any]) -> Cells:
    require_axes(free)
    return _selection(cube, selected).along(*free)


def _series(x: Any) -> xr.DataArray:
    array = xr.DataArray(x).astype(float)
    if array.ndim != 1:
        raise ValueError(f"expected one series, not an array of shape {array.shape}")
    return array
