"""The numbers by which fitted structures are compared."""

from typing import NamedTuple

import numpy as np

from chaoswf.arrays import Floats
from chaoswf.transfer.record import Record
from chaoswf.transfer.uncertainty import Noise

# Models that leave less than this share of the variance are all exact, and the smallest wins.
EXACT = 1e-16


class Criteria(NamedTuple):
    """With σ² the variance of y minus the simulated output, over N points, and n = na + nb.

    `r2 = 1 - σ²/σy²`, `evn = ln mean(σ² p_ii / θ_i²)`, `yic = ln(σ²/σy²) + evn` and
    `aic = ln σ² + 2 n / N`. `bic = ln s² + (n + p) ln N / N`, where s² is what remains of σ² after
    an AR(p) model of the noise: correlated noise would otherwise pass for further dynamics.
    An unstable model has no simulated output to speak of, and takes the worst values.
    """

    variance: float = np.inf
    r2: float = -np.inf
    evn: float = np.inf
    yic: float = np.inf
    aic: float = np.inf
    bic: float = np.inf

    @classmethod
    def of(cls, record: Record, theta: Floats, p: Floats, errors: Floats) -> "Criteria":
        """From the scaled a and b, their diagonal of P, and the simulation's errors."""
        count, size, units = record.count, len(theta), record.y_scale**2
        variance = max(float(errors @ errors) / count, EXACT)
        with np.errstate(divide="ignore", over="ignore"):
            evn = float(np.log(np.mean(variance * p / theta**2)))
        noise = Noise.of(errors, record.scored[record.start :])
        order = len(noise.c) - 1 if variance > EXACT else 0
        unexplained = max(noise.variance, EXACT) * units
        return cls(
            variance=variance * units,
            r2=1 - variance / record.y_variance,
            evn=evn,
            yic=float(np.log(variance / record.y_variance)) + evn,
            aic=float(np.log(variance * units)) + 2 * size / count,
            bic=float(np.log(unexplained) + (size + order) * np.log(count) / count),
        )
