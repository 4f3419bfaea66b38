"""Running a fitted transfer function: through a record, and on from many origins."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from chaoswf.arrays import Floats, Integers
from chaoswf.transfer.filters import divide, impulse, multiply
from chaoswf.transfer.gaps import Bridge
from chaoswf.transfer.rainfall import Stage


@dataclass(frozen=True, eq=False)
class Simulator:
    """All of a stable fit that running it needs, and none of its data."""

    a: Floats
    b: Floats
    delay: int
    rainfall: Stage | None
    bridge: Bridge  # Of the linear model's input.
    level: float  # The steady output at that input's mean.
    start: int  # From this time on, the fitted record's initial state adds `initial / A`.
    initial: Floats

    def effective(self, u: Floats, temperature: ArrayLike | None, y: ArrayLike | None) -> Floats:
        """The linear model's input, about its mean."""
        effective = self.rainfall.effective(u, temperature, y) if self.rainfall else u
        return self.bridge.from_past(effective) - self.bridge.mean

    def from_steady_state(self, effective: Floats) -> Floats:
        return self.level + divide(multiply(effective, self.b, self.delay), self.a)

    def as_fitted(self, effective: Floats) -> Floats:
        """The output in a record that begins as the fitted one did; NaN before `start`."""
        decay = divide(multiply(impulse(len(effective) - self.start), self.initial), self.a)
        return self.from_steady_state(effective) + np.append(np.full(self.start, np.nan), decay)


class Simulation:
    """The `output` over y, which begins as the fitted record did. u may run further."""

    def __init__(self, model: Simulator, y: Floats, u: Floats, temperature: ArrayLike | None):
        self.model, self.y, self.u = model, y, u
        # Flow after the last origin is unknown: `Stage.ahead` reads nothing that rests on it.
        flow = np.pad(y, (0, len(u) - len(y)), constant_values=np.nan)
        self.effective = model.effective(u, temperature, flow)
        self.output = model.as_fitted(self.effective[: len(y)])

    def ahead(self, origins: Integers, horizon: int, input_known: bool) -> Floats:
        """The output (origin, 1..horizon), by `A x = B u` from the state at each origin."""
        model = self.model
        na, nb = len(model.a) - 1, len(model.b)
        past = self.effective[origins[:, None] + np.arange(2 - model.delay - nb, 1)]
        future = self._future_input(origins, max(horizon - model.delay, 0), input_known)
        inputs = np.hstack([past, future])
        x = np.empty((len(origins), na + horizon))
        x[:, :na] = self.output[origins[:, None] + np.arange(1 - na, 1)] - model.level
        for step in range(horizon):
            driven = inputs[:, step : step + nb] @ model.b[::-1]
            x[:, na + step] = driven - x[:, step : step + na] @ model.a[:0:-1]
        return model.level + x[:, na:]

    def _future_input(self, origins: Integers, count: int, input_known: bool) -> Floats:
        """The next inputs where they are known, and otherwise their expected values."""
        stage, bridge = self.model.rainfall, self.model.bridge
        times = origins[:, None] + np.arange(1, count + 1)
        future = np.full(times.shape, np.nan)
        if input_known and count:
            inside = np.minimum(times, len(self.u) - 1)
            values = self.effective[inside]
            if stage:
                values = stage.ahead(values + bridge.mean, self.u[inside], self.y, origins)
                values -= bridge.mean
            future = np.where(times == inside, values, np.nan)
        latest = self.effective[origins]
        for column in future.T:
            latest = column[:] = np.where(np.isnan(column), bridge.correlation * latest, column)
        return future
