"""Least squares, instrumental variables and SRIV, each on all the data at once."""

from collections.abc import Callable
from copy import copy
from typing import NamedTuple

import numpy as np

from chaoswf.arrays import Floats
from chaoswf.transfer import equations
from chaoswf.transfer.equations import Equations, polynomials
from chaoswf.transfer.filters import is_stable, stabilised
from chaoswf.transfer.gaps import Bridge
from chaoswf.transfer.record import Record, Structure

MAX_ITERATIONS = 50
MAX_SETBACKS = 6
SMALLEST_SHARE = 0.01  # Of a step. A descent that needs less is against the unit circle.
TOLERANCE = 1e-3  # The last step, in standard errors.
EXACT_VARIANCE = 1e-20  # As a share of the output's variance: below this, errors are rounding.

Builder = Callable[[Record, Structure, Floats], Equations]


class Estimate(NamedTuple):
    theta: Floats
    iterations: int
    settled: bool


def least_squares(record: Record, structure: Structure) -> Estimate:
    """Minimise the equation error. Steps after the first only remove its rounding error."""
    return _iterate(equations.least_squares, record, structure, np.zeros(structure.size + 1))


def instrumental(record: Record, structure: Structure) -> Estimate:
    """Start from least squares, and renew the instruments until the estimate settles."""
    theta = least_squares(record, structure).theta
    return _iterate(equations.instrumental, record, structure, theta)


def refined(record: Record, structure: Structure) -> Estimate:
    """SRIV: renew the instruments and the filter until the estimate settles.

    On a structure that the data do not follow exactly, SRIV's steps can circle their solution for
    ever. After a few have made the fit worse, they give way to a descent from the best so far.
    """
    theta = _stable_start(record, structure, _first_guess(record, structure))
    best, least, setbacks = theta, np.inf, 0
    for iteration in range(1, MAX_ITERATIONS + 1):
        system = equations.refined(record, structure, theta)
        if (error := float(system.errors @ system.errors)) < least:
            best, least = theta, error
        else:
            setbacks += 1
        if setbacks == MAX_SETBACKS or (step := system.step()) is None:
            return _descend(record, structure, best, iteration)
        theta = theta + step
        if not is_stable(polynomials(theta, structure)[0]):
            theta = _stable_start(record, structure, theta)
        elif _is_small(step, system, record.count):
            return Estimate(theta, iteration, settled=True)
    return Estimate(best, MAX_ITERATIONS, settled=False)


def _descend(record: Record, structure: Structure, theta: Floats, done: int) -> Estimate:
    """Gauss-Newton on the simulation error, whose minima solve SRIV's equations too."""
    system, share = equations.refined(record, structure, theta), 1.0
    step = system.symmetric().step()
    for iteration in range(done, MAX_ITERATIONS + 1):
        if step is None or share < SMALLEST_SHARE:
            break
        if _is_small(step, system.symmetric(), record.count):
            return Estimate(theta, iteration, settled=True)
        trial = theta + share * step
        if is_stable(polynomials(trial, structure)[0]):
            moved = equations.refined(record, structure, trial)
            if moved.errors @ moved.errors < system.errors @ system.errors:
                theta, system, step = trial, moved, moved.symmetric().step()
                share = min(1.0, 1.25 * share)
                continue
        share /= 2
    return Estimate(theta, iteration, settled=False)


def _first_guess(record: Record, structure: Structure) -> Floats:
    """Least squares with the output's gaps bridged, so that scattered gaps leave it equations."""
    bridged = copy(record)
    bridged.y = Bridge.of(record.y).from_both_sides(record.y)
    return least_squares(bridged, structure).theta


def _iterate(build: Builder, record: Record, structure: Structure, theta: Floats) -> Estimate:
    for iteration in range(1, MAX_ITERATIONS + 1):
        system = build(record, structure, theta)
        if (step := system.step()) is None:
            break
        theta = theta + step
        if _is_small(step, system, record.count):
            return Estimate(theta, iteration, settled=True)
    return Estimate(theta, iteration, settled=False)


def _is_small(step: Floats, system: Equations, count: int) -> bool:
    change = step @ system.regressors
    variance = system.errors @ system.errors / count
    return bool(change @ change <= TOLERANCE**2 * variance + count * EXACT_VARIANCE)


def _stable_start(record: Record, structure: Structure, theta: Floats) -> Floats:
    """Mirror unstable poles, and refit the constant and the transient to suit."""
    a, b = polynomials(theta, structure)
    return equations.simulation_errors(record, structure, np.append(stabilised(a)[1:], b))[0]
