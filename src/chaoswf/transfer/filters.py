"""Polynomials in the delay operator, applied to signals that start from rest."""

import numpy as np

from chaoswf.arrays import Floats
from chaoswf.compiled import bare_kernel

# A response that dies away would otherwise end in subnormal numbers, which are very slow.
NEGLIGIBLE, _BLOCK = 1e-140, 32
LARGEST_RADIUS = 0.9999
ROUNDING = 1e-12  # A root as near as this to the unit circle is on it.


def divide(signal: Floats, a: Floats) -> Floats:
    """`signal / A`, for coefficients `a` that start with 1."""
    order = max(len(a) - 1, 3)
    padded, result = np.zeros(order + 1), np.empty(order + len(signal))
    padded[: len(a)], result[:order] = a, 0
    _recur(np.require(signal, float, ["C", "W"]), padded, result)
    return result[order:]


@bare_kernel
def _recur(signal: Floats, a: Floats, result: Floats) -> None:
    """Each step waits for the one before, so the three newest values stay in registers."""
    order, a1, a2, a3 = len(a) - 1, a[1], a[2], a[3]
    for start in range(order, len(result), _BLOCK):
        for t in range(start - order, start):
            if abs(result[t]) < NEGLIGIBLE:
                result[t] = 0.0
        y1, y2, y3 = result[start - 1], result[start - 2], result[start - 3]
        for t in range(start, min(start + _BLOCK, len(result))):
            value = signal[np.uint64(t - order)]
            for lag in range(order, 3, -1):
                value -= a[lag] * result[np.uint64(t - lag)]
            y1, y2, y3 = value - a3 * y3 - a2 * y2 - a1 * y1, y1, y2
            result[np.uint64(t)] = y1


def multiply(signal: Floats, b: Floats, delay: int = 0) -> Floats:
    """`B signal[t - delay]`."""
    result = np.zeros(len(signal))
    if len(b) and delay < len(signal):
        result[delay:] = np.convolve(signal, b)[: len(signal) - delay]
    return result


def impulse(length: int, at: int = 0) -> Floats:
    signal = np.zeros(length)
    signal[at] = 1.0
    return signal


def is_stable(a: Floats) -> bool:
    """Whether every root of A lies inside the unit circle, by the Schur-Cohn test."""
    terms = a.tolist()
    while len(terms) > 1:
        reflection = terms[-1] / terms[0]
        if not abs(reflection) < 1 - ROUNDING:
            return False
        terms = [x - reflection * y for x, y in zip(terms[:-1], terms[:0:-1], strict=True)]
    return bool(a.sum() > 0)


def stabilised(a: Floats) -> Floats:
    """A with its unstable roots mirrored into the unit circle, which keeps its spectrum's shape."""
    if is_stable(a):
        return a
    poles = np.roots(a)
    radius = np.maximum(np.abs(poles), LARGEST_RADIUS)
    return np.real(np.poly(poles / radius * np.minimum(1 / radius, LARGEST_RADIUS)))
