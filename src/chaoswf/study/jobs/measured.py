"""A measured series, as a study's only realisation of it."""

import xarray as xr

from chaoswf.series.reading.read import read_series
from chaoswf.study.jobs.labels import label
from chaoswf.study.settings.series import Measured


def measured_dataset(series: Measured, file: str) -> xr.Dataset:
    x = read_series(file, **series.reading)
    about = {name: x.attrs[name] for name in ("dt", "dt_unit", "summary")}
    x.attrs = label(str(x.name), x.attrs.get("units") or "1")
    x.time.attrs.setdefault("long_name", "time")
    if x.time.dtype.kind != "M":  # Dates get their units as they are written.
        x.time.attrs.setdefault("units", "1")
    return xr.Dataset({"x": x.expand_dims("realisation")}, attrs=about)
