"""Direct prediction for cells that share one search."""

from collections.abc import Iterator, Mapping

import numpy as np

from chaoswf.models.weights import delay_weights
from chaoswf.neighbours.embedding import complete_times, delay_vectors
from chaoswf.neighbours.search import Search
from chaoswf.sweeps.errors import Neighbourhoods, Totals, add_errors, batches
from chaoswf.sweeps.gaps import neighbourhoods_around_gaps
from chaoswf.sweeps.sharing import Family
from chaoswf.sweeps.split import Split


def add_direct_errors(
    split: Split,
    family: Family,
    library: Search,
    origins: range,
    totals: Mapping[tuple[int, int], Totals],
) -> None:
    """Add the errors from these origins to the totals of each (m, k)."""
    find = _neighbourhoods_with_gaps if split.has_gaps else _neighbourhoods
    for m, k, rows in find(split, family, library, origins):
        qs, lags = family.qs[m, k], family.lags[:m]
        if qs == [0]:
            add_errors(split, rows, np.full((1, 1, k), 1 / k), totals[m, k])
            continue
        for batch in batches(len(rows.origins), len(qs) * k):
            some = Neighbourhoods(*(array[batch] for array in rows))
            queries = delay_vectors(split.x, some.origins, lags)
            weights = delay_weights(split.x, lags, some.neighbours, k, queries, qs, split.threshold)
            add_errors(split, some, weights, totals[m, k])


def _neighbourhoods(
    split: Split, family: Family, library: Search, origins: range
) -> Iterator[tuple[int, int, Neighbourhoods]]:
    """One search at the largest k serves every m and k."""
    dimensions, largest = family.dimensions, family.largest_k
    for batch in batches(len(origins), len(dimensions) * largest + len(family.lags)):
        times = np.arange(origins[batch].start, origins[batch].stop)
        vectors = delay_vectors(split.x, times, family.lags)
        found = dict(
            zip(
                dimensions,
                library.nearest_by_dimension(vectors, largest, dimensions)[0],
                strict=True,
            )
        )
        spans = split.spans(times)
        for m, k in family.qs:
            yield m, k, Neighbourhoods(times, spans, found[m])


def _neighbourhoods_with_gaps(
    split: Split, family: Family, library: Search, origins: range
) -> Iterator[tuple[int, int, Neighbourhoods]]:
    for m, k in family.qs:
        times = complete_times(split.x, family.lags[:m], origins.start, origins.stop)
        for rows in neighbourhoods_around_gaps(split, library, family.lags, m, k, times):
            yield m, k, rows
