"""The numbers by which fitted structures are compared."""

from typing import NamedTuple

import numpy as np

from chaoswf.arrays import Booleans, Floats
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
    def of(
        cls, record: Record, theta: Floats, p: Floats, errors: Floats, slopes: Floats | None
    ) -> "Criteria":
        """From the scaled a and b, their diagonal of P, and the simulation's errors.

        `slopes` are the simulated output's derivatives, if the fit minimised those errors.
        """
        count, size, units = record.count, len(theta), record.y_scale**2
        variance = max(float(errors @ errors) / count, EXACT)
        with np.errstate(divide="ignore", over="ignore"):
            evn = float(np.log(np.mean(variance * p / theta**2)))
        used = record.scored[record.start :]
        noise = Noise.of(errors, used)
        order = len(noise.c) - 1 if variance > EXACT else 0
        share = 1 if slopes is None or not order else _left_by_refit(noise, errors, slopes, used)
        unexplained = max(share * noise.variance, EXACT) * units
        return cls(
            variance=variance * units,
            r2=1 - variance / record.y_variance,
            evn=evn,
            yic=float(np.log(variance / record.y_variance)) + evn,
            aic=float(np.log(variance * units)) + 2 * size / count,
            bic=float(np.log(unexplained) + (size + order) * np.log(count) / count),
        )


def bic_without_input(record: Record) -> float:
    """The `bic` of an AR model of y alone."""
    used, y = record.scored[record.start :], record.y[record.start :]
    noise = Noise.of(np.where(used, y - y[used].mean(), 0), used)
    penalty = (len(noise.c) - 1) * np.log(record.count) / record.count
    return float(np.log(max(noise.variance, EXACT) * record.y_scale**2) + penalty)


def _left_by_refit(noise: Noise, errors: Floats, slopes: Floats, used: Booleans) -> float:
    """The share of the whitened errors that one step of a fit to them would leave.

    SRIV takes the noise to be white. Where it is not, a structure's whitened errors depend on how
    lucky its estimate was, and luck would favour one of the many larger structures.
    """
    whole = np.convolve(~used, np.ones(len(noise.c)), "valid") == 0
    white = np.array([np.convolve(row, noise.c, "valid") * whole for row in (*slopes, errors)])
    products = white @ white.T
    sizes = np.sqrt(np.diag(products)) + 1e-100
    products /= np.outer(sizes, sizes)
    return float(1 - products[-1, :-1] @ np.linalg.lstsq(products[:-1, :-1], products[-1, :-1])[0])
