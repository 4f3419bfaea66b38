"""Choosing the few curves, panels and horizons that stand for a dense sweep."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np

from chaoswf.arrays import Integers
from chaoswf.report.analysis.cells import Cells
from chaoswf.report.analysis.scales import USEFUL

T = TypeVar("T")

MOST_CURVES = 6
# The order in which the other axes earn a panel: those that change the picture most come first.
_TELLING = ("q", "k", "noise", "tau", "window", "m", "strategy", "length")


def thinned(values: Sequence[T], most: int) -> list[T]:
    """At most `most` of the values, evenly spread by rank, with both ends."""
    ranks = np.unique(np.linspace(0, len(values) - 1, most).round().astype(int))
    return [values[rank] for rank in ranks] if values else []


def spaced(values: Sequence[Any], most: int) -> list[Any]:
    """At most `most` sorted numbers, with both ends, and closer together at the low end.

    Errors change fastest at small windows, horizons and k. Square roots lie between even steps,
    which would miss that, and even ratios, which would show little else.
    """
    if len(values) <= most:
        return list(values)
    roots = np.sqrt(values)
    chosen: list[int] = []
    for left in range(most, 0, -1):
        start = chosen[-1] + 1 if chosen else 0
        target = roots[chosen[-1]] + (roots[-1] - roots[chosen[-1]]) / left if chosen else roots[0]
        chosen.append(start + int(np.abs(roots[start : len(roots) - left + 1] - target).argmin()))
    return [values[index] for index in chosen]


def round_horizons(horizons: Integers, digits: Sequence[float] = (1, 2, 5)) -> list[int]:
    """The horizons that are round numbers, and the first and last."""
    ladder = np.outer(digits, 10 ** np.arange(9))
    return np.union1d(np.intersect1d(horizons, ladder), horizons[[0, -1]]).astype(int).tolist()


def telling_horizons(cells: Cells, most: int) -> list[int]:
    """A few horizons, from the first to the last at which one of these cells is useful."""
    best = np.fmin.reduce(cells.spread().median, axis=0)
    last = cells.horizons[best < USEFUL].max(initial=0)
    ladder = round_horizons(cells.horizons, (1, 1.5, 2, 3, 4, 5, 6, 8))
    return spaced(ladder[: max(bisect_right(ladder, last), most)], most)


def panels(cells: Cells, free: Sequence[str], *, all_up_to: int, otherwise: int) -> list[Cells]:
    """Slices in which only the `free` axes vary.

    If there are too many, the usual slice comes first. Each of the others differs in one axis.
    """
    others = cells.other_axes(free)
    sizes = cells.table.groupby(others)["place"].transform("size").to_numpy()
    cells = cells.rows(sizes >= min(sizes.max(), 2))
    groups = cells.table.groupby(others).indices
    if len(groups) <= all_up_to:
        return [cells.rows(rows).along(*free) for _, rows in sorted(groups.items())]
    first = cells.along(*free)
    anchor = {axis: first.values(axis)[0] for axis in others}
    chosen = [first]
    for turn in range(2):
        for axis in (axis for axis in _TELLING if axis in others):
            line = cells.where(**{name: value for name, value in anchor.items() if name != axis})
            value = _contrasts(axis, _full_enough(line, axis, len(first)))[turn]
            if value != anchor[axis] and len(chosen) < otherwise:
                chosen.append(line.where(**{axis: value}).along(*free))
    return chosen


def _contrasts(axis: str, values: Sequence[Any]) -> tuple[Any, Any]:
    """Two values to set beside the usual one, the more telling first."""
    if axis == "q":  # The largest q mostly diverges, and leaves an empty panel.
        return values[(len(values) + 1) // 3], values[-1]
    return (values[0], values[-1]) if axis in ("tau", "length") else (values[-1], values[0])


def _full_enough(cells: Cells, axis: str, full: int) -> list[Any]:
    """The values of `axis` that keep at least half of a `full` panel's cells."""
    counts = cells.table[axis].value_counts()
    return [value for value in cells.values(axis) if 2 * counts[value] >= full]


def fills_map(cells: Cells, x: str, y: str) -> bool:
    """Whether these cells cover enough of the plane of two axes to be drawn as a map."""
    columns, rows = len(cells.values(x)), len(cells.values(y))
    return min(columns, rows) >= 3 and cells.count(x, y) >= 0.6 * columns * rows


def map_slices(cells: Cells) -> list[Cells]:
    """The m-tau maps of a sweep: none, or a few that differ in the other axes."""
    slices = panels(cells, ("m", "tau"), all_up_to=3, otherwise=3)
    return [part for part in slices if fills_map(part, "tau", "m")]
