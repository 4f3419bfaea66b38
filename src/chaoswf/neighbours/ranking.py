"""Choosing the k nearest of a few candidates: in double precision, ties to the earlier time."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from chaoswf.arrays import Floats, Integers, aligned
from chaoswf.compiled import step, unfused_step
from chaoswf.lanes import LANES, load, spread, store, where

# Counting takes quadratic time, but is the quicker sort up to about this many candidates.
_MOST_TO_COUNT = 512


class Metric(NamedTuple):
    """The squared distance of time t from a query is `sum(weights * (x[t - lags] - query)**2)`."""

    x: Floats
    lags: Integers
    weights: Floats


class Shortlist(NamedTuple):
    """Candidates, in two rows: the second holds them unsorted, the first sorted."""

    times: NDArray[np.int32]
    distances: Floats
    ranks: NDArray[np.int32]


def empty_shortlist(k: int) -> Shortlist:
    size = (2 * k // LANES + 3) * LANES
    return Shortlist(aligned((2, size), np.int32), aligned((2, size)), aligned(size, np.int32))


@step
def rank(
    metric: Metric, query: Any, m: int, candidates: Any, found: int, k: int, best: Shortlist
) -> int:
    """Sort the nearest candidates into the shortlist's first row, and say how many there are."""
    room = len(best.ranks) - LANES
    kept = done = 0
    while done < found:
        # More than one round is rare: it takes many ties.
        batch = min(found - done, room - kept)
        for i in range(kept):
            best.times[1, i], best.distances[1, i] = best.times[0, i], best.distances[0, i]
        _measure(metric, query, m, candidates, done, batch, best, kept)
        listed = _drop_losers(best, kept, batch) if kept == k else kept + batch
        if listed <= _MOST_TO_COUNT:
            _sort_by_counting(best, listed)
        else:
            _sort_by_insertion(best, listed)
        kept, done = min(k, listed), done + batch
    return kept


@unfused_step
def _measure(
    metric: Metric,
    query: Any,
    m: int,
    candidates: Any,
    start: int,
    batch: int,
    best: Shortlist,
    at: int,
) -> None:
    """Exact distances, four at a time so that the sums do not wait for one another.

    Fused, a² + b² would differ from b² + a², and such a tie could go to the later time.
    """
    x, last = metric.x, start + batch - 1
    for i in range(start, start + batch, 4):
        t0, t1 = candidates[np.uint64(i)], candidates[np.uint64(min(i + 1, last))]
        t2, t3 = candidates[np.uint64(min(i + 2, last))], candidates[np.uint64(min(i + 3, last))]
        d0 = d1 = d2 = d3 = 0.0
        for c in range(np.uint64(m)):
            lag, value, weight = metric.lags[c], query[c], metric.weights[c]
            g0, g1 = x[np.uint64(t0 - lag)] - value, x[np.uint64(t1 - lag)] - value
            g2, g3 = x[np.uint64(t2 - lag)] - value, x[np.uint64(t3 - lag)] - value
            d0, d1 = d0 + weight * g0 * g0, d1 + weight * g1 * g1
            d2, d3 = d2 + weight * g2 * g2, d3 + weight * g3 * g3
        place = at + i - start
        _put(best, 1, place, t0, d0)
        _put(best, 1, place + 1, t1, d1)
        _put(best, 1, place + 2, t2, d2)
        _put(best, 1, place + 3, t3, d3)


@step
def _put(best: Shortlist, row: int, place: int, time: int, distance: float) -> None:
    best.times[row, np.uint64(place)], best.distances[row, np.uint64(place)] = time, distance


@step
def _drop_losers(best: Shortlist, k: int, batch: int) -> int:
    """Keep only the new candidates that beat the k-th so far."""
    latest, farthest = best.times[0, k - 1], best.distances[0, k - 1]
    listed = k
    for i in range(np.uint64(k), np.uint64(k + batch)):
        time, distance = best.times[1, i], best.distances[1, i]
        _put(best, 1, listed, time, distance)
        listed += (distance < farthest) | ((distance == farthest) & (time < latest))
    return listed


@step
def _sort_by_counting(best: Shortlist, listed: int) -> None:
    """A candidate's place is the number that come before it; counting them takes no branch."""
    unsorted = len(best.ranks)
    for block in range(0, listed, LANES):
        times, distances = (
            load(best.times, unsorted + block),
            load(best.distances, unsorted + block),
        )
        ranks = spread(np.int32(0))
        for i in range(np.uint64(listed)):
            time, distance = best.times[1, i], best.distances[1, i]
            beaten = (distances > distance) | ((distances == distance) & (times > time))
            ranks = where(beaten, ranks + 1, ranks)
        store(best.ranks, block, ranks)
    for i in range(np.uint64(listed)):
        _put(best, 0, best.ranks[i], best.times[1, i], best.distances[1, i])


@step
def _sort_by_insertion(best: Shortlist, listed: int) -> None:
    """Shell's sort, which needs no room of its own."""
    for i in range(listed):
        _put(best, 0, i, best.times[1, i], best.distances[1, i])
    stride = listed
    while stride > 1:
        stride = max(stride * 5 // 11, 1)
        for i in range(stride, listed):
            distance, time, place = best.distances[0, i], best.times[0, i], i
            while place >= stride:
                before = best.distances[0, place - stride], best.times[0, place - stride]
                if before < (distance, time):
                    break
                _put(best, 0, place, before[1], before[0])
                place -= stride
            _put(best, 0, place, time, distance)
