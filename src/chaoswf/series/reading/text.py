"""Reading a table from text."""

import csv
import io
import re
from pathlib import Path

import numpy as np
import pandas as pd

from chaoswf.arrays import Booleans
from chaoswf.series.reading.cells import NO_VALUE, kind_of, usual_kind
from chaoswf.series.reading.headers import name_columns, refuse_split_numbers
from chaoswf.series.reading.layout import COMMENT, Layout, data_span, find_layout, is_blank
from chaoswf.series.reading.options import Options
from chaoswf.series.reading.separators import LONE, SPACES, find_separator, split
from chaoswf.series.reading.table import Column, Table, counted

_CELLS_TO_JUDGE = 100


def read_text(path: Path, options: Options) -> Table:
    """The table in a text file."""
    try:
        text = path.read_text(encoding=options.encoding)
    except LookupError:
        raise ValueError(f"there is no encoding called {options.encoding!r}") from None
    except UnicodeError:
        text = "\0"
    if "\0" in text:
        raise ValueError(
            f"it is not {options.encoding.removesuffix('-sig')} text; if it is text, name its "
            "encoding, as in `encoding=cp1252` or `encoding=utf-16`"
        )
    if '""' in text:  # How programs write a gap in a lone column.
        text = re.sub(r'(?m)^""$', "nan", text)
    return parse_table(_one_a_line(text, options.decimal), options)


def parse_table(text: str, options: Options, separator: str | None = None) -> Table:
    """The table in `text`, whose lines end in a line feed."""
    if not text or text.isspace():
        raise ValueError("it is empty")
    try:
        layout = find_layout(text, options.decimal, separator)
        start, stop = data_span(text, layout)
        table = _parse_rows(text[start:stop], text.count("\n", 0, start) + 1, layout, options)
    except csv.Error as error:
        raise ValueError(f"it is not a table: {error}") from None
    table.columns = name_columns(table.columns, text[:start], layout)
    if options.decimal != ".":
        refuse_split_numbers(text[:start], layout)
    _refuse_extra_numbers(table, layout)
    footer = COMMENT.sub("", text[stop:]).split("\n")
    if count := sum(not is_blank(line, layout.separator) for line in footer):
        table.notes.append(f"{counted(count, 'line')} of footer left out")
    return table


def _one_a_line(text: str, decimal: str | None) -> str:
    """Turn a series that is written along a single line into a column."""
    line = text.strip() if text.find("\n", 0, len(text) - 2) < 0 else ""
    if len(line) < 20:
        return text
    separator = find_separator([line[:1000]], "", decimal)
    cells = split(line, separator)
    return "\n".join(cell or "nan" for cell in cells) if kind_of(cells[-1]) == "number" else text


def _parse_rows(body: str, first_line: int, layout: Layout, options: Options) -> Table:
    if "#" in body or "%" in body or ("/" in body and "//" in body):
        body = COMMENT.sub("", body)
    decimal = options.decimal or (min(layout.marks) if len(layout.marks) == 1 else None)
    frame = _parse(body, layout, decimal)
    rows = np.arange(first_line, first_line + len(frame))
    table = Table([], rows, "line", decimal, layout.separator)
    if '"' in body and body.count("\n") >= len(frame):
        _refuse_swallowed_rows(frame, layout, table)
    kept = ~_blank_rows(frame, body, layout, table)
    if not kept.all() and "" not in options.gap_words:
        frame, table.rows = frame[kept], rows[kept]
        table.notes.append(f"{counted(int((~kept).sum()), 'empty line')} skipped")
    table.columns = [_column(i + 1, frame[i]) for i in frame]
    return table


def _parse(body: str, layout: Layout, decimal: str | None) -> pd.DataFrame:
    # Where marks are in doubt, cells stay text until one column has been asked for.
    in_doubt = decimal is None and layout.separator == ";"
    as_text = [i for i, kind in enumerate(layout.kinds) if kind != "number" or in_doubt]
    data = body.encode()

    def parse(width: int) -> pd.DataFrame:
        return pd.read_csv(
            io.BytesIO(data),
            sep=r"\s+" if layout.separator == SPACES else layout.separator,
            names=range(width),
            dtype=dict.fromkeys(as_text, object),
            decimal="," if decimal == "," and layout.separator != "," else ".",
            na_values=NO_VALUE,
            skipinitialspace=True,
            skip_blank_lines=False,  # So that rows keep their line numbers.
            low_memory=False,
        )

    try:
        return parse(max(layout.widest, len(split(body[: body.find("\n")], layout.separator))))
    except pd.errors.ParserError:  # Some row is wider than those that were sampled.
        try:
            return parse(max(len(split(line, layout.separator)) for line in body.split("\n")))
        except pd.errors.ParserError:
            raise ValueError("a quotation mark is opened and never closed") from None


def _blank_rows(frame: pd.DataFrame, body: str, layout: Layout, table: Table) -> Booleans:
    """Which rows are empty lines. Rows that are too short to be placed are refused on the way."""
    last = layout.used_width - 1
    suspects = np.flatnonzero(frame[last].isna())
    blank = np.zeros(len(frame), dtype=bool)
    if suspects.size == 0:
        return blank
    lines = body.split("\n")
    if len(lines) != len(frame):  # A quoted cell spans lines.
        return frame.isna().all(axis=1).to_numpy()
    spaced = layout.separator == SPACES and layout.kinds.count("number") > 1
    for row in suspects:
        blank[row] = is_blank(lines[row], layout.separator)
        if spaced and not blank[row] and len(split(lines[row], SPACES)) <= last:
            raise ValueError(
                f"{table.place(row)} has too few values, and spaces do not show which is "
                "missing; write NaN in its place"
            )
    return blank


def _refuse_swallowed_rows(frame: pd.DataFrame, layout: Layout, table: Table) -> None:
    """A stray quotation mark makes one cell of every line up to the next."""
    for _, cells in frame.select_dtypes(exclude="number").items():
        for row, cell in cells.dropna().items():
            if any(map(layout.is_data, str(cell).split("\n")[1:])):
                raise ValueError(f"a quotation mark near {table.place(row)} is not closed")


def _refuse_extra_numbers(table: Table, layout: Layout) -> None:
    """A number beyond the last column shows that the cells before it have shifted."""
    for column in table.columns[len(layout.kinds) :]:
        if column.kind == "number" and not column.name:
            place = table.place(int(pd.notna(column.cells).argmax()))
            raise ValueError(f"{place} has more values than the {len(layout.kinds)} of most rows")


def _column(number: int, cells: pd.Series) -> Column:
    if cells.dtype.kind in "biuf":
        values = cells.to_numpy(dtype=float)
        return Column(number, values, "empty" if np.isnan(values).all() else "number")
    text = cells.to_numpy(dtype=object)
    spread = text[:: max(1, len(text) // _CELLS_TO_JUDGE)]
    sample = [cell for cell in spread if pd.notna(cell)] or cells.dropna()[:_CELLS_TO_JUDGE]
    return Column(number, text, usual_kind(map(str, sample)))
