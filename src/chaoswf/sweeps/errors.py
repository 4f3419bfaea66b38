"""Forming the forecasts at every horizon and adding up their errors, without storing either."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from chaoswf.arrays import Floats, Integers, aligned
from chaoswf.compiled import bare_kernel, step
from chaoswf.lanes import LANES, load, magnitude, spread, store, where
from chaoswf.series.measures import ABSOLUTE, ABSOLUTE_RELATIVE, MEANS, RELATIVE, SQUARED
from chaoswf.sweeps.split import Split

_BATCH_VALUES = 1 << 18


class Neighbourhoods(NamedTuple):
    """Row i forecasts from `origins[i]`, at horizons after `spans[i, 0]` up to `spans[i, 1]`."""

    origins: Integers
    spans: Integers
    neighbours: Integers


class Totals(NamedTuple):
    """Sums over origins, for the cells that differ only in q. Horizons fill whole lanes."""

    sums: Floats  # (block, q, mean, horizon)
    counts: Floats  # (block, horizon)

    @classmethod
    def zero(cls, split: Split, cells: int, every_mean: bool) -> "Totals":
        width, means = -(-split.horizon // LANES) * LANES, len(MEANS) if every_mean else 1
        return cls(aligned((split.blocks, cells, means, width)), aligned((split.blocks, width)))

    def plus(self, other: "Totals") -> "Totals":
        return Totals(self.sums + other.sums, self.counts + other.counts)

    def pooled(self) -> "Totals":
        """The same with all blocks as one."""
        return Totals(self.sums.sum(0, keepdims=True), self.counts.sum(0, keepdims=True))


def batches(rows: int, values_per_row: int) -> Iterable[slice]:
    """Rows are taken in batches whose neighbours and weights stay in the processor's cache."""
    size = max(_BATCH_VALUES // values_per_row // 64, 1) * 64
    return (slice(start, start + size) for start in range(0, rows, size))


def add_errors(
    split: Split,
    rows: Neighbourhoods,
    weights: Floats,
    totals: Totals,
    futures: Floats | None = None,
) -> None:
    """`weights` is (row, q, neighbour). With a single row, that serves them all.

    The neighbours' times point into the series, or else into `futures`.
    """
    horizons = np.arange(1.0, totals.counts.shape[1] + 1)
    _add_errors(
        split.x, split.percent, split.x if futures is None else futures, horizons, rows,
        split.block_of(rows.origins), weights, totals,
    )  # fmt: skip


def add_forecast_errors(split: Split, origins: Integers, forecasts: Floats, totals: Totals) -> None:
    """Add the errors of ready forecasts (origin, cell, horizon): each is its own one neighbour."""
    count, cells, horizon = forecasts.shape
    futures = np.concatenate([[0.0], forecasts.ravel(), np.zeros(LANES)])
    starts = np.arange(count * cells).reshape(count, cells) * horizon
    rows = Neighbourhoods(origins, split.spans(origins), starts)
    add_errors(split, rows, np.eye(cells)[None], totals, futures)


@bare_kernel
def _add_errors(
    x: Floats,
    percent: Floats,
    futures: Floats,
    horizons: Floats,
    rows: Neighbourhoods,
    blocks: Integers,
    weights: Floats,
    totals: Totals,
) -> None:
    cells, width = weights.shape[1], len(horizons)
    for i in range(len(rows.origins)):
        own, neighbours = weights[min(i, len(weights) - 1)], rows.neighbours[i]
        sums, after, last = totals.sums[blocks[i]], rows.spans[i, 0], rows.spans[i, 1]
        for start in range(after & -LANES, last, LANES):
            future, horizon = rows.origins[i] + 1 + start, load(horizons, start)
            true = load(x, future)
            scored = (true == true) & (horizon > after) & (horizon <= last)
            at = blocks[i] * width + start
            store(totals.counts, at, load(totals.counts, at) + where(scored, spread(1.0), 0))
            target = (true, scored, percent, future)
            for q in range(0, cells - 3, 4):
                forecasts = _four_forecasts(futures, neighbours, start + 1, own, q)
                for j in range(4):
                    _add(sums, q + j, start, forecasts[j], target)
            for q in range(cells & -4, cells):
                _add(sums, q, start, _forecast(futures, neighbours, start + 1, own, q), target)


@step
def _forecast(x: Floats, neighbours: Integers, lead: int, weights: Floats, q: int) -> Any:
    """A neighbour's futures are a slice of the series, so sixteen horizons take one load."""
    total = spread(0.0)
    for j in range(weights.shape[1]):
        total += weights[np.uint64(q), j] * load(x, neighbours[j] + lead)
    return total


@step
def _four_forecasts(x: Floats, neighbours: Integers, lead: int, weights: Floats, q: int) -> Any:
    """Loading costs more than multiplying, so each load serves four cells."""
    a = b = c = d = spread(0.0)
    for j in range(weights.shape[1]):
        futures = load(x, neighbours[j] + lead)
        a, b = a + weights[np.uint64(q), j] * futures, b + weights[np.uint64(q + 1), j] * futures
        c, d = (
            c + weights[np.uint64(q + 2), j] * futures,
            d + weights[np.uint64(q + 3), j] * futures,
        )
    return a, b, c, d


@step
def _add(sums: Floats, q: int, start: int, forecast: Any, target: Any) -> None:
    true, scored, percent, future = target
    means, width = sums.shape[1:]
    error, at = where(scored, true - forecast, 0), q * means * width + start
    _increase(sums, at + SQUARED * width, error * error)
    if means > 1:
        relative = where(scored, error * load(percent, future), 0)
        _increase(sums, at + ABSOLUTE * width, magnitude(error))
        _increase(sums, at + ABSOLUTE_RELATIVE * width, magnitude(relative))
        _increase(sums, at + RELATIVE * width, relative)


@step
def _increase(sums: Floats, at: int, amount: Any) -> None:
    store(sums, at, load(sums, at) + amount)
