"""A realisation as one variant of a sweep sees it, and the keys of its scores."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from chaoswf.arrays import Floats
from chaoswf.digest import source_digest
from chaoswf.study.keys import key_of, key_of_bytes
from chaoswf.study.settings.series import Measured, Simulated, block_count
from chaoswf.study.settings.study import split_of
from chaoswf.study.settings.sweeps import Sweep, Variant
from chaoswf.sweeps.cells import Cell, invalid_reason
from chaoswf.systems.realisations import add_noise


@dataclass(frozen=True)
class Case:
    x: Floats
    test: int
    horizon: int
    variant: Variant
    blocks: int

    @classmethod
    def of(
        cls, series: Simulated | Measured, x: Floats, variant: Variant, seed: int, realisation: int
    ) -> Self:
        """Noise comes before the cut, so that lengths share their test part and its noise."""
        noisy = add_noise(x, variant.noise, seed=seed, realisation=realisation)
        cut = np.ascontiguousarray(noisy[-(variant.length or len(x)) :])
        test, horizon = split_of(series)
        blocks = block_count(test, horizon) if isinstance(series, Measured) else 1
        return cls(cut, test, horizon, variant, blocks)

    @cached_property
    def keys(self) -> dict[str, str]:
        """A key for each kind of score: all that decides it, and no name of a series or sweep."""
        method = self.variant.strategy, self.variant.neighbours
        data = key_of_bytes(self.x.tobytes()), self.test, self.horizon
        shared = source_digest("chaoswf.sweeps.engine"), data, method
        keys = {name: key_of(shared, name) for name in (*self.variant.measures, "origins")}
        if self.blocks > 1:
            keys["block_nrmse"] = key_of(shared, "block_nrmse", self.blocks)
        if self.variant.neighbours == "approximate":
            keys["recall"] = key_of(shared, "recall")
        return keys

    def cells_of(self, sweep: Sweep) -> list[Cell]:
        return sweep.grid.valid_cells(len(self.x), self.test, self.horizon)

    def allows(self, cell: Cell) -> bool:
        return not invalid_reason(cell, len(self.x), self.test, self.horizon)
