"""Signs that a text was split into the wrong rows or cells, though every cell can be read."""

import re

import numpy as np
import pandas as pd

from chaoswf.series.reading.layout import COMMENT, Layout
from chaoswf.series.reading.separators import split
from chaoswf.series.reading.table import Column, Table

_CHARACTERS_TO_JUDGE = 20_000
_UNIX_SECONDS = re.compile(r"1\d{9}(?:\.\d*)?")
_WHOLE_NUMBER = re.compile(r"(?<![\w.+-])-?\d+(\.0|)(?![\w.])")


def refuse_swallowed_rows(frame: pd.DataFrame, first_line: int, layout: Layout) -> None:
    """A stray quotation mark makes one cell of every line up to the next."""
    for _, cells in frame.select_dtypes(exclude=["number", "datetime"]).items():
        for row, cell in cells.dropna().items():
            if any(map(layout.is_data, str(cell).split("\n")[1:])):
                raise ValueError(f"a quotation mark near line {first_line + row} is not closed")


def refuse_extra_numbers(table: Table, layout: Layout) -> None:
    """A number beyond the last column shows that the cells before it have shifted."""
    for column in table.columns[len(layout.kinds) :]:
        if column.kind == "number" and not column.name:
            place = table.place(int(pd.notna(column.cells).argmax()))
            raise ValueError(f"{place} has more values than the {len(layout.kinds)} of most rows")


def refuse_split_numbers(table: Table, preamble: str, layout: Layout) -> None:
    """A header with too few names shows that commas inside numbers were taken for separators."""
    line = preamble.removesuffix("\n").rpartition("\n")[2]
    names = split(line, ",")
    if layout.separator != "," or layout.kinds[-2:] != ("number", "number") or COMMENT.match(line):
        return
    if 1 < len(names) < len(layout.kinds) and not any(column.name for column in table.columns):
        raise ValueError(
            f"the header has {len(names)} names, but rows have {len(layout.kinds)} cells; if "
            "numbers hold commas, separate columns with semicolons; if not, use `decimal=.`"
        )


def settle_numeric_header(table: Table, text: str, layout: Layout) -> None:
    """A header can look like data: pandas' "0,1,2" over unnamed columns, or a count of the rows."""
    first_line, _, rest = text[:_CHARACTERS_TO_JUDGE].partition("\n")
    cells = split(first_line, layout.separator)
    shown = f"line 1, {first_line[:40]!r},"
    if cells == [str(i) for i in range(len(table.columns))]:
        whole = set(_WHOLE_NUMBER.findall(rest.rpartition("\n")[0]))  # pandas writes 5 as 5.0.
        if whole == {".0"} or any(_leaps(column, 1) for column in table.columns):
            table.drop_first_row()
            table.notes.append(f"{shown} taken as a header")
        elif not (table.columns[0].cells[1:] == 0).any():
            table.notes.append(f"{shown} taken as data; if it is a header, replace it with names")
    elif len(cells) == 1 and _is_setting(table.columns[0], cells[0]):
        raise ValueError(
            f"{shown} is far from the other rows and may be a header; "
            "if it is, replace it with names; if not, put a line of names above it"
        )


def _is_setting(column: Column, first: str) -> bool:
    """Whether a lone column starts with its own length, or with a start time in Unix seconds."""
    if first == str(len(column.cells) - 1):
        return _leaps(column, 2)
    return bool(_UNIX_SECONDS.fullmatch(first)) and _leaps(column, 1000)


def _leaps(column: Column, factor: float) -> bool:
    """Whether the first step is over `factor` times as large as any other."""
    if column.cells.dtype != float:
        return False
    steps = np.abs(np.diff(column.cells[np.isfinite(column.cells)]))
    return len(steps) >= 10 and bool(steps[0] > 1.01 * factor * steps[1:].max() > 0)
