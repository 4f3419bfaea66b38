"""How perturbations grow under the smooth models that best forecast a series."""

from dataclasses import dataclass

import numpy as np

from chaoswf.arrays import Floats, Integers
from chaoswf.diagnostics.observations import thinned
from chaoswf.diagnostics.smooth_model import SmoothModel, fit_smooth_model
from chaoswf.diagnostics.tangents import DIMENSIONS, MODELS, STEPS, TangentGrowth, Trust, log_growth
from chaoswf.neighbours.embedding import complete_times, delay_vectors, even_lags

_GRID = 2.0**-10  # standard deviations
_WIDTH = 0.7
_WIDTHS_AT_ONE_M = (0.5, 0.6, 0.75, 0.9)
_HELD_OUT = 0.15
_MAX_ROWS = 4000
_MIN_ROWS = 200
_MIN_TRIALS, _MAX_TRIALS = 30, 200
_TRIAL_STEPS = 8
_ORBITS = 40
_QUANTILES = np.linspace(0.025, 0.975, 20)
_MAX_MISMATCH = 0.25  # standard deviations, averaged over the quantiles
_TRUST = Trust(bias=0.05, rate_ratios=(0.5, 2.5))


@dataclass(frozen=True, eq=False)
class SmoothCandidate:
    """A model, with its errors at `trials`: times near the end, which it was not fitted to."""

    model: SmoothModel
    starts: Floats
    quantiles: Floats  # Of the data.
    trials: Integers
    error: float  # The mean absolute error at one step.
    linear_error: float  # The same for a linear model.
    score: float  # The mean, over eight steps, of the log of that error.

    @property
    def m(self) -> int:
        return self.starts.shape[1]


def best_smooth_models(x: Floats, stride: int, m: int | None) -> list[SmoothCandidate]:
    """Up to four, best first. They differ in dimension, or in width if `m` is given."""
    # A model's orbits magnify the last bit, so a change of units must not reach the model at all.
    x = np.rint(x / _GRID) * _GRID
    settings = [(m, w) for w in _WIDTHS_AT_ONE_M] if m else [(d, _WIDTH) for d in DIMENSIONS]
    fitted = [_candidate(x, stride, dimension, width) for dimension, width in settings]
    return sorted(filter(None, fitted), key=lambda candidate: candidate.score)[:MODELS]


def smooth_growth(candidates: list[SmoothCandidate]) -> TangentGrowth:
    """Let each model run from points of the data. Its orbits are free of the data's noise."""
    curves, strays = [], []
    for candidate in candidates:
        values, gradients = candidate.model.run(candidate.starts, STEPS)
        curves.append(log_growth(gradients))
        quantiles = np.quantile(values[STEPS // 2 :], _QUANTILES)
        strays.append(np.abs(quantiles - candidate.quantiles).mean() > _MAX_MISMATCH)
    return TangentGrowth(np.array(curves), np.array(strays), candidates[0].m, _TRUST)


def _candidate(x: Floats, stride: int, m: int, width: float) -> SmoothCandidate | None:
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
    actual = x[trials + stride * np.arange(1, _TRIAL_STEPS + 1)[:, None]]
    errors = np.ma.masked_invalid(np.abs(model.run(tried, _TRIAL_STEPS)[0] - actual)).mean(axis=1)
    return SmoothCandidate(
        model,
        starts=delay_vectors(x, thinned(times, _ORBITS), lags),
        quantiles=np.quantile(vectors[:, 0], _QUANTILES),
        trials=trials,
        error=float(errors[0]),
        linear_error=float(np.abs(tried @ linear - actual[0]).mean()),
        score=float(np.log(errors + 1e-12).mean()),
    )
