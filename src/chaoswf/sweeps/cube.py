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
    "baseline_nrmse": ("normalised root mean squared error of the baselines", "1"),
    **{name: (measure.long_name, measure.units) for name, measure in MEASURES.items()},
}
_AXES_AFTER_REALISATION = {"block_nrmse": ("block", "horizon"), "recall": ()}
_LOST_TO_GAPS = "gaps leave no origin, or fewer than k neighbours, at some horizon"


def build_cube(grid: Grid, places: Sequence[Cell | str], scores: Mapping[str, Any]) -> xr.Dataset:
    """The cube of a grid, from `grid.places(...)` and the scores of its valid cells in that order.

    Each array of `scores` is laid out as `score_cells` gives it: (cell, [realisation], ...).
    """
    valid = np.array([isinstance(place, Cell) for place in places]).reshape(grid.shape)
    cube = xr.Dataset(coords={name: list(values) for name, values in grid.axes.items()})
    for name, values in scores.items():
        inner = _AXES_AFTER_REALISATION.get(name, ("horizon",))
        outer = ("realisation",) * (values.ndim - 1 - len(inner))
        empty = 0 if name == "origins" else np.nan
        filled = np.full(grid.shape + values.shape[1:], empty, values.dtype)
        filled[valid] = values
        cube[name] = (*grid.axes, *outer, *inner), filled
    reasons = np.array([p if isinstance(p, str) else "" for p in places], object)
    cube["reason"] = tuple(grid.axes), reasons.reshape(grid.shape)
    has_hole = np.isnan(cube.nrmse.values).reshape(*grid.shape, -1).any(axis=-1)
    cube.reason.values[valid & has_hole] = _LOST_TO_GAPS
    for name, first in [("realisation", 0), ("block", 0), ("horizon", 1)]:
        if name in cube.dims:
            cube.coords[name] = first + np.arange(cube.sizes[name])
    if grid.m is None:
        cube.coords["m"] = (cube.window / cube.tau + 1).where(cube.window % cube.tau == 0)
    else:
        cube.coords["window"] = (cube.m - 1) * cube.tau
    return labelled(cube)


def labelled(cube: xr.Dataset) -> xr.Dataset:
    """Give the cube's variables their long names and units, in place."""
    for name in _LABELS.keys() & cube.variables.keys():
        cube[name].attrs.update(zip(("long_name", "units"), _LABELS[name], strict=True))
    return cube
