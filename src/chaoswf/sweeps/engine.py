"""Scoring cells on plain arrays: what `sweep` and the workflow both call."""

from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise, product
from typing import Any

import numpy as np
from tqdm import tqdm

from chaoswf.arrays import Floats
from chaoswf.neighbours.embedding import complete_times
from chaoswf.neighbours.tree import Library
from chaoswf.series.measures import measure_names
from chaoswf.sweeps.cells import Cell, invalid_reason
from chaoswf.sweeps.direct import add_direct_errors
from chaoswf.sweeps.errors import Totals
from chaoswf.sweeps.scores import Scores
from chaoswf.sweeps.sharing import SMALLEST_SHARE, Family, families
from chaoswf.sweeps.split import Split


def score_cells(
    x: Floats,
    cells: Sequence[Cell],
    *,
    test: int,
    horizon: int,
    measures: Iterable[str] = (),
    blocks: int = 1,
    neighbours: str = "exact",
    strategy: str = "direct",
    threads: int = 1,
    progress: bool = False,
) -> dict[str, Any]:
    """The errors of valid cells, on one series or on a realisation in each row.

    Each array is (cell, [realisation], ...): every measure and `origins` by horizon, and with
    several blocks `block_nrmse` by block and horizon.
    """
    splits = [Split.of(row, test, horizon, blocks) for row in np.atleast_2d(x)]
    for cell in cells:
        if reason := invalid_reason(cell, x.shape[-1], test, horizon):
            raise ValueError(reason)
    scores = Scores(cells, splits, measure_names(measures))
    tasks = list(product(families(cells, SMALLEST_SHARE), range(len(splits))))
    parts = _divide(splits[0].origins, threads // max(len(tasks), 1))

    def run(job: tuple[tuple[Family, int], range]) -> dict[tuple[int, int], Totals]:
        (family, realisation), origins = job
        return _totals(splits[realisation], family, origins, scores.every_mean)

    pool = ThreadPoolExecutor(threads)
    try:
        results = (pool.map if threads > 1 else map)(run, product(tasks, parts))
        for family, realisation in tqdm(
            tasks, "sweep", delay=2, leave=False, disable=None if progress else True
        ):
            scores.record(family, realisation, [next(results) for _ in parts])
    finally:
        pool.shutdown(cancel_futures=True)
    return {name: array if x.ndim == 2 else array[:, 0] for name, array in scores.arrays.items()}


def compile_kernels() -> None:
    """Fill the disk cache, so that jobs which start together do not each compile."""
    x = np.sin(np.arange(100.0) ** 2)
    x[20] = np.nan
    score_cells(x, [Cell(2, 1, 4, 1)], test=10, horizon=2)


def _divide(origins: range, parts: int) -> list[range]:
    edges = np.linspace(origins.start, origins.stop, max(parts, 1) + 1).astype(int)
    return [range(start, stop) for start, stop in pairwise(edges)]


def _totals(
    split: Split, family: Family, origins: range, every_mean: bool
) -> dict[tuple[int, int], Totals]:
    totals = {key: Totals.zero(split, len(qs), every_mean) for key, qs in family.qs.items()}
    times = complete_times(split.x, family.lags[: family.dimensions[0]], stop=split.library_stop)
    if len(times):
        add_direct_errors(split, family, Library(split.x, family.lags, times), origins, totals)
    return totals
