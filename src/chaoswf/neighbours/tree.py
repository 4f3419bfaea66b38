"""Exact nearest neighbours among the delay vectors of a series."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from chaoswf.arrays import Floats, Integers
from chaoswf.compiled import bare_kernel, step
from chaoswf.lanes import LANES
from chaoswf.neighbours.boxes import Tree, build_tree
from chaoswf.neighbours.frontier import (
    UNBOUNDED,
    Frontier,
    bound_kth,
    collect,
    empty_frontier,
    extend,
    nearest_closed,
    open_root,
    open_within,
)
from chaoswf.neighbours.ranking import Metric, Shortlist, empty_shortlist, rank

_FLOAT32_ROUNDING = 2.0**-24
# Beyond this a query's squares would overflow float32. All points then pass to the exact ranking.
_FARTHEST = 1e15


class Library:
    """The delay vectors `scales * x[t - lags]`, for each `t` of `times`, ready to be searched.

    A vector that touches a gap, or reaches back before the series, is no neighbour in the
    dimensions that include that coordinate. A library can be searched by several threads at once.
    """

    def __init__(
        self, x: Floats, lags: Integers, times: Integers, scales: Floats | None = None
    ) -> None:
        x, lags = np.require(x, float, ["C", "W"]), np.array(lags, np.int64)
        scales = np.ones(len(lags)) if scales is None else np.asarray(scales, float)
        if len(times) == 0 or np.min(times) < 0 or np.max(times) >= len(x) or lags.min() < 0:
            raise ValueError("a library needs times within the series, and lags of zero or more")
        if scales.shape != lags.shape or not (scales > 0).all():
            raise ValueError("scales must be positive, one for each lag")
        self._size = len(times)
        self._metric = Metric(x, lags, scales**2)
        # float32 is most precise near zero, so the tree sees the series centred and at most 1.
        sample = x[np.asarray(times)[:: len(times) // 64 + 1]]
        sample = np.sort(sample[~np.isnan(sample)])
        self._centre = float(sample[len(sample) // 2]) if len(sample) else 0.0
        size = max(np.fmax.reduce(x) - self._centre, self._centre - np.fmin.reduce(x)) or 1.0
        gains = np.maximum(scales / scales.max(), 1e-30)
        self._gains = gains / size
        self._tree = build_tree((x - self._centre) / size, lags, gains, times)

    def __len__(self) -> int:
        return self._size

    def nearest(
        self, vectors: Floats, k: int, *, around: Integers | None = None, theiler: int = 0
    ) -> tuple[Integers, Floats]:
        """The times of each vector's k nearest neighbours, and their squared distances.

        The nearest comes first, and ties go to the earlier time. With `around`, a time for each
        vector, times at most `theiler` from it are left out. Where fewer than k remain, or the
        vector is not finite, the time is -1 and the distance infinite.
        """
        m = len(self._metric.lags)
        times, distances = self.nearest_by_dimension(
            vectors, k, [m], around=around, theiler=theiler
        )
        return times[0], distances[0]

    def nearest_by_dimension(
        self,
        vectors: Floats,
        k: int,
        dimensions: Sequence[int] | Integers,
        *,
        around: Integers | None = None,
        theiler: int = 0,
    ) -> tuple[Integers, Floats]:
        """`nearest` in the first m coordinates, for each rising m: arrays (m, vector, k).

        The tree suits the full dimension, and serves well down to about half of it.
        """
        vectors, rising = np.require(vectors, float, ["C", "W"]), np.array(dimensions, np.int64)
        m = len(self._metric.lags)
        if vectors.ndim != 2 or vectors.shape[1] != m:
            raise ValueError(f"expected vectors of {m} coordinates, not the shape {vectors.shape}")
        if k < 1 or (np.diff(rising, prepend=0) < 1).any() or rising[-1] > m:
            raise ValueError(f"k must be positive, and dimensions must rise within 1 to {m}")
        excluded = np.empty((len(vectors), 2), np.int64)
        excluded[:] = (0, -1) if around is None else np.add.outer(around, [-theiler, theiler])
        shape = (len(rising), len(vectors), k)
        times, distances = np.empty(shape, np.int64), np.empty(shape)
        survivors = np.empty(len(self._tree.times) + LANES, np.int32)
        _search(
            self._tree, self._metric, self._centre, self._gains, vectors, rising, excluded,
            empty_frontier(self._tree, k), survivors, empty_shortlist(k), times, distances,
        )  # fmt: skip
        return times, distances


@bare_kernel
def _search(
    tree: Tree,
    metric: Metric,
    centre: float,
    gains: Floats,
    vectors: Floats,
    dimensions: Integers,
    excluded: Integers,
    frontier: Frontier,
    survivors: Any,
    best: Shortlist,
    times: Integers,
    distances: Floats,
) -> None:
    k = times.shape[2]
    for i in range(len(vectors)):
        open_root(tree, frontier)
        leaves, nodes, depth, norm = 0, 1, 0, 0.0
        for d in range(len(dimensions)):
            m, kept = dimensions[d], 0
            norm += _place_query(frontier, vectors[i], centre, gains, depth, m)
            if norm < np.inf:
                extend(tree, frontier, leaves, nodes, depth, m)
                leaves, nodes, limit = _narrow(
                    tree, frontier, leaves, nodes, m, k, norm, (excluded[i, 0], excluded[i, 1])
                )
                found = collect(tree, frontier, leaves, limit, survivors)
                kept = rank(metric, vectors[i], m, survivors, found, k, best)
            for j in range(kept):
                times[d, i, j], distances[d, i, j] = best.times[0, j], best.distances[0, j]
            for j in range(kept, k):
                times[d, i, j], distances[d, i, j] = -1, np.inf
            depth = m


@step
def _place_query(
    frontier: Frontier, vector: Floats, centre: float, gains: Floats, start: int, stop: int
) -> float:
    """Copy coordinates into the tree's units. Returns their squared norm; NaN if one is missing."""
    norm = 0.0
    for c in range(start, stop):
        value = min(max((vector[c] - centre) * gains[c], -_FARTHEST), _FARTHEST)
        frontier.query[c] = value
        norm += value * value + 0.0 * vector[c]
    return norm


@step
def _narrow(
    tree: Tree,
    frontier: Frontier,
    leaves: int,
    nodes: int,
    m: int,
    k: int,
    norm: float,
    excluded: Any,
) -> tuple[int, int, Any]:
    """Open boxes until none can hold a neighbour, and find a limit that every neighbour meets."""
    kth, opened, cautious = UNBOUNDED, 0, True
    while True:
        if leaves > opened:
            kth = bound_kth(frontier, leaves, k, kth)
        limit, nearest = _allow_for_rounding(kth, m, norm), nearest_closed(frontier, nodes)
        if nearest > limit:
            return leaves, nodes, limit
        # A first bound is loose, so the nearest boxes get the chance to tighten it.
        reach = limit
        if kth == UNBOUNDED:
            reach = np.float32(1.5) * nearest
        elif cautious:
            reach, cautious = np.float32(0.3) * limit, False
        opened = leaves
        leaves, nodes = open_within(tree, frontier, leaves, nodes, m, reach, excluded)


@step
def _allow_for_rounding(kth: Any, m: int, norm: float) -> Any:
    """The most that a true neighbour's distance can be in float32, if k points are within `kth`.

    Rounding moves a point near the query by a few parts in 2**24 of its norm, and a sum of m
    squares by as many parts of itself. Both act twice: on the k points, and on the neighbour.
    """
    moved = 10 * _FLOAT32_ROUNDING * np.sqrt(norm) + 1e-18
    radius = (np.sqrt(np.float64(kth)) + moved) * (1 + (m + 16) * _FLOAT32_ROUNDING)
    return np.float32(min(radius * radius, UNBOUNDED))
