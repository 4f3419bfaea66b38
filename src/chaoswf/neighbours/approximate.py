"""Approximate nearest neighbours, by pynndescent, checked against the exact search."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np

from chaoswf.arrays import Floats, Integers
from chaoswf.neighbours.embedding import delay_vectors
from chaoswf.neighbours.tree import Library

_GRAPH_DEGREE = 30
_RECALL_SAMPLE = 500


class ApproximateLibrary:
    """A `Library` of complete vectors that may miss some neighbours, in its full dimension only."""

    def __init__(self, x: Floats, lags: Integers, times: Integers) -> None:
        self._x, self._lags, self._times = x, lags, times
        self._exact = Library(x, lags, times)
        self._graph = None
        if len(times) > _GRAPH_DEGREE:
            self._graph = _build_graph(delay_vectors(x.astype(np.float32), times, lags))

    def __len__(self) -> int:
        return len(self._times)

    def nearest_by_dimension(
        self, vectors: Floats, k: int, dimensions: Sequence[int]
    ) -> tuple[Integers, Floats]:
        if list(dimensions) != [len(self._lags)]:
            raise ValueError("an approximate search serves only the dimension it was built for")
        times, distances = self.nearest(vectors, k)
        return times[None], distances[None]

    def nearest(self, vectors: Floats, k: int) -> tuple[Integers, Floats]:
        """Where the graph gives no k distinct points, as it can among ties, the tree answers."""
        if self._graph is None or k >= len(self._times):
            return self._exact.nearest(vectors, k)
        found = np.sort(self._graph.query(vectors.astype(np.float32), k)[0], axis=1)
        outside = (found[:, 0] < 0) | (found[:, -1] >= len(self._times))
        faulty = outside | (np.diff(found, axis=1) == 0).any(axis=1)
        times = self._times[np.where(faulty[:, None], 0, found)]
        distances = np.zeros(times.shape)
        for lag, values in zip(self._lags, vectors.T, strict=True):
            distances += (self._x[times - lag] - values[:, None]) ** 2
        order = np.argsort(distances, axis=1, kind="stable")
        times, distances = np.take_along_axis(times, order, 1), np.sort(distances, axis=1)
        times[faulty], distances[faulty] = self._exact.nearest(vectors[faulty], k)
        return times, distances

    def recall(self, origins: Integers, k: int) -> float:
        """The share of found neighbours that are among the k nearest, for a sample of origins."""
        if len(origins) == 0:
            return np.nan
        vectors = delay_vectors(self._x, origins[:: -(-len(origins) // _RECALL_SAMPLE)], self._lags)
        kth = self._exact.nearest(vectors, k)[1][:, -1:]
        return float(np.mean(self.nearest(vectors, k)[1] <= kth * (1 + 1e-12)))


def _build_graph(vectors: Any) -> Any:
    try:
        from pynndescent import NNDescent
    except ModuleNotFoundError:
        raise ValueError(
            "approximate neighbours need pynndescent: install chaoswf's `approximate` extra"
        ) from None
    with warnings.catch_warnings():
        # It warns of points that found too few neighbours. Such answers are caught and replaced.
        warnings.filterwarnings("ignore", "Failed to correctly find n_neighbors")
        # One thread and a fixed seed, so that a cell's value does not depend on the machine.
        graph = NNDescent(vectors, n_neighbors=_GRAPH_DEGREE, random_state=0, n_jobs=1)
        graph.prepare()
    return graph
