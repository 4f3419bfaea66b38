"""The columns of a file of any format, before any is taken for the time or the values."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from chaoswf.arrays import Integers
from chaoswf.series.reading.cells import Kind

TIME_NAME = re.compile(r"(?:time|timestamp|date|date ?time|datum|zeit)(?:[ _/(\[.-].*)?", re.I)
ROW_NUMBER_NAME = re.compile(r"index|idx|id|no\.?|row|#|unnamed: 0", re.IGNORECASE)
_NAME_AND_UNIT = re.compile(r"(.{1,200}?) *(?:\((.+)\)|\[(.+)\])")


@dataclass(eq=False)
class Column:
    """One column. Its cells are numbers, datetime64, or text that has yet to be converted."""

    number: int  # From 1.
    cells: np.ndarray
    kind: Kind
    name: str = ""
    unit: str = ""
    other_names: tuple[str, ...] = ()  # From further rows of the header.

    def __post_init__(self) -> None:
        if match := _NAME_AND_UNIT.fullmatch(self.name):
            self.other_names = (*self.other_names, match[1])
            self.unit = self.unit or match[2] or match[3]

    @property
    def is_constant(self) -> bool:
        """Whether all cells are the same. The first few settle it for most columns."""
        return bool(np.all(self.cells[:100] == self.cells[0])) and len(pd.unique(self.cells)) == 1

    @property
    def label(self) -> str:
        """How a message refers to the column."""
        return f"column {self.name!r}" if self.name else f"column {self.number}"


@dataclass
class Table:
    """Columns, and what is needed to read them and to point at a row."""

    columns: list[Column]
    rows: Integers | range | None = None  # The place of each row in the file, from 1.
    row_word: str = "row"
    decimal: str | None = None  # The decimal mark, where the file as a whole shows it.
    separator: str | None = None
    time: Column | None = None  # Where the format itself says which column is the time.
    notes: list[str] = field(default_factory=list)
    vacant_row: int | None = None  # The place of the first skipped row that may have been a sample.

    def drop_first_row(self) -> None:
        """Leave out a row that has turned out to be no data."""
        self.rows = None if self.rows is None else self.rows[1:]
        for column in self.columns:
            column.cells = column.cells[1:]

    def place(self, row: int) -> str:
        """Where to find a row in the file."""
        return f"{self.row_word} {row + 1 if self.rows is None else self.rows[row]}"


def listing(columns: list[Column], limit: int = 20) -> str:
    """The columns by name, or by number and first value, for a message."""
    shown = [
        repr(column.name) if column.name else f"{column.number} (starts {_first(column)})"
        for column in columns[:limit]
    ]
    return ", ".join(shown) + (f" and {len(columns) - limit} more" if len(columns) > limit else "")


def counted(count: int, noun: str) -> str:
    """A count with its noun, singular or plural."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


@contextmanager
def reading(what: str) -> Iterator[None]:
    """Turn a library's failure to read a file into one line. Its warnings concern no values."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except Exception as error:  # Each library has its own errors for a damaged file.
        raise ValueError(f"it is not a readable {what} ({error})") from None


def _first(column: Column) -> str:
    cell = column.cells[0]
    return f"{cell:g}" if isinstance(cell, float) else repr(str(cell))
