"""Expected values for missing inputs, without which a simulation could not pass a gap."""

from dataclasses import dataclass

import numpy as np

from chaoswf.arrays import Floats
from chaoswf.series.gaps import last_known


@dataclass(frozen=True)
class Bridge:
    """Fills gaps as if the series were AR(1), so that a long gap relaxes to the mean."""

    mean: float
    correlation: float

    @classmethod
    def of(cls, x: Floats) -> "Bridge":
        mean = float(np.nanmean(x))
        pairs = (x[1:] - mean) * (x[:-1] - mean)
        pairs = pairs[~np.isnan(pairs)]
        variance = np.nanvar(x)
        correlation = pairs.mean() / variance if len(pairs) and variance > 0 else 0.0
        return cls(mean, float(np.clip(correlation, 0, 0.999)))

    def from_past(self, x: Floats) -> Floats:
        """Each missing value's expectation, given the last value before it."""
        if not np.isnan(x).any():
            return x
        value, weight = self._last_seen(x)
        return np.where(np.isnan(x), self.mean + weight * value, x)

    def from_both_sides(self, x: Floats) -> Floats:
        """Each missing value's expectation, given the values on either side of its gap."""
        gaps = np.isnan(x)
        if not gaps.any():
            return x
        before, left = (part[gaps] for part in self._last_seen(x))
        after, right = (part[::-1][gaps] for part in self._last_seen(x[::-1]))
        pull = left * (1 - right**2) * before + right * (1 - left**2) * after
        filled = x.copy()
        filled[gaps] = self.mean + pull / (1 - (left * right) ** 2)
        return filled

    def _last_seen(self, x: Floats) -> tuple[Floats, Floats]:
        """The last known deviation from the mean, and its correlation with the present."""
        times = np.arange(len(x))
        last = last_known(x)
        seen = last >= 0
        correlation = np.where(seen, self.correlation ** (times - last), 0)
        return np.where(seen, x[last] - self.mean, 0), correlation
