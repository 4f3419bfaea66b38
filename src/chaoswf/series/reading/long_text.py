"""A quicker way to the same table, for a long file whose rows are all regular.

The layout is judged from an excerpt, and pandas then reads the file itself, on several threads.
Merely holding the whole text would take as long as parsing it.
"""

import io
from pathlib import Path

import pandas as pd

from chaoswf.series.reading.headers import apply_header
from chaoswf.series.reading.layout import Layout, data_span, find_layout
from chaoswf.series.reading.misalignment import settle_numeric_header
from chaoswf.series.reading.options import Options
from chaoswf.series.reading.rows import parse_frame, table_of
from chaoswf.series.reading.separators import split
from chaoswf.series.reading.table import Table

MIN_BYTES = 1_000_000
_HEAD_BYTES = 32_768
_PIECES = 48
_PIECE_BYTES = 2048
_IRREGULAR = (b"#", b"%", b'"', b"//", b"\0")


def read_long_text(path: Path, options: Options) -> Table | None:
    """The table, or None if the file is short or anything in it calls for the general way."""
    size = path.stat().st_size
    if size < MIN_BYTES or options.encoding != Options.encoding:
        return None
    try:
        head, spread, tail = _excerpts(path, size, options.encoding)
        layout = find_layout(spread, options.decimal)
        start, _ = data_span(head, layout)
        preamble, footer = head[:start], tail[data_span(tail, layout)[1] :]
        first_row = split(head[start:].partition("\n")[0], layout.separator)
        unpaired = any(line.count('"') % 2 for line in preamble.split("\n"))
        if footer.strip() or unpaired or len(first_row) > layout.widest:
            return None
        skipped = preamble.count("\n")
        frame = _parse(path, layout, skipped)
    except ValueError:  # The general way copes, or says what is wrong and where.
        return None
    frame = frame[: len(frame) - footer.removesuffix("\n").count("\n")]

    def body() -> bytes:
        return path.read_bytes().split(b"\n", skipped)[-1].rstrip()

    # In a column of text, a comment or a stray quotation mark would not have stopped the parser.
    if any(dtype.kind == "O" for dtype in frame.dtypes):
        data = body()
        if any(mark[:1] in data and mark in data for mark in _IRREGULAR):
            return None
    table = table_of(frame, body, skipped + 1, layout, options)
    apply_header(table, preamble, layout, options)
    settle_numeric_header(table, head, layout)
    return table


def _excerpts(path: Path, size: int, encoding: str) -> tuple[str, str, str]:
    """Whole lines: from the start, from places spread over the file, and from its end."""
    with path.open("rb") as file:
        head, lines = file.read(_HEAD_BYTES).rpartition(b"\n")[0], []
        for place in range(size // _PIECES, size, size // _PIECES):
            file.seek(place)
            lines += file.read(_PIECE_BYTES).split(b"\n")[1:-1][:1]
        file.seek(size - _PIECE_BYTES)
        tail = file.read().partition(b"\n")[2]
    start, spread, end = (
        io.TextIOWrapper(io.BytesIO(part), encoding).read()
        for part in (head, b"\n".join([*head.split(b"\n")[:3], *lines]), tail)
    )
    return start, spread, end


def _parse(path: Path, layout: Layout, skipped: int) -> pd.DataFrame:
    # With every type given, a cell that is no number is an error and not a column of mixed types.
    types: dict[int, type] = {i: object for i in range(layout.widest) if i not in layout.iso_dates}
    types |= {i: float for i, kind in enumerate(layout.kinds) if kind in ("number", "empty")}
    return parse_frame(path, layout, layout.widest, skiprows=skipped, dtype=types, compression=None)
