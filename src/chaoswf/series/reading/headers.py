"""Finding the names and units of columns among the lines above the data."""

import re
from itertools import pairwise

from chaoswf.series.reading.cells import kind_of
from chaoswf.series.reading.layout import COMMENT, Layout, is_blank
from chaoswf.series.reading.misalignment import refuse_extra_numbers, refuse_split_numbers
from chaoswf.series.reading.options import Options
from chaoswf.series.reading.separators import SPACES, split
from chaoswf.series.reading.table import ROW_NUMBER_NAME, TIME_NAME, Column, Table

_ROWS_CONSIDERED = 4
_UNIT = re.compile(
    r"|-+|1|[(\[].*[)\]]|\S*[/°%²³^]\S*|[ymdhs]+(?:[-/.: ][ymdhs]+)+|deg ?\w*|units?"
    r"|[kcmµnh]?(?:m|s|v|a|g|w|wh|pa|hz|l|bar)|[ckfhd]|min|sec|seconds|minutes|hours|days|years"
    r"|pp[mb]|cfs|db|utc|counts?",
    re.IGNORECASE,
)
_FORMAT = re.compile(r"\d+[sdn]")  # The row of widths and types in a USGS table.


def apply_header(table: Table, preamble: str, layout: Layout, options: Options) -> None:
    """Name the table's columns, and check that its rows agree with the names."""
    table.columns = _named(table.columns, preamble, layout)
    if options.decimal != ".":
        refuse_split_numbers(table, preamble, layout)
    refuse_extra_numbers(table, layout)


def _named(columns: list[Column], preamble: str, layout: Layout) -> list[Column]:
    """The columns, with the names and units that the lines above them give."""
    if not (rows := _header_rows(preamble, layout, _counts_rows(columns[0]))):
        return columns
    # Of several rows, the lowest is taken, unless only another one calls a column the time.
    worded = [row for row in rows if not _are_units(row)] or rows[:1]
    names = ([row for row in worded if any(map(TIME_NAME.fullmatch, row))] or worded)[-1]
    below = rows[rows.index(names) + 1 :]
    units = below[0] if below else [""] * len(names)
    named = [
        Column(
            column.number,
            column.cells,
            column.kind,
            name,
            "" if kind_of(unit) == "empty" else unit.strip("()[]"),
            tuple(other for other in others if other and other != name),
        )
        for column, name, unit, *others in zip(columns, names, units, *rows, strict=False)
    ]
    return named + columns[len(named) :]


def _counts_rows(column: Column) -> bool:
    return column.kind == "number" and column.cells[:3].tolist() == [1, 2, 3]


def _header_rows(preamble: str, layout: Layout, numbered: bool) -> list[list[str]]:
    lines = [line for line in preamble.split("\n") if not is_blank(line, layout.separator)]
    written = [line for line in lines if not COMMENT.match(line)][-_ROWS_CONSIDERED:]
    found = (
        (numbered and _beside_row_names(line, layout)) or _cells(line, layout) for line in written
    )
    rows = [[re.sub(r"^'(.*)'$", r"\1", cell) for cell in row] for row in found if row]
    rows = [row for row in rows if not all(map(_FORMAT.fullmatch, row))]
    if layout.used_width > 1:  # A spreadsheet pads a title out with empty cells.
        rows = [row for row in rows if any(row[1:])]
    # numpy writes its header as a comment, and units are often put in one.
    if lines and COMMENT.match(lines[-1]) and preamble.endswith(lines[-1] + "\n"):
        comment = lines[-1].lstrip(" \t#%/")
        row = _cells(comment, layout) or _spaced_cells(comment, layout)
        is_name = layout.used_width > 1 or len(comment.split()) <= 2
        rows += [row] if row and is_name and (not rows or _are_units(row)) else []
    return rows


def _are_units(row: list[str]) -> bool:
    matches = [bool(_UNIT.fullmatch(cell)) for cell in row]
    return all(matches) or (len(row) > 2 and sum(matches) > len(row) / 2)


def _beside_row_names(line: str, layout: Layout) -> list[str] | None:
    """R numbers its rows and gives that column no name, so its header is one cell short."""
    cells = split(line, layout.separator)
    as_r_writes = line.startswith('"') or layout.separator in ("\t", SPACES)
    if not as_r_writes or len(cells) != len(layout.kinds) - 1 or layout.kinds[-1] == "empty":
        return None
    names_the_first = TIME_NAME.fullmatch(cells[0]) or ROW_NUMBER_NAME.fullmatch(cells[0])
    return None if names_the_first else ["", *cells]


def _cells(line: str, layout: Layout) -> list[str] | None:
    """A line's cells, one for each column, or None if it cannot be a row of the header."""
    width = len(layout.kinds)
    if layout.separator == SPACES:
        return _spaced_cells(line, layout)
    cells = split(line, layout.separator)
    used = layout.used_width
    if len(cells) == used - 1 > 0 and line.startswith('"'):
        cells = ["", *cells]  # R leaves its row names unnamed.
    return cells + [""] * (width - len(cells)) if len(cells) >= used else None


def _spaced_cells(line: str, layout: Layout) -> list[str] | None:
    words = split(line, SPACES)
    if any(kind_of(word) == "number" for word in words):
        return None
    for cells in (
        re.split(r"\s+(?![(\[\s])", line.strip()) if '"' not in line else words,
        words,
        re.split(r"\s*\t\s*|\s{2,}", line.strip()),
    ):
        if len(cells) == len(layout.kinds):
            return cells
        if len(cells) == len(layout.kinds) - 1:
            if ("date", "clock") in (pairs := list(pairwise(layout.kinds))):
                after_date = pairs.index(("date", "clock")) + 1  # One name covers both.
                return [*cells[:after_date], "", *cells[after_date:]]
            if '"' in line:
                return ["", *cells]
    return None
