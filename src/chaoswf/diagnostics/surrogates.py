"""Surrogates: series with the same values and nearly the same spectrum, and otherwise random."""

import numpy as np

from chaoswf.arrays import Floats

_MAX_ITERATIONS = 30
_END_SAMPLES = 3


def iaaft(x: Floats, count: int, random: np.random.Generator) -> Floats:
    """`count` rows, by the iterated amplitude-adjusted Fourier transform (Schreiber and Schmitz).

    Each shuffle is given the amplitudes of `x`'s spectrum and then `x`'s values, by turns.
    """
    amplitudes, ranked = np.abs(np.fft.rfft(x)), np.sort(x)
    rows = random.permuted(np.tile(x, (count, 1)), axis=1)
    for _ in range(_MAX_ITERATIONS):
        spectra = np.fft.rfft(rows)
        spectra *= amplitudes / np.maximum(np.abs(spectra), 1e-100)
        np.put_along_axis(rows, np.argsort(np.fft.irfft(spectra, len(x))), ranked, axis=1)
    return rows


def with_matching_ends(x: Floats, longest: int) -> Floats:
    """The part of `x`, of at most `longest` points, whose end best leads back into its start.

    A Fourier transform joins the ends, and would spread a jump there over the surrogates as noise.
    """
    size = min(longest, len(x) - max(len(x) // 8, _END_SAMPLES))
    spare_bits = max(size.bit_length() - 4, 0)
    size = size >> spare_bits << spare_bits  # A length with small factors transforms quickly.
    jumps = np.convolve((x[size:] - x[:-size]) ** 2, np.ones(_END_SAMPLES), "valid")
    start = int(np.argmin(np.round(jumps, 8)))  # Rounding error must not settle a tie.
    return x[start : start + size]
