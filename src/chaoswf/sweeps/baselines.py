"""Persistence and a linear autoregression, scored as the cells are."""

import numpy as np
import xarray as xr

from chaoswf.arrays import Floats
from chaoswf.models.ar import AR
from chaoswf.models.base import Record
from chaoswf.series.measures import MEASURES
from chaoswf.sweeps.cube import labelled
from chaoswf.sweeps.errors import Totals, add_forecast_errors, batches
from chaoswf.sweeps.scores import measure_value
from chaoswf.sweeps.split import Split

BASELINES = ["persistence", "ar"]


def baseline_errors(x: Floats, *, test: int, horizon: int, blocks: int = 1) -> xr.Dataset:
    """`baseline_nrmse(baseline, [realisation], horizon)`, and by block if there are several."""
    splits = [Split.of(row, test, horizon, blocks) for row in np.atleast_2d(x)]
    whole, by_block = (np.stack(parts, axis=1) for parts in zip(*map(_nrmse, splits), strict=True))
    errors = xr.Dataset(
        {"baseline_nrmse": (("baseline", "realisation", "horizon"), whole)},
        {"baseline": BASELINES, "horizon": np.arange(1, horizon + 1)},
    )
    if blocks > 1:
        errors["block_baseline_nrmse"] = ("baseline", "realisation", "block", "horizon"), by_block
    return labelled(errors if x.ndim == 2 else errors.isel(realisation=0))


def _nrmse(split: Split) -> tuple[Floats, Floats]:
    """Arrays (baseline, horizon) and (baseline, block, horizon)."""
    x, leads = split.x[: split.length], np.arange(1, split.horizon + 1)
    origins = split.training + np.flatnonzero(~np.isnan(x[split.training : -1]))
    ar = AR().fit(Record(x[: split.training]), leads)
    totals = Totals.zero(split, len(BASELINES), every_mean=False)
    for batch in batches(len(origins), split.horizon // 16 + 1):
        times = origins[batch]
        persistence = np.broadcast_to(x[times, None], (len(times), split.horizon))
        forecasts = np.stack([persistence, ar.predict(Record(x), times, leads)], axis=1)
        add_forecast_errors(split, times, forecasts, totals)
    nrmse = MEASURES["nrmse"]
    return measure_value(nrmse, totals.pooled(), split)[:, 0], measure_value(nrmse, totals, split)
