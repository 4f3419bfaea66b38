"""Pooling a backtest over neighbouring leads, since one lead alone gives too noisy a verdict."""

import numpy as np

from chaoswf.arrays import Floats, Integers
from chaoswf.series.gaps import known_mean


class Bands:
    """The leads grouped by octave: 1, 2-3, 4-7 and so on."""

    def __init__(self, leads: Integers) -> None:
        self.leads = leads
        _, self.starts, self.sizes = np.unique(
            np.log2(leads).astype(int), return_index=True, return_counts=True
        )
        self.slices = [slice(a, a + n) for a, n in zip(self.starts, self.sizes, strict=True)]
        self.log_centres = np.array([np.log(leads[band]).mean() for band in self.slices])

    def means(self, values: Floats) -> Floats:
        """Replace the last axis, of leads, by one of bands. Gaps are left out."""
        return np.stack([known_mean(values[..., band], axis=-1) for band in self.slices], axis=-1)

    def smooth(self, values: Floats) -> Floats:
        """Mix each band, on the last axis, with those an octave or so away."""
        nearness = np.exp(-1.5 * np.subtract.outer(self.log_centres, self.log_centres) ** 2)
        return values @ (nearness / nearness.sum(axis=0))

    def at(self, values: Floats, leads: Integers | Floats) -> Floats:
        """Interpolate the last axis, of bands, to any leads; level beyond the outermost bands."""
        units = np.eye(len(self.slices))
        return values @ np.array([np.interp(np.log(leads), self.log_centres, u) for u in units])

    def losses(self, errors: Floats) -> Floats:
        """The log of a typical error in each band, from errors (origin, lead).

        Square roots are averaged over the origins. In chaos a few origins have errors a thousand
        times the rest, and a mean square would rank models by their luck on those few.
        """
        return 2 * np.log(known_mean(np.sqrt(self.means(np.abs(errors)))) + 1e-100)

    def overall(self, values: Floats) -> Floats:
        """A mean over the bands that favours the wide ones, yet not so as to drown the first."""
        return np.average(values, axis=-1, weights=np.sqrt(self.sizes))
