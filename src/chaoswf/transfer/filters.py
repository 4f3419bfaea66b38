"""Polynomials in the delay operator, applied to signals that start from rest."""

import numpy as np

from chaoswf.arrays import Floats
from chaoswf.compiled import kernel

# A response that dies away would otherwise end in subnormal numbers, which are very slow.
NEGLIGIBLE = 1e-140
LARGEST_RADIUS = 0.9999
ROUNDING = 1e-12  # A root as near as this to the unit circle is on it.


@kernel
def divide(signal: Floats, a: Floats) -> Floats:
    """`signal / A`, for coefficients `a` that start with 1."""
    result = np.empty(len(signal))
    previous = 0.0
    first = a[1] if len(a) > 1 else 0.0
    for t in range(len(signal)):
        value = signal[t]
        for lag in range(min(len(a) - 1, t), 1, -1):
            value -= a[lag] * result[t - lag]
        # The newest term comes last and from a register: every step has to wait for it.
        previous = value - first * previous
        if t % 16 < len(a) and abs(previous) < NEGLIGIBLE:
            previous = 0.0
        result[t] = previous
    return result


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
