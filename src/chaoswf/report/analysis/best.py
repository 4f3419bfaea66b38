"""The best cell at each horizon, chosen on some of the data and scored on the rest.

The least of many errors flatters the cell that has it: among enough cells, one does well on noise.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from chaoswf.arrays import Floats
from chaoswf.report.analysis.cells import Cells
from chaoswf.report.analysis.choices import round_horizons
from chaoswf.report.statistics import Interval, halves, mean_interval
from chaoswf.report.wording import counted
from chaoswf.series.gaps import known_mean


def textbook_embedding(diagnostics: xr.Dataset) -> tuple[int, int]:
    """(m, tau) by false neighbours and mutual information: medians, if there are realisations."""
    m = diagnostics.m_fnn.fillna(diagnostics.m_used)
    return round(float(m.median())), round(float(diagnostics.tau_used.median()))


def best_by_horizon(
    cubes: Sequence[xr.Dataset],
    horizons: Sequence[int] | None = None,
    textbook: tuple[int, int] | None = None,
) -> pd.DataFrame:
    """The best cell of these cubes of one series, a row for each horizon.

    The first half of the realisations chooses the cell and the second half scores it. A lone series
    uses the blocks of its test part instead. Where noise, length or strategy vary, the least noise,
    the greatest length and direct prediction are taken.

    Columns: horizon, m, tau, window, k, q, nrmse and its 95 % interval low, high. If the embedding
    `textbook` = (m, tau) is in the cubes: textbook_k and textbook_q, chosen likewise, and its score
    textbook. With baselines: persistence and ar. `attrs["split"]` says how the data were divided.
    """
    cells = Cells.of(*cubes)
    if not len(cells):
        raise ValueError("the sweep has no valid cell")
    return best_cells(cells.plainest(), horizons, textbook)


def best_cells(
    cells: Cells, horizons: Sequence[int] | None, textbook: tuple[int, int] | None
) -> pd.DataFrame:
    """`best_by_horizon`, for cells that share their conditions."""
    if cells.sample_count < 2:
        raise ValueError("choosing and scoring apart takes two or more realisations or blocks")
    horizons = list(horizons or round_horizons(cells.horizons))
    table = pd.DataFrame({"horizon": horizons}).join(_winners(cells, horizons))
    if textbook and len(own := cells.where(m=textbook[0], tau=textbook[1])):
        rival = _winners(own, horizons)
        table = table.assign(textbook_k=rival.k, textbook_q=rival.q, textbook=rival.nrmse)
    _, scoring = halves(cells.sample_count)
    for name, errors in cells.baselines("block_baseline_nrmse").items():
        table[name] = _pooled(cells, errors[scoring][:, cells.columns(horizons)], axis=0)
    table.attrs["split"] = _split_text(cells)
    return table


def _winners(cells: Cells, horizons: Sequence[int]) -> pd.DataFrame:
    choosing, scoring = halves(cells.sample_count)
    columns = cells.columns(horizons)
    errors = np.concatenate(
        [_pooled(cells, batch.samples()[:, choosing, columns], axis=1) for batch in cells.batches()]
    )
    winners = cells.rows(np.nan_to_num(errors, nan=np.inf).argmin(axis=0))
    held_out = winners.samples()[np.arange(len(columns)), scoring, columns]
    held_out[np.isnan(errors).all(axis=0)] = np.nan
    scores = pd.DataFrame([_score(cells, row) for row in held_out])
    settings = winners.table[["m", "tau", "window", "k", "q"]].reset_index(drop=True)
    return settings.join(scores.rename(columns={"value": "nrmse"}))


def _power(cells: Cells) -> int:
    """Blocks of one series add up as squared errors; realisations' errors are averaged."""
    return 2 if cells.by_blocks else 1


def _pooled(cells: Cells, samples: Floats, axis: int) -> Any:
    return known_mean(samples ** _power(cells), axis) ** (1 / _power(cells))


def _score(cells: Cells, samples: Floats) -> Interval:
    """Student's interval, carried to the logarithm of the mean so that it stays above zero."""
    mean, _, high = mean_interval(samples ** _power(cells))
    factor = np.exp(high / mean - 1) if mean > 0 else 1
    return Interval(*np.array([mean, mean / factor, mean * factor]) ** (1 / _power(cells)))


def _split_text(cells: Cells) -> str:
    count = cells.sample_count
    first = halves(count)[0].stop
    whole = "blocks of the test part" if cells.by_blocks else "realisations"
    return (
        f"Chosen from {counted(len(cells), 'cell')} on the first {first} of {count} {whole}, "
        f"and scored on the other {count - first}."
    )
