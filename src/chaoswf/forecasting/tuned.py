"""One kernel or local model, whose missing settings are chosen by backtest."""

from dataclasses import dataclass

import numpy as np

from chaoswf.arrays import Floats, Integers
from chaoswf.forecasting.backtest import Backtest, Backtested
from chaoswf.forecasting.finalists import best_kernels, best_locals
from chaoswf.forecasting.search import Settings
from chaoswf.models.base import Model, Predictor, Record, TooFewPoints

# Alone, a local model gets the trials that it would otherwise share with kernel models.
_LOCAL_EFFORT = 4


@dataclass(frozen=True)
class Tuned(Model):
    family: str
    given: Settings
    seed: int = 0

    def fit(self, record: Record, leads: Integers) -> "FittedTuned":
        if self.family == "kernel":
            trials = best_kernels(record, leads, self.seed, self.given)
        else:
            trials = best_locals(record, leads, self.seed, self.given, effort=_LOCAL_EFFORT)
        extent = float(np.nanmin(record.x)), float(np.nanmax(record.x))
        for trial in trials:
            try:
                return FittedTuned(trial.model.fit(record, leads), trial.backtest, extent)
            except TooFewPoints:
                continue
        settings = ", ".join(f"{name}={value}" for name, value in self.given.items())
        raise TooFewPoints(
            f"no {self.family} model{' with ' + settings if settings else ''} can forecast "
            f"{leads[-1]} steps from these {len(record.x)} points"
        )


@dataclass(frozen=True)
class FittedTuned(Backtested):
    predictor: Predictor
    backtest: Backtest
    extent: tuple[float, float]  # Of the training data.

    def predict(self, record: Record, origins: Integers, leads: Integers) -> Floats:
        """Held within the range so far, widened by itself: a direct regression can diverge."""
        low = np.fmin(np.fmin.accumulate(record.x)[origins, None], self.extent[0])
        high = np.fmax(np.fmax.accumulate(record.x)[origins, None], self.extent[1])
        return self.predictor.predict(record, origins, leads).clip(2 * low - high, 2 * high - low)

    def describe(self) -> str:
        return self.predictor.describe()
