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
from chaoswf.series.reading.misalignment import refuse_swallowed_rows, settle_numeric_header
from chaoswf.series.reading.options import Options
from chaoswf.series.reading.rows import parse_frame, table_of
from chaoswf.series.reading.separators import find_separator, split
from chaoswf.series.reading.table import Table, counted

# A text with so few lines of so many numbers has a series along each line.
_MOST_LINES, _FEWEST_CELLS = 12, 50


def read_text(path: Path, options: Options) -> Table:
    """The table in a text file."""
    try:
        if table := read_long_text(path, options):
            return table
        text = path.read_text(encoding=options.encoding)
        if (at := text.find("\0")) >= 0:  # pandas would silently cut a number short there.
            line = text.count("\n", 0, at) + 1
            raise ValueError(f"line {line} holds a NUL: it is damaged, or needs an `encoding`")
        if '""' in text:  # How programs write a gap in a lone column.
            text = re.sub(r'(?m)^""$', "nan", text)
        return parse_table(_upright(text, options.decimal), options)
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
    rows = without_comments(text[start:stop])
    for header in filter(layout.is_header, text[:start].split("\n")):
        rows = rows.replace(f"\n{header}\n", "\n\n")  # A logger writes it again at each restart.
    body = rows.encode()
    frame = _parse(body, layout)
    first_line = text.count("\n", 0, start) + 1
    if b'"' in body and body.count(b"\n") >= len(frame):
        refuse_swallowed_rows(frame, first_line, layout)
    table = table_of(frame, text[start:stop].encode, first_line, layout, options)
    apply_header(table, text[:start], layout, options)
    settle_numeric_header(table, text, layout)
    footer = without_comments(text[stop:]).split("\n")
    if count := sum(not is_blank(line, layout.separator) for line in footer):
        table.notes.append(f"{counted(count, 'line')} of footer left out")
    return table


def _upright(text: str, decimal: str | None) -> str:
    """Turn series that are written along lines into columns."""
    if text.count("\n") > _MOST_LINES:
        return text
    lines = [line for raw in without_comments(text).split("\n") if (line := raw.strip())]
    if not lines or len(lines[0]) < 20:
        return text
    if len(lines) == 1 and lines[0].startswith("["):  # A list, as Python prints it.
        lines = [lines[0].strip("[]")]
    separator = find_separator([line[:1000] for line in lines], "", decimal)
    rows = [[cell or "nan" for cell in split(line, separator)] for line in lines]
    is_wide = len(rows) == 1 or (len({*map(len, rows)}) == 1 and len(rows[0]) >= _FEWEST_CELLS)
    if not is_wide or any(kind_of(row[-1]) != "number" for row in rows):
        return text
    return "\n".join(map("\t".join, zip(*rows, strict=True)))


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
