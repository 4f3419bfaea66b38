"""Grouping cells by the work that they can share."""

from collections.abc import Iterable
from typing import NamedTuple

from chaoswf.arrays import Integers
from chaoswf.neighbours.embedding import even_lags
from chaoswf.sweeps.cells import Cell

# A tree built for m serves smaller dimensions ever worse. Below this share, a new one is cheaper.
_SMALLEST_SHARE = 0.4


class Family(NamedTuple):
    """Cells of one tau and similar m, which one search serves."""

    tau: int
    qs: dict[tuple[int, int], list[int]]  # by (m, k): the cells that one factorisation serves

    @property
    def dimensions(self) -> list[int]:
        return sorted({m for m, _ in self.qs})

    @property
    def lags(self) -> Integers:
        return even_lags(self.dimensions[-1], self.tau)

    @property
    def largest_k(self) -> int:
        return max(k for _, k in self.qs)

    def by_dimension(self) -> list["Family"]:
        return [
            Family(self.tau, {key: qs for key, qs in self.qs.items() if key[0] == m})
            for m in self.dimensions
        ]


def families(cells: Iterable[Cell], across_m: bool) -> list[Family]:
    """The largest m come first, as they take longest."""
    smallest_share = _SMALLEST_SHARE if across_m else 1
    found: list[Family] = []
    latest: dict[int, tuple[int, Family]] = {}
    for m, tau, k, q in sorted(set(cells), key=lambda cell: (-cell.m, cell)):
        if tau not in latest or m < smallest_share * latest[tau][0]:
            latest[tau] = m, Family(tau, {})
            found.append(latest[tau][1])
        latest[tau][1].qs.setdefault((m, k), []).append(q)
    return found
