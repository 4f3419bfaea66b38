"""The units in which local models work."""

from typing import NamedTuple

import numpy as np

from chaoswf.arrays import Floats
from chaoswf.series.quantisation import grid_step


class Units(NamedTuple):
    """`x = centre + size * working`, with working values near 1.

    A quantised series becomes whole steps, times a power of two. Its distances are then exact, so
    that ties stay ties whatever its units and offset.
    """

    centre: float
    size: float
    step: float

    @classmethod
    def of(cls, x: Floats) -> "Units":
        present, step = x[~np.isnan(x)], grid_step(x)
        centre = float(np.partition(present, len(present) // 2)[len(present) // 2])
        unit = step or 1.0
        return cls(centre, unit * 2.0 ** np.frexp(np.abs(present - centre).max() / unit)[1], step)

    def working(self, x: Floats) -> Floats:
        """Values that are off the grid, as later ones may be, stay where they are."""
        if not self.step:
            return (x - self.centre) / self.size
        steps = (x - self.centre) / self.step
        whole = np.rint(steps)
        return np.where(np.abs(steps - whole) < 0.1, whole, steps) * (self.step / self.size)
