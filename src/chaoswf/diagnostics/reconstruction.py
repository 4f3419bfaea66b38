"""Choosing the delay, the Theiler window and the dimension that the other measures use."""

from dataclasses import dataclass

import numpy as np

from chaoswf.arrays import Floats
from chaoswf.diagnostics.autocorrelation import autocorrelation, first_lag_below, largest_lag
from chaoswf.diagnostics.estimate import Estimate
from chaoswf.diagnostics.false_neighbours import (
    FalseNeighbours,
    embedding_dimension,
    false_neighbours,
)
from chaoswf.diagnostics.information import first_minimum, mutual_information
from chaoswf.diagnostics.nonlinearity import prediction_error
from chaoswf.diagnostics.observations import Observations, thinned
from chaoswf.neighbours.embedding import complete_times, delay_vectors, even_lags

_FALLBACK_M = 5
_MAP_M = 3
_MAP_ERROR = 0.6  # As a share of a linear model's.
_THEILER_IN_DELAYS = 4


@dataclass(frozen=True, eq=False)
class Reconstruction:
    """The choices, and the curves and estimates that led to them."""

    tau: int
    m: int
    theiler: int
    autocorrelation: Floats
    information: Floats
    neighbours: FalseNeighbours
    tau_acf_zero: Estimate
    tau_acf_e: Estimate
    tau_ami: Estimate
    m_fnn: Estimate


def reconstruct(
    series: Observations, tau: int | None = None, m: int | None = None, theiler: int | None = None
) -> Reconstruction:
    """Choose whatever is not given. Where a measure finds nothing, a plain default stands in."""
    length = len(series.values)
    max_lag = largest_lag(length)
    correlation = autocorrelation(series.values, max_lag)
    zero, decay = (first_lag_below(correlation, level, series.count) for level in (0, 1 / np.e))
    memory = int(decay.value) if decay.found else max_lag
    information = mutual_information(series, max_lag, needed=6 * memory)
    minimum = first_minimum(information)
    if tau is None:
        # A minimum long after the correlation has gone is a later swing, as in a map's curve.
        tau = int(minimum.value) if minimum.value < 2 * memory else memory
        tau = max(1, min(tau, length // 25))
        if tau > 2 and _jumps_predictably(series.values):
            tau = 1
    if theiler is None:
        theiler = min(_THEILER_IN_DELAYS * max(tau, memory), length // 10)
    neighbours = false_neighbours(series, tau, theiler)
    dimension = embedding_dimension(neighbours, series.resolution, series.count // tau)
    if m is None:
        m = int(dimension.value) if dimension.found else _FALLBACK_M
    return Reconstruction(
        tau, m, theiler, correlation, information.curve, neighbours, zero, decay, minimum, dimension
    )


def _jumps_predictably(x: Floats) -> bool:
    """Whether neighbours foretell the next sample far better than a linear model does.

    That marks a map, which wants a delay of 1 even if it lingers in one region and so stays
    correlated for long.
    """
    lags = even_lags(_MAP_M + 1, 1)
    error = prediction_error(x, _MAP_M, 1, theiler=_MAP_M)
    if np.isnan(error):
        return False
    rows = delay_vectors(x, thinned(complete_times(x, lags), 5000), lags)
    residuals = rows[:, 0] - rows[:, 1:] @ np.linalg.lstsq(rows[:, 1:], rows[:, 0])[0]
    return bool(error + 0.01 < _MAP_ERROR * residuals.std())  # A smooth curve is easy for both.
