"""Checks on settings that several models share."""

from collections.abc import Collection
from numbers import Real
from typing import Any

from chaoswf.series.checks import whole_number


def check_counts(model: Any, **ranges: tuple[int, int]) -> None:
    """Check that each named setting of a frozen dataclass is whole and in range; store an int."""
    for name, (minimum, limit) in ranges.items():
        value = whole_number(getattr(model, name), name, minimum)
        if value > limit:
            raise ValueError(f"{name} is {value:,}; the limit is {limit:,}")
        object.__setattr__(model, name, value)


def check_number(value: Any, name: str, low: float, high: float) -> None:
    if isinstance(value, bool) or not isinstance(value, Real) or not low <= float(value) <= high:
        raise ValueError(f"{name} must be a number from {low:g} to {high:g}, not {value!r}")


def check_choice(value: Any, name: str, choices: Collection[Any]) -> None:
    if value not in list(choices):
        raise ValueError(f"{name} must be one of {', '.join(map(str, choices))}, not {value!r}")
