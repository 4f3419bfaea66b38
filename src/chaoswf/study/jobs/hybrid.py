"""The hybrid on one series, from one seed: its linear part alone, and under each training."""

import numpy as np
import xarray as xr

from chaoswf.arrays import Floats
from chaoswf.models.base import Model, Record
from chaoswf.models.hybrid import Hybrid
from chaoswf.models.linear import Linear
from chaoswf.models.neural.history import Diverged
from chaoswf.series.measures import MEASURES
from chaoswf.study.jobs.labels import label
from chaoswf.study.jobs.series_files import SeriesFile
from chaoswf.study.settings.networks import Hybrids
from chaoswf.study.settings.series import Measured
from chaoswf.systems.realisations import simulate

OPTIMISERS = ("sgd", "swarm", "swarm+lm")
_SCORES = ("mse", "rmse", "nmse", "nrmse")
_ONE_STEP = np.array([1])


def simulated_hybrids(settings: Hybrids, system: str, seed: int, network_seed: int) -> xr.Dataset:
    x = simulate(system, settings.length, seed=seed)
    return _compare(settings, x, len(x) // 5, network_seed).assign_attrs(series=system, seed=seed)


def measured_hybrids(
    settings: Hybrids, series: Measured, file: str, network_seed: int
) -> xr.Dataset:
    data = SeriesFile(file)
    result = _compare(settings, data[0], series.test or data.length // 5, network_seed)
    return result.assign_attrs(series=series.name, seed=data.attrs["seed"], file=series.file)


def _compare(settings: Hybrids, x: Floats, test: int, network_seed: int) -> xr.Dataset:
    """One-step errors over the last `test` points. Those of a diverged training are NaN."""
    if not 0 < test < len(x) or np.isnan(x[-test:]).all():
        raise ValueError(f"the test part, the last {test} of {len(x)} points, cannot be scored")
    models = _variants(settings, network_seed)
    errors = np.array([_errors(model, x, test) for model in models.values()])
    mse = np.mean(errors[:, ~np.isnan(x[-test:])] ** 2, axis=1)
    result = xr.Dataset(
        {"error": (("variant", "time"), errors, label("value less forecast", "units of x"))},
        coords={
            "variant": ("variant", list(models), label("what trained the network, if any")),
            "time": ("time", np.arange(len(x) - test, len(x)), label("time", "samples")),
        },
        attrs={
            "network_seed": network_seed,
            "settings": settings.model_dump_json(exclude={"seeds"}),
        },
    )
    for name in _SCORES:
        measure = MEASURES[name]
        values = (mse / np.nanvar(x) if measure.normalised else mse) ** measure.power
        result[name] = ("variant", values, label(measure.long_name, measure.units))
    return result


def _variants(settings: Hybrids, seed: int) -> dict[str, Model]:
    shared = settings.model_dump(exclude={"seeds", "length", "epochs"})
    hybrids = {
        name: Hybrid(
            **shared, optimiser=name, epochs=None if name == "swarm" else settings.epochs, seed=seed
        )
        for name in OPTIMISERS
    }
    return {"linear": Linear(settings.m, settings.tau), **hybrids}


def _errors(model: Model, x: Floats, test: int) -> Floats:
    try:
        predictor = model.fit(Record(x[:-test]), _ONE_STEP)
    except Diverged as error:
        print(error)
        return np.full(test, np.nan)
    print(predictor.describe())
    origins = np.arange(len(x) - test, len(x)) - 1
    return x[-test:] - predictor.predict(Record(x), origins, _ONE_STEP)[:, 0]
