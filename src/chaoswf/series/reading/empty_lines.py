"""Lines among the data that hold no values: mere layout, or perhaps a missing sample."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from chaoswf.series.reading.layout import COMMENT, Layout, is_blank
from chaoswf.series.reading.separators import LONE, SPACES, split
from chaoswf.series.reading.table import Table


def lines_without_values(
    frame: pd.DataFrame, body: Callable[[], bytes], layout: Layout, table: Table
) -> dict[int, str]:
    """By row, the empty lines, comments and repeated headers; "NaN" is a value.

    Rows too short to be placed are refused.
    """
    suspects = np.flatnonzero(frame[layout.used_width - 1].isna())
    empty = suspects[frame.iloc[suspects].isna().all(axis=1).to_numpy()]
    can_shift = layout.separator == SPACES and layout.kinds.count("number") > 1
    if (suspects if can_shift else empty).size == 0:
        return {}
    data = body()
    breaks = np.flatnonzero(np.frombuffer(data, np.uint8) == ord("\n"))
    if len(breaks) + 1 != len(frame):  # A quoted cell spans lines.
        return dict.fromkeys(empty.tolist(), "")
    edges = np.concatenate([[-1], breaks, [len(data)]])
    lines = {}
    for row in (suspects if can_shift else empty).tolist():
        written = data[edges[row] + 1 : edges[row + 1]].decode().rstrip("\r")
        line = COMMENT.sub("", written)
        if is_blank(line, layout.separator) or layout.is_header(line):
            lines[row] = written
        elif can_shift and len(split(line, SPACES)) < layout.used_width:
            raise ValueError(
                f"{table.place(row)} has too few values, and spaces do not show which is "
                "missing; write NaN in its place"
            )
    return lines


def rows_to_skip(
    lines: dict[int, str], count: int, layout: Layout, as_gaps: bool
) -> tuple[list[int], list[int]]:
    """Which of these `lines`, among `count` rows, to skip; and those of them that leave a doubt."""
    if not lines:
        return [], []
    blank = [row for row, line in lines.items() if is_blank(line, layout.separator)]
    # In a double-spaced file only every second line is a row.
    spacing = max(1, int(np.gcd.reduce(np.delete(np.arange(count), blank))))
    vacant = {row for row, line in lines.items() if not (row % spacing or COMMENT.match(line))}
    if as_gaps:
        return [row for row in lines if row not in vacant], []
    # A spreadsheet writes the separators of an empty row, so a line without them is none.
    has_marks = layout.separator not in (LONE, SPACES)
    return list(lines), [row for row in sorted(vacant) if lines[row].strip(" ") or not has_marks]
