"""A cell: one setting of the local model, and whether it can be scored."""

from typing import NamedTuple


class Cell(NamedTuple):
    m: int
    tau: int
    k: int
    q: int

    @property
    def window(self) -> int:
        return (self.m - 1) * self.tau


def invalid_reason(cell: Cell, length: int, test: int, horizon: int) -> str:
    """Why the cell cannot be scored on a series of this length, or "" if it can."""
    if cell.q > cell.m:
        return f"q = {cell.q} exceeds m = {cell.m}"
    if cell.q >= cell.k:
        return f"q = {cell.q} needs more than k = {cell.k} neighbours"
    library = length - test - horizon - cell.window
    if library < cell.k:
        return (
            f"the library holds {max(library, 0)} points, fewer than k = {cell.k}; "
            f"this cell needs a series of {length + cell.k - library} points"
        )
    return ""


def check_split(length: int, test: int, horizon: int) -> None:
    """Refuse a test part or a horizon that leaves nothing to score, whatever the cell."""
    if horizon >= test:
        raise ValueError(f"horizon ({horizon}) must be less than test ({test})")
    if length <= test + horizon:
        raise ValueError(
            f"the series has {length} points; test = {test} and horizon = {horizon} "
            f"need more than {test + horizon}"
        )
