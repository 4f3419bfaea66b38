"""The periodogram, and the period of a peak that stands out of it."""

import numpy as np

from chaoswf.arrays import Floats
from chaoswf.diagnostics.estimate import Estimate, refusal

_MIN_CYCLES = 4
_BACKGROUND_BINS = 50
_FALSE_ALARM = 1e-3


def periodogram(values: Floats, dt: float) -> tuple[Floats, Floats]:
    """The frequencies above zero, and the one-sided density `2 dt |sum(x[t] e^(-iwt))|^2 / n`.

    The sum is over the n known values, each at its own time. The density integrates to the
    variance.
    """
    known = ~np.isnan(values)
    power = 2 * dt * np.abs(np.fft.rfft(np.where(known, values, 0))) ** 2 / known.sum()
    if len(values) % 2 == 0:
        power[-1] /= 2  # The highest frequency is its own mirror image.
    return np.arange(1, len(power), dtype=float) / (len(values) * dt), power[1:]


def dominant_period(frequencies: Floats, power: Floats) -> Estimate:
    """The period of the highest peak, if chance would seldom raise one so far above its sides."""
    peak = int(np.argmax(power))
    if peak + 1 < _MIN_CYCLES:
        return refusal(f"None found: the strongest swing repeats fewer than {_MIN_CYCLES} times.")
    reach = min(peak, max(_BACKGROUND_BINS, peak // 4))
    # Ordinates of noise are exponential: their median is ln 2 times their mean.
    background = np.median(power[peak - reach : peak + reach + 1]) / np.log(2)
    if power[peak] < background * np.log(len(power) / _FALSE_ALARM):
        return refusal("None found: no peak stands out of the spectrum around it.")
    period = 1 / frequencies[peak]
    return Estimate(period, period / (2 * (peak + 1)))
