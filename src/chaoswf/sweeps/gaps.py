"""Neighbourhoods in a series with gaps: each horizon takes the k nearest whose future exists."""

from collections.abc import Iterator

import numpy as np

from chaoswf.arrays import Booleans, Floats, Integers
from chaoswf.compiled import bare_kernel
from chaoswf.neighbours.embedding import complete_times, delay_vectors
from chaoswf.neighbours.repeats import without_surplus_repeats
from chaoswf.neighbours.search import Search
from chaoswf.neighbours.tree import Library
from chaoswf.sweeps.errors import Neighbourhoods
from chaoswf.sweeps.split import Split

_BUFFER_SIZE = 1 << 20


def neighbourhoods_around_gaps(
    split: Split, library: Search, lags: Integers, m: int, k: int, origins: Integers
) -> Iterator[Neighbourhoods]:
    """Rows for these origins. One that runs out of candidates is searched again for more."""
    fewest = k + max(k // 2, 8)
    for candidates in (fewest, 4 * fewest, 16 * fewest):
        if len(origins) == 0:
            return
        short = []
        for part in np.array_split(origins, -(-len(origins) * candidates // _BUFFER_SIZE)):
            vectors = delay_vectors(split.x, part, lags)
            found = library.nearest_by_dimension(vectors, candidates, [m])[0][0]
            lacking = np.zeros(len(part), bool)
            yield from _rows(split, part, found, k, lacking)
            short.append(part[lacking])
        origins = np.concatenate(short)
    if len(origins):
        yield from _search_each_horizon(split, lags[:m], k, origins)


def _search_each_horizon(
    split: Split, lags: Integers, k: int, origins: Integers
) -> Iterator[Neighbourhoods]:
    """Where few times have some future, asking for ever more candidates would take them all."""
    x, times = split.x, complete_times(split.x, lags, stop=split.library_stop)
    present = ~np.isnan(x)
    for lead in range(1, split.horizon + 1):
        usable, scored = times[present[times + lead]], origins[present[origins + lead]]
        if len(usable) >= k and len(scored):
            library = Library(x, lags, without_surplus_repeats(x, lags, usable, k, present))
            found = library.nearest(delay_vectors(x, scored, lags), k)[0]
            yield Neighbourhoods(scored, np.tile([lead - 1, lead], (len(scored), 1)), found)


def _rows(
    split: Split, origins: Integers, found: Integers, k: int, lacking: Booleans
) -> Iterator[Neighbourhoods]:
    size = split.horizon + min(_BUFFER_SIZE // (8 * k), len(origins))
    done = 0
    while done < len(origins):
        rows = Neighbourhoods(
            *(np.empty(shape, np.int64) for shape in [size, (size, 2), (size, k)])
        )
        done, count = _divide_horizons(split.x, split.horizon, origins, found, done, rows, lacking)
        yield Neighbourhoods(*(array[:count] for array in rows))


@bare_kernel
def _divide_horizons(
    x: Floats,
    horizon: int,
    origins: Integers,
    found: Integers,
    first: int,
    rows: Neighbourhoods,
    lacking: Booleans,
) -> tuple[int, int]:
    """Write a row for each run of horizons with the same neighbours, while there is room.

    Returns the next origin to do and the number of rows.
    """
    k, count = rows.neighbours.shape[1], 0
    for i in range(first, len(origins)):
        if count + horizon > len(rows.origins):
            return i, count
        start = count
        for lead in range(1, horizon + 1):
            if np.isnan(x[origins[i] + lead]):
                continue
            chosen, unchanged = 0, count > start and rows.spans[count - 1, 1] == lead - 1
            for time in found[i]:
                if chosen == k or time < 0:
                    break
                if not np.isnan(x[time + lead]):
                    unchanged = unchanged and rows.neighbours[count - 1, chosen] == time
                    rows.neighbours[count, chosen] = time
                    chosen += 1
            if chosen < k and found[i, -1] >= 0:
                lacking[i], count = True, start
                break
            if chosen == k and unchanged:
                rows.spans[count - 1, 1] = lead
            elif chosen == k:
                rows.origins[count], rows.spans[count, 0], rows.spans[count, 1] = (
                    origins[i],
                    lead - 1,
                    lead,
                )
                count += 1
    return len(origins), count
