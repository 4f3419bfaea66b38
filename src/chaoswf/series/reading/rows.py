"""Parsing rows of text into columns, once their layout is known."""

from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd

from chaoswf.series.reading.cells import NO_VALUE, usual_kind
from chaoswf.series.reading.empty_lines import lines_without_values, rows_to_skip
from chaoswf.series.reading.layout import Layout
from chaoswf.series.reading.options import Options
from chaoswf.series.reading.separators import SPACES
from chaoswf.series.reading.table import Column, Table, counted

_CELLS_TO_JUDGE = 100


def parse_frame(source: Path | IO[bytes], layout: Layout, width: int, **how: Any) -> pd.DataFrame:
    """`width` columns, numbered from 0. Empty lines are kept, so rows keep their line numbers."""
    # Where marks are in doubt, cells stay text until one column has been asked for.
    in_doubt = layout.decimal is None and layout.separator == ";"
    types: dict[int, type] = {
        i: object
        for i, kind in enumerate(layout.kinds)
        if (kind != "number" or in_doubt) and i not in layout.iso_dates and kind != "empty"
    }
    return pd.read_csv(
        source,
        sep=r"\s+" if layout.separator == SPACES else layout.separator,
        names=range(width),
        dtype=how.pop("dtype", {}) | types,
        decimal="," if layout.decimal == "," and layout.separator != "," else ".",
        # None would count as True here, and keep pandas to one thread.
        parse_dates=list(layout.iso_dates) or False,
        date_format="ISO8601",
        na_values=NO_VALUE,
        skipinitialspace=True,
        skip_blank_lines=False,
        **how,
    )


def table_of(
    frame: pd.DataFrame,
    body: Callable[[], bytes],
    first_line: int,
    layout: Layout,
    options: Options,
) -> Table:
    """The frame's columns, without lines that are no rows. `body()` gives its lines as written."""
    rows = range(first_line, first_line + len(frame))
    table = Table([], rows, "line", layout.decimal, layout.separator)
    lines = lines_without_values(frame, body, layout, table)
    skipped, doubtful = rows_to_skip(lines, len(frame), layout, "" in options.gap_words)
    table.vacant_row = first_line + doubtful[0] if doubtful else None
    if skipped:
        table.rows = first_line + np.delete(np.arange(len(frame)), skipped)
        frame = frame.drop(skipped)
        table.notes.append(f"{counted(len(skipped), 'empty line')} skipped")
    if any(isinstance(dtype, pd.DatetimeTZDtype) for dtype in frame.dtypes):
        table.notes.append("times in UTC")
    table.columns = [_column(i + 1, frame[i]) for i in frame]
    return table


def _column(number: int, cells: pd.Series) -> Column:
    if cells.dtype.kind == "M":
        return Column(number, cells.to_numpy(dtype="datetime64[us]"), "date")
    if cells.dtype.kind in "biuf":
        values = cells.to_numpy(dtype=float)
        is_empty = np.isnan(values[0]) and np.isnan(values).all()
        return Column(number, values, "empty" if is_empty else "number")
    text = cells.to_numpy(dtype=object)
    spread = text[:: max(1, len(text) // _CELLS_TO_JUDGE)]
    sample = [cell for cell in spread if pd.notna(cell)] or cells.dropna()[:_CELLS_TO_JUDGE]
    return Column(number, text, usual_kind(map(str, sample)))
