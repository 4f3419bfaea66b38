"""How nearest neighbours in the data move apart (Rosenstein, Collins and De Luca)."""

from dataclasses import dataclass

import numpy as np

from chaoswf.arrays import Floats
from chaoswf.diagnostics.observations import MAX_LIBRARY, library_of, thinned
from chaoswf.neighbours.embedding import complete_times, delay_vectors, even_lags

_MAX_PAIRS = 500
_MIN_PAIRS = 20
_SHARE_OF_RISE = 0.6
STEADY = 0.25  # nats
_MIN_STEPS, _AMPLE_STEPS = 20, 100
# Nats below unrelated vectors. Over few steps weak chaos looks steady, unless pairs are very close.
_CLOSER, _CLOSER_IF_BRIEF = 1.2, 2.3


@dataclass(frozen=True, eq=False)
class NeighbourDivergence:
    """The mean log separation by step, in standard deviations; NaN where few pairs are left.

    `unrelated` is the same for vectors that are paired at random. `identical` says that the
    pairs never differ at all, although unrelated vectors do.
    """

    curve: Floats
    unrelated: float
    identical: bool
    m: int

    def rate(self) -> float:
        """Nats a step over the first 60 % of the rise: rough, but it rests on no model."""
        rise = self.curve - self.curve[0]
        if not np.nanmax(rise, initial=0) > 0:
            return 0.0
        step = np.argmax(rise >= _SHARE_OF_RISE * np.nanmax(rise))
        return rise[step] / step

    def stay_together(self) -> bool:
        """Whether the pairs are close, and over each quarter of the curve hardly less so."""
        curve = self.settled()
        if len(curve) < _MIN_STEPS:
            return False
        levels = [part.mean() for part in (curve[:3], *np.array_split(curve, 4))]
        margin = _CLOSER if len(curve) >= _AMPLE_STEPS else _CLOSER_IF_BRIEF
        close = self.identical or max(levels) < self.unrelated - margin
        return bool(close and max(levels) - levels[0] < STEADY)

    def settled(self) -> Floats:
        """The curve once the values that chose the pairs, and so flatter them, have passed."""
        return self.curve[self.m : np.argmax(np.isnan(np.append(self.curve, np.nan)))]


def neighbour_divergence(
    x: Floats, resolution: float, m: int, stride: int, theiler: int, steps: int
) -> NeighbourDivergence:
    """Follow pairs for up to `steps` of `stride` samples, and no further than a third of `x`.

    Separation is the root mean square over the m coordinates, and counts as at least the
    resolution. A pair is left out at the steps where either vector touches a gap.
    """
    curve, unrelated, identical = np.full(steps + 1, np.nan), np.nan, False
    steps = min(steps, len(x) // (3 * stride))
    lags = even_lags(m, stride)
    times = complete_times(x, lags, stop=len(x) - steps * stride)
    if len(times) >= _MIN_PAIRS:
        starts = thinned(times, _MAX_PAIRS)
        vectors = delay_vectors(x, starts, lags)
        library = library_of(x, lags, thinned(times, MAX_LIBRARY), 1, theiler)
        found, _ = library.nearest(vectors, 1, around=starts, theiler=theiler)
        partners = found[:, 0]
        offsets = stride * np.arange(1 - m, steps + 1)[:, None]
        squares = (x[starts[partners >= 0] + offsets] - x[partners[partners >= 0] + offsets]) ** 2
        means = np.lib.stride_tricks.sliding_window_view(squares, m, axis=0).mean(axis=2)
        logs = _log_root(means, resolution)
        pairs = np.count_nonzero(~np.isnan(logs), axis=1)
        curve[: steps + 1] = np.nansum(logs, axis=1) / np.where(pairs >= _MIN_PAIRS, pairs, np.nan)
        strangers = np.random.default_rng(0).permutation(vectors)
        unrelated = _log_root(np.mean((vectors - strangers) ** 2, axis=1), resolution).mean()
        identical = not (squares > 0).any() and (vectors != strangers).any()
    return NeighbourDivergence(curve, unrelated, bool(identical), m)


def _log_root(squares: Floats, resolution: float) -> Floats:
    return np.log(np.maximum(squares, resolution**2)) / 2
