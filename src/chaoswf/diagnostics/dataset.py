"""`diagnose`: run every measure, and lay the results out as a Dataset."""

from math import inf
from numbers import Real
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike
from threadpoolctl import threadpool_limits

from chaoswf.diagnostics.box_counting import BOX_SIZES, box_dimension, count_boxes
from chaoswf.diagnostics.correlation_dimension import correlation_dimension, local_slopes
from chaoswf.diagnostics.correlation_sum import RADII, correlation_sum
from chaoswf.diagnostics.estimate import Estimate, Range
from chaoswf.diagnostics.false_neighbours import MAX_M
from chaoswf.diagnostics.layout import AXES, CHOICES, CURVES, ESTIMATES, FITTED
from chaoswf.diagnostics.lyapunov import divergence, model_stride
from chaoswf.diagnostics.nonlinearity import p_value, surrogate_test
from chaoswf.diagnostics.observations import standardise
from chaoswf.diagnostics.peaks import peak_interval
from chaoswf.diagnostics.periodogram import dominant_period, periodogram
from chaoswf.diagnostics.reconstruction import reconstruct
from chaoswf.diagnostics.tangents import STEPS
from chaoswf.diagnostics.verdict import verdict
from chaoswf.series.checks import as_series, whole_number

_MIN_SURROGATES = 19  # Fewer could never reach p = 0.05.
_MAX_SURROGATES = 999


def diagnose(
    x: ArrayLike,
    dt: float = 1.0,
    *,
    tau: int | None = None,
    m: int | None = None,
    theiler: int | None = None,
    correlation_range: Range | None = None,
    box_range: Range | None = None,
    lyapunov_range: Range | None = None,
    surrogates: int = _MIN_SURROGATES,
    seed: int = 0,
    time_unit: str = "",
) -> xr.Dataset:
    """Characterise a series sampled every `dt`, in which NaN marks a gap.

    The Dataset holds each measure's curve and its estimate `E`, beside `E_uncertainty` and
    `E_reason`. An estimate that the data do not support is NaN, and its reason says why.
    `chaotic` is "yes", "no" or "undetermined".

    The delay `tau`, the dimension `m` and the Theiler window (pairs at most `theiler` samples apart
    are never neighbours) are chosen from the data unless they are given. So is each fitted range,
    a pair on its curve's axis: `radius`, `box_size` or `divergence_time`. `seed` draws the
    `surrogates`. `time_unit` names the unit of `dt`, for labels.
    """
    series = standardise(as_series(x))
    dt = _positive(dt, "dt")
    tau = _at_most(tau, "tau", 1, len(series.values) // 4)
    m = _at_most(m, "m", 1, MAX_M)
    theiler = _at_most(theiler, "theiler", 0, len(series.values) // 2)
    correlation_range = _range(correlation_range, "correlation_range")
    box_range, lyapunov_range = (
        _range(box_range, "box_range"),
        _range(lyapunov_range, "lyapunov_range"),
    )
    surrogates = (
        _at_most(surrogates, "surrogates", _MIN_SURROGATES, _MAX_SURROGATES) or _MIN_SURROGATES
    )
    seed = whole_number(seed, "seed", 0)

    chosen = reconstruct(series, tau, m, theiler)
    frequencies, power = periodogram(series.values, dt)
    sums = correlation_sum(series, chosen.tau, chosen.theiler)
    slopes = local_slopes(sums)
    dimension = correlation_dimension(slopes, series.resolution, chosen.tau, m, correlation_range)
    boxes = count_boxes(series, chosen.m, chosen.tau)
    peaks = peak_interval(series, chosen.tau)
    # In a quick oscillation, a delay of over half a swing would hide what can be predicted.
    delay = max(1, int(np.fmin(chosen.tau, peaks.value / 2)))
    stride = tau if tau and m else model_stride(chosen.tau, peaks)
    with threadpool_limits(1):  # Threads would change the rounding, and with it the models' orbits.
        growth = divergence(series, dt, stride, m, chosen.theiler, lyapunov_range)
    test = surrogate_test(
        series.values, m or chosen.m + 1, tau or delay, chosen.theiler, surrogates, seed
    )
    p = p_value(test)
    chaotic, reason = verdict(series.count, chosen.tau, growth, test, p)

    axes = {
        "lag": np.arange(len(chosen.autocorrelation)),
        "frequency": frequencies,
        "m": np.arange(1, MAX_M + 1),
        "radius": RADII,
        "box_size": BOX_SIZES,
        "step": np.arange(STEPS + 1),
        "surrogate": np.arange(1, surrogates + 1),
    }
    curves = {
        "autocorrelation": chosen.autocorrelation,
        "mutual_information": chosen.information,
        "power": power,
        "false_neighbours": chosen.neighbours.false,
        "distant_neighbours": chosen.neighbours.distant,
        "correlation_sum": sums.shares,
        "correlation_slope": slopes,
        "box_count": boxes.occupied,
        "divergence": growth.growth,
        "neighbour_divergence": growth.neighbours,
        "divergence_time": growth.times,
        "surrogate_error": test.surrogate_errors,
        "prediction_error": test.error,
    }
    estimates = {
        "tau_acf_zero": chosen.tau_acf_zero,
        "tau_acf_e": chosen.tau_acf_e,
        "tau_ami": chosen.tau_ami,
        "m_fnn": chosen.m_fnn,
        "period": dominant_period(frequencies, power),
        "peak_interval": peaks,
        "box_dimension": box_dimension(boxes, dimension, box_range),
        "correlation_dimension": dimension,
        "lyapunov": growth.estimate,
        "surrogate_p": p,
    }
    choices = {
        "tau_used": chosen.tau,
        "m_used": chosen.m,
        "theiler": chosen.theiler,
        "chaotic": chaotic,
        "chaotic_reason": reason,
    }
    return _labelled(axes, curves, estimates, choices, time_unit or "unit of time")


def _labelled(
    axes: dict[str, Any],
    curves: dict[str, Any],
    estimates: dict[str, Estimate],
    choices: dict[str, Any],
    time: str,
) -> xr.Dataset:
    def variable(values: Any, description: str, units: str, dims: Any = ()) -> xr.Variable:
        return xr.Variable(
            dims, values, {"long_name": description, "units": units.format(time=time)}
        )

    variables = {name: variable(value, *CHOICES[name]) for name, value in choices.items()}
    for name, estimate in estimates.items():
        description, units = ESTIMATES[name]
        parts = [
            ("uncertainty", float(estimate.uncertainty), "uncertainty", units),
            ("reason", estimate.reason, "why there is no estimate", "1"),
        ]
        if name in FITTED:
            parts += [
                ("fit_start", float(estimate.fit_start), "start of the fitted range", FITTED[name]),
                ("fit_stop", float(estimate.fit_stop), "end of the fitted range", FITTED[name]),
                ("m", float(estimate.m), "embedding dimension", "1"),
                ("tau", float(estimate.tau), "delay", "samples"),
            ]
        variables[name] = variable(float(estimate.value), description, units)
        for suffix, value, part, unit in parts:
            variables[f"{name}_{suffix}"] = variable(value, f"{description}: {part}", unit)
    variables |= {name: variable(values, *CURVES[name]) for name, values in curves.items()}
    return xr.Dataset(
        variables, {name: variable(v.copy(), *AXES[name], name) for name, v in axes.items()}
    )


def _positive(value: Any, name: str) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 < float(value) < inf:
        raise ValueError(f"{name} must be a positive number, not {value!r}")
    return float(value)


def _at_most(value: Any, name: str, least: int, most: int) -> int | None:
    if value is not None and whole_number(value, name, least) > most:
        raise ValueError(f"{name} is {value}; the limit here is {most}")
    return None if value is None else int(value)


def _range(pair: Any, name: str) -> Range | None:
    if pair is None:
        return None
    is_pair = np.shape(pair) == (2,) and all(isinstance(end, Real) for end in pair)
    if not is_pair or not 0 <= pair[0] < pair[1]:
        raise ValueError(f"{name} must be two rising numbers of at least 0, not {pair!r}")
    return float(pair[0]), float(pair[1])
