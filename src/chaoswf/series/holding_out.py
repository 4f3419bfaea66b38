"""How much of a measured series to predict, and how far ahead, when nobody has said."""

import numpy as np

from chaoswf.arrays import Floats

_MOST_ORIGINS, _LONGEST_HORIZON, _FEWEST_POINTS = 5000, 50, 100


def default_split(
    x: Floats, test: int | None = None, horizon: int | None = None
) -> tuple[int, int]:
    """`test` and `horizon`; where None, a quarter of `x` and a tenth of that, within limits."""
    if test is None:
        present = np.flatnonzero(~np.isnan(x))
        if len(present) < _FEWEST_POINTS:
            raise ValueError(
                f"the series has {len(present)} values; at least {_FEWEST_POINTS} are needed"
            )
        # Counted in values, so that a gap at the end cannot swallow the test part.
        origins = min(len(present) // 4, max(_MOST_ORIGINS, 10 * (horizon or 0)))
        origins = max(origins, min(2 * (horizon or 0), len(present) // 2))
        test = len(x) - int(present[-origins])
        if horizon is not None and 2 * horizon >= len(x) - 1:
            raise ValueError(f"the series has {len(x):,} points, too few for horizon {horizon:,}")
    if horizon is None:
        horizon = min(max(int(np.count_nonzero(~np.isnan(x[-test:]))) // 10, 2), _LONGEST_HORIZON)
    return test, horizon
