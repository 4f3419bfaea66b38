"""Checks that turn what a caller passes into plain arrays and numbers, or say what is wrong."""

from collections.abc import Iterable
from itertools import islice
from numbers import Real
from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from chaoswf.arrays import Floats
from chaoswf.series.limits import MAX_POINTS

MAX_LISTED = 1_000_000


def as_series(x: ArrayLike, name: str = "x", *, realisations: bool = False) -> Floats:
    """A contiguous, writable float64 copy of `x`, in which NaN marks a gap.

    With `realisations`, a 2-D array with one series a row is accepted too.
    """
    if isinstance(x, str | PathLike):
        raise ValueError(f"{name} must hold numbers; to use a file, read it with read_series")
    values = x if np.ma.isMaskedArray(x) else _as_array(x, name)
    shape = np.shape(values)
    if len(shape) != 1 and not (realisations and len(shape) == 2):
        expected = "one series, or one a row" if realisations else "one series"
        raise ValueError(f"{name} has shape {shape}; expected {expected}")
    if len(shape) == 2 and shape[0] > shape[1]:
        raise ValueError(f"{name} has shape {shape}; each row is a series, so transpose it")
    if shape[-1] > MAX_POINTS:
        raise ValueError(f"{name} has {shape[-1]:,} points; the limit is {MAX_POINTS:,}")
    if (dtype := np.asarray(values).dtype).kind not in "biufO":
        raise ValueError(f"{name} must hold real numbers, not {dtype}")
    try:
        series: Floats = np.ma.filled(
            np.ma.array(values, dtype=float, order="C", copy=True), np.nan
        )
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must hold real numbers: {error}") from None
    if np.isinf(series).any():
        position = np.argwhere(np.isinf(series))[0, -1]
        raise ValueError(f"{name} is infinite at position {position}; mark a gap with NaN")
    if series.size == 0 or np.isnan(series).all(axis=-1).any():
        raise ValueError(f"{name} has no values")
    return series


def require_variation(x: Floats, name: str = "x") -> None:
    """Refuse a constant series, which has no scale to measure against."""
    if np.nanmin(x) == np.nanmax(x):
        raise ValueError(f"{name} is constant: every value is {np.nanmin(x):g}")


def whole_number(value: Any, name: str, minimum: int = 1) -> int:
    """`value` as an int, which must be at least `minimum`."""
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    if not is_number or not float(value).is_integer() or value < minimum:
        shown = value if is_number else repr(value)
        raise ValueError(f"{name} must be a whole number of at least {minimum}, not {shown}")
    return int(value)


def whole_numbers(values: Any, name: str, minimum: int = 1) -> tuple[int, ...]:
    """One whole number or several, in the order given and without repeats."""
    if hasattr(values, "__array__") or isinstance(values, str) or not isinstance(values, Iterable):
        values = np.ravel(values).tolist()
    listed = list(islice(values, MAX_LISTED + 1))
    if len(listed) > MAX_LISTED:
        raise ValueError(f"{name} has too many values; the limit is {MAX_LISTED:,}")
    if not listed:
        raise ValueError(f"{name} needs at least one value")
    return tuple(dict.fromkeys(whole_number(value, name, minimum) for value in listed))


def _as_array(x: ArrayLike, name: str) -> np.ndarray:
    try:
        return np.asarray(x)
    except ValueError:
        raise ValueError(f"the rows of {name} differ in length") from None
