"""Pictures of a series itself: a stretch of it, its attractor and its reconstructions."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from numpy.lib.stride_tricks import sliding_window_view

from chaoswf.arrays import Floats
from chaoswf.report.drawing import style
from chaoswf.report.wording import with_units

_MOST_POINTS = 6000


def stretch(ax: Axes, x: xr.DataArray, count: int) -> None:
    """The first `count` points of a series, against its own times."""
    shown = x[:count]
    times = shown[shown.dims[0]].values
    ax.plot(times, shown.values, color=style.COLOURS[0], linewidth=0.7)
    if np.issubdtype(times.dtype, np.datetime64):
        style.date_ticks(ax.xaxis)
    ax.set_xlabel("Time")
    name = str(x.attrs.get("long_name") or x.name or "x")
    ax.set_ylabel(style.wrapped(with_units(name, x.attrs), 24), parse_math=False)
    ax.margins(x=0)
    style.set_title(ax, "The series" if count >= len(x) else f"The first {count:,} points")


def reconstruction(ax: Axes, x: Floats, tau: int) -> None:
    """Delay coordinates: two of them, or three on 3-D axes."""
    m = 3 if ax.name == "3d" else 2
    if not 1 <= tau <= (len(x) - 1) // (m - 1):
        raise ValueError(f"tau must be from 1 to {(len(x) - 1) // (m - 1)}, not {tau}")
    vectors = sliding_window_view(x, (m - 1) * tau + 1)[:, ::-tau]
    labels = ["x(t)", "x(t − τ)", "x(t − 2τ)"][:m]
    orbit(ax, vectors, labels, f"Reconstruction, τ = {tau}")


def orbit(ax: Axes, states: Floats, labels: Sequence[str], title: str) -> None:
    """A path through state space; dots instead, if it jumps as a map's does."""
    shown = states[:_MOST_POINTS]
    jumps = np.nansum(np.diff(shown, axis=0) ** 2) > 0.5 * np.nansum(
        (shown - np.nanmean(states, axis=0)) ** 2
    )
    dots = {"linestyle": "", "marker": ".", "ms": 1.2 if len(shown) > 1000 else 3, "mew": 0}
    look: dict[str, Any] = dots if jumps else {"linewidth": 0.3}
    ax.plot(*shown.T, color=style.COLOURS[0], alpha=0.85, **look)
    for name, label in zip("xyz", labels, strict=False):
        axis = getattr(ax, f"{name}axis")
        axis.set_label_text(label, parse_math=False)
        axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    if ax.name == "3d":
        _tighten(ax)
    style.set_title(ax, title)


def _tighten(ax: Any) -> None:
    """Bring the labels of 3-D axes within their panel."""
    ax.set_box_aspect(None, zoom=0.76)
    ax.tick_params(pad=-2, labelsize=7)
    for axis in (ax.xaxis, ax.yaxis, ax.zaxis):
        low, high = axis.get_view_interval()
        margin = 0.1 * (high - low)  # Labels at the ends would meet those of the next axis.
        ticks = MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(low, high)
        axis.set_ticks([tick for tick in ticks if low + margin < tick < high - margin])
        axis.labelpad = -4
        axis.label.set_size(7.5)
        axis.set_pane_color("white")
