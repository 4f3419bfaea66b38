"""Converting cells to numbers, whichever marks they use for decimals and thousands."""

import re
from collections.abc import Collection, Iterable

import numpy as np
import pandas as pd

from chaoswf.arrays import Floats
from chaoswf.series.reading.cells import NO_VALUE, NUMBER, plain
from chaoswf.series.reading.table import Column, Table

_EITHER_WAY = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_WELL_FORMED = {
    mark: re.compile(
        rf"(?:[1-9]\d{{0,2}}(?:[{group} ']\d{{3}})+|\d*)(?:[{mark}]\d*)?(?:e.*)?|inf.*"
    )
    for mark, group in (".,", ",.")
}


def shown_marks(cells: Iterable[str]) -> set[str]:
    """The decimal marks that these cells prove. "0,5" and "1.234,5" prove one; "1,234" does not."""
    marks: set[str] = set()
    for digits in _digits(cells):
        if not _EITHER_WAY.fullmatch(digits):
            fitting = [mark for mark in ".," if _WELL_FORMED[mark].fullmatch(digits)]
            marks.update(fitting if len(fitting) == 1 else ())
    return marks


def to_numbers(column: Column, table: Table, gap_words: Collection[str] = ()) -> Floats:
    """The column's values, with NaN for cells that are empty or say that a value is missing."""
    if column.cells.dtype.kind in "biuf":
        values = column.cells.astype(float, copy=False)
    elif column.cells.dtype.kind == "O" and column.kind not in ("date", "clock"):
        values = _from_text(column, table, NO_VALUE | {word.lower() for word in gap_words})
    else:
        held = "times" if column.kind in ("date", "clock") else f"{column.cells.dtype} values"
        raise ValueError(f"{column.label} holds {held}, not real numbers")
    return values


def _from_text(column: Column, table: Table, gap_words: Collection[str]) -> Floats:
    codes, distinct = pd.factorize(column.cells)
    cells = [plain(str(cell)) for cell in distinct]
    mark = _decimal_mark(cells, column, table)
    values = np.full(len(cells) + 1, np.nan)  # The last is for the code -1, of an empty cell.
    for code, cell in enumerate(cells):
        if cell.lower() in gap_words:
            continue
        if (value := _number(cell, mark)) is None:
            place = table.place(int(np.argmax(codes == code)))
            cause = f" if the decimal mark is {mark!r}" if NUMBER.fullmatch(cell) else ""
            raise ValueError(
                f"{cell[:40]!r} in {column.label}, {place}, is not a number{cause}; "
                "correct it, or name it with `missing` to make it a gap"
            )
        values[code] = value
    return values[codes]


def _decimal_mark(cells: list[str], column: Column, table: Table) -> str:
    """The column's own mark, else the file's, else the one that leaves no real doubt."""
    own = shown_marks(cells)
    if len(own) == 1:
        return own.pop()
    if own or table.decimal:
        return table.decimal or "."
    digits = list(_digits(cells))
    doubtful = [number for number in digits if _EITHER_WAY.fullmatch(number)]
    if not doubtful:
        return "."
    mark = doubtful[0][-4]
    # A fixed three decimals are common. Thousands betray themselves by the values below 1000.
    if len(doubtful) == len(digits) and (mark == "." or table.separator == ";"):
        return mark
    raise ValueError(
        f"{doubtful[0]!r} in {column.label} could have decimals or thousands; "
        "say which mark is the decimal one with `decimal=.` or `decimal=,`"
    )


def _digits(cells: Iterable[str]) -> Iterable[str]:
    matches = (NUMBER.fullmatch(plain(cell)) for cell in cells)
    return (match["digits"].lower().replace("d", "e") for match in matches if match)


def _number(cell: str, mark: str) -> float | None:
    if not (match := NUMBER.fullmatch(cell)):
        return None
    digits = match["digits"].lower().replace("d", "e")  # Fortran writes 1.5D+03.
    if not _WELL_FORMED[mark].fullmatch(digits):
        return None
    for group in {".", ",", " ", "'"} - {mark}:
        digits = digits.replace(group, "")
    negative = match["bracket"] or match["minus"] or match["sign"] == "-"
    return float(digits.replace(mark, ".")) * (-1 if negative else 1)
