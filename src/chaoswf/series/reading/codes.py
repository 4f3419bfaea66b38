"""Numbers that stand for a missing value, such as -999."""

import math
import re

import numpy as np

from chaoswf.arrays import Floats

# Runs of nines, and the fill values of whole-number and floating-point formats.
_NINES = re.compile(r"-?99+(?:\.9+)?|-9\.99+")
_FILLS = (-32768, -32767, 32767, 65535, -2147483648, -2147483647, 2147483647, -8888, -888, -7777)
_HUGE = 1e19
# Codes that are also ordinary values, and so need more evidence.
_ORDINARY = (-1, -9, -100, -200, -1000, 99)
# Codes that are looked for inside the range of the data too.
_INSIDE = (-999, -9999, -99999, -99.99, -99.9, -999.9, -999.99, -999.25, 9999, 999.9, 9999.9)
_MAX_CODES = 3
_MIN_LEVELS = 3


def with_gaps(values: Floats, codes: list[float]) -> Floats:
    """`values` with NaN for each code, also where single precision has rounded it."""
    if not codes:
        return values
    with np.errstate(over="ignore"):
        rounded = np.array(codes, dtype=np.float32)
    return np.where(np.isin(values, [*codes, *rounded.tolist()]), np.nan, values)


def suspected_code(values: Floats) -> float | None:
    """A value that is plainly a code and no measurement, or None."""
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    inside = [code for code in _INSIDE if low < code < high and code in values]
    if not (inside or _is_round(low) or _is_round(high)):  # Spares most series the sort.
        return None
    ordered = np.sort(values)
    ordered = ordered[: np.searchsorted(ordered, np.nan)]
    firsts = np.flatnonzero(np.concatenate([[True], ordered[1:] != ordered[:-1]]))
    levels, counts = ordered[firsts], np.diff(firsts, append=len(ordered))
    # Several codes may lie side by side, so the outermost few are each set against the rest.
    for depth in range(min(_MAX_CODES, len(levels) - 1)):
        for index, rest in ((depth, levels[depth + 1 :]), (-1 - depth, levels[: -1 - depth])):
            if _stands_apart(levels[index], counts[index], len(ordered), _without_codes(rest)):
                return float(levels[index])
    return next((code for code in inside if _piles_up(code, levels, counts)), None)


def _is_fill(value: float) -> bool:
    return bool(_NINES.fullmatch(f"{value:.7g}")) or value in _FILLS or value == -999.25


def _is_round(value: float) -> bool:
    return value % 1 == 0 or _is_fill(value)


def _without_codes(levels: Floats) -> Floats:
    """A code at the other end must not stretch the range that this end is judged by."""
    low, high = (int(_is_fill(levels[end]) or abs(levels[end]) > _HUGE) for end in (0, -1))
    return levels[low : len(levels) - high] if len(levels) > 2 else levels


def _stands_apart(value: float, count: int, total: int, rest: Floats) -> bool:
    low, high = rest[0], rest[-1]
    distance = max(low - value, value - high)
    lone_negative = value < 0 <= low
    if abs(value) > _HUGE and max(-low, high) < 1e-6 * abs(value):
        return True
    if _is_fill(value) and value not in _ORDINARY:
        is_far = distance > (high - low) / 2
        return lone_negative or (is_far and (len(rest) >= _MIN_LEVELS or distance > high - low))
    if len(rest) < _MIN_LEVELS:  # A switch, or a short cycle.
        return False
    if value in _ORDINARY:
        return lone_negative or distance > 2 * (high - low)
    # Any other number must recur far from the rest, and too rarely to be a state such as "off".
    return _is_round(value) and 3 <= count <= total / 10 and distance > 5 * (high - low)


def _piles_up(code: float, levels: Floats, counts: np.ndarray) -> bool:
    """Whether the code occurs far more often than the values around it would by chance."""
    index = int(np.searchsorted(levels, code))
    if len(levels) < 20:
        return False
    near = np.setdiff1d(np.arange(len(levels))[max(0, index - 5) : index + 6], index)
    places = next((p for p in range(12) if (levels[near].round(p) == levels[near]).all()), 12)
    expected = 10.0**-places * counts[near].sum() / np.ptp(levels[near])
    count = int(counts[index])
    log_chance = count * math.log(expected) - math.lgamma(count + 1)  # Poisson's, or more.
    # A periodic series repeats all of its values, which is no sign of a code.
    stands_out = count >= 2 * counts[near].mean() or counts[near].max() == 1
    return bool(log_chance < math.log(1e-5) and count > 3 * expected and stands_out)
