"""A series between its samples. A smooth flow passed through those states too."""

import numpy as np

from chaoswf.arrays import Floats

# Interpolation reads this many samples on each side.
_REACH = 6


def shifted(x: Floats, fraction: float) -> Floats:
    """The series `6 - fraction` samples earlier, by a polynomial through twelve samples.

    The delay makes each value depend on no later sample. It is NaN where one of the twelve is.
    """
    nodes = np.arange(1 - _REACH, _REACH + 1)
    weights = [np.prod([(fraction - b) / (a - b) for b in nodes if b != a]) for a in nodes]
    return np.correlate(np.pad(x, (len(nodes) - 1, 0), constant_values=np.nan), weights, "valid")
