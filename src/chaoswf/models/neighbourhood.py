"""A local model's step: find a state's neighbours, and weight what followed them."""

from dataclasses import dataclass

import numpy as np

from chaoswf.arrays import Booleans, Floats, Integers
from chaoswf.models.weights import RANK_TOLERANCE, regression_weights
from chaoswf.neighbours.embedding import delay_vectors
from chaoswf.neighbours.tree import Library
from chaoswf.series.units import Units

_ENTRIES_AT_ONCE = 2_000_000
# How many neighbours are fetched for each one kept, in turn, to find k separate passes.
_FETCHED_PER_PASS = (8, 64)
# With this many beyond twice k, gaps seldom leave too few neighbours and force another search.
_SPARE = 8


@dataclass(frozen=True)
class Rule:
    """How neighbours are chosen and weighted. `Local` explains the settings."""

    k: int
    q: int
    weighted: bool = False
    fade: float = 1.0
    separate: bool = False
    ridge: float = 0.0
    quadratic: bool = False


class Neighbourhoods:
    """Forecasts from the library `times` of the training series x, in its working `units`."""

    def __init__(self, x: Floats, lags: Integers, times: Integers, rule: Rule) -> None:
        self.x, self.lags, self.times, self.rule = x, lags, times, rule
        self.units = Units.of(x)
        self._x = self.units.working(x)
        self._threshold = RANK_TOLERANCE * float(np.nanmax(np.abs(x))) / self.units.size
        self._ridge = rule.ridge * float(np.nanvar(self._x))
        self._scales = np.geomspace(1, rule.fade, len(lags))
        self._library = Library(self._x, lags, times, self._scales)

    def ahead(self, histories: Floats, leads: Integers) -> Floats:
        """Direct forecasts (history, lead), from histories whose latest value comes last."""
        vectors, m = histories[:, -1 - self.lags], len(self.lags)
        width = len(leads) + (m * m if self.rule.quadratic else m) + _FETCHED_PER_PASS[-1]
        rows = max(1, _ENTRIES_AT_ONCE // (self.rule.k * width))
        parts = [self._ahead(vectors[i : i + rows], leads) for i in range(0, len(vectors), rows)]
        return np.concatenate(parts)

    def _ahead(self, vectors: Floats, leads: Integers) -> Floats:
        neighbours = self._neighbours(self._library, vectors, self.rule.k)
        forecasts = self._forecasts(vectors, *neighbours, leads)
        if not (rows := np.flatnonzero(np.isnan(forecasts).any(axis=1))).size:
            return forecasts
        # As in a sweep, the next nearest stands in for a neighbour whose future is a gap.
        spare = self._neighbours(self._library, vectors[rows], 2 * self.rule.k + _SPARE)
        for column in np.flatnonzero(np.isnan(forecasts).any(axis=0)):
            gappy = np.isnan(forecasts[rows, column])
            forecasts[rows[gappy], column] = self._around_gaps(
                vectors[rows[gappy]], spare[0][gappy], spare[1][gappy], leads[column : column + 1]
            )
        return forecasts

    def _around_gaps(
        self, vectors: Floats, times: Integers, distances: Floats, lead: Integers
    ) -> Floats:
        """Forecasts at one lead, from the first k of these candidates that have a future."""
        k, known = self.rule.k, ~np.isnan(self._x[times + lead])
        forecasts = self._forecasts(vectors, *_first(k, known, times, distances), lead)[:, 0]
        if (lacking := np.isnan(forecasts)).any():
            usable = self.times[~np.isnan(self._x[self.times + lead])]
            if not usable.size:  # Only the median is left to offer, which is 0 in working units.
                return np.nan_to_num(forecasts)
            library = Library(self._x, self.lags, usable, self._scales)
            neighbours = self._neighbours(library, vectors[lacking], k)
            forecasts[lacking] = self._forecasts(vectors[lacking], *neighbours, lead)[:, 0]
        return forecasts

    def _forecasts(
        self, vectors: Floats, times: Integers, distances: Floats, leads: Integers
    ) -> Floats:
        """(vector, lead); NaN where a neighbour's future is a gap."""
        importance = _biweights(distances) if self.rule.weighted else None
        weights = self._weights(*self._features(times, vectors), importance)
        return (weights[:, None, :] @ self._x[times[:, :, None] + leads])[:, 0]

    def _neighbours(self, library: Library, vectors: Floats, k: int) -> tuple[Integers, Floats]:
        """The times and squared distances of k neighbours, or of as many as there are."""
        if not self.rule.separate:
            return library.nearest(vectors, min(k, len(library)))
        for factor in _FETCHED_PER_PASS:
            times, distances = library.nearest(vectors, min(factor * k, len(library)))
            closest = _closest_of_their_pass(times)
            if closest.sum(axis=1).min() >= k:
                break
        return _first(k, closest, times, distances)

    def _features(self, times: Integers, queries: Floats) -> tuple[Floats, Floats]:
        vectors = delay_vectors(self._x, times.ravel(), self.lags).reshape(*times.shape, -1)
        if not self.rule.quadratic:
            return vectors * self._scales, queries * self._scales
        offsets = (vectors - queries[:, None]) * self._scales
        # Dividing the products by the neighbourhood's size gives them the units of the offsets.
        size = np.abs(offsets).max(axis=(1, 2), keepdims=True) + self._threshold + 1e-300
        i, j = np.triu_indices(len(self.lags))
        features = np.concatenate([offsets, offsets[:, :, i] * (offsets[:, :, j] / size)], axis=2)
        return features, np.zeros((len(times), features.shape[2]))

    def _weights(self, features: Floats, queries: Floats, importance: Floats | None) -> Floats:
        if self.rule.q == 0:
            shares = np.ones(features.shape[:2]) if importance is None else importance
            return shares / shares.sum(axis=1, keepdims=True)
        qs = [self.rule.q]
        return regression_weights(
            features, queries, qs, self._threshold, ridge=self._ridge, importance=importance
        )[:, 0]


def _first(
    k: int, preferred: Booleans, times: Integers, distances: Floats
) -> tuple[Integers, Floats]:
    """The first k preferred neighbours of each row, made up with others if there are too few."""
    kept = np.argsort(~preferred, axis=1, kind="stable")[:, :k]
    return np.take_along_axis(times, kept, 1), np.take_along_axis(distances, kept, 1)


def _biweights(squared_distances: Floats) -> Floats:
    """`(1 - d^2 / (1.1 d_max^2))^2`: the farthest neighbour keeps a little weight."""
    reach = 1.1 * squared_distances.max(axis=1, keepdims=True)
    return (1 - squared_distances / np.where(reach > 0, reach, 1)) ** 2


def _closest_of_their_pass(times: Integers) -> Booleans:
    """Which neighbours, listed nearest first, are nearer than the points just before and after."""
    ranks = np.argsort(times, axis=1)
    successive = np.diff(np.take_along_axis(times, ranks, 1), axis=1) == 1
    beaten = np.zeros(times.shape, bool)
    beaten[:, 1:] = successive & (ranks[:, :-1] < ranks[:, 1:])
    beaten[:, :-1] |= successive & (ranks[:, 1:] < ranks[:, :-1])
    closest = np.empty_like(beaten)
    np.put_along_axis(closest, ranks, ~beaten, 1)
    return closest
