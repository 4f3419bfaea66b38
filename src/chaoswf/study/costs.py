"""Rough costs of scoring cells, which balance the shards and size a cluster's requests."""

from collections import Counter
from collections.abc import Iterable

from chaoswf.study.sweep_settings import Variant
from chaoswf.sweeps.cells import Cell

# The rates below are milliseconds on one core, for this many origins and horizons.
_ORIGINS, _HORIZONS = 5000, 200


def seconds_to_score(
    cells: Iterable[Cell], variant: Variant, length: int, test: int, horizon: int
) -> float:
    """One realisation's cells. Those of one (m, tau) share a search, and of one k an SVD too."""
    largest_k: dict[tuple[int, int], int] = {}
    fits = set()
    sums = 0.0
    for m, tau, k, q in cells:
        largest_k[m, tau] = max(k, largest_k.get((m, tau), 0))
        sums += (0.03 if q else 0.05) * k * horizon / _HORIZONS
        if q:
            fits.add((m, tau, k))
    per_tau = Counter(tau for _, tau in largest_k)
    searches = sum(
        2 * (max(k, 8) / 16) ** 0.5 * (1 + 2 / per_tau[tau]) for (_, tau), k in largest_k.items()
    )
    searches *= (2.5 if variant.noise else 1) * (length / 20_000) ** 0.5
    svds = sum(0.006 * min(m, k) ** 3 + 0.0006 * k * m * min(m, k) for m, _, k in fits)
    steps = horizon if variant.strategy == "iterated" else 1
    return ((searches + svds) * steps + sums) * test / _ORIGINS / 1000


def megabytes_to_hold(values: float, copies: int) -> int:
    """The memory of a job that holds so many floats so many times, beside Python and numba."""
    return round(800 + values * copies * 8e-6)


def minutes_to_allow(seconds: float) -> int:
    """A time limit with room for a slow node, and for one that must compile the kernels again."""
    return round(10 + 5 * seconds / 60)
