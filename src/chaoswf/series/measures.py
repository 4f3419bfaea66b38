"""Error measures. Each is a simple function of one mean over the origins."""

from collections.abc import Iterable
from typing import NamedTuple

# The means that the engine gathers, of the error e = true value - forecast.
SQUARED, ABSOLUTE, ABSOLUTE_RELATIVE, RELATIVE = MEANS = range(4)


class Measure(NamedTuple):
    """`(mean / variance) ** power` if normalised, else `mean ** power`."""

    long_name: str
    mean: int
    power: float = 1.0
    normalised: bool = False
    units: str = "1"


MEASURES = {
    "nrmse": Measure("normalised root mean squared error", SQUARED, 0.5, normalised=True),
    "nmse": Measure("normalised mean squared error", SQUARED, normalised=True),
    "rmse": Measure("root mean squared error", SQUARED, 0.5, units="units of x"),
    "mse": Measure("mean squared error", SQUARED, units="squared units of x"),
    "mae": Measure("mean absolute error", ABSOLUTE, units="units of x"),
    # These two divide by the true value, so they are NaN at a horizon where one is zero.
    "mape": Measure("mean absolute percentage error", ABSOLUTE_RELATIVE, units="percent"),
    "mpe": Measure("mean percentage error", RELATIVE, units="percent"),
}


def measure_names(requested: str | Iterable[str]) -> tuple[str, ...]:
    """NRMSE, which is always scored, and then the other measures asked for."""
    names = [
        str(name).lower() for name in ([requested] if isinstance(requested, str) else requested)
    ]
    for name in names:
        if name not in MEASURES:
            raise ValueError(f"unknown measure {name!r}; expected one of {', '.join(MEASURES)}")
    return tuple(dict.fromkeys(["nrmse", *names]))
