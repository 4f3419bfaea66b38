"""The Elman network, which maps each delay vector to the next."""

from dataclasses import dataclass

import numpy as np

from chaoswf.arrays import Floats, Integers
from chaoswf.models.base import Predictor, Record
from chaoswf.models.neural.cells import Architecture
from chaoswf.models.neural.examples import Examples, Scale
from chaoswf.models.neural.fitting import Network, check_size, fit_network, split_rows
from chaoswf.models.neural.schedule import Trained
from chaoswf.models.stepping import histories, iterate
from chaoswf.neighbours.embedding import complete_times, even_lags
from chaoswf.series.settings import check_counts


@dataclass(frozen=True, kw_only=True)
class Elman(Trained):
    """m inputs, `units` tanh cells whose last outputs are their context, and m linear outputs.

    The context starts from zero `context` vectors before the latest, so that a forecast depends
    on a fixed stretch of the past. All m outputs are trained; the forecast is the newest one.
    """

    m: int = 3
    tau: int = 1
    units: int = 10
    context: int = 3
    optimiser: str = "swarm+lm"

    def __post_init__(self) -> None:
        super().__post_init__()
        check_counts(self, m=(1, 256), tau=(1, 10**6), units=(1, 512), context=(0, 255))

    @property
    def lags(self) -> Integers:
        """How far each input (step, component) lies before the origin; the oldest step first."""
        return np.arange(self.context, -1, -1)[:, None] + even_lags(self.m, self.tau)

    def fit(self, record: Record, leads: Integers) -> "FittedElman":
        x, lags = record.x, self.lags
        architecture = Architecture("tanh", self.m, self.units, 1, self.m)
        check_size(architecture, len(x), len(lags))
        times = complete_times(x, np.unique(lags), stop=len(x) - 1)
        parts = split_rows(times[~np.isnan(x[times + 1])], int(lags.max()) + 2, self)
        scale = Scale.of(x[: parts[0][-1] + 2])
        scaled = scale.apply(x)
        training, validation = (
            Examples(scaled[part[:, None, None] - lags], scaled[part[:, None] + 1 - lags[-1]])
            for part in parts
        )
        return FittedElman(self, scale, fit_network(architecture, self, training, validation))


@dataclass(frozen=True, eq=False)
class FittedElman(Predictor):
    model: Elman
    scale: Scale
    network: Network

    def predict(self, record: Record, origins: Integers, leads: Integers) -> Floats:
        rows = histories(record.x, origins, int(self.model.lags.max()) + 1, self._step)
        return iterate(self._step, rows, leads)

    def describe(self) -> str:
        model = self.model
        return (
            f"Elman (m={model.m}, tau={model.tau}, {model.units} units; "
            f"{model.optimiser}: {self.network.outcome()})"
        )

    def _step(self, rows: Floats) -> Floats:
        outputs = self.network(self.scale.apply(rows[:, -1 - self.model.lags]))
        return self.scale.undo(outputs[:, :1])
