"""The choice of search."""

from collections.abc import Sequence
from typing import Protocol

from chaoswf.arrays import Floats, Integers


class Search(Protocol):
    def nearest_by_dimension(
        self, vectors: Floats, k: int, dimensions: Sequence[int]
    ) -> tuple[Integers, Floats]: ...
