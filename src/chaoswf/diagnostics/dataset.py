"""`diagnose`: every measure of a series, in one Dataset."""

from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike
from threadpoolctl import threadpool_limits

from chaoswf.diagnostics.box_counting import BOX_SIZES, box_dimension, count_boxes
from chaoswf.diagnostics.correlation_dimension import correlation_dimension, local_slopes
from chaoswf.diagnostics.correlation_sum import RADII, correlation_sum
from chaoswf.diagnostics.estimate import Range
from chaoswf.diagnostics.false_neighbours import MAX_M
from chaoswf.diagnostics.labelling import labelled
from chaoswf.diagnostics.lyapunov import divergence, model_stride
from chaoswf.diagnostics.nonlinearity import p_value, surrogate_test
from chaoswf.diagnostics.observations import Observations, standardise
from chaoswf.diagnostics.options import MIN_SURROGATES, Options
from chaoswf.diagnostics.peaks import peak_interval
from chaoswf.diagnostics.periodogram import dominant_period, periodogram
from chaoswf.diagnostics.reconstruction import Reconstruction, reconstruct
from chaoswf.diagnostics.verdict import verdict
from chaoswf.series.timeline import Timeline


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
    surrogates: int = MIN_SURROGATES,
    seed: int = 0,
    time_unit: str = "",
) -> xr.Dataset:
    """Characterise a series sampled every `dt`, in which NaN or a skipped time marks a gap.

    The Dataset holds each measure's curve and its estimate `E`, beside `E_uncertainty` and
    `E_reason`. An estimate that the data do not support is NaN, and its reason says why.
    `chaotic` is "yes", "no" or "undetermined".

    The delay `tau`, the dimension `m` and the Theiler window (pairs at most `theiler` samples apart
    are never neighbours) are chosen from the data unless they are given. So is each fitted range,
    a pair on its curve's axis: `radius`, `box_size` or `divergence_time`. `seed` draws the
    `surrogates`. `time_unit` names the unit of `dt`, for labels.
    """
    series = standardise(Timeline.of(x).values)
    options = Options(
        len(series.values), dt, tau, m, theiler, correlation_range, box_range, lyapunov_range,
        surrogates, seed,
    )  # fmt: skip
    # Threads would change the rounding, and with it the orbits of the exponent's models.
    with threadpool_limits(1):
        chosen = reconstruct(series, options.tau, options.m, options.theiler)
        results = (
            _reconstruction(chosen)
            | _spectrum(series, options)
            | _dimensions(series, chosen, options)
            | _dynamics(series, chosen, options)
        )
    return labelled(results, time_unit or "unit of time")


def _reconstruction(chosen: Reconstruction) -> dict[str, Any]:
    return {
        "lag": np.arange(len(chosen.autocorrelation)),
        "autocorrelation": chosen.autocorrelation,
        "tau_acf_zero": chosen.tau_acf_zero,
        "tau_acf_e": chosen.tau_acf_e,
        "mutual_information": chosen.information,
        "tau_ami": chosen.tau_ami,
        "m": np.arange(1, MAX_M + 1),
        "false_neighbours": chosen.neighbours.false,
        "distant_neighbours": chosen.neighbours.distant,
        "m_fnn": chosen.m_fnn,
        "tau_used": chosen.tau,
        "m_used": chosen.m,
        "theiler": chosen.theiler,
    }


def _spectrum(series: Observations, options: Options) -> dict[str, Any]:
    frequencies, power = periodogram(series.values, options.dt)
    return {"frequency": frequencies, "power": power, "period": dominant_period(frequencies, power)}


def _dimensions(series: Observations, chosen: Reconstruction, options: Options) -> dict[str, Any]:
    sums = correlation_sum(series, chosen.tau, chosen.theiler)
    slopes = local_slopes(sums)
    dimension = correlation_dimension(
        slopes, series.resolution, chosen.tau, options.m, options.correlation_range
    )
    boxes = count_boxes(series, chosen.m, chosen.tau)
    return {
        "radius": RADII,
        "correlation_sum": sums.shares,
        "correlation_slope": slopes,
        "correlation_dimension": dimension,
        "box_size": BOX_SIZES,
        "box_count": boxes.occupied,
        "box_dimension": box_dimension(boxes, dimension, options.box_range),
    }


def _dynamics(series: Observations, chosen: Reconstruction, options: Options) -> dict[str, Any]:
    peaks = peak_interval(series, chosen.tau)
    stride = chosen.tau if options.m else model_stride(chosen.tau, peaks)
    growth = divergence(
        series, options.dt, stride, options.m, chosen.theiler, options.lyapunov_range
    )
    # In a quick oscillation, a delay of over half a swing would hide what can be predicted.
    delay = options.tau or max(1, int(np.fmin(chosen.tau, peaks.value / 2)))
    m = options.m or chosen.m + 1
    test = surrogate_test(series.values, m, delay, chosen.theiler, options.surrogates, options.seed)
    chaotic, reason = verdict(series, chosen.tau, growth, test)
    return {
        "peak_interval": peaks,
        "step": np.arange(len(growth.times)),
        "divergence_time": growth.times,
        "divergence": growth.growth,
        "neighbour_divergence": growth.neighbours,
        "lyapunov": growth.estimate,
        "surrogate": np.arange(1, options.surrogates + 1),
        "surrogate_error": test.surrogate_errors,
        "prediction_error": test.error,
        "surrogate_p": p_value(test),
        "chaotic": chaotic,
        "chaotic_reason": reason,
    }
