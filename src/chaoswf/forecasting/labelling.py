"""Names and units for forecasts."""

from typing import Any

import xarray as xr

from chaoswf.arrays import Floats

HORIZON = {"long_name": "horizon", "units": "samples"}


def labelled(values: Floats, dims: tuple[str, ...], x: Any, level: float | None) -> xr.Dataset:
    """Name the forecast and the ends of its interval, in the units of x."""
    units = {key: value for key, value in getattr(x, "attrs", {}).items() if key == "units"}
    names = {"forecast": "forecast"}
    if level is not None:
        names |= {end: f"{end} end of the {100 * level:g} % interval" for end in ("lower", "upper")}
    variables = {
        name: (dims, array, {"long_name": long_name, **units})
        for (name, long_name), array in zip(names.items(), values, strict=True)
    }
    return xr.Dataset(variables, attrs={} if level is None else {"level": level})
