"""The local and kernel models on the task of the networks."""

import time

import xarray as xr

from chaoswf.forecasting.tuned import Tuned
from chaoswf.study.jobs.labels import label
from chaoswf.study.jobs.trials import Trial
from chaoswf.study.settings.networks import Task


def rival_dataset(task: Task, seed: int, model: str) -> xr.Dataset:
    """It reads the same m values; a backtest before the test part chooses its other settings."""
    trial, start = Trial.of(task, seed), time.process_time()
    one_leap = {"stride": task.tau} if model == "kernel" else {"strategy": "direct"}
    settings = Tuned(model, {"m": task.m, "tau": task.tau, **one_leap}, seed)
    predictor = settings.fit(trial.past, trial.leads)
    seconds = ((), time.process_time() - start, label("CPU time of the search and the fit", "s"))
    return trial.scored(predictor).assign(cpu_seconds=seconds).assign_attrs(model=model)
