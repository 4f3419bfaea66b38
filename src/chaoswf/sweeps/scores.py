"""From sums of errors to the measures that were asked for."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from chaoswf.arrays import Floats
from chaoswf.series.measures import ABSOLUTE, MEASURES, SQUARED, Measure
from chaoswf.sweeps.cells import Cell
from chaoswf.sweeps.errors import Totals
from chaoswf.sweeps.sharing import Family
from chaoswf.sweeps.split import Split


class Scores:
    """Arrays (cell, realisation, ...), filled in as each family of cells is finished."""

    def __init__(
        self, cells: Sequence[Cell], splits: Sequence[Split], measures: Sequence[str]
    ) -> None:
        self._splits, self._measures = splits, measures
        self._rows = {cell: row for row, cell in enumerate(cells)}
        if len(self._rows) < len(cells):
            raise ValueError("a cell is listed twice")
        self.every_mean = any(MEASURES[name].mean != SQUARED for name in measures)
        shape, horizon, blocks = (len(cells), len(splits)), splits[0].horizon, splits[0].blocks
        self.arrays: dict[str, Any] = {name: np.empty((*shape, horizon)) for name in measures}
        self.arrays["origins"] = np.empty((*shape, horizon), np.int32)
        if blocks > 1:
            self.arrays["block_nrmse"] = np.empty((*shape, blocks, horizon))

    def record(
        self, family: Family, realisation: int, parts: Sequence[Mapping[tuple[int, int], Totals]]
    ) -> None:
        """`parts` holds the totals of each (m, k), for each part of the origins."""
        split = self._splits[realisation]
        for (m, k), qs in family.qs.items():
            at = [self._rows[Cell(m, family.tau, k, q)] for q in qs], realisation
            sums = np.add.reduce([part[m, k].sums for part in parts])[..., : split.horizon]
            counts = np.add.reduce([part[m, k].counts for part in parts])[..., : split.horizon]
            self.arrays["origins"][at] = counts.sum(0)
            for name in self._measures:
                self.arrays[name][at] = _value(MEASURES[name], sums.sum(0), counts.sum(0), split)
            if split.blocks > 1:
                by_block = _value(MEASURES["nrmse"], sums, counts[:, None], split)
                self.arrays["block_nrmse"][at] = by_block.swapaxes(0, 1)


def _value(measure: Measure, sums: Floats, counts: Floats, split: Split) -> Floats:
    """NaN where no origin was scored."""
    mean = sums[..., measure.mean, :] / np.where(counts > 0, counts, np.nan)
    if measure.normalised:
        return (mean / split.variance) ** measure.power
    degree = {SQUARED: 2, ABSOLUTE: 1}.get(measure.mean, 0)
    return mean**measure.power * split.units.size ** (degree * measure.power)
