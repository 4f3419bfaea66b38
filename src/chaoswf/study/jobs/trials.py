"""The task on which networks are compared, and the file that records one attempt at it."""

from dataclasses import dataclass

import numpy as np
import xarray as xr

from chaoswf.arrays import Floats, Integers
from chaoswf.models.base import Predictor, Record
from chaoswf.models.neural.examples import Scale
from chaoswf.models.neural.history import History
from chaoswf.study.jobs.labels import label
from chaoswf.study.settings.networks import Task
from chaoswf.systems.realisations import simulate

_SCALED = "share of the training range"


@dataclass(frozen=True, eq=False)
class Trial:
    task: Task
    seed: int
    x: Floats
    known: int  # How many points a model may see: those of the training and validation rows.

    @classmethod
    def of(cls, task: Task, seed: int) -> "Trial":
        known = task.m * task.tau + task.training + task.validation
        return cls(
            task, seed, simulate("lorenz", known - 1 + task.test + task.tau, seed=seed), known
        )

    @property
    def past(self) -> Record:
        return Record(self.x[: self.known])

    @property
    def leads(self) -> Integers:
        return np.array([self.task.tau])

    def scored(self, predictor: Predictor | None) -> xr.Dataset:
        """The test forecasts and their MAE, which are NaN if no model came of the training.

        The first origin is the last point seen, so that no model knows anything after an origin.
        """
        origins = self.known - 1 + np.arange(self.task.test)
        scale, times = (
            Scale.of(self.x[: self.known - self.task.validation]),
            origins + self.task.tau,
        )
        actual, forecast = scale.apply(self.x[times]), np.full(len(times), np.nan)
        if predictor is not None:
            forecast = scale.apply(predictor.predict(Record(self.x), origins, self.leads)[:, 0])
        return xr.Dataset(
            {
                "actual": ("time", actual, label("true value", _SCALED)),
                "forecast": ("time", forecast, label("forecast", _SCALED)),
                "mae": ((), np.abs(actual - forecast).mean(), label("test MAE", _SCALED)),
            },
            coords={"time": ("time", times, label("time", "samples"))},
            attrs={
                "description": predictor.describe() if predictor else "",
                "seed": self.seed,
                "settings": self.task.model_dump_json(),
            },
        )


def learning_curves(history: History) -> xr.Dataset:
    epochs = np.arange(1, len(history.training_loss) + 1)
    return xr.Dataset(
        {
            "training_loss": ("epoch", history.training_loss, label("training MSE, scaled")),
            "validation_loss": ("epoch", history.validation_loss, label("validation MSE, scaled")),
            "cpu_seconds": ("epoch", history.cpu_seconds, label("CPU time so far", "s")),
        },
        coords={"epoch": ("epoch", epochs, label("epoch"))},
        attrs={"status": history.status, "kept_epoch": history.kept},
    )
