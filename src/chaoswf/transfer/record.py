"""An output and its input, made ready for fitting."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from chaoswf.arrays import Floats
from chaoswf.transfer.gaps import Bridge

POINTS_PER_PARAMETER = 3


class PoorRecord(ValueError):
    """The record is too short or too still to fit these structures to."""


class Structure(NamedTuple):
    na: int
    nb: int
    delay: int

    @property
    def size(self) -> int:
        return self.na + self.nb

    @property
    def input_lags(self) -> range:
        return range(self.delay, self.delay + self.nb)

    @property
    def names(self) -> list[str]:
        return [f"a{i + 1}" for i in range(self.na)] + [f"b{i}" for i in range(self.nb)]


def require_movement(y: Floats, u: Floats) -> None:
    for name, x in {"the output y": y, "the input u": u}.items():
        if len(values := x[~np.isnan(x)]) == 0 or values.min() == values.max():
            raise PoorRecord(f"{name} is constant or missing wherever it can be used")


class Record:
    """Both series, centred and scaled, and the times at which every structure is scored.

    A time is scored if its output is known, and so is every input that some structure's B reads.
    """

    def __init__(self, y: Floats, u: Floats, structures: Sequence[Structure]) -> None:
        require_movement(y, u)
        self.y_mean, self.y_scale = float(np.nanmean(y)), float(np.nanstd(y))
        self.bridge, self.u_scale = Bridge.of(u), float(np.nanstd(u))
        self.y = (y - self.y_mean) / self.y_scale
        self.u = (self.bridge.from_both_sides(u) - self.bridge.mean) / self.u_scale

        lags = {lag for structure in structures for lag in structure.input_lags}
        self.start = max(*lags, *(structure.na for structure in structures))
        self.scored = ~np.isnan(y)
        self.scored[: self.start] = False
        for lag in lags if self.start < len(y) else ():
            self.scored[lag:] &= ~np.isnan(u[: len(u) - lag])
        self.count = int(self.scored.sum())
        self._require_enough(max(structures, key=lambda s: s.size + s.na))
        require_movement(y[self.scored], u)
        self.y_variance = float(np.var(self.y[self.scored]))

    def units(self, structure: Structure) -> Floats:
        """The factors that take a and b from the scaled series to the original ones."""
        return np.repeat([1, self.y_scale / self.u_scale], [structure.na, structure.nb])

    def _require_enough(self, largest: Structure) -> None:
        needed = POINTS_PER_PARAMETER * (largest.size + largest.na + 1)
        if self.count < needed:
            raise PoorRecord(
                f"too few points: na={largest.na}, nb={largest.nb} needs {needed}; of the "
                f"{len(self.y)} given, the longest lag ({self.start}) and gaps leave {self.count}"
            )
