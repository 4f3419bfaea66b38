"""Checks that a setting lies within its bounds, or among its choices."""

from collections.abc import Collection
from numbers import Real
from typing import Any

from chaoswf.series.checks import whole_number


def bounded_count(value: Any, name: str, minimum: int, limit: int) -> int:
    """`value` as an int from `minimum` to `limit`."""
    if (count := whole_number(value, name, minimum)) > limit:
        raise ValueError(f"{name} is {count:,}; the limit is {limit:,}")
    return count


def check_counts(settings: Any, **ranges: tuple[int, int]) -> None:
    """Check that each named setting of a frozen dataclass is whole and in range; store an int."""
    for name, bounds in ranges.items():
        object.__setattr__(settings, name, bounded_count(getattr(settings, name), name, *bounds))


def check_number(value: Any, name: str, low: float, high: float) -> None:
    if isinstance(value, bool) or not isinstance(value, Real) or not low <= float(value) <= high:
        raise ValueError(f"{name} must be a number from {low:g} to {high:g}, not {value!r}")


def check_choice(value: Any, name: str, choices: Collection[Any]) -> None:
    if value not in list(choices):
        raise ValueError(f"{name} must be one of {', '.join(map(str, choices))}, not {value!r}")
