"""Choosing columns: the one that was asked for, or the only one that can be meant."""

from numbers import Integral
from operator import attrgetter

from chaoswf.series.reading.table import ROW_NUMBER_NAME, TIME_NAME, Column, Table, listing
from chaoswf.series.reading.time_columns import is_counter


def find_column(table: Table, wanted: str | int) -> Column:
    """The column with this name, in any letter case, or with this number from 1."""
    if isinstance(wanted, bool) or not isinstance(wanted, str | Integral):
        raise ValueError(f"a column is a name or a number from 1, not {wanted!r}")
    if isinstance(wanted, str):
        for matches in (
            [c for c in table.columns if c.name == wanted],
            [c for c in table.columns if _folded(c.name) == _folded(wanted)],
            [c for c in table.columns if _folded(wanted) in map(_folded, c.other_names)],
        ):
            if len(matches) > 1:
                numbers = " or ".join(str(column.number) for column in matches[:10])
                raise ValueError(f"several columns are called {wanted!r}; give a number: {numbers}")
            if matches:
                return matches[0]
    if str(wanted).isdecimal() and 1 <= int(wanted) <= len(table.columns):
        return table.columns[int(wanted) - 1]
    filled = [column for column in table.columns if column.name or column.kind != "empty"]
    raise ValueError(f"there is no column {wanted!r}; there are {listing(filled)}")


def only_value_column(table: Table, times: list[Column]) -> Column:
    """The one column of numbers that is not a time, a row number or a constant label."""
    others = [column for column in table.columns if column not in times]
    candidates = [column for column in others if column.kind == "number"]
    for is_unlikely in (_is_index, attrgetter("is_constant"), is_counter):
        if len(candidates) > 1:
            candidates = [column for column in candidates if not is_unlikely(column)] or candidates
    if len(candidates) == 1:
        return candidates[0]
    if candidates:
        raise ValueError(
            f"several columns could be the series; choose one with `column`: {listing(candidates)}"
        )
    # Reading it will say what is wrong with it.
    if len(others) == 1:
        return others[0]
    raise ValueError(f"no column has values for a series; there are {listing(table.columns)}")


def _folded(name: str) -> str:
    return " ".join(name.casefold().split())


def _is_index(column: Column) -> bool:
    """A row number, or a second time such as the end of each interval."""
    if TIME_NAME.fullmatch(column.name):
        cells = column.cells
        return cells.dtype.kind in "iuf" and bool((cells[1:] > cells[:-1]).all())
    return bool(ROW_NUMBER_NAME.fullmatch(column.name)) and is_counter(column)
