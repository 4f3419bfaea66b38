"""Reading tables from NumPy, MATLAB and NetCDF files."""

from collections.abc import Hashable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

from chaoswf.series.reading.options import Options
from chaoswf.series.reading.table import Column, Table, reading

_MAX_COLUMNS = 10_000


def read_numpy(path: Path, options: Options) -> Table:
    """The columns of an .npy array, or of every array in an .npz archive."""
    with reading("NumPy file"), path.open("rb") as file:
        loaded = np.load(file, allow_pickle=False)
        arrays = {"": loaded} if isinstance(loaded, np.ndarray) else dict(loaded)
    return _table(arrays)


def read_matlab(path: Path, options: Options) -> Table:
    """The columns of every numeric array in a MATLAB file, those in structs included."""
    from scipy.io import loadmat

    with reading("MATLAB file"):
        try:
            contents = loadmat(path, simplify_cells=True)
        except NotImplementedError:
            raise ValueError("version 7.3 is not supported: save it with -v7") from None
    return _table({name: value for name, value in contents.items() if not name.startswith("__")})


def read_netcdf(path: Path, options: Options) -> Table:
    """The variables that run along a NetCDF file's time, or else along its longest dimension."""
    with (
        reading("NetCDF file"),
        xr.open_dataset(path, engine="netcdf4", decode_times=False, decode_timedelta=False) as file,
    ):
        dataset = file.squeeze()
        along = max(dataset.sizes, key=lambda d: (_is_time(dataset[d]), dataset.sizes[d]))
        # Maps can be huge, and are not loaded.
        names = [name for name, v in dataset.items() if along in v.dims and v.ndim <= 2]
        bounds = {variable.attrs.get("bounds") for variable in dataset.variables.values()}
        time = _time_along(dataset, along)
        others = bounds | {None if time is None else time.name}
        variables = [dataset[name].transpose(along, ...) for name in names if name not in others]
        columns: list[Column] = []
        for variable in variables if time is None else [time, *variables]:
            unit = str(variable.attrs.get("units", ""))
            columns += _columns(str(variable.name), variable.to_numpy(), len(columns), unit)
    if not variables:
        raise ValueError(f"no variable is a series along {along!r}; select one place and save that")
    return Table(columns, time=None if time is None else columns[0])


def _is_time(coordinate: xr.DataArray) -> bool:
    return coordinate.name == "time" or " since " in str(coordinate.attrs.get("units"))


def _time_along(dataset: xr.Dataset, along: Hashable) -> xr.DataArray | None:
    """A station's file may number its observations, and keep their times in a variable."""
    vectors = [dataset[name] for name, v in dataset.variables.items() if v.dims == (along,)]
    times = [v for v in vectors if _is_time(v)] or [v for v in vectors if v.name == along]
    return _decoded(min(times, key=lambda time: time.name != along)) if times else None


def _decoded(time: xr.DataArray) -> xr.DataArray:
    """Dates where the calendar is the ordinary one. A model's calendar stays a count of units."""
    coder = xr.coders.CFDatetimeCoder(use_cftime=False, time_unit="us")
    with suppress(ValueError, OverflowError):
        return xr.DataArray(coder.decode(time.variable).load(), name=time.name)
    return time.assign_attrs(units=time.attrs["units"].split(" since ")[0])


def _table(arrays: dict[str, Any]) -> Table:
    columns: list[Column] = []
    shapes = []
    for name, array in _flattened(arrays):
        shapes.append(f"{name} {array.shape} of {array.dtype}".strip())
        array = np.squeeze(array)
        if array.ndim in (1, 2) and array.size and array.dtype.kind in "biufcM":
            upright = array.T if array.shape[-1] > array.shape[0] else array
            columns += _columns(name, upright, len(columns))
    if not columns:
        raise ValueError(f"it holds no vector or matrix of numbers, only: {', '.join(shapes)}")
    return Table(columns)


def _flattened(arrays: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, np.ndarray]]:
    for name, value in arrays.items():
        if isinstance(value, np.ndarray) and value.dtype.names:
            value = {field: value[field] for field in value.dtype.names}
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{name}." if name else prefix)
        elif isinstance(value, np.ndarray):
            yield prefix + name, value


def _columns(name: str, array: np.ndarray, before: int, unit: str = "") -> list[Column]:
    """A vector as one column; a matrix `x` as `x_1`, `x_2` and so on."""
    kind: Any = {"M": "date", "O": "text", "S": "text", "U": "text"}.get(array.dtype.kind, "number")
    if array.ndim == 1:
        return [Column(before + 1, array, kind, name, unit, (name.rpartition(".")[2],))]
    if array.shape[1] > _MAX_COLUMNS:
        raise ValueError(f"{name} has {array.shape[1]:,} columns; the limit is {_MAX_COLUMNS:,}")
    return [
        Column(before + i, cells, kind, name and f"{name}_{i}", unit)
        for i, cells in enumerate(array.T, 1)
    ]
