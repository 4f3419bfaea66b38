"""How well a fitted transfer function forecasts data that it has not seen."""

from dataclasses import replace

import numpy as np
import xarray as xr

from chaoswf.arrays import Floats
from chaoswf.forecasting.backtest import Backtest, outcomes
from chaoswf.models.base import Predictor, Record
from chaoswf.models.baselines import Persistence
from chaoswf.models.transfer import Transfer
from chaoswf.transfer.fit import Fit
from chaoswf.transfer.options import CORRECTIONS

LONG_NAMES = {
    "nrmse": "root mean squared error over the output's standard deviation",
    "persistence_nrmse": "the same for the last measured output",
    "beyond_delay": "whether this lead needs input from after the origin",
    "test_r2": "1 - the mean squared error of the simulation over the variance, held out",
    "correction": "model of the simulation's errors",
    "future_input": "what stands for the input after the origin",
    "horizon": "lead in samples",
}


def held_out_skill(
    fit: Fit, y: Floats, u: Floats, temperature: Floats | None, horizon: int
) -> xr.Dataset:
    """Backtest from every origin after the start of y and u, to which `fit` was fitted."""
    training = len(fit.record.y)
    origins, leads = np.arange(training - 1, len(y) - 1), np.arange(1, horizon + 1)
    blind = Record(y, u)
    past, informed = blind.first(training), replace(blind, u_known_ahead=True)
    if np.isnan(held_out := y[training:]).all() or np.nanvar(held_out) == 0:
        raise ValueError("the output is missing or constant throughout the test part")

    def nrmse(predictor: Predictor, record: Record) -> Floats:
        forecasts = predictor.predict(record, origins, leads)
        test = Backtest(origins, leads, forecasts, outcomes(y, origins, leads))
        return test.rmse() / np.nanstd(y)

    model = Transfer(future_input="expected", temperature=temperature)
    predictors = [
        replace(model, correction=name).around(fit, past, leads) for name in (None, *CORRECTIONS)
    ]
    errors = [[nrmse(one, record) for one in predictors] for record in (informed, blind)]
    misses = held_out - fit.simulate(u, temperature=temperature, y=y)[training:]
    skill = xr.Dataset(
        {
            "nrmse": (("future_input", "correction", "horizon"), errors),
            "persistence_nrmse": ("horizon", nrmse(Persistence().fit(past, leads), blind)),
            "beyond_delay": ("horizon", leads > fit.delay),
            "test_r2": 1 - np.nanmean(misses**2) / np.nanvar(held_out),
        },
        {
            "future_input": ["measured", "expected"],
            "correction": ["none", *CORRECTIONS],
            "horizon": leads,
        },
    )
    for name, long_name in LONG_NAMES.items():
        skill[name].attrs["long_name"] = long_name
    return skill
