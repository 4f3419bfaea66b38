"""Choosing a few of many: spread over time, or over the space of states."""

import numpy as np

from chaoswf.arrays import Floats, Integers


def thinned(count: int, limit: int) -> Integers:
    """At most `limit` of `count` positions, rising, at steps that fall in with no period."""
    if count <= limit:
        return np.arange(count)
    edges = np.linspace(0, count, limit + 1).astype(np.int64)
    golden = np.arange(limit) * (np.sqrt(5) - 1) / 2 % 1
    return edges[:-1] + (golden * np.diff(edges)).astype(np.int64)


def spread_out(vectors: Floats, count: int) -> Integers:
    """Up to `count` distinct rows: the last, then each the farthest from those chosen.

    Rare states get centres of their own, which an even sample would not give them.
    """
    halves = np.einsum("ij,ij->i", vectors, vectors) / 2
    columns = np.ascontiguousarray(vectors.T)
    nearest = np.full(len(vectors), np.inf)
    chosen = [len(vectors) - 1]
    while len(chosen) < count:
        last = chosen[-1]
        np.minimum(nearest, halves + (halves[last] - vectors[last] @ columns), out=nearest)
        farthest = int(nearest.argmax())
        if nearest[farthest] <= 1e-14 * halves[farthest]:
            break
        chosen.append(farthest)
    return np.array(chosen)
