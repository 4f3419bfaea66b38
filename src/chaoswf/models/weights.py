"""The weights with which a local model sums its neighbours' futures.

With the neighbours' centred vectors `U S V'` and the centred query `z`, principal component
regression forecasts with `w = 1/k + U_q S_q^-1 V_q' z`. The weights do not depend on the horizon,
and one factorisation gives them for every q.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from chaoswf.arrays import Floats, Integers, aligned
from chaoswf.compiled import bare_kernel, step
from chaoswf.lanes import LANES, bits, load, spread, sqrt, store, where
from chaoswf.models.factorisation import orthogonalise, reflect, triangulate

# A direction adds nothing if its singular value is at most this, times the largest training value.
RANK_TOLERANCE = 1e-12


class _Batch(NamedTuple):
    """Room for sixteen regressions. The last axis of every array is the lane."""

    share: Floats  # (k): each neighbour's importance, summing to 1
    root: Floats  # (k): the factor on its row
    tall: Floats  # (m, k): the centred vectors, and then the reflections of their QR factorisation
    square: Floats  # (m, min(m, k) + 1): the triangular factor, above the query
    diagonal: Floats
    squares: Floats  # the singular values' squares
    order: Floats  # each singular value's place among them, from 0
    angles: Floats
    weights: Floats  # (k)


def regression_weights(
    vectors: Floats,
    queries: Floats,
    qs: Sequence[int],
    threshold: float,
    *,
    ridge: float = 0.0,
    importance: Floats | None = None,
) -> Floats:
    """Weights (query, q, neighbour) that sum to 1, from vectors (query, neighbour, feature).

    Singular values up to `threshold` are dropped. `ridge` is added to the squares of the others.
    `importance` (query, neighbour) makes the fit a weighted one; only its ratios matter.
    """
    count, k, m = vectors.shape
    if queries.shape != (count, m) or (importance is not None and importance.shape != (count, k)):
        raise ValueError("vectors, queries and importance must agree in shape")
    # Squares of squares are formed, so the kernel needs values near 1.
    size = max(np.fmax.reduce(vectors, None, initial=0), -np.fmin.reduce(vectors, None, initial=0))
    size = 2.0 ** np.frexp(size)[1]
    starts = np.arange(count * k).reshape(count, k) * m
    return delay_weights(
        vectors.ravel() / size, -np.arange(m), starts, k, queries / size, qs,
        threshold / size, ridge / size**2, importance,
    )  # fmt: skip


def delay_weights(
    x: Floats,
    lags: Integers,
    neighbours: Integers,
    k: int,
    queries: Floats,
    qs: Sequence[int],
    threshold: float,
    ridge: float = 0.0,
    importance: Floats | None = None,
) -> Floats:
    """`regression_weights` for the vectors `x[t - lags]` at the first k times of each row."""
    m = len(lags)
    size = min(m, k)
    shapes = [(k,), (k,), (m, k), (m, size + 1), (size,), (size,), (size,), (2 * size,), (k,)]
    batch = _Batch(*(aligned((*shape, LANES)) for shape in shapes))
    weights = np.empty((len(neighbours), len(qs), k))
    _solve(
        x, lags, neighbours, np.require(queries, float, ["C", "W"]), np.array(qs, np.int64),
        float(threshold), float(ridge),
        np.ones((1, k)) if importance is None else np.require(importance, float, ["C", "W"]),
        batch, weights,
    )  # fmt: skip
    return weights


@bare_kernel
def _solve(
    x: Floats,
    lags: Integers,
    neighbours: Integers,
    queries: Floats,
    qs: Integers,
    threshold: float,
    ridge: float,
    importance: Floats,
    batch: _Batch,
    weights: Floats,
) -> None:
    for first in range(0, len(neighbours), LANES):
        _gather(x, lags, neighbours, queries, importance, first, batch)
        _centre(batch)
        _factorise(batch, threshold)
        for i in range(len(qs)):
            _combine(batch, qs[i], threshold, ridge)
            for lane in range(min(LANES, len(neighbours) - first)):
                for j in range(weights.shape[2]):
                    weights[np.uint64(first + lane), i, j] = batch.weights[j, lane]


@step
def _gather(
    x: Floats,
    lags: Integers,
    neighbours: Integers,
    queries: Floats,
    importance: Floats,
    first: int,
    batch: _Batch,
) -> None:
    """Lanes past the last regression repeat it."""
    m, k = batch.tall.shape[:2]
    for j in range(k):
        for lane in range(LANES):
            row = np.uint64(min(first + lane, len(neighbours) - 1))
            batch.share[j, lane] = importance[min(row, np.uint64(len(importance) - 1)), j]
            time = neighbours[row, j]
            for c in range(m):
                batch.tall[c, j, lane] = x[np.uint64(time - lags[c])]
    for lane in range(LANES):
        for c in range(m):
            batch.square[c, -1, lane] = queries[
                np.uint64(min(first + lane, len(neighbours) - 1)), c
            ]


@step
def _centre(batch: _Batch) -> None:
    m, k = batch.tall.shape[:2]
    total = spread(0.0)
    for j in range(k):
        total += load(batch.share, j * LANES)
    for j in range(k):
        share = load(batch.share, j * LANES) / total
        store(batch.share, j * LANES, share)
        store(batch.root, j * LANES, sqrt(share * k))
    for c in range(m):
        # Taking one neighbour off first keeps the mean's rounding as small as their spread.
        column, mean = c * k * LANES, spread(0.0)
        nearest = load(batch.tall, column)
        for j in range(k):
            mean += (load(batch.tall, column + j * LANES) - nearest) * load(batch.share, j * LANES)
        for j in range(k):
            centred = load(batch.tall, column + j * LANES) - nearest - mean
            store(batch.tall, column + j * LANES, centred * load(batch.root, j * LANES))
        query = ((c + 1) * batch.square.shape[1] - 1) * LANES
        store(batch.square, query, load(batch.square, query) - nearest - mean)


@step
def _factorise(batch: _Batch, threshold: float) -> None:
    """Leave the columns of U S in `square`, above V'z; U lacks the reflections kept in `tall`."""
    m, k = batch.tall.shape[:2]
    size, square = min(m, k), batch.square
    apart = (size + 1) * LANES
    if k > m:
        triangulate(batch.tall, m, k, k * LANES, LANES, m, batch.diagonal)
    for c in range(m):
        for row in range(size):
            value = load(batch.tall, (c * k + row) * LANES)
            if k > m and row >= c:
                value = load(batch.diagonal, c * LANES) if row == c else spread(0.0)
            store(square, c * apart + row * LANES, value)
    # Reflecting the rows too makes a wide matrix square, and halves the rotations that follow.
    triangulate(square, size + 1, m, LANES, apart, size, batch.diagonal)
    for c in range(size):
        for row in range(c):
            store(square, c * apart + row * LANES, spread(0.0))
        store(square, c * apart + c * LANES, load(batch.diagonal, c * LANES))
    orthogonalise(square, size, (1e-3 * threshold) ** 2, batch.squares, batch.angles)
    for c in range(size):
        own, place = load(batch.squares, c * LANES), spread(0.0)
        for rival in range(size):
            other = load(batch.squares, rival * LANES)
            place = where(other >= own if rival < c else other > own, place + 1, place)
        store(batch.order, c * LANES, place)


@step
def _combine(batch: _Batch, q: int, threshold: float, ridge: float) -> None:
    """The weights from the first q directions."""
    m, k = batch.tall.shape[:2]
    size, weights = min(m, k), batch.weights
    for j in range(k):
        store(weights, j * LANES, spread(0.0))
    for c in range(size):
        column, square = c * (size + 1) * LANES, load(batch.squares, c * LANES)
        kept = (load(batch.order, c * LANES) < q) & (square > threshold * threshold)
        if bits(kept):
            factor = where(kept, load(batch.square, column + size * LANES) / (square + ridge), 0)
            for j in range(size):
                term = factor * load(batch.square, column + j * LANES)
                store(weights, j * LANES, load(weights, j * LANES) + term)
    if k > m and q > 0:
        for c in range(m - 1, -1, -1):
            reflect(batch.tall, c * (k + 1) * LANES, weights, c * LANES, k - c, LANES)
    # In exact arithmetic the shortfall is 1. Rounding leaves more, which the offset would multiply.
    shortfall = spread(1.0)
    for j in range(k):
        shortfall -= load(weights, j * LANES) * load(batch.root, j * LANES)
    for j in range(k):
        weight = load(weights, j * LANES) * load(batch.root, j * LANES)
        store(weights, j * LANES, weight + shortfall * load(batch.share, j * LANES))
