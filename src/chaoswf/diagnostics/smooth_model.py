"""A smooth model of a series' dynamics, whose derivatives can be followed along its own orbits."""

from dataclasses import dataclass

import numpy as np

from chaoswf.arrays import Floats
from chaoswf.diagnostics.observations import thinned
from chaoswf.diagnostics.tangents import shifted
from chaoswf.series.subsets import spread_out

_MAX_CENTRES = 200
_ROWS_PER_CENTRE = 8
_MAX_SITES = 1000
_RIDGE = 1e-13
# Clean vectors lie on a thin set, and say nothing of the directions off it. A little noise teaches
# the model to ignore those, where it might otherwise stretch faster than the system does.
_JITTER = 7e-4


@dataclass(frozen=True, eq=False)
class SmoothModel:
    """`next = sum(weights exp(-sharpness |v - centres|^2)) + linear . v + constant`.

    The vector v holds the last m values, newest first. `next` is kept within `bounds`.
    """

    centres: Floats
    sharpness: float
    weights: Floats
    linear: Floats
    constant: float
    bounds: tuple[float, float]

    def run(self, vectors: Floats, steps: int) -> tuple[Floats, Floats]:
        """The next values (step, vector), each fed back in, and their gradients (..., m)."""
        values, gradients = np.empty((steps, len(vectors))), np.empty((steps, *vectors.shape))
        moments = self.weights[:, None] * self.centres
        for step in range(steps):
            bumps = _bumps(vectors, self.centres, self.sharpness)
            heights = bumps @ self.weights
            gradients[step] = bumps @ moments - heights[:, None] * vectors
            values[step] = (heights + vectors @ self.linear + self.constant).clip(*self.bounds)
            vectors = shifted(vectors, values[step])
        return values, 2 * self.sharpness * gradients + self.linear


def fit_smooth_model(vectors: Floats, following: Floats, width: float) -> SmoothModel:
    """Least squares on Gaussian bumps, `width` wide in each coordinate, centred on the data."""
    rows, m = vectors.shape
    vectors = vectors + _JITTER * np.random.default_rng(0).standard_normal(vectors.shape)
    sites = vectors[thinned(np.arange(rows), _MAX_SITES)][::-1]
    centres = sites[spread_out(sites, min(_MAX_CENTRES, rows // _ROWS_PER_CENTRE))]
    sharpness = 1 / (m * width**2)
    features = np.hstack([_bumps(vectors, centres, sharpness), vectors, np.ones((rows, 1))])
    gram = features.T @ features + _RIDGE * rows * np.eye(features.shape[1])
    solution = np.linalg.solve(gram, features.T @ following)
    weights, linear, constant = solution[: len(centres)], solution[len(centres) : -1], solution[-1]
    bounds = following.min(), following.max()
    return SmoothModel(centres, sharpness, weights, linear, constant, bounds)


def _bumps(vectors: Floats, centres: Floats, sharpness: float) -> Floats:
    exponents = vectors @ (2 * sharpness * centres.T)
    exponents -= sharpness * np.vecdot(vectors, vectors)[:, None]
    exponents -= sharpness * np.vecdot(centres, centres)
    return np.exp(exponents, out=exponents)
