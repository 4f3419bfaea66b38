"""The growth of infinitesimal perturbations, whichever model gives the derivatives."""

from dataclasses import dataclass

import numpy as np

from chaoswf.arrays import Booleans, Floats

STEPS = 400
MODELS = 4
DIMENSIONS = (2, 3, 4, 6, 8, 11, 15)


@dataclass(frozen=True)
class Trust:
    """How far a kind of model is believed.

    `bias` is the relative error that it is prone to. The rate at which neighbours move apart must
    lie between these multiples of its exponent.
    """

    bias: float
    rate_ratios: tuple[float, float]


@dataclass(frozen=True, eq=False)
class TangentGrowth:
    """The mean log growth (model, step), from step 0, under models of one kind.

    `strays` marks models whose orbits do not keep to the data's distribution. `m` is the best
    model's dimension.
    """

    curves: Floats
    strays: Booleans
    m: int
    trust: Trust

    @property
    def aligned(self) -> int:
        """The step by which perturbations have turned to the direction that grows fastest."""
        return self.curves.shape[1] // 4

    def without_outlier(self) -> "TangentGrowth":
        """Drop one model: a stray, or else the one whose growth is farthest from the median.

        Now and then a good model falls into a periodic window that the system only passes near.
        """
        growth = self.curves[:, -1] - self.curves[:, self.aligned]
        kept = np.lexsort((np.abs(growth - np.median(growth)), self.strays))[:-1]
        return TangentGrowth(self.curves[kept], self.strays[kept], self.m, self.trust)


def log_growth(gradients: Floats) -> Floats:
    """The mean log growth by step, given the gradients (step, orbit, m) of the next value."""
    tangents = np.random.default_rng(0).standard_normal(gradients.shape[1:])
    tangents /= np.linalg.norm(tangents, axis=1, keepdims=True)
    growth = np.ones((len(gradients) + 1, len(tangents)))
    for step, gradient in enumerate(gradients, 1):
        tangents = shifted(tangents, np.vecdot(gradient, tangents))
        growth[step] = np.sqrt(np.vecdot(tangents, tangents)) + 1e-100
        tangents /= growth[step, :, None]
    return np.log(growth).mean(axis=1).cumsum()


def shifted(vectors: Floats, newest: Floats) -> Floats:
    """Delay vectors one step on."""
    return np.concatenate([newest[:, None], vectors[:, :-1]], axis=1)
