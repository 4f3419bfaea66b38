"""`identify`: the search for a transfer function, on a caller's series."""

from typing import Any

from numpy.typing import ArrayLike

from chaoswf.arrays import Floats
from chaoswf.series.checks import as_series
from chaoswf.series.timeline import Timeline
from chaoswf.transfer.options import Search
from chaoswf.transfer.search import Ranking, rank


def identify(
    y: ArrayLike,
    u: ArrayLike,
    na: Any = Search.na,
    nb: Any = Search.nb,
    delay: Any = Search.delay,
    method: str = Search.method,
    *,
    forgetting: float = Search.forgetting,
    rainfall: str | None = None,
    temperature: ArrayLike | None = None,
    rank_by: str = Search.rank_by,
) -> Ranking:
    """Fit `y[t] = offset + B/A u[t - delay] + noise` in every structure, and rank the fits.

    `na` is the order of A and `nb` the number of coefficients in B; they and `delay` are each a
    number or several. All structures are scored on the same times. NaN, or a skipped time in
    y's index, marks a gap.

    `method` is "sriv", "iv" or "ls", or one of "recursive_sriv", "recursive_iv" and "rls", which
    give parameter paths and take a `forgetting` factor. `rainfall` puts a nonlinear stage first:
    "wetness", which uses `temperature` if it is given, or "flow". `rank_by` is "bic", "aic", "yic"
    or "r2".
    """
    search = Search(na, nb, delay, method, forgetting, rainfall, rank_by)
    timeline = Timeline.of(y, "y")

    def on_grid(other: ArrayLike, name: str) -> Floats:
        values = as_series(other, name)
        if len(values) != len(timeline.positions):
            raise ValueError(
                f"y has {len(timeline.positions):,} points and {name} has {len(values):,}; "
                "they must be the same length"
            )
        return timeline.aligned(other, name)

    warmth = None if temperature is None else on_grid(temperature, "temperature")
    return rank(search, timeline.values, on_grid(u, "u"), warmth)
