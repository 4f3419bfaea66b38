"""What the exact and the approximate search have in common."""

from collections.abc import Sequence
from typing import Protocol

from chaoswf.arrays import Floats, Integers


class Search(Protocol):
    def __len__(self) -> int: ...

    def nearest(self, vectors: Floats, k: int) -> tuple[Integers, Floats]: ...

    def nearest_by_dimension(
        self, vectors: Floats, k: int, dimensions: Sequence[int]
    ) -> tuple[Integers, Floats]: ...
