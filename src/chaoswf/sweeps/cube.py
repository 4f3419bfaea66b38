"""Laying the scores of a grid's cells out as a labelled cube."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import xarray as xr

from chaoswf.series.measures import MEASURES
from chaoswf.sweeps.cells import Cell
from chaoswf.sweeps.grid import Grid

_LABELS = {
    "m": ("embedding dimension", "1"),
    "window": ("window (m - 1) tau", "samples"),
    "tau": ("delay", "samples"),
    "k": ("number of neighbours", "1"),
    "q": ("number of principal components", "1"),
    "realisation": ("realisation", "1"),
    "block": ("block of the test part", "1"),
    "baseline": ("baseline model", "1"),
    "horizon": ("prediction horizon", "samples"),
    "reason": ("why a cell is NaN; empty where it is not", "1"),
    "origins": ("number of origins scored", "1"),
    "recall": ("share of the exact neighbours that the approximate search found", "1"),
    "block_nrmse": ("normalised root mean squared error in each block of the test part", "1"),
    "block_baseline_nrmse": ("the baselines' error in each block of the test part", "1"),
    "baseline_nrmse": ("normalised root mean squared error of the baselines", "1"),
    **{name: (measure.long_name, measure.units) for name, measure in MEASURES.items()},
}
_AXES_AFTER_REALISATION = {"block_nrmse": ("block", "horizon"), "recall": ()}
LOST_TO_GAPS = "gaps leave no origin, or fewer than k neighbours, at some horizon"
_ZERO = "a percentage is undefined at some horizon, where a true value is 0"
_HOLES = {"mape": _ZERO, "mpe": _ZERO, "nrmse": LOST_TO_GAPS}


def build_cube(grid: Grid, places: Sequence[Cell | str], scores: Mapping[str, Any]) -> xr.Dataset:
    """The cube of a grid, from `grid.places(...)` and the scores of its valid cells in that order.

    Each array of `scores` is laid out as `score_cells` gives it: (cell, [realisation], ...).
    """
    valid = np.array([isinstance(place, Cell) for place in places]).reshape(grid.shape)
    axes = {name: np.array(values) for name, values in grid.axes.items()}
    arrays: dict[str, tuple[tuple[str, ...], Any]] = {}
    for name, values in scores.items():
        inner = _AXES_AFTER_REALISATION.get(name, ("horizon",))
        dims = ("realisation",) * (values.ndim - 1 - len(inner)) + inner
        filled = np.full(
            grid.shape + values.shape[1:], 0 if name == "origins" else np.nan, values.dtype
        )
        filled[valid] = values
        arrays[name] = (*grid.axes, *dims), filled
        for dim, size in zip(dims, values.shape[1:], strict=True):
            axes[dim] = np.arange(size) + (dim == "horizon")
    reasons = np.array([p if isinstance(p, str) else "" for p in places], object).reshape(
        grid.shape
    )
    for name, reason in _HOLES.items():
        if name in arrays:
            has_hole = np.isnan(arrays[name][1]).reshape(*grid.shape, -1).any(axis=-1)
            reasons[valid & has_hole] = reason
    arrays["reason"] = tuple(grid.axes), reasons
    coords: dict[str, tuple[tuple[str, ...], Any]] = {dim: ((dim,), axes[dim]) for dim in axes}
    if grid.m is None:
        steps, rest = np.divmod(axes["window"][:, None], axes["tau"])
        coords["m"] = ("window", "tau"), np.where(rest, np.nan, steps + 1)
    else:
        coords["window"] = ("m", "tau"), np.outer(axes["m"] - 1, axes["tau"])
    return _dataset(arrays, coords)


def labelled(cube: xr.Dataset) -> xr.Dataset:
    """Give the cube's variables their long names and units, in place."""
    for name in _LABELS.keys() & cube.variables.keys():
        cube.variables[name].attrs.update(_attrs(name))
    return cube


def _attrs(name: str) -> dict[str, str]:
    return dict(zip(("long_name", "units"), _LABELS[name], strict=True))


def _dataset(arrays: Mapping[str, Any], coords: Mapping[str, Any]) -> xr.Dataset:
    """Variables are made first, as xarray's own conversions take longer than a small sweep."""
    variables = {
        name: xr.Variable(dims, values, _attrs(name), fastpath=True)
        for name, (dims, values) in {**arrays, **coords}.items()
    }
    indexes = {
        name: xr.indexes.PandasIndex(values, name)
        for name, (dims, values) in coords.items()
        if dims == (name,)
    }
    labels = {name: variables[name] for name in coords}
    for index in indexes.values():
        labels.update(index.create_variables(labels))
    return xr.Dataset({name: variables[name] for name in arrays}, xr.Coordinates(labels, indexes))
