"""The fixed-interval smoother: the filter's steps, undone from the last time to the first."""

import numpy as np

from chaoswf.arrays import Floats, Integers
from chaoswf.compiled import kernel


@kernel(inline="always")
def _substitute(
    mean: Floats, covariance: Floats, state: int, weights: Floats, work: Floats
) -> None:
    """Replace one state by `weights · s`."""
    size = len(mean)
    value = variance = 0.0
    for i in range(size):
        total = 0.0
        for j in range(size):
            total += covariance[i, j] * weights[j]
        work[i] = total
        value += weights[i] * mean[i]
        variance += weights[i] * total
    for i in range(size):
        covariance[i, state] = covariance[state, i] = work[i]
    mean[state], covariance[state, state] = value, variance


@kernel
def smooth(
    mean: Floats,
    covariance: Floats,
    steps: Floats,
    levels: Integers,
    memory: Floats,
    nvr: Floats,
    estimates: Floats,
    variances: Floats,
) -> None:
    """Fill `estimates` and `variances` from the final state and the filter's record of `steps`.

    A step's record `(r, c, v)` says that, given the state s after it, the random step was
    `r · s - c` with variance v. Variances are only ever added, so none is lost to cancellation.
    """
    count, size = len(levels), len(mean)
    weights, work = np.zeros(size), np.zeros(size)
    for t in range(len(estimates) - 1, -1, -1):
        for k in range(count):
            estimates[t, k] = mean[levels[k]]
            variances[t, k] = covariance[levels[k], levels[k]]
        for k in range(count - 1, -1, -1):
            if nvr[k] > 0:
                state = levels[k] + (memory[k] > 0)
                for j in range(size):
                    weights[j] = (j == state) - steps[t, k, j]
                _substitute(mean, covariance, state, weights, work)
                mean[state] += steps[t, k, size]
                covariance[state, state] += steps[t, k, size + 1]
        for k in range(count):
            if memory[k] > 0:
                weights.fill(0.0)
                weights[levels[k]], weights[levels[k] + 1] = 1 / memory[k], -1 / memory[k]
                _substitute(mean, covariance, levels[k], weights, work)
