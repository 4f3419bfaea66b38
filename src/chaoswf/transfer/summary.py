"""A search's result as one labelled Dataset, for files and figures."""

import numpy as np
import xarray as xr

from chaoswf.arrays import Floats
from chaoswf.transfer.fit import Fit
from chaoswf.transfer.options import RECURSIVE
from chaoswf.transfer.record import Structure
from chaoswf.transfer.search import Ranking
from chaoswf.transfer.simulation import Simulation

LONG_NAMES = {
    "rank": "place in the ranking",
    "na": "order of A",
    "nb": "number of coefficients in B",
    "delay": "delay in samples",
    "bic": "Bayesian information criterion, after an AR model of the noise",
    "yic": "Young information criterion",
    "r2": "share of the variance that the simulated output explains",
    "aic": "Akaike information criterion",
    "variance": "variance of the output minus the simulated output",
    "evn": "error variance norm",
    "condition": "condition number of P, with the instruments scaled to one length",
    "status": "how the fit ended",
    "input_matters": "whether some fit beats an AR model of the output alone",
    "coefficients": "coefficients of each fit; zero beyond its order",
    "gain": "steady-state gain of the best fit",
    "offset": "steady output of the best fit under no input",
    "simulated": "output simulated by the best fit",
    "impulse_response": "response of the best fit to a unit impulse",
    "time_constant": "time constants of the best fit, in samples",
    "estimate": "coefficients of the best fit",
    "standard_error": "standard errors of the best fit",
    "path": "coefficients of the best fit through time",
    "path_error": "standard errors of the path",
}
_TIME_CONSTANTS_SHOWN = 5


def summarise(
    ranking: Ranking, y: xr.DataArray, u: xr.DataArray, temperature: Floats | None = None
) -> xr.Dataset:
    """The table, and the best fit in detail. The series may run on past the fitted part."""
    best = ranking[0]
    summary = xr.Dataset.from_dataframe(ranking.table()).assign(
        input_matters=ranking.input_matters,
        coefficients=_coefficients(ranking),
        estimate=xr.DataArray(best.parameters, {"parameter": best.structure.names}),
        standard_error=("parameter", best.standard_errors),
        output=y.assign_attrs(long_name=str(y.name)),
        input=u.assign_attrs(long_name=str(u.name)),
    )
    if best.stable:
        summary = summary.assign(
            gain=best.gain,
            offset=best.offset,
            time_constant=("pole", best.time_constants),
            simulated=("time", Simulation(best.simulator, y.values, u.values, temperature).output),
            impulse_response=_impulse_response(best, len(y)),
        )
    if best.method in RECURSIVE:
        summary = with_path(summary, best.path["estimate"], best.path["standard_error"])
    for name in LONG_NAMES.keys() & summary.variables.keys():
        summary[name].attrs["long_name"] = LONG_NAMES[name]
    stage = str(best.rainfall or "")
    return summary.assign_attrs(method=best.method, rainfall=stage, training=len(best.record.y))


def with_path(summary: xr.Dataset, path: xr.DataArray, errors: xr.DataArray) -> xr.Dataset:
    """Put a path, whose times count samples, on the summary's own time axis."""
    times = np.arange(summary.sizes["time"])
    return summary.assign(
        {
            name: (values.dims, values.reindex(time=times).values, {"long_name": LONG_NAMES[name]})
            for name, values in {"path": path, "path_error": errors}.items()
        }
    )


def _coefficients(ranking: Ranking) -> xr.DataArray:
    largest = Structure(max(fit.na for fit in ranking), max(fit.nb for fit in ranking), 0)
    values = np.zeros((len(ranking), largest.size))
    for row, fit in zip(values, ranking, strict=True):
        row[: fit.na], row[largest.na : largest.na + fit.nb] = fit.a[1:], fit.b
    return xr.DataArray(values, {"coefficient": largest.names}, ("rank", "coefficient"))


def _impulse_response(fit: Fit, longest: int) -> xr.DataArray:
    tail = _TIME_CONSTANTS_SHOWN * fit.time_constants.max(initial=1)
    lags = np.arange(min(fit.delay + fit.nb + int(tail) + 1, longest))
    return xr.DataArray(fit.impulse_response(len(lags)), {"lag": lags})
