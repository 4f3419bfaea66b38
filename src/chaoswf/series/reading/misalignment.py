"""Signs that a text was split into the wrong rows or cells, though every cell can be read."""

import numpy as np
import pandas as pd

from chaoswf.series.reading.layout import COMMENT, Layout
from chaoswf.series.reading.separators import split
from chaoswf.series.reading.table import Table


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


def refuse_numbered_header(table: Table, text: str, layout: Layout) -> None:
    """A header can look like data: pandas' "0,1,2" over unnamed columns, or a count of the rows."""
    first_line = text[: text.find("\n")]
    cells = split(first_line, layout.separator)
    numbering = [str(i) for i in range(len(table.columns))]
    if cells not in (numbering, [str(len(table.columns[0].cells) - 1)]):
        return
    for number, column in zip(map(int, cells), table.columns, strict=False):
        rest = column.cells[np.isfinite(column.cells)][1:] if column.cells.dtype == float else []
        if len(rest) >= 10 and abs(number - np.mean(rest)) > np.ptp(rest) > 0:
            raise ValueError(
                f"line 1, {first_line[:40]!r}, is far from the other rows and may be a header; "
                "if it is, replace it with names; if not, put a line of names above it"
            )
