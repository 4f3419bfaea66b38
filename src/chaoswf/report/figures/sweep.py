"""The figures of a sweep, which follow from the axes that it varies."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from chaoswf.report.analysis.cells import EMBEDDING, MODEL, Cells
from chaoswf.report.analysis.choices import (
    MOST_CURVES,
    fills_map,
    map_slices,
    panels,
    telling_horizons,
    thinned,
)
from chaoswf.report.analysis.scales import FLOOR
from chaoswf.report.drawing import curves, maps, style
from chaoswf.report.figures.gallery import Location, Picture, save_figures
from chaoswf.report.wording import axis_name, band_text
from chaoswf.series.gaps import known_mean

_CURVE_AXES = ("window", "tau", "q", "k", "noise", "length", "strategy")
_MOST_HORIZONS = 8
_MOST_MAPS = 6


def draw_sweep(cube_path: Location, folder: Location, show: Sequence[int] = ()) -> None:
    """Fill `folder` with a stored cube's figures. `show` lists the horizons to draw."""
    with xr.open_dataset(cube_path, cache=False) as cube:
        save_figures(folder, sweep_pictures(Cells.of(cube), show), cube.attrs.get("series", ""))


def varied_axes(cells: Cells) -> dict[str, int]:
    """The axes that can vary while all others are fixed, and over how many values; most first."""
    counts = {axis: len(cells.along(axis)) for axis in _CURVE_AXES if cells.count(axis) > 1}
    if cells.count("m") == 1:  # The window then varies only as tau does.
        counts.pop("window", None)
    return {axis: n for axis, n in sorted(counts.items(), key=lambda item: -item[1]) if n > 1}


def overview(cells: Cells) -> Figure:
    """The few panels that say most about a sweep. They keep the model of its best cell."""
    best = _best_overall(cells.plainest())
    subject, *others = list(varied_axes(cells)) or ["window"]
    first = _through(cells, best, subject).along(subject)
    horizons = telling_horizons(first, 4)
    drawings: list[Callable[[Axes], None]] = [
        partial(curves.against_horizon, cells=first, by=subject)
    ]
    if len(first) > 2:
        drawings.append(partial(curves.against_axis, cells=first, axis=subject, horizons=horizons))
    for plane in (map_slices(_through(cells, best, "m")) or map_slices(cells))[:1]:
        drawings.append(partial(maps.cell_map, cells=plane, horizon=horizons[len(horizons) // 2]))
    for axis in sorted(others, key=lambda axis: axis in EMBEDDING):
        line = _through(cells, best, axis).along(axis)
        drawings.append(partial(curves.against_horizon, cells=line, by=axis))
    figure, axes = style.panel_figure(min(len(drawings), 4))
    for ax, draw in zip(axes, drawings, strict=False):
        draw(ax)
    curves.add_key(figure, [cells])
    return figure


def _best_overall(cells: Cells) -> Cells:
    """The cell whose error has the least geometric mean over horizons."""
    errors = np.concatenate([batch.spread().mean for batch in cells.batches()])
    return cells.rows([np.nanargmin(known_mean(np.log(np.maximum(errors, FLOOR)), 1))])


def _through(cells: Cells, best: Cells, free: str) -> Cells:
    """The cells with the best one's model and, unless that is what varies, its embedding."""
    fixed = MODEL if free in EMBEDDING else (*MODEL, *EMBEDDING)
    return cells.where(**{axis: best.values(axis) for axis in fixed if axis != free})


def sweep_pictures(cells: Cells, show: Sequence[int]) -> Iterator[Picture]:
    """Each figure in turn, the most telling first."""
    if not len(cells):
        return
    varied = varied_axes(cells) or {"window": 1}
    subject = next(iter(varied))
    horizons = thinned(sorted(show), _MOST_HORIZONS) or telling_horizons(cells.along(subject), 5)
    map_horizons = thinned(horizons, _MOST_MAPS) if show else horizons[1:-1] or horizons
    planes = map_slices(cells)
    for horizon in map_horizons if planes else []:
        yield _map(planes, horizon)
    for axis, count in varied.items():
        most = (8, 4) if axis == subject and not planes else (4, 2) if count > 2 else (2, 2)
        slices = panels(cells, [axis], all_up_to=most[0], otherwise=most[1])
        yield _by_horizon(slices, axis)
        if count > 2:
            yield _by_axis(slices, axis, horizons)
    if cells.count("window") > 2:
        slices = panels(cells, ["window", "tau"], all_up_to=4, otherwise=2)
        yield _best_window(slices)
        if slices[0].count("window") < len(slices[0]):
            yield _collapse(slices[0], thinned(map_horizons, 4))
    if min(varied.get("k", 0), varied.get("q", 0)) > 2:
        yield from _model_map(cells.along("k", "q"), thinned(map_horizons, 4))


def _by_horizon(slices: Sequence[Cells], axis: str) -> Picture:
    figure, axes = style.panel_figure(len(slices))
    for ax, cells in zip(axes, slices, strict=True):
        curves.against_horizon(ax, cells, axis, beside=slices)
    curves.scale_errors(axes)
    curves.add_key(figure, slices)
    which = "selected values of the" if max(map(len, slices)) > MOST_CURVES else "each"
    caption = (
        f"Error against horizon, for {which} {axis_name(axis)}. "
        "The line at 1 is the error of predicting the mean."
    )
    return Picture(f"horizon_by_{axis}", caption, figure)


def _by_axis(slices: Sequence[Cells], axis: str, horizons: Sequence[int]) -> Picture:
    figure, axes = style.panel_figure(len(slices))
    for ax, cells in zip(axes, slices, strict=True):
        curves.against_axis(ax, cells, axis, horizons)
    curves.scale_errors(axes)
    curves.add_key(figure, slices)
    caption = f"Error against the {axis_name(axis)}, at selected horizons."
    return Picture(f"error_against_{axis}", caption, figure)


def _best_window(slices: Sequence[Cells]) -> Picture:
    figure, axes = style.panel_figure(len(slices))
    for ax, cells in zip(axes, slices, strict=True):
        curves.best_window(ax, cells)
    curves.add_key(figure, slices, curves.BEST_OVERALL)
    caption = "The window of the embedding with the least error, against horizon."
    return Picture("best_window", caption, figure)


def _collapse(cells: Cells, horizons: Sequence[int]) -> Picture:
    figure, axes = style.panel_figure(len(horizons))
    for ax, horizon in zip(axes, horizons, strict=True):
        curves.window_collapse(ax, cells, horizon)
    caption = (
        f"The error of every embedding against its window, with bars over {band_text()} "
        f"of the {cells.sample_name}s. Points on one curve mean that the window alone matters."
    )
    return Picture("window_collapse", caption, figure)


def _map(planes: Sequence[Cells], horizon: int) -> Picture:
    figure, axes = style.new_figure(len(planes), 2)
    for left, right, cells in zip(axes[::2], axes[1::2], planes, strict=True):
        maps.cell_map(left, cells, horizon)
        maps.contour_map(right, cells, horizon)
    caption = (
        f"Error over m and τ at horizon {horizon}, as cells and as contours with dotted lines of "
        "equal window. The star marks the least error."
    )
    return Picture(f"map_T{horizon}", caption, figure)


def _model_map(cells: Cells, horizons: Sequence[int]) -> Iterator[Picture]:
    if fills_map(cells, "q", "k"):
        figure, axes = style.panel_figure(len(horizons))
        for ax, horizon in zip(axes, horizons, strict=True):
            maps.cell_map(ax, cells, horizon, "q", "k")
        caption = "Error over k and q. The star marks the least error; grey cells are not valid."
        yield Picture("map_k_q", caption, figure)
