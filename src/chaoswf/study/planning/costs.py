"""Rough costs of scoring cells, which balance the shards and size a cluster's requests."""

from collections.abc import Sequence
from math import sqrt

from chaoswf.study.settings.sweeps import Variant
from chaoswf.sweeps.cells import Cell

# Milliseconds on one core, for 20,000 points, 5,000 origins and 200 horizons. They were fitted to
# the shipped studies, most of whose sweeps they predict to within a factor of two.
_SEARCH_PER_COORDINATE = 0.5  # At k = 16.
_SVD_PER_OPERATION = 0.0027  # It takes k m min(k, m) of them.
_FORECASTS_PER_NEIGHBOUR = 0.04


def seconds_to_score(
    cells: Sequence[Cell], variant: Variant, length: int, test: int, horizon: int
) -> float:
    """One realisation's cells, on one core."""
    if variant.strategy == "iterated":  # Each cell goes its own way, and searches at every step.
        work = horizon * sum(_searches_and_svds([cell], length) for cell in cells)
    else:
        work = _searches_and_svds(cells, length)
    forecasts = _FORECASTS_PER_NEIGHBOUR * sum(cell.k for cell in cells) * horizon / 200
    return (work + forecasts) * test / 5000 / 1000


def _searches_and_svds(cells: Sequence[Cell], length: int) -> float:
    """Cells of one (m, tau) share a search at their largest k, and those of one k an SVD too."""
    largest_k = {(m, tau): k for m, tau, k, _ in sorted(cells)}
    coordinates = sum(m * sqrt(k / 16 * length / 20_000) for (m, _), k in largest_k.items())
    fits = {(m, tau, k) for m, tau, k, q in cells if q}
    operations = sum(k * m * min(k, m) for m, _, k in fits)
    return _SEARCH_PER_COORDINATE * coordinates + _SVD_PER_OPERATION * operations


def megabytes_to_hold(values: float, copies: int) -> int:
    """The memory of a job that holds so many floats so many times, beside Python and numba."""
    return round(800 + values * copies * 8e-6)


def minutes_to_allow(seconds: float) -> int:
    """A time limit with room for a slow node, and for one that must compile the kernels again."""
    return round(10 + 5 * seconds / 60)
