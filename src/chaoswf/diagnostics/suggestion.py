"""A sweep's grid, suggested by a series' delay and dimension."""

from math import ceil

from numpy.typing import ArrayLike

from chaoswf.diagnostics.observations import standardise
from chaoswf.diagnostics.reconstruction import reconstruct
from chaoswf.series.checks import as_series

_DELAY_FACTORS = (0.25, 0.5, 0.75, 1, 1.5)
_LARGEST_M = 12
_KS = (4, 8, 16, 32)


def suggest_grid(training: ArrayLike) -> dict[str, list[int]]:
    """Rising values of `m`, `tau`, `k` and `q` around the textbook embedding of `training`.

    Give it the training part alone, or the test part would have a say in what is tried.
    Forecasts often want more coordinates, closer together, than the textbook's, so the grid leans
    that way. Its largest window is at most a quarter of the series.
    """
    series = standardise(as_series(training))
    textbook = reconstruct(series)
    longest = len(series.values) // 4
    largest_m = min(max(6, 2 * textbook.m + 2), _LARGEST_M)
    delays = (
        {1, 2, 3} if textbook.tau <= 2 else {1, *(ceil(f * textbook.tau) for f in _DELAY_FACTORS)}
    )
    return {
        "m": list(range(min(2, textbook.m), largest_m + 1)),
        "tau": sorted({min(tau, longest // (largest_m - 1)) for tau in delays}),
        "k": [k for k in _KS if k <= series.count // 8],
        "q": [0, min(textbook.m, 3)],
    }
