"""How small perturbations grow under the smooth models that best forecast a series."""

from dataclasses import dataclass

import numpy as np

from chaoswf.arrays import Floats
from chaoswf.diagnostics.observations import thinned
from chaoswf.diagnostics.smooth_model import SmoothModel, fit_smooth_model
from chaoswf.neighbours.embedding import complete_times, delay_vectors, even_lags

MODELS = 4
_DIMENSIONS = (2, 3, 4, 6, 8, 11, 15)
_WIDTH = 0.7
_WIDTHS_AT_ONE_M = (0.5, 0.6, 0.75, 0.9)
_HELD_OUT = 0.15
_MAX_ROWS = 4000
_MIN_ROWS = 200
_MIN_TRIALS, _MAX_TRIALS = 30, 200
_TRIAL_STEPS = 8
_ORBITS = 40
_QUANTILES = np.linspace(0.025, 0.975, 20)


@dataclass(frozen=True, eq=False)
class Candidate:
    """A model, with its errors on the end of the series, which it was not fitted to."""

    model: SmoothModel
    starts: Floats
    error: float  # The root mean square at one step.
    linear_error: float  # The same for a linear model.
    score: float  # The mean over eight steps of the log of the mean absolute error.

    @property
    def m(self) -> int:
        return self.starts.shape[1]


@dataclass(frozen=True, eq=False)
class TangentGrowth:
    """For each model: the mean log growth by step, and how far its orbits stray from the data.

    `mismatch` is the mean difference of their quantiles, in standard deviations.
    """

    curves: Floats
    mismatch: Floats

    def without_outlier(self, start: int) -> "TangentGrowth":
        """Drop the model whose growth from step `start` on is farthest from the median.

        Now and then a good model falls into a periodic window that the system only passes near.
        """
        growth = self.curves[:, -1] - self.curves[:, start]
        distance = np.round(np.abs(growth - np.median(growth)), 9)
        kept = np.argsort(distance, kind="stable")[:-1]
        return TangentGrowth(self.curves[kept], self.mismatch[kept])


def best_models(x: Floats, stride: int, m: int | None) -> list[Candidate]:
    """Up to four, best first. They differ in dimension, or in width if `m` is given."""
    settings = [(m, w) for w in _WIDTHS_AT_ONE_M] if m else [(d, _WIDTH) for d in _DIMENSIONS]
    fitted = [_candidate(x, stride, dimension, width) for dimension, width in settings]
    return sorted(filter(None, fitted), key=lambda candidate: candidate.score)[:MODELS]


def tangent_growth(x: Floats, candidates: list[Candidate], steps: int) -> TangentGrowth:
    """Let each model run from points of the data, carrying a perturbation along."""
    curves, mismatch = np.zeros((len(candidates), steps + 1)), np.empty(len(candidates))
    quantiles = np.nanquantile(x, _QUANTILES)
    for i, candidate in enumerate(candidates):
        values, growth = candidate.model.stretch(candidate.starts, steps)
        curves[i, 1:] = growth.mean(axis=1).cumsum()
        mismatch[i] = np.abs(np.quantile(values[steps // 2 :], _QUANTILES) - quantiles).mean()
    return TangentGrowth(curves, mismatch)


def _candidate(x: Floats, stride: int, m: int, width: float) -> Candidate | None:
    lags = even_lags(m, stride)
    times = complete_times(x, even_lags(m + 1, stride)) - stride
    times = times[times + _TRIAL_STEPS * stride < len(x)]
    split = len(times) - int(_HELD_OUT * len(times))
    if split < _MIN_ROWS or len(times) - split < _MIN_TRIALS:
        return None
    rows, trials = thinned(times[:split], _MAX_ROWS), thinned(times[split:], _MAX_TRIALS)
    vectors, tried = delay_vectors(x, rows, lags), delay_vectors(x, trials, lags)
    model = fit_smooth_model(vectors, x[rows + stride], width)
    linear = np.linalg.lstsq(vectors, x[rows + stride])[0]
    errors = np.ma.masked_invalid(
        model.forecast(tried, _TRIAL_STEPS)
        - x[trials + stride * np.arange(1, _TRIAL_STEPS + 1)[:, None]]
    )
    return Candidate(
        model,
        starts=delay_vectors(x, thinned(times, _ORBITS), lags),
        error=float(np.sqrt(np.mean(errors[0] ** 2))),
        linear_error=float(np.sqrt(np.mean((tried @ linear - x[trials + stride]) ** 2))),
        score=float(np.log(np.abs(errors).mean(axis=1) + 1e-12).mean()),
    )
