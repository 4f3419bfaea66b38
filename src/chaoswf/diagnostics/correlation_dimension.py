"""Reading the correlation dimension off the correlation sum."""

from dataclasses import replace

import numpy as np

from chaoswf.arrays import Floats, Integers
from chaoswf.diagnostics.correlation_sum import PER_OCTAVE, RADII, CorrelationSum
from chaoswf.diagnostics.estimate import Estimate, Range, refusal

_HALF_OCTAVE = PER_OCTAVE // 2
_MIN_PAIRS = 100
_MIN_RADIUS_IN_STEPS = 3
# Larger radii see the attractor's outline, not its texture.
_MAX_RADIUS = 0.75
_DIMENSIONS = 3
_FLAT = 0.03
_MIN_OCTAVES, _AMPLE_OCTAVES = 2.5, 3.5
# Slopes below a plateau, as multiples of it: noise drives them past the second, towards m.
_STEEPER, _NOISY = 1.1, 1.5
# The outline lowers the slope more as the dimension rises. Above this, narrow plateaus read low.
_MAX_IF_NARROW = 2.3


def local_slopes(sums: CorrelationSum) -> Floats:
    """`d log C / d log r` over the octave around each radius; NaN if it rests on few pairs."""
    logs = np.log2(np.where(sums.pairs >= _MIN_PAIRS, sums.shares, np.nan))
    slopes = np.full(logs.shape, np.nan)
    slopes[:, _HALF_OCTAVE:-_HALF_OCTAVE] = logs[:, PER_OCTAVE:] - logs[:, :-PER_OCTAVE]
    return slopes


def correlation_dimension(
    slopes: Floats, resolution: float, tau: int, m: int | None, radii: Range | None
) -> Estimate:
    """The mean local slope over the widest plateau.

    A plateau spans 2.5 octaves or more in three successive dimensions, the first of which is at
    least the slope plus one half, and its slopes scatter by under 3 %. Noise has none: its slope
    keeps rising with m. A given `m` is used alone. Given `radii` are used however uneven they are.
    """
    low, high = radii or (_MIN_RADIUS_IN_STEPS * resolution, _MAX_RADIUS)
    inside = np.flatnonzero((low <= RADII) & (high >= RADII))[_HALF_OCTAVE:-_HALF_OCTAVE]
    if radii:
        if inside.size == 0:
            return refusal("The given radii span less than an octave of the curve.")
        flattest = _flattest(slopes, inside, len(inside), m, tolerance=np.inf)
        return replace(flattest, tau=tau) if flattest else refusal(_why_not(slopes[:, inside]))
    narrowest = round((_MIN_OCTAVES - 1) * PER_OCTAVE) + 1
    if len(inside) < narrowest:
        return refusal(
            f"The values lie on a grid of {resolution:.2g} standard deviations, "
            "which leaves too narrow a range of radii."
        )
    for width in range(len(inside), narrowest - 1, -1):
        if plateau := _flattest(slopes, inside, width, m, _FLAT):
            return _unless_finer_scales_differ(replace(plateau, tau=tau), slopes, inside)
    return refusal(_why_not(slopes[:, inside]))


def slope_uncertainty(slope: float, scatter: float, scale_ratio: float) -> float:
    """Twice the local slopes' scatter, and a share that grows as the fitted range narrows."""
    return float(np.hypot(2 * scatter, slope / (2 * scale_ratio)))


def _flattest(
    slopes: Floats, inside: Integers, width: int, m: int | None, tolerance: float
) -> Estimate | None:
    """The block of `width` radii whose slopes scatter least, if that is within the tolerance."""
    height = 1 if m else _DIMENSIONS
    rows = slopes[m - 1 : m, inside] if m else slopes[:, inside]
    blocks = np.lib.stride_tricks.sliding_window_view(rows, (height, width))
    mean, scatter = blocks.mean(axis=(2, 3)), blocks.std(axis=(2, 3))
    first_m = np.arange(len(blocks))[:, None] + (m or 1)
    usable = (mean > 0) & ((mean + 0.5 <= first_m) | bool(m))
    roughness = np.where(usable, scatter / np.where(usable, mean, 1), np.inf)
    best = np.unravel_index(np.argmin(roughness), roughness.shape)
    if roughness[best] >= tolerance:
        return None
    first, last = inside[best[1]], inside[best[1] + width - 1]
    start, stop = RADII[first - _HALF_OCTAVE], RADII[last + _HALF_OCTAVE]
    uncertainty = slope_uncertainty(mean[best], scatter[best], stop / start)
    middle_m = first_m[best[0], 0] + height // 2
    return Estimate(mean[best], uncertainty, fit_start=start, fit_stop=stop, m=middle_m)


def _unless_finer_scales_differ(plateau: Estimate, slopes: Floats, inside: Integers) -> Estimate:
    """A dimension is a limit at small radii, so a narrow plateau above steeper slopes is none.

    It stands if those slopes are noise's, which hides the finer scales and contradicts nothing.
    """
    finer = slopes[int(plateau.m) - 1, inside[RADII[inside] <= plateau.fit_start]]
    finer = finer[~np.isnan(finer)] / plateau.value
    narrow = np.log2(plateau.fit_stop / plateau.fit_start) < _AMPLE_OCTAVES - 0.01
    if narrow and finer.size and finer.mean() > _STEEPER and finer.max() < _NOISY:
        return refusal(
            f"Too few points: the slope is {plateau.value:.2f} at large radii, but about "
            f"{finer.mean() * plateau.value:.1f} at small ones, where pairs run out."
        )
    if narrow and plateau.value > _MAX_IF_NARROW:
        return refusal(
            f"Too few points: the slope of {plateau.value:.1f} holds over so few radii that the "
            "dimension may be well above it."
        )
    return plateau


def _why_not(slopes: Floats) -> str:
    if np.isnan(slopes[_DIMENSIONS - 1]).all():
        return "Too few pairs of vectors are close together."
    if np.nanmedian(slopes) == 0:
        return "The series visits a few separate points, between which there is nothing to scale."
    return (
        f"No scaling region below a radius of {_MAX_RADIUS} standard deviations: the slope of the "
        "correlation sum does not settle as the radius falls and m rises, as with noise, many "
        "dimensions or too few points. correlation_range sets the radii by hand."
    )
