"""The covariance of an estimate, allowing for noise that is correlated in time."""

from typing import NamedTuple

import numpy as np

from chaoswf.arrays import Booleans, Floats
from chaoswf.transfer.filters import divide

MAX_NOISE_ORDER = 10
# Beyond this condition number, rounding decides an inverse.
SINGULAR = 1e14


class Noise(NamedTuple):
    """`C e[t]` is white with this variance, for a polynomial C that starts with 1."""

    c: Floats
    variance: float

    @classmethod
    def of(cls, errors: Floats, used: Booleans) -> "Noise":
        """Burg's method on the stretches that are used, with the order chosen by BIC.

        Yule-Walker would not do: its end effects swamp the innovations of a smooth noise.
        """
        count = int(used.sum())
        best = model = cls(np.ones(1), float(errors @ errors) / count)
        forward = backward = errors
        for order in range(1, MAX_NOISE_ORDER + 1):
            used = used[1:] & used[:-1]
            forward, backward = forward[1:] * used, backward[:-1] * used
            power = forward @ forward + backward @ backward
            if np.count_nonzero(used) < max(10 * order, count / 10) or power == 0:
                break
            reflection, c = float(-2 * (forward @ backward) / power), np.append(model.c, 0)
            forward, backward = forward + reflection * backward, backward + reflection * forward
            model = cls(c + reflection * c[::-1], model.variance * max(1 - reflection**2, 0))
            if model.variance * count ** ((order + 1 - len(best.c)) / count) < best.variance:
                best = model
        return best

    def covariance(self, weights: Floats) -> Floats:
        """The covariance of `weights @ e`."""
        white = np.array([backwards(row, self.c) for row in weights])
        return self.variance * white @ white.T


def backwards(signal: Floats, a: Floats) -> Floats:
    """`signal / A` in reversed time: weights on `e / A` as weights on e."""
    return divide(signal[::-1].copy(), a)[::-1]


def inverse(products: Floats, count: int) -> tuple[Floats, float]:
    """The inverse of a cross-product matrix, and its condition number with a unit diagonal.

    The inverse of a singular matrix is infinite throughout. So it is if a column is mere rounding.
    """
    sizes = np.sqrt(np.diag(products))
    if sizes.min() ** 2 > count / SINGULAR**2:
        scales = np.outer(sizes, sizes)
        values, vectors = np.linalg.eigh(products / scales)
        if values[0] * SINGULAR > values[-1]:
            return (vectors / values) @ vectors.T / scales, float(values[-1] / values[0])
    return np.full_like(products, np.inf), np.inf
