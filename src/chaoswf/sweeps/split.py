"""A series divided into its training and test parts, ready to be scored."""

from dataclasses import dataclass

import numpy as np

from chaoswf.arrays import Booleans, Floats, Integers
from chaoswf.lanes import LANES
from chaoswf.models.weights import RANK_TOLERANCE
from chaoswf.series.checks import require_variation
from chaoswf.series.units import Units
from chaoswf.sweeps.cells import check_split


@dataclass(frozen=True)
class Split:
    """`x` is in working units. It and `percent` run on in NaN, so that any future can be read."""

    x: Floats
    percent: Floats  # turns an error in working units into a percentage of the true value
    units: Units
    length: int
    training: int
    horizon: int
    blocks: int
    variance: float
    threshold: float
    has_gaps: bool
    has_future: Booleans  # whether the values at every horizon after a time exist

    @classmethod
    def of(cls, x: Floats, test: int, horizon: int, blocks: int = 1) -> "Split":
        check_split(len(x), test, horizon)
        require_variation(x)
        if blocks > test - horizon:
            raise ValueError(f"{blocks} blocks need test to exceed horizon by at least {blocks}")
        training = len(x) - test
        if np.isnan(x[:training]).all():
            raise ValueError(f"the first {training} points, which are for training, are all gaps")
        units, beyond = Units.of(x), np.full(horizon + LANES, np.nan)
        working = units.working(x)
        percent = np.divide(100 * units.size, x, out=np.full(len(x), np.nan), where=x != 0)
        gaps_so_far = np.cumsum(np.isnan(x))
        return cls(
            x=np.concatenate([working, beyond]),
            percent=np.concatenate([percent, beyond]),
            units=units,
            length=len(x),
            training=training,
            horizon=horizon,
            blocks=blocks,
            variance=float(working[~np.isnan(x)].var()),
            threshold=float(RANK_TOLERANCE * np.nanmax(np.abs(x[:training])) / units.size),
            has_gaps=bool(gaps_so_far[-1]),
            has_future=gaps_so_far[horizon:] == gaps_so_far[:-horizon],
        )

    @property
    def origins(self) -> range:
        return range(self.training, self.length - 1)

    @property
    def library_stop(self) -> int:
        """No earlier time has a future that reaches the test part."""
        return self.training - self.horizon

    def spans(self, origins: Integers) -> Integers:
        """For each origin, 0 and the last horizon that stays within the series."""
        spans = np.zeros((len(origins), 2), np.int64)
        spans[:, 1] = np.minimum(self.horizon, self.length - 1 - origins)
        return spans

    def block_of(self, origins: Integers) -> Integers:
        """Blocks share out the origins that have every horizon; the last takes the rest too."""
        whole = self.length - self.training - self.horizon
        return np.minimum((origins - self.training) * self.blocks // whole, self.blocks - 1)
