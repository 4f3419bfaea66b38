"""Laying plain results out as a Dataset in which every variable has a description and units."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import xarray as xr

from chaoswf.diagnostics.estimate import Estimate
from chaoswf.diagnostics.layout import AXES, CHOICES, CURVES, ESTIMATES, FITTED


def labelled(results: dict[str, Any], time_unit: str) -> xr.Dataset:
    """`results` has an entry for each axis, curve, estimate and choice of the layout."""

    def variable(values: Any, description: str, units: str, dims: Any = ()) -> xr.Variable:
        attrs = {"long_name": description, "units": units.format(time=time_unit)}
        return xr.Variable(dims, np.array(values), attrs)

    variables = {name: variable(results[name], *CHOICES[name]) for name in CHOICES}
    for name in ESTIMATES:
        variables |= {key: variable(*part) for key, *part in _parts(name, results[name])}
    variables |= {name: variable(results[name], *CURVES[name]) for name in CURVES}
    return xr.Dataset(
        variables, {name: variable(results[name], *AXES[name], name) for name in AXES}
    )


def _parts(name: str, estimate: Estimate) -> Iterator[tuple[str, Any, str, str]]:
    description, units = ESTIMATES[name]
    yield name, float(estimate.value), description, units
    yield f"{name}_reason", estimate.reason, f"{description}: why there is no estimate", "1"
    fields = {"uncertainty": ("uncertainty", units)}
    if name in FITTED:
        fields |= {
            "fit_start": ("start of the fitted range", FITTED[name]),
            "fit_stop": ("end of the fitted range", FITTED[name]),
            "m": ("embedding dimension", "1"),
            "tau": ("delay", "samples"),
        }
    for field, (part, unit) in fields.items():
        yield f"{name}_{field}", float(getattr(estimate, field)), f"{description}: {part}", unit
