"""Reading the Lyapunov exponent off a curve of divergence."""

import numpy as np

from chaoswf.arrays import Floats
from chaoswf.diagnostics.estimate import Estimate, Range, refusal
from chaoswf.diagnostics.neighbour_divergence import STEADY, NeighbourDivergence
from chaoswf.diagnostics.tangents import TangentGrowth

_MIN_GROWTH = 2.0  # nats, once perturbations are aligned
_MAX_DISAGREEMENT = 0.25
_MIN_LYAPUNOV_TIMES = 15


def growth_slope(
    growth: TangentGrowth, neighbour_rate: float, times: Floats, span: Range | None, duration: float
) -> Estimate:
    """The models' mean slope, if they agree with each other and with the neighbours' rate a step.

    The uncertainty joins their spread, their usual bias, and the scatter of a record this long.
    """
    times = times[: growth.curves.shape[1]]
    start, stop = span or times[[growth.aligned, -1]]
    inside = (times >= start) & (times <= stop)
    if inside.sum() < 2:
        return _outside(times)
    slopes = _slope(times[inside], growth.curves[:, inside])
    slope, rate = slopes.mean(), neighbour_rate / times[1]
    if slope * (times[-1] - times[growth.aligned]) < _MIN_GROWTH:
        return refusal(
            "Perturbations hardly grow in models of the series, yet it is not regular, as when "
            "noise drives it or hides weak chaos."
        )
    if growth.strays.any():
        return refusal("Models of the series, left to run, do not keep to its range of values.")
    if np.ptp(slopes) > _MAX_DISAGREEMENT * slope:
        return refusal(f"Models of the series disagree: {slopes.min():.2g} to {slopes.max():.2g}.")
    least, most = growth.trust.rate_ratios
    if not least < rate / slope < most:
        return refusal(f"Models give {slope:.2g}, but neighbours move apart at about {rate:.2g}.")
    if slope * duration < _MIN_LYAPUNOV_TIMES:
        return refusal(
            f"Too short a record: it spans about {int(slope * duration)} Lyapunov times, "
            f"and {_MIN_LYAPUNOV_TIMES} are needed."
        )
    relative = np.linalg.norm(
        [np.ptp(slopes) / slope, growth.trust.bias, (slope * duration) ** -0.5]
    )
    start, stop = times[inside][[0, -1]]
    return Estimate(slope, slope * relative, fit_start=start, fit_stop=stop, m=growth.m)


def steady_slope(neighbours: NeighbourDivergence, times: Floats, span: Range | None) -> Estimate:
    """The slope, near zero, of neighbours that stay together, and the growth that it could hide."""
    start, stop = span or times[[neighbours.m, neighbours.m + len(neighbours.settled()) - 1]]
    inside = (times >= start) & (times <= stop) & ~np.isnan(neighbours.curve)
    if inside.sum() < 2:
        return _outside(times[~np.isnan(neighbours.curve)])
    start, stop = times[inside][[0, -1]]
    slope = float(_slope(times[inside], neighbours.curve[inside]))
    uncertainty = abs(slope) + STEADY / (stop - start)
    return Estimate(slope, uncertainty, fit_start=start, fit_stop=stop, m=neighbours.m)


def _slope(times: Floats, curves: Floats) -> Floats:
    centred = (times - times.mean()) / np.ptp(times)
    return (curves - curves[..., :1]) @ centred / (centred @ centred) / np.ptp(times)


def _outside(times: Floats) -> Estimate:
    return refusal(f"The given range holds under two points of the curve, from 0 to {times[-1]:g}.")
