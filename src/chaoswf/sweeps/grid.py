"""The grid of a sweep: every combination of m (or window), tau, k and q."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from math import prod

from chaoswf.series.limits import MAX_POINTS
from chaoswf.sweeps.cells import Cell, invalid_reason

MAX_CELLS = 1_000_000


@dataclass(frozen=True, kw_only=True)
class Grid:
    tau: Sequence[int]
    k: Sequence[int]
    q: Sequence[int]
    m: Sequence[int] | None = None
    window: Sequence[int] | None = None

    def __post_init__(self) -> None:
        if (self.m is None) == (self.window is None):
            raise ValueError("give either m or window")
        if (count := prod(self.shape)) > MAX_CELLS:
            raise ValueError(f"the grid has {count:,} cells; the limit is {MAX_CELLS:,}")
        for name, values in self.axes.items():
            if (largest := max(values, default=0)) > MAX_POINTS:
                raise ValueError(f"{name} is {largest}; the limit is {MAX_POINTS:,}")

    @property
    def axes(self) -> dict[str, Sequence[int]]:
        """The values along each axis, in the order of a cube's dimensions."""
        axes = {"m": self.m, "window": self.window, "tau": self.tau, "k": self.k, "q": self.q}
        return {name: values for name, values in axes.items() if values is not None}

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(len(values) for values in self.axes.values())

    def places(self, length: int, test: int, horizon: int) -> Iterator[Cell | str]:
        """Each place of the grid in C order: its cell, or the reason that it has no valid one."""
        for size, tau, k, q in product(*self.axes.values()):
            if self.m is None and size % tau:
                yield f"tau = {tau} does not divide the window of {size}"
            else:
                cell = Cell(size // tau + 1 if self.m is None else size, tau, k, q)
                yield invalid_reason(cell, length, test, horizon) or cell

    def valid_cells(self, length: int, test: int, horizon: int) -> list[Cell]:
        return [place for place in self.places(length, test, horizon) if isinstance(place, Cell)]
