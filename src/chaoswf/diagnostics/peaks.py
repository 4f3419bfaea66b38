"""The mean time between peaks, a first guess at the window."""

from math import comb

import numpy as np

from chaoswf.arrays import Floats, Integers
from chaoswf.compiled import kernel
from chaoswf.diagnostics.estimate import Estimate, refusal
from chaoswf.diagnostics.observations import Observations, moving_average
from chaoswf.series.gaps import stretches

_LEAST_SWING = 0.1  # standard deviations
_SWING_IN_NOISE = 6
_DIFFERENCE_ORDER = 4
_MIN_INTERVALS = 3
_MIN_STRETCH_IN_INTERVALS = 4


def peak_interval(series: Observations, tau: int) -> Estimate:
    """The mean of the samples from each peak to the next, with its standard error.

    A peak stands at least a tenth of a standard deviation above the troughs on both sides. A
    finely sampled series is first averaged over a quarter of the delay, and its peaks must also
    stand clear of the noise that is left. No interval spans a gap as long as that average.
    """
    width, swing = max(1, tau // 4), _LEAST_SWING
    if width > 1:
        swing = max(swing, _SWING_IN_NOISE * _noise_level(series.values) / np.sqrt(width))
    smooth = moving_average(series.values, width, least=1)
    intervals = np.empty(len(smooth) // 2 + 1, np.int64)
    intervals = intervals[: _find_intervals(smooth, swing, intervals)]
    if len(intervals) < _MIN_INTERVALS:
        return refusal(f"Fewer than {_MIN_INTERVALS} peaks follow another without a gap.")
    lengths = np.diff(stretches(smooth))
    if np.average(lengths, weights=lengths) < _MIN_STRETCH_IN_INTERVALS * intervals.mean():
        return refusal(
            "The stretches without a gap are so short that only quick peaks would count."
        )
    return Estimate(intervals.mean(), intervals.std(ddof=1) / np.sqrt(len(intervals)))


def _noise_level(values: Floats) -> float:
    """High differences remove a smooth signal, and multiply white noise by a known factor."""
    differences = np.diff(values, _DIFFERENCE_ORDER)
    known = differences[~np.isnan(differences)]
    gain = comb(2 * _DIFFERENCE_ORDER, _DIFFERENCE_ORDER)
    return float(np.sqrt(known @ known / max(len(known), 1) / gain))


@kernel
def _find_intervals(values: Floats, swing: float, intervals: Integers) -> int:
    count, previous, top, lowest = 0, -1, -1, np.inf
    for t in range(len(values)):
        value = values[t]
        if value != value:
            previous, top, lowest = -1, -1, np.inf
        elif top < 0:  # In a trough, waiting for a rise.
            if value < lowest:
                lowest = value
            elif value > lowest + swing:
                top = t
        elif value > values[top]:
            top = t
        elif value < values[top] - swing:
            if previous >= 0:
                intervals[count] = top - previous
                count += 1
            previous, top, lowest = top, -1, value
    return count
