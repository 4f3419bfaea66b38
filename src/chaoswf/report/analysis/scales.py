"""The range of errors that a figure shows, which one diverged fit must not decide."""

import numpy as np

from chaoswf.arrays import Floats

# Twice the error of predicting the mean. How much worse a fit is than that is of no interest.
CEILING = 2.0
# A forecast with a larger error says little that the mean does not.
USEFUL = 0.9
# Errors below this are rounding, and zero has no place on a logarithmic scale.
FLOOR = 1e-12


def colour_range(errors: Floats) -> tuple[float, float]:
    """The ends of a map's logarithmic colour scale: from the least error to Tukey's upper fence."""
    known = np.maximum(errors[~np.isnan(errors)], FLOOR)
    if not known.size:
        return 1.0, CEILING
    low, first, third, high = np.quantile(known, [0, 0.25, 0.75, 1])
    top = min(high, third * (third / first) ** 1.5, max(CEILING, 2 * low))
    return float(low), float(max(top, 1.01 * low))
