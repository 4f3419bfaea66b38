"""The valid cells of some cubes as one table, so that any axis can be fixed or varied alike.

A cube has either m or the window as a dimension, but a figure may want either. Errors are read only
for the rows asked for, so a cube that is open on disk never has to fit in memory.
"""

import json
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from chaoswf.arrays import Floats, Integers
from chaoswf.report.statistics import Spread, spread

EMBEDDING = ("tau", "window", "m")
MODEL = ("k", "q")
CONDITIONS = ("noise", "length", "strategy")
AXES = (*EMBEDDING, *MODEL, *CONDITIONS)
USUAL_K = 16
# An infinite error is still a diverged fit, but would turn quantiles and variances into NaN.
LARGEST_ERROR = 1e30
_CELLS_A_READ = 500


@dataclass(frozen=True)
class Cells:
    """`table` has a row a cell: its `AXES`, the number of its `cube` and its `place` there."""

    cubes: tuple[xr.Dataset, ...]
    table: pd.DataFrame

    @classmethod
    def of(cls, *cubes: xr.Dataset) -> "Cells":
        """Pool cubes of one series. A cell that is in several counts once."""
        full = tuple(_with_all_dimensions(cube) for cube in cubes)
        if len({(cube.sizes["realisation"], cube.sizes["horizon"]) for cube in full}) != 1:
            raise ValueError("expected one or more cubes with the same realisations and horizons")
        if all("block_nrmse" in cube for cube in full):
            full = _without_empty_blocks(full)
        table = pd.concat([_table(cube).assign(cube=i) for i, cube in enumerate(full)])
        return cls(full, table.drop_duplicates(list(AXES)).sort_values(list(AXES)))

    def __len__(self) -> int:
        return len(self.table)

    @property
    def horizons(self) -> Integers:
        return self.cubes[0].horizon.values

    @property
    def by_blocks(self) -> bool:
        """Whether the samples are blocks of a lone series' test part, and not realisations."""
        return all(c.sizes["realisation"] == 1 and "block_nrmse" in c for c in self.cubes)

    @property
    def sample_name(self) -> str:
        return "block" if self.by_blocks else "realisation"

    @property
    def sample_count(self) -> int:
        return self.cubes[0].sizes[self.sample_name]

    def values(self, axis: str) -> list[Any]:
        return np.unique(self.table[axis].to_numpy()).tolist()

    def count(self, *axes: str) -> int:
        """How many combinations of these axes there are."""
        return len(self.table.drop_duplicates(list(axes)))

    def settings(self) -> dict[str, Any]:
        """The settings that all these cells share. Of conditions, only those that a cube names."""
        dimensions = {axis for owner in self.values("cube") for axis in self.cubes[owner].dims}
        named = [axis for axis in AXES if axis not in CONDITIONS or axis in dimensions]
        return {axis: values[0] for axis in named if len(values := self.values(axis)) == 1}

    def rows(self, rows: Any) -> "Cells":
        """The cells at these positions, or under this mask."""
        return replace(self, table=self.table.iloc[np.asarray(rows)])

    def where(self, **settings: Any) -> "Cells":
        """The cells with these settings, each one value or several."""
        require_axes(settings)
        chosen = np.ones(len(self), bool)
        for axis, wanted in settings.items():
            chosen &= self.table[axis].isin(np.atleast_1d(wanted).tolist()).to_numpy()
        return self.rows(chosen)

    def along(self, *free: str) -> "Cells":
        """Fix all but the `free` axes, where that leaves most of them; then at the usual values."""
        cells = self
        for axis in self.other_axes(free):
            if len(values := cells.values(axis)) > 1:
                room = cells.table.drop_duplicates([axis, *free])[axis].value_counts()
                roomiest = [value for value in values if room[value] == room.max()]
                cells = cells.where(**{axis: usual(axis, roomiest)})
        return replace(cells, table=cells.table.sort_values(list(free)))

    def other_axes(self, free: Sequence[str]) -> list[str]:
        """The axes to fix, in order. Two of m, tau and the window decide the third.

        Delays are compared at one window, and windows or dimensions at one delay. Where the grid
        has too few such cells, the remaining axis is fixed instead.
        """
        embedding = [axis for axis in EMBEDDING if axis not in free]
        if len(embedding) == 2:
            pairs = self.table.drop_duplicates(list(EMBEDDING))
            preferred, other = (pairs[axis].value_counts().max() for axis in embedding)
            if preferred < min(other, 3 if "tau" in free else 2):
                embedding.reverse()
        return [axis for axis in (*CONDITIONS, *MODEL, *embedding[:-1]) if axis not in free]

    def plainest(self) -> "Cells":
        """The cells with the least noise, the greatest length and direct prediction."""
        cells = self
        for axis in CONDITIONS:
            cells = cells.where(**{axis: usual(axis, cells.values(axis))})
        return cells

    def batches(self) -> Iterator["Cells"]:
        """The cells in order, in parts small enough to read."""
        for start in range(0, len(self), _CELLS_A_READ):
            yield replace(self, table=self.table.iloc[start : start + _CELLS_A_READ])

    def samples(self) -> Floats:
        """NRMSE by (cell, realisation or block, horizon)."""
        return self._read("block_nrmse")[:, 0] if self.by_blocks else self._read("nrmse")

    def spread(self, horizons: Iterable[int] | None = None) -> Spread:
        """NRMSE by (cell, horizon). With blocks, `mean` is the error of the whole test part."""
        columns = slice(None) if horizons is None else self.columns(horizons)
        summary = spread(self.samples()[..., columns], axis=1)
        if self.by_blocks:
            return summary._replace(mean=self._read("nrmse")[:, 0, columns])
        return summary

    def columns(self, horizons: Iterable[int]) -> list[int]:
        """Where these horizons are on the last axis of the errors."""
        known = self.horizons.tolist()
        wanted = list(horizons)
        if missing := [horizon for horizon in wanted if horizon not in known]:
            raise ValueError(f"no horizon {missing[0]} in the cube: {known[0]} to {known[-1]}")
        return [known.index(horizon) for horizon in wanted]

    def baselines(self, name: str = "baseline_nrmse") -> dict[str, Floats]:
        """Each baseline's errors, if these cells share their conditions and have baselines."""
        first = self.table.iloc[0]
        cube = self.cubes[first["cube"]]
        if name not in cube or self.count("noise", "length") > 1:
            return {}
        errors = cube[name].sel({axis: first[axis] for axis in AXES if axis in cube[name].dims})
        if "realisation" in errors.dims:
            errors = errors.mean("realisation")
        return {str(model): errors.sel(baseline=model).values for model in errors.baseline.values}

    def _read(self, name: str) -> Floats:
        owners, places = self.table["cube"].to_numpy(), self.table["place"].to_numpy()
        order = np.lexsort((places, owners))
        parts = [
            _read_places(self.cubes[owner], name, np.sort(places[owners == owner]))
            for owner in np.unique(owners)
        ]
        return np.minimum(np.concatenate(parts, dtype=float), LARGEST_ERROR)[np.argsort(order)]


def require_axes(names: Iterable[str]) -> None:
    for name in names:
        if name not in AXES:
            raise ValueError(f"unknown axis {name!r}; expected one of {', '.join(AXES)}")


def usual(axis: str, values: Sequence[Any]) -> Any:
    """Which of an axis' sorted values stands for it while other axes vary."""
    if axis == "k":
        return min(values, key=lambda k: abs(math.log(k / USUAL_K)))
    if axis in EMBEDDING:
        return values[(len(values) - 1) // 2]
    return values[-1] if axis == "length" else values[0]


def _with_all_dimensions(cube: xr.Dataset) -> xr.Dataset:
    """Restore the dimensions that `sel` has dropped, and give a lone series one realisation."""
    if not isinstance(cube, xr.Dataset) or "nrmse" not in cube or "horizon" not in cube.coords:
        raise ValueError("expected the Dataset of a sweep, with nrmse by horizon")
    derived = "m" if "window" in cube.dims or cube.m.ndim > cube.window.ndim else "window"
    cube = cube.drop_vars(derived)
    dropped = [name for name in (*AXES, "horizon") if name in cube.coords and name not in cube.dims]
    if "realisation" not in cube.dims:
        dropped.append("realisation")
    return cube.expand_dims(dropped) if dropped else cube


def _without_empty_blocks(cubes: Sequence[xr.Dataset]) -> tuple[xr.Dataset, ...]:
    """A block that lies in a long gap is no sample, and must not count towards either half."""
    first = (cube.block_nrmse.isel(horizon=0) for cube in cubes)
    scored = np.any([e.notnull().any(set(e.dims) - {"block"}) for e in first], axis=0)
    return tuple(cube if scored.all() else cube.isel(block=scored) for cube in cubes)


def _grid_axes(cube: xr.Dataset) -> list[str]:
    return [str(axis) for axis in cube.nrmse.dims if axis in AXES]


def _table(cube: xr.Dataset) -> pd.DataFrame:
    axes = _grid_axes(cube)
    scored = cube.nrmse.isel(horizon=0).notnull().any("realisation").transpose(*axes)
    table = pd.MultiIndex.from_product([cube[axis].values for axis in axes], names=axes).to_frame()
    table = table.assign(place=np.arange(len(table)))[scored.values.ravel()].reset_index(drop=True)
    series = json.loads(cube.attrs.get("settings", "{}")).get("series", {})
    implied = {
        "noise": float(series.get("noise") or 0),
        "length": series.get("length") or np.iinfo(np.int64).max,
        "strategy": "direct",
    }
    if "m" in axes:
        implied["window"] = (table.m - 1) * table.tau
    else:
        implied["m"] = table.window // table.tau + 1
    return table.assign(**{axis: value for axis, value in implied.items() if axis not in axes})


def _read_places(cube: xr.Dataset, name: str, places: Integers) -> Floats:
    """Read the box around these sorted places, or two smaller boxes if it is mostly waste."""
    axes = _grid_axes(cube)
    indices = np.unravel_index(places, [cube.sizes[axis] for axis in axes])
    if math.prod(int(np.ptp(index)) + 1 for index in indices) > 2 * len(places) + 20:
        parts = np.array_split(places, 2)
        return np.concatenate([_read_places(cube, name, part) for part in parts])
    box = {axis: slice(i.min(), i.max() + 1) for axis, i in zip(axes, indices, strict=True)}
    errors = cube.variables[name].isel(box).load().transpose(*axes, "realisation", ..., "horizon")
    return errors.values[tuple(index - index.min() for index in indices)]
