"""The largest Lyapunov exponent.

Neighbours in the data start too far apart, and stop separating too soon, for the slope of their
curve to be accurate. So the exponent comes from models of the data, and the neighbours check it:
there is an estimate only where the two tell the same story.
"""

from dataclasses import dataclass, replace

import numpy as np

from chaoswf.arrays import Floats
from chaoswf.diagnostics.estimate import Estimate, Range, refusal
from chaoswf.diagnostics.growth_slope import growth_slope, steady_slope
from chaoswf.diagnostics.model_choice import modelled_growth
from chaoswf.diagnostics.neighbour_divergence import neighbour_divergence
from chaoswf.diagnostics.observations import Observations, moving_average
from chaoswf.diagnostics.tangents import STEPS
from chaoswf.series.gaps import stretches

_LOST_TO_SMOOTHING = 0.1


@dataclass(frozen=True, eq=False)
class Divergence:
    """The exponent, the curve that it is the slope of, and the neighbours' curve, by `times`.

    `regular` says that neighbours stay together, as on a cycle or a torus. `beats_linear` says
    that the best model forecasts clearly better than a linear one.
    """

    estimate: Estimate
    times: Floats
    growth: Floats
    neighbours: Floats
    regular: bool
    beats_linear: bool


def model_stride(tau: int, peak_interval: Estimate) -> int:
    """Half the delay that unfolds a picture, and at most a quarter of the time between peaks."""
    return max(1, round(np.fmin((tau + 1) // 2, peak_interval.value / 4)))


def divergence(
    series: Observations, dt: float, stride: int, m: int | None, theiler: int, span: Range | None
) -> Divergence:
    """Embed with a delay of `stride`, which is also the length of a step."""
    times = np.arange(STEPS + 1, dtype=float) * stride * dt
    # Spread over their step, quantised values offer a model no finer scale to mistake for detail.
    dither = series.resolution * np.random.default_rng(0).uniform(-0.5, 0.5, len(series.values))
    models = modelled_growth(_smoothed(series.values + dither, stride), stride, m, theiler)
    neighbours = neighbour_divergence(
        _smoothed(series.values, stride),
        series.resolution,
        m or models.ample_m,
        stride,
        theiler,
        STEPS,
    )
    parting, curve = neighbours.curve - neighbours.curve[0], np.full(STEPS + 1, np.nan)
    if regular := neighbours.stay_together():
        curve, estimate = parting.copy(), steady_slope(neighbours, times, span)
    elif growth := models.growth:
        curve[: growth.curves.shape[1]] = growth.curves.mean(axis=0)
        estimate = growth_slope(growth, neighbours.rate(), times, span, series.count * dt)
    else:
        estimate = refusal(models.reason)
    if estimate.found:
        estimate = replace(estimate, tau=stride)
    return Divergence(estimate, times, curve, parting, regular, models.beats_linear)


def _smoothed(values: Floats, width: int) -> Floats:
    """Average within a step. That lowers noise and changes no exponent, but it widens gaps."""
    width = min(width, 1 + int(_LOST_TO_SMOOTHING * np.diff(stretches(values)).mean()))
    return moving_average(values, width, least=width)
