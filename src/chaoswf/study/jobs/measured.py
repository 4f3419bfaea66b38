"""A measured series, as a study's only realisation of it."""

import numpy as np
import xarray as xr

from chaoswf.series.reading.read import read_series
from chaoswf.study.jobs.labels import label
from chaoswf.study.settings.series import Measured


def measured_dataset(series: Measured, file: str) -> xr.Dataset:
    x = without_closing_gap(read_series(file, **series.reading))
    about = {name: x.attrs[name] for name in ("dt", "dt_unit", "summary")}
    x.attrs = label(str(x.name), x.attrs.get("units") or "1")
    x.time.attrs.setdefault("long_name", "time")
    if x.time.dtype.kind != "M":  # Dates get their units as they are written.
        x.time.attrs.setdefault("units", "1")
    return xr.Dataset({"x": x.expand_dims("realisation")}, attrs=about)


def without_closing_gap(x: xr.DataArray) -> xr.DataArray:
    """The series up to its last value. A test part counted from beyond that could be empty."""
    present = np.flatnonzero(x.notnull())
    return x[: present[-1] + 1] if len(present) else x
