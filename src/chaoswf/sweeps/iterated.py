"""Iterated prediction: the one-step model, fed with its own forecasts."""

from collections.abc import Mapping
from functools import partial

import numpy as np

from chaoswf.arrays import Floats, Integers
from chaoswf.models.stepping import iterate
from chaoswf.models.weights import delay_weights
from chaoswf.neighbours.embedding import delay_vectors
from chaoswf.neighbours.search import Search
from chaoswf.sweeps.errors import Totals, add_forecast_errors, batches
from chaoswf.sweeps.sharing import Family
from chaoswf.sweeps.split import Split


def add_iterated_errors(
    split: Split,
    family: Family,
    library: Search,
    origins: range,
    totals: Mapping[tuple[int, int], Totals],
) -> None:
    """Add the errors from these origins to the totals of each k; the family has one m.

    Later steps read every sample of the window, so an origin needs all of them. A step is held
    within the training range widened by itself on each side: a diverged path scores badly,
    but finitely.
    """
    lags, leads = family.lags, np.arange(1, split.horizon + 1)
    low, high = np.nanmin(split.x[: split.training]), np.nanmax(split.x[: split.training])
    step = partial(_step, split, library, lags, (2 * low - high, 2 * high - low))
    for batch in batches(len(origins), (lags[-1] + split.horizon) // 8 + family.largest_k):
        times = np.array(origins[batch])
        histories = delay_vectors(split.x, times, np.arange(lags[-1], -1, -1))
        complete = ~np.isnan(histories).any(axis=1)
        times, histories = times[complete], histories[complete]
        for (m, k), qs in family.qs.items():
            if k <= len(library):
                paths = [iterate(partial(step, k, q), histories, leads) for q in qs]
                add_forecast_errors(split, times, np.stack(paths, axis=1), totals[m, k])


def _step(
    split: Split,
    library: Search,
    lags: Integers,
    limits: tuple[float, float],
    k: int,
    q: int,
    histories: Floats,
) -> Floats:
    vectors = histories[:, -1 - lags]
    neighbours = library.nearest(vectors, k)[0]
    futures = split.x[neighbours + 1]
    if q == 0:
        return futures.mean(axis=1, keepdims=True)
    weights = delay_weights(split.x, lags, neighbours, k, vectors, [q], split.threshold)
    return np.clip(np.einsum("oqk,ok->oq", weights, futures), *limits)
