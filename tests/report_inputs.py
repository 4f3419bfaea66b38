"""Cubes whose errors follow a given formula, so that every answer drawn from them is known."""

import numpy as np
import xarray as xr

from chaoswf.sweeps.cells import Cell
from chaoswf.sweeps.cube import build_cube
from chaoswf.sweeps.grid import Grid


def rising(cell, window, t):
    return (0.02 + 0.001 * window + 0.003 * cell.q + 0.0001 * cell.k) * np.sqrt(t)


def made_cube(error=rising, *, realisations=8, horizon=20, scatter=0.02, seed=0, **axes):
    """NRMSE is error(cell, window, horizons), times log-normal noise of width `scatter`."""
    grid = Grid(**{"tau": [1], "k": [16], "q": [0], **axes})
    places = list(grid.places(100_000, 5000, horizon))
    t = np.arange(1, horizon + 1)
    cells = [place for place in places if isinstance(place, Cell)]
    errors = np.array([error(cell, (cell.m - 1) * cell.tau, t) + 0.0 * t for cell in cells])
    noise = np.random.default_rng(seed).normal(size=(len(cells), realisations, horizon))
    errors = errors.reshape(len(cells), 1, horizon) * np.exp(scatter * noise)
    return build_cube(grid, places, {"nrmse": errors})


def with_axis(cube, axis, factors):
    """Add a condition, each of whose values multiplies the errors by its factor."""
    factor = xr.DataArray(list(factors.values()), {axis: list(factors)}, axis)
    return cube.assign(nrmse=(cube.nrmse * factor).transpose(..., axis, "realisation", "horizon"))


def as_blocks(cube):
    """A lone series whose blocks have the errors of the cube's realisations, with baselines."""
    blocks = cube.nrmse.rename(realisation="block")
    levels = xr.DataArray([1.2, 0.7], {"baseline": ["persistence", "ar"]}, "baseline")
    baselines = (levels + 0.01 * blocks.block).broadcast_like(blocks.horizon)
    baselines = baselines.transpose("baseline", "block", "horizon")
    return xr.Dataset(
        {
            "nrmse": np.sqrt((blocks**2).mean("block")),
            "block_nrmse": blocks,
            "baseline_nrmse": np.sqrt((baselines**2).mean("block")),
            "block_baseline_nrmse": baselines,
        }
    )
