"""Signs that the rows of a file with no times are not one unbroken series."""

import re

import numpy as np
import pandas as pd

from chaoswf.series.reading.cells import MONTH_NAMES, WEEKDAY
from chaoswf.series.reading.table import Column, Table

_SOURCE_NAME = re.compile(
    r"(?:station|site|sensor|gauge|device|channel|location|city|country|region|subject|patient"
    r"|series|variable|symbol|ticker|run|trial|reali[sz]ation)(?:[ _.]?(?:id|name|no|code))?|id",
    re.IGNORECASE,
)
_CALENDAR_WORD = re.compile(rf"(?:{'|'.join(MONTH_NAMES)})[a-z]* |{WEEKDAY}|q[1-4] ", re.IGNORECASE)
_FEWEST_ROWS = 5


def require_unbroken(table: Table, chosen: list[Column]) -> None:
    """Refuse to join what may be several series, or the two sides of a missing sample."""
    for column in table.columns:
        if column not in chosen and (row := _second_series(column)):
            raise ValueError(
                f"{column.label} changes at {table.place(row)}, as if the file held several "
                "series; keep one of them, or take all rows as one series with `time=none`"
            )
    if table.vacant_row is not None:
        raise ValueError(
            f"{table.row_word} {table.vacant_row} has no values, and no times show whether the "
            "series breaks there; use `missing=blank` to make it a gap, or `time=none` to skip it"
        )


def _second_series(column: Column) -> int | None:
    """If the column labels each row with its series, the first row of the second."""
    named = bool(_SOURCE_NAME.fullmatch(column.name))
    if not named and column.kind != "text":
        return None
    codes, labels = pd.factorize(column.cells)
    if not 2 <= len(labels) <= len(codes) / (2 if named else _FEWEST_ROWS):
        return None
    counts = np.bincount(codes[codes >= 0])
    common = np.flatnonzero(counts >= min(_FEWEST_ROWS, counts.max()))  # A rare one is a misprint.
    if len(common) > 1 and (named or _in_blocks_or_by_turns(codes, labels)):
        return int(np.argmax(codes == common[1]))
    return None


def _in_blocks_or_by_turns(codes: np.ndarray, labels: np.ndarray) -> bool:
    """Flags and notes come and go, unlike the labels of series. `codes` count up from 0."""
    if codes.min() < 0 or all(_CALENDAR_WORD.fullmatch(f"{label} ") for label in labels):
        return False
    turns = np.arange(len(codes)) % len(labels)
    return bool((np.diff(codes) >= 0).all() or (codes == turns).all())
