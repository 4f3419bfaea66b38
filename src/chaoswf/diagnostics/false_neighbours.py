"""False nearest neighbours (Kennel, Brown and Abarbanel), and the dimension that they suggest."""

from dataclasses import dataclass

import numpy as np

from chaoswf.arrays import Floats, Integers
from chaoswf.diagnostics.estimate import Estimate, refusal
from chaoswf.diagnostics.observations import (
    MAX_LIBRARY,
    Observations,
    library_of,
    padded_vectors,
    thinned,
)
from chaoswf.neighbours.embedding import even_lags

MAX_M = 12
# Dimensions that share a search: a tree serves down to about half of its own.
_GROUPS = ((1, 2), (3, 4, 5, 6), (7, 8, 9, 10, 11, 12))
_DISTANCE_RATIO = 15
_FEW_FALSE = 0.01
_DISTANT = 2  # standard deviations
_FEW_DISTANT = 0.05
_MAX_QUERIES = 3000
_MIN_PAIRS = 30
_MIN_DELAYS = 32


@dataclass(frozen=True, eq=False)
class FalseNeighbours:
    """Shares of the nearest neighbours, for m = 1 to 12; NaN where too few vectors exist.

    A neighbour is `false` if the values `tau` later differ by over 15 times its distance, which
    counts as at least the resolution. It is `distant` if they take the pair over 2 standard
    deviations apart: in noise few neighbours are false at a high m, but only since none is near.
    """

    false: Floats
    distant: Floats


def false_neighbours(series: Observations, tau: int, theiler: int) -> FalseNeighbours:
    x = series.values
    times = thinned(np.flatnonzero(~np.isnan(x[:-tau] + x[tau:])), MAX_LIBRARY)
    shares = np.full((2, MAX_M), np.nan)
    for dimensions in _GROUPS if len(times) >= _MIN_PAIRS else ():
        lags = even_lags(dimensions[-1], tau)
        queries = thinned(times, _MAX_QUERIES)
        found, squares = library_of(x, lags, times, 1, theiler).nearest_by_dimension(
            padded_vectors(x, queries, lags), 1, dimensions, around=queries, theiler=theiler
        )
        for m, nearest, square in zip(dimensions, found[..., 0], squares[..., 0], strict=True):
            shares[:, m - 1] = _shares(series, queries + tau, nearest + tau, square)
    return FalseNeighbours(*shares)


def embedding_dimension(shares: FalseNeighbours, resolution: float, delays: int) -> Estimate:
    """The first m with under 1 % of false neighbours, if under 5 % are distant there.

    The uncertainty is how far m moves if the 1 % is halved or doubled. `delays` is the length of
    the series in delays: over a few swings even a random walk is a simple curve.
    """
    if np.isnan(shares.false).all():
        return refusal("Too few delay vectors are complete and far enough apart in time.")
    if delays < _MIN_DELAYS:
        return refusal(
            f"Too short a record: it spans {delays} delays, and {_MIN_DELAYS} are needed."
        )
    if resolution * _DISTANCE_RATIO > 1:
        return refusal(
            f"The values lie on a grid of {resolution:.2g} standard deviations, "
            "too coarse to tell a false neighbour from a true one."
        )
    loose, usual, strict = (np.flatnonzero(shares.false < _FEW_FALSE * f) for f in (2, 1, 0.5))
    if usual.size == 0:
        return refusal(
            f"None found: {np.nanmin(shares.false):.1%} or more of neighbours are false at every m."
        )
    first = int(usual[0])
    if shares.distant[first] > _FEW_DISTANT:
        return refusal(
            f"None found: where few neighbours are false, {shares.distant[first]:.0%} are not near "
            "at all, as with noise, many dimensions or too few points."
        )
    return Estimate(first + 1, int(max(first - loose[0], strict[0] - first if strict.size else 1)))


def _shares(
    series: Observations, later: Integers, neighbours_later: Integers, squares: Floats
) -> tuple[float, float]:
    paired = np.isfinite(squares)
    if paired.sum() < _MIN_PAIRS:
        return np.nan, np.nan
    added = (series.values[later[paired]] - series.values[neighbours_later[paired]]) ** 2
    before = np.maximum(squares[paired], series.resolution**2)
    # The margin keeps a jump of exactly 15 steps on one side, whatever the rounding.
    false = added > _DISTANCE_RATIO**2 * before * (1 + 1e-9)
    return float(false.mean()), float(np.mean(before + added > _DISTANT**2))
