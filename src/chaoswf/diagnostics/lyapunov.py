"""The largest Lyapunov exponent.

Neighbours in the data start too far apart, and stop separating too soon, for the slope of their
curve to be accurate. So the exponent comes from smooth models of the data, and the neighbours
check it: there is an estimate only where the two tell the same story.
"""

from dataclasses import dataclass, replace

import numpy as np

from chaoswf.arrays import Floats
from chaoswf.diagnostics.estimate import Estimate, Range, refusal
from chaoswf.diagnostics.neighbour_divergence import NeighbourDivergence, neighbour_divergence
from chaoswf.diagnostics.observations import Observations, moving_average, stretches
from chaoswf.diagnostics.tangent_growth import (
    MODELS,
    Candidate,
    TangentGrowth,
    best_models,
    tangent_growth,
)

STEPS = 400
# By this step a perturbation has turned to the direction that grows fastest.
_ALIGNED = 100
_PLAIN_M = 4
_MODEL_GRID = 2.0**-10  # standard deviations
_LOST_TO_SMOOTHING = 0.1

_MAX_MODEL_ERROR = 0.3
_MAX_MISMATCH = 0.25
_MAX_DISAGREEMENT = 0.25
_MIN_GROWTH = 2.0  # nats over the fitted range
_MIN_LYAPUNOV_TIMES = 15
_RATE_RATIOS = (0.4, 4.0)
_MODEL_BIAS = 0.05
_CLEARLY_BETTER = 0.9

_CLOSER = 1.2  # nats below unrelated vectors
_STEADY = 0.25  # nats
_MIN_STEADY_STEPS = 20


@dataclass(frozen=True, eq=False)
class Divergence:
    """The exponent, the curve that it is the slope of, and the neighbours' curve, by `times`.

    `regular` says that neighbours stay together, as on a cycle or a torus. `beats_linear` says
    that the best smooth model forecasts clearly better than a linear one.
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
    x = _smoothed(series.values, stride)
    times = np.arange(STEPS + 1, dtype=float) * stride * dt
    # A model's orbits magnify the last bit, so a change of units must not reach the model at all.
    rounded = np.rint(x / _MODEL_GRID) * _MODEL_GRID
    candidates = best_models(rounded, stride, m)
    m = candidates[0].m if candidates else m or _PLAIN_M
    neighbours = neighbour_divergence(x, series.resolution, m, stride, theiler, STEPS)
    parting = neighbours.curve - neighbours.curve[0]
    curve = np.full(STEPS + 1, np.nan)
    if regular := _stay_together(neighbours):
        curve, estimate = parting, _steady_slope(neighbours, times, span)
    elif objection := _objection_to_models(candidates):
        estimate = refusal(objection)
    else:
        growth = tangent_growth(rounded, candidates, STEPS).without_outlier(_ALIGNED)
        curve = growth.curves.mean(axis=0)
        estimate = _growth_slope(growth, neighbours, times, span, series.count * dt)
    if estimate.found:
        estimate = replace(estimate, m=m, tau=stride)
    beats_linear = any(c.error < _CLEARLY_BETTER * c.linear_error for c in candidates[:1])
    return Divergence(estimate, times, curve, parting, regular, beats_linear)


def _smoothed(values: Floats, width: int) -> Floats:
    """Average within a step. That lowers noise and changes no exponent, but it widens gaps."""
    width = min(width, 1 + int(_LOST_TO_SMOOTHING * np.diff(stretches(values)).mean()))
    return moving_average(values, width, least=width)


def _stay_together(neighbours: NeighbourDivergence) -> bool:
    curve = neighbours.settled()
    if len(curve) < _MIN_STEADY_STEPS:
        return False
    levels = [part.mean() for part in (curve[:3], *np.array_split(curve, 4))]
    close = neighbours.identical or max(levels) < neighbours.unrelated - _CLOSER
    return bool(close and max(levels) - levels[0] < _STEADY)


def _steady_slope(neighbours: NeighbourDivergence, times: Floats, span: Range | None) -> Estimate:
    start, stop = span or times[[neighbours.m, neighbours.m + len(neighbours.settled()) - 1]]
    inside = (times >= start) & (times <= stop) & ~np.isnan(neighbours.curve)
    if inside.sum() < 2:
        return _outside(times[~np.isnan(neighbours.curve)])
    start, stop = times[inside][[0, -1]]
    slope = np.polyfit(times[inside], neighbours.curve[inside], 1)[0]
    return Estimate(slope, abs(slope) + _STEADY / (stop - start), fit_start=start, fit_stop=stop)


def _objection_to_models(candidates: list[Candidate]) -> str:
    if len(candidates) < MODELS:
        return "Too few points: modelling the dynamics takes about 300 complete delay vectors."
    if candidates[0].error > _MAX_MODEL_ERROR:
        return (
            f"The best model misses the next step by {candidates[0].error:.2f} standard "
            "deviations, as with noise, many dimensions or coarse sampling."
        )
    return ""


def _growth_slope(
    growth: TangentGrowth,
    neighbours: NeighbourDivergence,
    times: Floats,
    span: Range | None,
    duration: float,
) -> Estimate:
    """The models' mean slope. Its uncertainty joins their spread, the record's length and 5 %."""
    start, stop = span or times[[_ALIGNED, -1]]
    inside = (times >= start) & (times <= stop)
    if inside.sum() < 2:
        return _outside(times)
    slopes = np.polyfit(times[inside], growth.curves[:, inside].T, 1)[0]
    slope, rate = slopes.mean(), neighbours.rate() / times[1]
    if slope * (times[-1] - times[_ALIGNED]) < _MIN_GROWTH:
        return refusal(
            "Neighbours move apart, but perturbations hardly grow in models of the series, as "
            "when noise drives it or hides weak chaos."
        )
    if growth.mismatch.max() > _MAX_MISMATCH:
        return refusal("Models of the series, left to run, do not keep to its range of values.")
    if np.ptp(slopes) > _MAX_DISAGREEMENT * slope:
        return refusal(f"Models of the series disagree: {slopes.min():.2g} to {slopes.max():.2g}.")
    if not _RATE_RATIOS[0] < rate / slope < _RATE_RATIOS[1]:
        return refusal(f"Models give {slope:.2g}, but neighbours move apart at about {rate:.2g}.")
    if slope * duration < _MIN_LYAPUNOV_TIMES:
        return refusal(
            f"Too short a record: it spans about {slope * duration:.0f} Lyapunov times, "
            f"and {_MIN_LYAPUNOV_TIMES} are needed."
        )
    uncertainty = np.sqrt(np.ptp(slopes) ** 2 + slope / duration + (_MODEL_BIAS * slope) ** 2)
    return Estimate(slope, uncertainty, fit_start=times[inside][0], fit_stop=times[inside][-1])


def _outside(times: Floats) -> Estimate:
    return refusal(f"The given range holds under two points of the curve, from 0 to {times[-1]:g}.")
