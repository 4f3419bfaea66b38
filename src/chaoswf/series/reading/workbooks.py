"""Reading a table from a sheet of an Excel workbook."""

import csv
import io
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from typing import Any

import pandas as pd

from chaoswf.series.reading.options import Options
from chaoswf.series.reading.separators import LONE
from chaoswf.series.reading.table import Table, reading
from chaoswf.series.reading.text import parse_table


def read_workbook(path: Path, options: Options) -> Table:
    """The table on the sheet asked for, or on the only sheet that has a series."""
    with reading("workbook"):
        sheets = pd.read_excel(
            path, None, header=None, dtype=object, na_filter=False, engine="openpyxl"
        )
    if options.sheet is not None or len(sheets) == 1:
        return _table(sheets[_sheet_name(list(sheets), options.sheet or 1)], options)
    tables = {}
    for name, sheet in sheets.items():
        with suppress(ValueError):
            tables[name] = _table(sheet, options)
    # A cover or a page of notes may hold a few numbers too.
    lengths = {name: len(table.columns[0].cells) for name, table in tables.items()}
    long = [name for name in tables if lengths[name] >= min(10, max(lengths.values()))]
    if len(long) != 1:
        raise ValueError(f"choose a sheet with `sheet`: {', '.join(map(repr, long or sheets))}")
    tables[long[0]].notes.append(f"sheet {long[0]!r}")
    return tables[long[0]]


def _sheet_name(names: list[str], wanted: str | int) -> str:
    by_number = {str(number): name for number, name in enumerate(names, 1)}
    known = by_number | {name.casefold(): name for name in names}
    if str(wanted).casefold() not in known:
        raise ValueError(f"it has no sheet {wanted!r}; it has {', '.join(map(repr, names))}")
    return known[str(wanted).casefold()]


def _table(sheet: pd.DataFrame, options: Options) -> Table:
    """Titles, headers and numbers typed as text are as in a text file, so it is read as one."""
    sheet = sheet.loc[:, (sheet != "").any().cummax()]
    separator = "\t" if sheet.shape[1] > 1 else LONE
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator="\n")
    writer.writerows(map(_spelt, row) for row in sheet.itertuples(index=False))
    table = parse_table(text.getvalue(), options, separator)
    table.row_word = "row"
    return table


def _spelt(cell: Any) -> str:
    if isinstance(cell, timedelta):
        return repr(cell.total_seconds())
    if isinstance(cell, float):  # 1.234 is never a thousand here.
        return f"{cell:.17e}"
    return " ".join(str(cell).split())
