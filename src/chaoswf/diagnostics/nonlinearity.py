"""The test of nonlinearity: is the series easier to predict than its surrogates?"""

from dataclasses import dataclass

import numpy as np

from chaoswf.arrays import Floats
from chaoswf.diagnostics.estimate import Estimate, refusal
from chaoswf.diagnostics.observations import MAX_LIBRARY, library_of, thinned
from chaoswf.diagnostics.surrogates import iaaft, with_matching_ends
from chaoswf.neighbours.embedding import complete_times, delay_vectors, even_lags
from chaoswf.series.gaps import stretches

_MAX_POINTS = 2048
_MIN_STRETCH = 40
_NEIGHBOURS = 4
_MAX_QUERIES = 700
_MIN_VECTORS = 40
_BEYOND_CHANCE = 3


@dataclass(frozen=True, eq=False)
class SurrogateTest:
    """The prediction error of the series and of each surrogate; NaN if it is too short."""

    error: float
    surrogate_errors: Floats


def surrogate_test(
    values: Floats, m: int, tau: int, theiler: int, count: int, seed: int
) -> SurrogateTest:
    """Score the series and `count` surrogates alike, on up to 2,048 points.

    A finely sampled series is thinned to about four points a delay. Each of the longest stretches
    between gaps has surrogates of its own.
    """
    stride, random = max(1, tau // 4), np.random.default_rng(seed)
    delay = round(tau / stride)
    gap = np.full((count + 1, delay), np.nan)  # No vector can step over it.
    blocks = [gap]
    for stretch in _longest_stretches(values[::stride]):
        blocks += [np.vstack([stretch, iaaft(stretch, count, random)]), gap]
    errors = [prediction_error(row, m, delay, theiler // stride) for row in np.hstack(blocks)]
    return SurrogateTest(errors[0], np.array(errors[1:]))


def prediction_error(x: Floats, m: int, tau: int, theiler: int) -> float:
    """The NRMSE, `tau` ahead, of the mean of four neighbours from outside the Theiler window."""
    lags = even_lags(m, tau)
    times = complete_times(x, even_lags(m + 1, tau)) - tau
    if len(times) < max(_MIN_VECTORS, 2 * theiler + 1 + _NEIGHBOURS) or np.nanstd(x) == 0:
        return np.nan
    queries = thinned(times, _MAX_QUERIES)
    library = library_of(x, lags, thinned(times, MAX_LIBRARY), _NEIGHBOURS, theiler)
    neighbours, _ = library.nearest(
        delay_vectors(x, queries, lags), _NEIGHBOURS, around=queries, theiler=theiler
    )
    errors = x[queries + tau] - x[neighbours + tau].mean(axis=1)
    return float(np.sqrt(np.mean(errors**2)) / np.nanstd(x))


def p_value(test: SurrogateTest) -> Estimate:
    """The series' rank among the errors, over their number; the uncertainty is binomial.

    The null hypothesis is linear Gaussian noise, seen through any monotone function.
    """
    if np.isnan(test.error):
        return refusal("The stretches without a gap are too short for surrogates.")
    count = len(test.surrogate_errors) + 1
    p = (1 + np.count_nonzero(test.surrogate_errors <= test.error + 1e-9)) / count
    return Estimate(p, np.sqrt(p * (1 - p) / count))


def is_irreversible(values: Floats, tau: int) -> bool:
    """Whether rises and falls differ in number beyond chance, as they never do in linear noise."""
    steps = np.diff(values)
    signs = np.sign(steps[~np.isnan(steps)])
    return bool(abs(signs.sum()) > _BEYOND_CHANCE * np.sqrt(tau * len(signs)))


def _longest_stretches(values: Floats) -> list[Floats]:
    edges = stretches(values)
    chosen, room = [], _MAX_POINTS
    for start, stop in edges[np.argsort(edges[:, 0] - edges[:, 1], kind="stable")]:
        if min(stop - start, room) < _MIN_STRETCH:
            break
        chosen.append(with_matching_ends(values[start:stop], room))
        room -= len(chosen[-1])
    return chosen
