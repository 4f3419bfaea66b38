"""The fixed-interval smoother: the filter's steps, undone from the last time to the first."""

from typing import Any

from numba import uint64

from chaoswf.arrays import Floats
from chaoswf.compiled import bare_kernel, step
from chaoswf.transfer.recursion import Dynamics


@step
def _substitute(mean: Floats, covariance: Floats, state: Any, weights: Floats, row: Floats) -> None:
    """Replace one state by `weights · s`."""
    size = uint64(len(mean))
    value = variance = 0.0
    for i in range(size):
        total = 0.0
        for j in range(size):
            total += covariance[i, j] * weights[j]
        row[i] = total
        value += weights[i] * mean[i]
        variance += weights[i] * total
    for i in range(size):
        covariance[i, state] = covariance[state, i] = row[i]
    mean[state], covariance[state, state] = value, variance


@bare_kernel
def smooth(
    mean: Floats,
    covariance: Floats,
    steps: Floats,
    model: Dynamics,
    estimates: Floats,
    variances: Floats,
    work: Floats,
) -> None:
    """Fill `estimates` and `variances` from the final state and the filter's record of `steps`.

    A step's record `(r, c, v)` says that, given the state s after it, the random step was
    `r · s - c` with variance v.
    """
    count, size = len(model.levels), uint64(len(mean))
    weights, row = work[0], work[1]
    for t in range(len(estimates) - 1, -1, -1):
        for k in range(count):
            level = uint64(model.levels[k])
            estimates[t, k], variances[t, k] = mean[level], covariance[level, level]
        for k in range(count - 1, -1, -1):
            level, memory = uint64(model.levels[k]), model.memory[k]
            if model.nvr[k] > 0:
                state = level + uint64(memory > 0)
                for j in range(size):
                    weights[j] = (j == state) - steps[t, k, j]
                _substitute(mean, covariance, state, weights, row)
                mean[state] += steps[t, k, size]
                covariance[state, state] += steps[t, k, size + uint64(1)]
            if memory > 0:
                for j in range(size):
                    weights[j] = ((j == level) - (j == level + uint64(1))) / memory
                _substitute(mean, covariance, level, weights, row)
