"""The estimators by name: their equations, how they are solved, and their covariance."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from chaoswf.arrays import Floats
from chaoswf.transfer import equations, estimators
from chaoswf.transfer.equations import Equations
from chaoswf.transfer.estimators import Builder, Estimate
from chaoswf.transfer.record import Record, Structure
from chaoswf.transfer.uncertainty import Noise


def _ordinary(system: Equations, p: Floats, a: Floats, noise: Noise) -> Floats:
    """The textbook `σ² P`, which takes the equation errors to be white."""
    return p * (system.errors @ system.errors) / (system.used.sum() - len(p))


def _instrumental(system: Equations, p: Floats, a: Floats, noise: Noise) -> Floats:
    """The equation errors are `A e`, so the weights on e are the instruments, times A reversed."""
    weights = np.linalg.solve(system.instruments @ system.regressors.T, system.instruments)
    return noise.covariance(np.array([np.convolve(row, a[::-1]) for row in weights]))


def _refined(system: Equations, p: Floats, a: Floats, noise: Noise) -> Floats:
    """`σ² P` if the noise is white."""
    count = system.used.sum()
    return noise.covariance(p @ system.instruments) * count / (count - len(p))


@dataclass(frozen=True)
class Method:
    equations: Builder
    solve: Callable[[Record, Structure], Estimate]
    covariance: Callable[[Equations, Floats, Floats, Noise], Floats]


METHODS = {
    "ls": Method(equations.least_squares, estimators.least_squares, _ordinary),
    "iv": Method(equations.instrumental, estimators.instrumental, _instrumental),
    "sriv": Method(equations.refined, estimators.refined, _refined),
}
