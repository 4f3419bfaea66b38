"""How perturbations grow along the series itself, by local linear fits (Sano and Sawada).

These follow kinks and tight folds that defeat a smooth model, but noise and sparse data bias them.
"""

from dataclasses import dataclass

import numpy as np

from chaoswf.arrays import Floats, Integers
from chaoswf.diagnostics.observations import thinned
from chaoswf.diagnostics.tangents import DIMENSIONS, STEPS, TangentGrowth, Trust, log_growth
from chaoswf.neighbours.embedding import complete_times, delay_vectors, even_lags
from chaoswf.neighbours.tree import Library
from chaoswf.series.gaps import stretches

_NEIGHBOURS = 20
_NEIGHBOURS_AT_ONE_M = (15, 20, 27, 36)
# As a share of the neighbourhood's variance. It damps the directions in which the attractor is
# thin, whose slopes would show its curvature and not its dynamics.
_RIDGE = 1e-3
# With more vectors, neighbourhoods would shrink into the noise.
_MAX_LIBRARY = 30_000
# Slopes that do not lower the error to this share are noise, and would multiply up to false growth.
_GAIN_FROM_SLOPES = 0.9
_MIN_TRIALS = 30
_MIN_STEPS = 40
_GRADIENTS = 4000
# False neighbours inflate the gradients, so the data must bear these models out more closely.
_TRUST = Trust(bias=0.1, rate_ratios=(0.7, 2.5))


@dataclass(frozen=True, eq=False)
class LocalModel:
    x: Floats
    stride: int
    m: int
    k: int
    theiler: int
    library: Library

    def fit_at(self, times: Integers) -> tuple[Floats, Floats, Floats]:
        """For each time: the neighbours' mean next value, the fit's forecast, and its gradient."""
        lags = even_lags(self.m, self.stride)
        queries = delay_vectors(self.x, times, lags)
        found, _ = self.library.nearest(queries, self.k, around=times, theiler=self.theiler)
        vectors, following = self.x[found[..., None] - lags], self.x[found + self.stride]
        centres = vectors.mean(axis=1)
        offsets = (vectors - centres[:, None]).swapaxes(1, 2)
        gram = offsets @ offsets.swapaxes(1, 2)
        gram += (_RIDGE * gram.trace(axis1=1, axis2=2) + 1e-14)[:, None, None] * np.eye(self.m)
        gradients = np.linalg.solve(gram, offsets @ following[..., None])[..., 0]
        means = following.mean(axis=1)
        return means, means + np.vecdot(gradients, queries - centres), gradients


@dataclass(frozen=True, eq=False)
class LocalCandidate:
    """A model with its mean absolute error at one step, and that of the neighbours' mean."""

    model: LocalModel
    error: float
    flat_error: float


def local_candidates(
    x: Floats, stride: int, m: int | None, theiler: int, trials: Integers
) -> list[LocalCandidate]:
    """Scored at `trials`, best first. They differ in dimension, or in k if `m` is given."""
    settings = (
        [(m, k) for k in _NEIGHBOURS_AT_ONE_M] if m else [(d, _NEIGHBOURS) for d in DIMENSIONS]
    )
    # Densely sampled neighbours would all lie on one strand of the orbit.
    spacing = 1 + stride // 4
    candidates = []
    for dimension, k in settings:
        times = complete_times(x, even_lags(dimension + 1, stride)) - stride
        tried = trials[np.isin(trials, times)]
        times = thinned(times[::spacing], _MAX_LIBRARY)
        if len(tried) >= _MIN_TRIALS and len(times) > 2 * theiler // spacing + 2 * k:
            library = Library(x, even_lags(dimension, stride), times)
            model = LocalModel(x, stride, dimension, k, theiler, library)
            flat, sloped = (np.abs(f - x[tried + stride]).mean() for f in model.fit_at(tried)[:2])
            candidates.append(LocalCandidate(model, sloped, flat))
    return sorted(candidates, key=lambda candidate: candidate.error)


def with_real_slopes(candidates: list[LocalCandidate]) -> list[LocalCandidate]:
    return [c for c in candidates if c.error < _GAIN_FROM_SLOPES * c.flat_error]


def local_growth(models: list[LocalModel]) -> TangentGrowth | None:
    """Multiply gradients along pieces of the series; None if gaps leave the pieces too short."""
    x, stride = models[0].x, models[0].stride
    window = max(model.m for model in models) * stride
    edges = stretches(x)
    lengths = edges[:, 1] - edges[:, 0]
    steps = min(STEPS, int(np.average(lengths, weights=lengths) - window) // (3 * stride))
    if steps < _MIN_STEPS:
        return None
    starts = np.concatenate([np.arange(a + window, b - steps * stride) for a, b in edges])
    times = thinned(starts, _GRADIENTS // steps) + stride * np.arange(steps)[:, None]
    curves = [
        log_growth(model.fit_at(times.ravel())[2].reshape(*times.shape, -1)) for model in models
    ]
    return TangentGrowth(np.array(curves), np.zeros(len(models), bool), models[0].m, _TRUST)
