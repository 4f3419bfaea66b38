"""How scores lie in the store: a table for each case and kind of score, with a row for a cell."""

from collections.abc import Sequence

import numpy as np

from chaoswf.study.store.cases import Case
from chaoswf.study.store.packs import Entry, Store, array_from, bytes_of
from chaoswf.sweeps.cells import Cell

CELLS = "cells"

Rows = dict[Cell, np.ndarray]


def table_entry(key: str, cells: Sequence[Cell], values: np.ndarray) -> Entry:
    layout = [("cell", np.int64, len(Cell._fields)), ("value", values.dtype, values.shape[1:])]
    table = np.empty(len(cells), layout)
    table["cell"], table["value"] = cells, values
    # Counts of origins repeat from row to row; errors would shrink by a tenth, slowly.
    return Entry(key, bytes_of(table), compress=values.dtype.kind != "f")


def rows_of(content: bytes) -> Rows:
    table = array_from(content)
    return dict(zip(map(Cell._make, table["cell"].tolist()), table["value"], strict=True))


def stored_rows(store: Store, case: Case) -> dict[str, Rows]:
    """For each kind of score that the case needs, all the rows that the store has."""
    return {
        name: {cell: row for content in store.read(key) for cell, row in rows_of(content).items()}
        for name, key in case.keys.items()
    }


def missing_cells(stored: dict[str, Rows], cells: Sequence[Cell]) -> list[Cell]:
    return [cell for cell in cells if not all(cell in rows for rows in stored.values())]


def cells_counted(entries: Sequence[Entry]) -> int:
    """Keys do not tell the kind of score, but each cell has one row of whole numbers: origins."""
    tables = (array_from(entry.content)["value"] for entry in entries)
    return sum(len(values) for values in tables if values.dtype.kind != "f")
