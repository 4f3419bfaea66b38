"""From sums of errors to the measures that were asked for."""

from collections.abc import Sequence
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from chaoswf.arrays import Floats
from chaoswf.series.measures import ABSOLUTE, MEASURES, SQUARED, Measure
from chaoswf.sweeps.cells import Cell
from chaoswf.sweeps.errors import Totals
from chaoswf.sweeps.sharing import Family
from chaoswf.sweeps.split import Split


class Outcome(NamedTuple):
    """What scoring one family gives."""

    totals: dict[tuple[int, int], Totals]  # by (m, k)
    recall: dict[int, float]  # by k, for an approximate search


class Scores:
    """Arrays (cell, realisation, ...), filled in as each family of cells is finished."""

    def __init__(
        self,
        cells: Sequence[Cell],
        splits: Sequence[Split],
        measures: Sequence[str],
        approximate: bool,
    ) -> None:
        self._splits, self._measures = splits, measures
        self._rows = {cell: row for row, cell in enumerate(cells)}
        if len(self._rows) < len(cells):
            raise ValueError("a cell is listed twice")
        self.every_mean = any(MEASURES[name].mean != SQUARED for name in measures)
        shape, horizon, blocks = (len(cells), len(splits)), splits[0].horizon, splits[0].blocks
        self.arrays: dict[str, Any] = {name: np.empty((*shape, horizon)) for name in measures}
        self.arrays["origins"] = np.empty((*shape, horizon), np.int32)
        if approximate:
            self.arrays["recall"] = np.empty(shape)
        if blocks > 1:
            self.arrays["block_nrmse"] = np.empty((*shape, blocks, horizon))

    def record(self, family: Family, realisation: int, parts: Sequence[Outcome]) -> None:
        """`parts` holds the outcome of each part of the origins."""
        split = self._splits[realisation]
        for (m, k), qs in family.qs.items():
            at = [self._rows[Cell(m, family.tau, k, q)] for q in qs], realisation
            totals = reduce(Totals.plus, (part.totals[m, k] for part in parts))
            pooled = totals.pooled()
            self.arrays["origins"][at] = pooled.counts[0, : split.horizon]
            for name in self._measures:
                self.arrays[name][at] = measure_value(MEASURES[name], pooled, split)[:, 0]
            if split.blocks > 1:
                self.arrays["block_nrmse"][at] = measure_value(MEASURES["nrmse"], totals, split)
            if "recall" in self.arrays:
                self.arrays["recall"][at] = parts[0].recall.get(k, np.nan)


def measure_value(measure: Measure, totals: Totals, split: Split) -> Floats:
    """An array (cell, block, horizon), NaN where no origin was scored."""
    counts = np.where(totals.counts > 0, totals.counts, np.nan)
    mean = (totals.sums[:, :, measure.mean].swapaxes(0, 1) / counts)[..., : split.horizon]
    if measure.normalised:
        return (mean / split.variance) ** measure.power
    degree = {SQUARED: 2, ABSOLUTE: 1}.get(measure.mean, 0)
    return mean**measure.power * split.units.size ** (degree * measure.power)
