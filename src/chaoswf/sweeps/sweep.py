"""`sweep`: the prediction error of the local model over a grid of settings."""

import os
from collections.abc import Iterable
from math import prod

import xarray as xr
from numpy.typing import ArrayLike

from chaoswf.series.checks import as_series, whole_number, whole_numbers
from chaoswf.series.measures import measure_names
from chaoswf.series.timeline import Timeline
from chaoswf.sweeps.baselines import baseline_errors
from chaoswf.sweeps.cells import Cell, check_split
from chaoswf.sweeps.cube import LOST_TO_GAPS, build_cube
from chaoswf.sweeps.engine import score_cells
from chaoswf.sweeps.grid import Grid

MAX_VALUES = 1_000_000_000
Axis = int | Iterable[int]


def sweep(
    x: ArrayLike,
    m: Axis | None = None,
    tau: Axis = 1,
    k: Axis = 16,
    q: Axis = 0,
    *,
    horizon: int,
    test: int | None = None,
    window: Axis | None = None,
    measures: str | Iterable[str] = (),
    blocks: int = 1,
    baselines: bool = False,
    neighbours: str = "exact",
    strategy: str = "direct",
    threads: int | None = None,
) -> xr.Dataset:
    """Score nearest-neighbour prediction of the last `test` points, at horizons 1 to `horizon`.

    Args:
        x: The series, in which NaN or a skipped time is a gap; or a realisation in each row.
        m: Embedding dimensions. Give these or `window`.
        tau: Delays, in samples.
        k: Numbers of neighbours.
        q: Principal components: 0 averages the neighbours, and m is ordinary least squares.
        horizon: The largest horizon, in samples.
        test: The length of the test part; by default a quarter of the series.
        window: Windows (m - 1) tau, in the place of `m`.
        measures: Any of mse, rmse, nmse, mae, mape and mpe, besides nrmse.
        blocks: With more than one, `block_nrmse` scores consecutive blocks of the test part.
        baselines: Add `baseline_nrmse`, of persistence and of a linear autoregression.
        neighbours: "exact", or "approximate", which also gives its `recall`.
        strategy: "direct", or "iterated", which repeats one-step forecasts.
        threads: By default, every core that this process may use.

    Returns:
        `nrmse(m, tau, k, q, [realisation], horizon)`. A cell that cannot be scored is NaN, and
        `reason` says why. If no cell can be, that is a ValueError.
    """
    is_lone = getattr(x, "ndim", None) == 1
    series = Timeline.of(x).values if is_lone else as_series(x, realisations=True)
    names = measure_names(measures)
    length, horizon = series.shape[-1], whole_number(horizon, "horizon")
    test = length // 4 if test is None else whole_number(test, "test")
    blocks = whole_number(blocks, "blocks")
    check_split(length, test, horizon)
    grid = Grid(
        m=None if m is None else whole_numbers(m, "m"),
        window=None if window is None else whole_numbers(window, "window", minimum=0),
        tau=whole_numbers(tau, "tau"),
        k=whole_numbers(k, "k"),
        q=whole_numbers(q, "q", minimum=0),
    )
    values = prod(grid.shape) * (series.size // length) * horizon * (len(names) + blocks - 1)
    if values > MAX_VALUES:
        raise ValueError(f"the cube would hold {values:,} values; the limit is {MAX_VALUES:,}")
    places = list(grid.places(length, test, horizon))
    cells = [place for place in places if isinstance(place, Cell)]
    if not cells:
        raise ValueError(f"no cell can be scored: {places[0]}")
    scores = score_cells(
        series, cells, test=test, horizon=horizon, measures=names, blocks=blocks,
        neighbours=neighbours, strategy=strategy, progress=True,
        threads=_usable_cores() if threads is None else whole_number(threads, "threads"),
    )  # fmt: skip
    if not scores["origins"].any():
        raise ValueError(f"no cell can be scored: {LOST_TO_GAPS}")
    cube = build_cube(grid, places, scores)
    if baselines:
        cube.update(baseline_errors(series, test=test, horizon=horizon, blocks=blocks))
    cube.attrs.update(length=length, test=test, neighbours=neighbours, strategy=strategy)
    return cube


def _usable_cores() -> int:
    """Schedulers state a job's share through its affinity, or through OMP_NUM_THREADS."""
    cores = (
        len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    )
    limit = os.environ.get("OMP_NUM_THREADS", "")
    return min(cores, int(limit) or cores) if limit.isdigit() else cores
