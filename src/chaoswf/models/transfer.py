"""Forecasts by a transfer function, corrected by a model of its recent errors."""

from dataclasses import dataclass, field, replace
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike

from chaoswf.arrays import Floats, Integers
from chaoswf.models.ar import AR
from chaoswf.models.base import Model, Predictor, Record, TooFewPoints
from chaoswf.models.baselines import Persistence
from chaoswf.models.local import Local
from chaoswf.series.checks import as_series
from chaoswf.series.settings import check_choice
from chaoswf.transfer.fit import Fit
from chaoswf.transfer.options import CORRECTIONS, Search
from chaoswf.transfer.record import PoorRecord
from chaoswf.transfer.search import rank
from chaoswf.transfer.simulation import Simulation, Simulator
from chaoswf.transfer.wording import STATUSES

_LOCAL_MODELS = [Local(m, 1, k, q) for m in (1, 2, 4) for k in (16, 64, 256) for q in (0, m)]
_TRIAL_ORIGINS = 1000


@dataclass(frozen=True)
class Transfer(Search, Model):
    """The best fit of `cw.identify`, whose settings it takes, run on from each origin.

    - `correction`: the model of the simulation's errors, "ar", "local" or None.
    - `future_input`: leads beyond the delay need input from after the origin. With "given", it
      is an error not to give it. With "expected", what is not given relaxes to the mean input.
    - `temperature`: for `rainfall="wetness"`, on the times of u, future ones included.
    """

    correction: str | None = "ar"
    future_input: str = "given"
    temperature: ArrayLike | None = field(default=None, repr=False, compare=False)

    takes_input: ClassVar[bool] = True
    refits: ClassVar[int] = 2

    def __post_init__(self) -> None:
        super().__post_init__()
        check_choice(self.correction, "correction", (*CORRECTIONS, None))
        check_choice(self.future_input, "future_input", ("given", "expected"))
        if self.temperature is not None:
            object.__setattr__(self, "temperature", as_series(self.temperature, "temperature"))

    def fit(self, record: Record, leads: Integers) -> "FittedTransfer":
        y = record.x
        try:
            best = rank(self, y, _input(record)[: len(y)], self._temperature(len(y)))[0]
        except PoorRecord as error:
            raise TooFewPoints(str(error)) from None
        return self.around(best, record, leads)

    def around(self, fit: Fit, record: Record, leads: Integers) -> "FittedTransfer":
        """The predictor for a transfer function that has been fitted to this record already."""
        if not fit.usable:
            raise TooFewPoints(
                f"no fit can be used; the best is {fit.status}: {STATUSES[fit.status]}"
            )
        plain = FittedTransfer(self, fit.simulator, None)
        if self.correction is None:
            return plain
        errors = Record(fit.residuals)
        model = AR() if self.correction == "ar" else _best_local(errors, leads)
        return replace(plain, corrector=model.fit(errors, leads))

    def refit(self, record: Record, leads: Integers) -> Predictor:
        """A refit may find a shorter delay, and late origins outrun u: neither stops a backtest.

        Where the data so far support no transfer function, persistence is scored in its place.
        """
        try:
            return replace(self, future_input="expected").fit(record, leads)
        except TooFewPoints:
            return Persistence().fit(record, leads)

    def _temperature(self, length: int) -> Floats | None:
        if self.temperature is None:
            return None
        temperature = np.asarray(self.temperature)
        if len(temperature) < length:
            raise ValueError(f"temperature has {len(temperature):,} points, and y has {length:,}")
        return temperature[:length]


@dataclass(frozen=True, eq=False)
class FittedTransfer(Predictor):
    model: Transfer
    simulator: Simulator
    corrector: Predictor | None

    def predict(self, record: Record, origins: Integers, leads: Integers) -> Floats:
        u, known, delay = _input(record), int(origins.max()) + 1, self.simulator.delay
        needed = max(int(leads[-1]) - delay, 0)
        given = min(needed, len(u) - known) if record.u_known_ahead else 0
        if given < needed and self.model.future_input == "given":
            raise ValueError(
                f"the delay is {delay}, so lead {leads[-1]} needs the input of the next "
                f"{needed} steps, and {given} are given. Give the future input (u_future), shorten "
                'the horizon, or set future_input="expected" to let the input relax to its mean'
            )
        y = record.x[:known]
        simulation = Simulation(self.simulator, y, u[: known + given], self.model.temperature)
        forecasts = simulation.ahead(origins, int(leads[-1]), record.u_known_ahead)[:, leads - 1]
        if self.corrector is None:
            return forecasts
        return forecasts + self.corrector.predict(Record(y - simulation.output), origins, leads)

    def describe(self) -> str:
        fit = self.simulator
        stage = f" after {fit.rainfall}" if fit.rainfall else ""
        correction = f", corrected by {self.corrector.describe()}" if self.corrector else ""
        source = "the given future input"
        if self.model.future_input == "expected":
            source = "the expected input where no future input is given"
        return (
            f"transfer function (na={len(fit.a) - 1}, nb={len(fit.b)}, delay={fit.delay}){stage}"
            f"{correction}; leads beyond {fit.delay} use {source}"
        )


def _input(record: Record) -> Floats:
    if record.u is None:
        raise ValueError("the transfer model needs an input series, u")
    return record.u


def _best_local(errors: Record, leads: Integers) -> Local:
    """The local model that best forecasts the last third of the errors from the rest."""
    x, reach = errors.x, int(leads[-1])
    split = 2 * len(x) // 3
    origins = np.arange(split, len(x) - reach)[-_TRIAL_ORIGINS:]
    actual, scores = x[origins[:, None] + leads], {}
    for model in _LOCAL_MODELS if len(origins) else ():
        try:
            forecasts = model.fit(errors.first(split), leads).predict(errors, origins, leads)
        except TooFewPoints:
            continue
        scores[model] = np.nansum((actual - forecasts) ** 2)
    if not scores:
        raise TooFewPoints('too few errors to fit a local model to; try correction="ar"')
    return min(scores, key=scores.__getitem__)
