"""Fitting the effective-rainfall stage together with the linear model after it."""

import numpy as np

from chaoswf.arrays import Floats
from chaoswf.transfer import equations, estimators
from chaoswf.transfer.filters import is_stable
from chaoswf.transfer.rainfall import Stage
from chaoswf.transfer.record import Record, Structure

FIRST_STEP = 0.4


def calibrate(
    stage: Stage, y: Floats, rain: Floats, temperature: Floats | None, structure: Structure
) -> Stage:
    """The stage with the least simulation error, the linear model being refitted for each trial.

    Nelder-Mead, since a fit that fails to settle makes the error jump.
    """
    from scipy.optimize import minimize

    def error(free: Floats) -> float:
        record = Record(y, stage.with_free(free).effective(rain, temperature, y), [structure])
        theta = estimators.refined(record, structure).theta
        if not is_stable(equations.polynomials(theta, structure)[0]):
            return 0.0
        _, errors = equations.simulation_errors(record, structure, theta)
        return float(np.log(errors @ errors / record.count + estimators.EXACT_VARIANCE))

    start = stage.free
    simplex = start + FIRST_STEP * np.eye(len(start) + 1, len(start), k=-1)
    options = {"initial_simplex": simplex, "xatol": 0.01, "fatol": 1e-4}
    bounds = stage.bounds[: len(start)]
    best = minimize(error, start, method="Nelder-Mead", bounds=bounds, options=options)
    return stage.with_free(best.x)
