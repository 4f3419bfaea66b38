"""Scoring cells on plain arrays: what `sweep` and the workflow both call."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise, product
from typing import Any

import numpy as np

from chaoswf.arrays import Floats, Integers
from chaoswf.neighbours.approximate import ApproximateLibrary
from chaoswf.neighbours.embedding import complete_times
from chaoswf.neighbours.repeats import without_surplus_repeats
from chaoswf.neighbours.tree import Library
from chaoswf.progress import with_progress
from chaoswf.series.measures import measure_names
from chaoswf.series.settings import check_choice
from chaoswf.sweeps.cells import Cell, invalid_reason
from chaoswf.sweeps.direct import add_direct_errors
from chaoswf.sweeps.errors import Totals
from chaoswf.sweeps.iterated import add_iterated_errors
from chaoswf.sweeps.scores import Outcome, Scores
from chaoswf.sweeps.sharing import Family, families
from chaoswf.sweeps.split import Split

STRATEGIES = {"direct": add_direct_errors, "iterated": add_iterated_errors}
SEARCHES = ("exact", "approximate")
# Ranking this many tied points for each origin costs about as much as a search of its own.
_MOST_TIES = 64


def score_cells(
    x: Floats,
    cells: Sequence[Cell],
    *,
    test: int,
    horizon: int,
    measures: str | Iterable[str] = (),
    blocks: int = 1,
    neighbours: str = "exact",
    strategy: str = "direct",
    threads: int = 1,
    progress: bool = False,
) -> dict[str, Any]:
    """The errors of valid cells, on one series or on a realisation in each row.

    Each array is (cell, [realisation], ...): every measure and `origins` by horizon; with several
    blocks, `block_nrmse` by block and horizon; with approximate neighbours, `recall`.
    """
    check_choice(neighbours, "neighbours", SEARCHES)
    check_choice(strategy, "strategy", STRATEGIES)
    splits = [Split.of(row, test, horizon, blocks) for row in np.atleast_2d(x)]
    for cell in cells:
        if reason := invalid_reason(cell, x.shape[-1], test, horizon):
            raise ValueError(reason)
    approximate = neighbours == "approximate"
    if approximate:
        threads = 1  # pynndescent cannot be called from two threads at once.
    scores = Scores(cells, splits, measure_names(measures), approximate)
    across_m = strategy == "direct" and not approximate
    tasks = list(product(families(cells, across_m), range(len(splits))))
    parts = _divide(splits[0].origins, _parts_wanted(len(tasks), threads, test))

    def run(job: tuple[tuple[Family, int], range]) -> Outcome:
        (family, realisation), origins = job
        return _score(
            splits[realisation], family, origins, strategy, approximate, scores.every_mean
        )

    outcomes = _in_order(run, product(tasks, parts), threads)
    for family, realisation in with_progress(tasks, "sweep") if progress else tasks:
        scores.record(family, realisation, [next(outcomes) for _ in parts])
    return {name: array if x.ndim == 2 else array[:, 0] for name, array in scores.arrays.items()}


def compile_kernels() -> None:
    """Fill the disk cache, so that jobs which start together do not each compile."""
    x = np.sin(np.arange(100.0) ** 2)
    x[20], x[30:40] = np.nan, 0
    score_cells(x, [Cell(2, 1, 4, 1)], test=10, horizon=2)


def _parts_wanted(tasks: int, threads: int, test: int) -> int:
    """Too few tasks would leave threads idle. But each part builds its own tree."""
    return 1 if tasks >= 4 * threads else max(1, min(threads, test // 1000))


def _divide(origins: range, parts: int) -> list[range]:
    edges = (origins.start + len(origins) * part // parts for part in range(parts + 1))
    return [range(start, stop) for start, stop in pairwise(edges)]


def _in_order(
    run: Callable[[Any], Outcome], jobs: Iterable[Any], threads: int
) -> Iterator[Outcome]:
    jobs = list(jobs)
    if min(threads, len(jobs)) <= 1:
        yield from map(run, jobs)
    else:
        with ThreadPoolExecutor(threads) as pool:
            yield from pool.map(run, jobs)


def _score(
    split: Split, family: Family, origins: range, strategy: str, approximate: bool, every_mean: bool
) -> Outcome:
    totals = {key: Totals.zero(split, len(qs), every_mean) for key, qs in family.qs.items()}
    outcome, lags, add = Outcome(totals, {}), family.lags, STRATEGIES[strategy]
    times = complete_times(split.x, lags[: family.dimensions[0]], stop=split.library_stop)
    if strategy == "iterated":
        times = times[~np.isnan(split.x[times + 1])]
    if len(times) == 0:
        return outcome
    if not approximate:
        for part, needed in _thinned_libraries(split, family, times):
            add(split, part, Library(split.x, part.lags, needed), origins, totals)
        return outcome
    # Asking a graph for more neighbours changes the first k, so here each k has its own search.
    library = ApproximateLibrary(split.x, lags, times)
    for (m, k), qs in family.qs.items():
        add(split, Family(family.tau, {(m, k): qs}), library, origins, totals)
        outcome.recall[k] = library.recall(complete_times(split.x, lags, origins.start), k)
    return outcome


def _thinned_libraries(
    split: Split, family: Family, times: Integers
) -> Iterator[tuple[Family, Integers]]:
    """The times to search: for the whole family, unless its smaller m have far more repeats."""

    def thinned(m: int) -> Integers:
        lags = family.lags[:m]
        return without_surplus_repeats(split.x, lags, times, family.largest_k, split.has_future)

    smallest, largest = family.dimensions[0], family.dimensions[-1]
    shared = thinned(largest)
    surplus = len(shared) - len(thinned(smallest)) if smallest < largest else 0
    # At worst all of the surplus is one vector, which that share of the origins then meets.
    if surplus * surplus <= _MOST_TIES * len(times):
        yield family, shared
    else:
        yield from ((part, thinned(len(part.lags))) for part in family.by_dimension())
