"""Finding the grid that a quantised series lies on."""

import numpy as np

from chaoswf.arrays import Floats

# The closest two values are looked for up to this many steps apart.
_MAX_STEPS_BETWEEN_CLOSEST = 64
# A step must stand this far above rounding error, or any series would seem to be on a grid.
_MIN_STEP_IN_TOLERANCES = 64
# Past this many steps, a double can no longer count them.
_MAX_STEPS = 2.0**53


def grid_step(x: Floats) -> float:
    """The step of the coarsest grid that holds every value, or 0 if there is none."""
    levels = np.unique(x[~np.isnan(x)])
    size = np.abs(levels).max()
    # The margin allows for arithmetic done on the values, such as a change of units.
    step = _step_within(levels, 4 * np.spacing(size) + 1e-13 * np.ptp(levels))
    with np.errstate(over="ignore"):
        single = levels.astype(np.float32)
    if (single == levels).all():
        # Decimals that were stored as float32 miss their grid by that type's rounding.
        return max(step, _step_within(levels, float(np.spacing(np.float32(size)))))
    return step


def _step_within(levels: Floats, tolerance: float) -> float:
    # One huge value must not make all the others look like roundings of a single level.
    middle = len(levels) // 2
    usual_distance = np.partition(np.abs(levels - levels[middle]), middle)[middle]
    tolerance = min(tolerance, usual_distance / _MIN_STEP_IN_TOLERANCES)
    spacings = np.diff(levels)
    spacings[spacings <= tolerance] = 0.0
    distinct = np.sort(spacings[spacings > 0])
    if distinct.size == 0:
        return 0.0
    if distinct[0] < (levels[-1] - levels[0]) / _MAX_STEPS:
        return 0.0
    steps = distinct[0] / np.arange(1, _MAX_STEPS_BETWEEN_CLOSEST + 1)
    # A few spacings rule out most steps, without a pass over a long series.
    closest = distinct[:16, None] / steps
    plausible = (np.abs(closest - np.rint(closest)) < 0.25).all(axis=0)
    for step in steps[plausible & (steps >= _MIN_STEP_IN_TOLERANCES * tolerance)]:
        counts = np.concatenate([[0], np.cumsum(np.rint(spacings / step))])
        refined = (levels[-1] - levels[0]) / counts[-1]
        if np.abs(levels - levels[0] - counts * refined).max() <= 2 * tolerance:
            return float(refined)
    return 0.0
