"""Reading a table from text."""

import csv
import io
import re
from pathlib import Path

import pandas as pd

from chaoswf.series.reading.cells import kind_of
from chaoswf.series.reading.headers import apply_header
from chaoswf.series.reading.layout import (
    Layout,
    data_span,
    find_layout,
    is_blank,
    without_comments,
)
from chaoswf.series.reading.long_text import read_long_text
from chaoswf.series.reading.misalignment import refuse_numbered_header, refuse_swallowed_rows
from chaoswf.series.reading.options import Options
from chaoswf.series.reading.rows import parse_frame, table_of
from chaoswf.series.reading.separators import find_separator, split
from chaoswf.series.reading.table import Table, counted


def read_text(path: Path, options: Options) -> Table:
    """The table in a text file."""
    try:
        if table := read_long_text(path, options):
            return table
        text = path.read_text(encoding=options.encoding)
        if "\0" in text:
            raise UnicodeError
        if '""' in text:  # How programs write a gap in a lone column.
            text = re.sub(r'(?m)^""$', "nan", text)
        return parse_table(_one_a_line(text, options.decimal), options)
    except UnicodeError:
        raise ValueError(
            f"it is not {options.encoding.removesuffix('-sig')} text; if it is text, name its "
            "encoding, as in `encoding=cp1252` or `encoding=utf-16`"
        ) from None
    except csv.Error as error:
        raise ValueError(f"it is not a table: {error}") from None


def parse_table(text: str, options: Options, separator: str | None = None) -> Table:
    """The table in `text`, whose lines end in a line feed."""
    if not text or text.isspace():
        raise ValueError("it is empty")
    layout = find_layout(text, options.decimal, separator)
    start, stop = data_span(text, layout)
    body = without_comments(text[start:stop]).encode()
    frame = _parse(body, layout)
    first_line = text.count("\n", 0, start) + 1
    if b'"' in body and body.count(b"\n") >= len(frame):
        refuse_swallowed_rows(frame, first_line, layout)
    table = table_of(frame, lambda: body, first_line, layout, options)
    apply_header(table, text[:start], layout, options)
    refuse_numbered_header(table, text, layout)
    footer = without_comments(text[stop:]).split("\n")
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


def _parse(body: bytes, layout: Layout) -> pd.DataFrame:
    def parse(lines: list[bytes]) -> pd.DataFrame:
        widths = (len(split(line.decode(), layout.separator)) for line in lines)
        return parse_frame(io.BytesIO(body), layout, max(layout.widest, *widths), low_memory=False)

    try:
        return parse([io.BytesIO(body).readline()])
    except pd.errors.ParserError:  # Some row is wider than those that were sampled.
        try:
            return parse(body.split(b"\n"))
        except pd.errors.ParserError:
            raise ValueError("a quotation mark is opened and never closed") from None
