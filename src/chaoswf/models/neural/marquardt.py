"""Levenberg-Marquardt: each step minimises `|e - J step|^2 / rows + damping |step|^2`.

Here e holds the errors and J the outputs' derivatives by the weights. The damping falls after a
step that lowers the loss; a step that does not is tried again with more. All is in double
precision, since `JᵀJ` squares the condition number.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import jax.numpy as jnp
import numpy as np
from scipy.linalg import LinAlgError, cho_factor, cho_solve

from chaoswf.arrays import Floats
from chaoswf.models.neural.cells import Architecture, Array
from chaoswf.models.neural.derivatives import Factors, jacobian, linearise, row_products, summed
from chaoswf.models.neural.examples import Examples
from chaoswf.models.neural.loss import ROWS_AT_ONCE, batch_errors, errors, squared_sum
from chaoswf.models.neural.runtime import compiled

Solve = Callable[[Floats], Floats]

_LEAST_DAMPING, _MOST_DAMPING = 1e-14, 1e3
# The curvature along a step is measured over this share of it.
_PROBE = 0.1
# With many outputs, a step on all rows uses a sample of the targets: this many, or one a row.
_MOST_TARGETS = 30_000


@dataclass
class Damping:
    rise: float
    value: float = 1e-3

    def search(self, matrix: Floats, attempt: Callable[[Solve], Floats | None]) -> Floats | None:
        """Raise the damping until `attempt` gives better weights; None if it never does."""
        while self.value <= _MOST_DAMPING:
            try:
                factor = cho_factor(matrix + self.value * np.eye(len(matrix)), check_finite=False)
            except LinAlgError:  # Too little damping to outweigh rounding.
                better = None
            else:
                better = attempt(partial(cho_solve, factor, check_finite=False))
            if better is not None:
                self.value = max(self.value / 3, _LEAST_DAMPING)
                return better
            self.value *= self.rise
        self.value = _MOST_DAMPING
        return None


def on_all_rows(
    network: Architecture,
    flat: Floats,
    examples: Examples,
    random: np.random.Generator,
    *,
    learning_rate: float,
) -> Iterator[tuple[Floats, float]]:
    """One step an epoch, solved in the space of the weights, until no step lowers the loss."""
    singles = _single_targets(examples, random, max(_MOST_TARGETS, len(examples.targets)))
    problem = _Problem(network, list(singles.batches(ROWS_AT_ONCE)), len(singles.targets))
    flat, damping = flat.astype(float), Damping(rise=2)
    while (better := _step_on_all_rows(problem, flat, damping, learning_rate)) is not None:
        flat = better
        yield flat, problem.loss(flat)


def on_batches(
    network: Architecture,
    flat: Floats,
    examples: Examples,
    random: np.random.Generator,
    *,
    learning_rate: float,
    batch: int,
) -> Iterator[tuple[Floats, float]]:
    """One step a batch, solved in the space of its rows. An epoch has as many targets as rows."""
    flat, damping, rows = flat.astype(float), Damping(rise=4), len(examples.targets)
    while True:
        batches, total = list(_single_targets(examples, random, rows).batches(batch)), 0.0
        for i, own in enumerate(batches):
            # With more weights than rows, any small step suits its own batch, and the damping
            # would vanish. So the batch before it has a say too.
            judges = _Problem(network, [own, batches[i - 1]], 2 * batch)
            flat, squares = _step_on_batch(judges, flat, damping, learning_rate)
            total += squares
        yield flat, total / rows


@dataclass(frozen=True)
class _Problem:
    """Batches in which a row has one target at most, and so one line of J."""

    network: Architecture
    batches: list[Examples]
    rows: int

    def errors(self, flat: Floats) -> Floats:
        weights = jnp.asarray(flat)
        parts = [batch_errors(self.network, weights, batch) for batch in self.batches]
        return np.array(parts).sum(axis=2)

    def loss(self, flat: Floats) -> float:
        return squared_sum(self.errors(flat)) / self.rows

    def normal_equations(self, flat: Floats) -> tuple[Floats, Floats, Floats]:
        """`JᵀJ / rows`, `Jᵀe / rows` and e. Only one batch's lines of J exist at a time."""
        matrix, slope, all_errors = np.zeros((len(flat), len(flat))), np.zeros(len(flat)), []
        for batch in self.batches:
            error, lines = map(np.asarray, errors_and_jacobian(self.network, flat, batch))
            matrix += lines.T @ lines
            slope += error @ lines
            all_errors.append(error)
        return matrix / self.rows, slope / self.rows, np.array(all_errors)

    def project(self, flat: Floats, values: Floats) -> Floats:
        """`Jᵀ values / rows`."""
        pairs = zip(self.batches, values, strict=True)
        return np.sum([_project(self.network, flat, *pair) for pair in pairs], axis=0) / self.rows


def _step_on_all_rows(
    problem: _Problem, flat: Floats, damping: Damping, learning_rate: float
) -> Floats | None:
    matrix, slope, error = problem.normal_equations(flat)
    loss = squared_sum(error) / problem.rows

    def attempt(solve: Solve) -> Floats | None:
        step = learning_rate * solve(slope)
        # Geodesic acceleration: a second solve bends the step along the loss's curved valley.
        ahead, behind = (problem.errors(flat + probe * step) for probe in (_PROBE, -_PROBE))
        curvature = (ahead - 2 * error + behind) / _PROBE**2
        trial = flat + step + solve(problem.project(flat, curvature)) / 2
        return trial if problem.loss(trial) < loss else None

    return damping.search(matrix, attempt)


def _step_on_batch(
    judges: _Problem, flat: Floats, damping: Damping, learning_rate: float
) -> tuple[Floats, float]:
    """The step `Jᵀ (J Jᵀ + rows damping I)^-1 e`, and the squared errors that it set out from."""
    error, factors, products = errors_and_products(judges.network, flat, judges.batches[0])
    error, loss = np.asarray(error), judges.loss(flat)

    def attempt(solve: Solve) -> Floats | None:
        trial = flat + np.asarray(_summed(factors, learning_rate * solve(error / len(error))))
        return trial if judges.loss(trial) < loss else None

    better = damping.search(np.asarray(products) / len(error), attempt)
    return flat if better is None else better, squared_sum(error)


def _single_targets(examples: Examples, random: np.random.Generator, most: int) -> Examples:
    """Up to `most` of the targets in random order, each on a row of its own."""
    known = np.flatnonzero(~np.isnan(examples.targets))
    chosen = random.choice(known, min(most, len(known)), replace=False)
    rows, columns = np.divmod(chosen, examples.targets.shape[1])
    singles = examples.take(rows).astype(float)
    singles.targets[columns[:, None] != np.arange(singles.targets.shape[1])] = np.nan
    return singles


def _lines(network: Architecture, flat: Array, batch: Examples) -> tuple[Array, list[Factors]]:
    """Each row's error, and the factors of its line of J."""
    outputs, factors = linearise(network, flat, batch.windows)
    scored = (~jnp.isnan(batch.targets)).astype(flat.dtype)
    return errors(outputs, batch.targets).sum(axis=1), factors(scored)


@compiled
def errors_and_jacobian(network: Architecture, flat: Array, batch: Examples) -> tuple[Array, Array]:
    error, factors = _lines(network, flat, batch)
    return error, jacobian(factors)


@compiled
def errors_and_products(
    network: Architecture, flat: Array, batch: Examples
) -> tuple[Array, list[Factors], Array]:
    error, factors = _lines(network, flat, batch)
    return error, factors, row_products(factors)


@compiled
def _project(network: Architecture, flat: Array, batch: Examples, values: Array) -> Array:
    return summed(_lines(network, flat, batch)[1], values)


_summed = compiled(summed, static=0)
