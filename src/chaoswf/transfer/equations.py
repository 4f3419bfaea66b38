"""The linear equations that each estimator solves.

Parameters are ordered a1.., b0.., a constant, and for SRIV the na terms of the initial transient.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from chaoswf.arrays import Booleans, Floats
from chaoswf.transfer.filters import divide, impulse, multiply, stabilised
from chaoswf.transfer.record import Record, Structure

# Lets singular equations be solved. Steps are repeated until they vanish, so it leaves no bias.
RIDGE = 1e-15
LARGEST_STEP = 1e12


class Equations(NamedTuple):
    """`instruments (errors - regressors' step) = 0`, with one parameter a row and a time a column.

    Columns run from the record's start, and are zero where `used` is false.
    """

    instruments: Floats
    regressors: Floats
    errors: Floats
    used: Booleans

    def step(self) -> Floats | None:
        """The change of the parameters that solves the equations; None if there is none."""
        products = self.instruments @ self.regressors.T
        diagonal = products.reshape(-1)[:: len(products) + 1]
        diagonal += RIDGE * np.abs(diagonal) + np.finfo(float).tiny
        try:
            step: Floats = np.linalg.solve(products, self.instruments @ self.errors).astype(float)
        except np.linalg.LinAlgError:
            return None
        return step if np.abs(step).max() < LARGEST_STEP else None

    def determined(self) -> bool:
        """Whether the equations have one solution, and points to spare for its uncertainty."""
        products = self.instruments @ self.regressors.T
        sizes = np.linalg.norm(self.instruments, axis=1)
        rank = np.linalg.matrix_rank(products / np.outer(sizes, sizes))
        return bool(rank == len(sizes) < self.used.sum())

    def symmetric(self) -> "Equations":
        """The instruments as regressors too."""
        return self._replace(regressors=self.instruments)


def polynomials(theta: Floats, structure: Structure) -> tuple[Floats, Floats]:
    return np.concatenate(([1.0], theta[: structure.na])), theta[structure.na : structure.size]


def least_squares(record: Record, structure: Structure, theta: Floats) -> Equations:
    """`A y = B u + constant`, in which the noisy past outputs are their own instruments."""
    regressors = _columns(record, structure, -record.y, record.u)
    errors = record.y[record.start :] - theta @ regressors
    used = record.scored[record.start :] & ~np.isnan(errors)
    regressors[:, ~used] = 0
    return Equations(regressors, regressors, np.where(used, errors, 0), used)


def instrumental(record: Record, structure: Structure, theta: Floats) -> Equations:
    """The same equations, with the simulated output, which is free of noise, as the instrument."""
    a, b = polynomials(theta, structure)
    simulated = divide(multiply(record.u, b, structure.delay), stabilised(a))
    equations = least_squares(record, structure, theta)
    instruments = _columns(record, structure, -simulated, record.u) * equations.used
    return equations._replace(instruments=instruments)


def refined(record: Record, structure: Structure, theta: Floats) -> Equations:
    """SRIV's equations: everything is filtered by 1/A, so the errors are the output's own noise.

    The instruments are then the derivatives of the simulated output. Where y is missing, the
    simulated output stands in for it inside the filter.
    """
    a, b = polynomials(theta, structure)
    constant, transient = theta[structure.size], theta[structure.size + 1 :]
    filtered_input = divide(record.u, a)
    decay = divide(impulse(len(record.y), record.start), a)
    simulated = multiply(filtered_input, b, structure.delay) + multiply(decay, transient)
    errors = np.where(record.scored, record.y - constant - simulated, 0)

    instruments = _columns(record, structure, -divide(simulated, a), filtered_input, decay)
    regressors = instruments.copy()
    if structure.na:
        regressors[: structure.na] -= _lagged(divide(errors, a), record, range(1, len(a)))
    used = record.scored[record.start :]
    if record.count < len(used):
        instruments *= used
        regressors *= used
    return Equations(instruments, regressors, errors[record.start :], used)


def simulation_errors(record: Record, structure: Structure, theta: Floats) -> tuple[Floats, Floats]:
    """Keep a stable model's a and b, and fit its constant and its initial transient.

    Returns all the parameters, as `refined` takes them, and y minus the simulated output.
    """
    a, b = polynomials(theta, structure)
    used = record.scored[record.start :]
    response = divide(multiply(record.u, b, structure.delay), a)
    errors = np.where(used, (record.y - response)[record.start :], 0)
    decay = divide(impulse(len(record.y), record.start), a)
    columns = np.array([np.ones(len(used)), *_lagged(decay, record, range(structure.na))]) * used
    terms = np.linalg.lstsq(columns @ columns.T, columns @ errors)[0]
    return np.concatenate((theta[: structure.size], terms)), errors - terms @ columns


def _columns(
    record: Record, structure: Structure, output: Floats, u: Floats, decay: Floats | None = None
) -> Floats:
    return np.array(
        [
            *_lagged(output, record, range(1, structure.na + 1)),
            *_lagged(u, record, structure.input_lags),
            np.ones(len(u) - record.start),
            *([] if decay is None else _lagged(decay, record, range(structure.na))),
        ]
    )


def _lagged(signal: Floats, record: Record, lags: Iterable[int]) -> list[Floats]:
    return [signal[record.start - lag : len(signal) - lag] for lag in lags]
