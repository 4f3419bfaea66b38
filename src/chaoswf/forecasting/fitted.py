"""A fitted model as a caller sees it: labelled forecasts, intervals and the evidence for them."""

from functools import cached_property
from os import PathLike
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike
from threadpoolctl import threadpool_limits

from chaoswf.arrays import Floats, Integers
from chaoswf.forecasting import placement, saving
from chaoswf.forecasting.arguments import checked_input, checked_level, checked_origins
from chaoswf.forecasting.backtest import Backtest, Backtested, backtest, full_plan
from chaoswf.forecasting.evidence import evidence
from chaoswf.forecasting.intervals import Intervals
from chaoswf.forecasting.labelling import HORIZON, labelled
from chaoswf.models.base import Model, Predictor, Record
from chaoswf.series.timeline import Timeline

_STEPS_AT_ONCE, _ORIGINS_AT_ONCE = 200_000, 2000


def one_thread() -> Any:
    """The matrices are too small to gain from threads, which would also change their rounding."""
    return threadpool_limits(1, user_api="blas")


class FittedModel:
    """What `fit` returns."""

    def __init__(
        self,
        model: Model,
        predictor: Predictor,
        record: Record,
        leads: Integers,
        dates: np.ndarray | None = None,
    ) -> None:
        self.model, self.predictor, self.record, self.leads = model, predictor, record, leads
        self.dates = dates  # Of the first and the last training point.

    def __repr__(self) -> str:
        return f"<{self.predictor.describe()}, fitted to {len(self.record.x):,} points>"

    def predict(
        self,
        x: ArrayLike,
        origins: ArrayLike | None = None,
        *,
        u: ArrayLike | None = None,
        u_known_ahead: bool = False,
    ) -> xr.DataArray:
        """Forecasts (origin, horizon). Each row uses x up to and including its origin.

        `x` has dates, holds the training data, or else is taken to start when they did. `origins`
        are positions in it, from the last training point on; the default is its end. With
        `u_known_ahead`, a model that takes an input `u` may read it after the origin.
        """
        return self._table(x, origins, None, u, u_known_ahead)["forecast"]

    def predict_interval(
        self,
        x: ArrayLike,
        origins: ArrayLike | None = None,
        level: float = 0.9,
        *,
        u: ArrayLike | None = None,
        u_known_ahead: bool = False,
    ) -> xr.Dataset:
        """As `predict`, with `lower` and `upper`, which hold a share `level` of the outcomes."""
        return self._table(x, origins, checked_level(level), u, u_known_ahead)

    @cached_property
    def evidence(self) -> xr.Dataset:
        """The backtest errors beside the baselines', the models' weights, and a `summary`."""
        with one_thread():
            return evidence(self.predictor, self._backtest, self.record, self.leads)

    @property
    def summary(self) -> str:
        """What was chosen, and how it did in the backtest."""
        return self.evidence.attrs["summary"]

    def save(self, path: str | PathLike[str]) -> None:
        """Write the model, with its training data, to a file that `load_model` reads."""
        # A backtest that has been run goes too, so that intervals need no second training.
        saving.save((self, vars(self).get("_backtest")), path)

    def forecasts(self, record: Record, origins: Integers, level: float | None) -> Floats:
        """Plain forecasts (1, origin, lead); with a level, the lower and upper ends follow."""
        rows = int(np.clip(_STEPS_AT_ONCE // self.leads[-1], 1, _ORIGINS_AT_ONCE))
        result = np.empty((1 if level is None else 3, len(origins), len(self.leads)))
        with one_thread():
            for start in range(0, len(origins), rows):
                part = slice(start, start + rows)
                result[:, part] = self._forecasts(record, origins[part], level)
        return result

    def _forecasts(self, record: Record, origins: Integers, level: float | None) -> list[Floats]:
        values, spread = self.predictor.predict_with_spread(record, origins, self.leads)
        if level is None:
            return [values]
        return self._intervals.bounds(record.x, origins, self.leads, values, spread, level)

    @cached_property
    def _backtest(self) -> Backtest:
        if isinstance(self.predictor, Backtested):
            return self.predictor.backtest
        return backtest(self.model, self.record, *full_plan(self.record.x, self.leads))

    @cached_property
    def _intervals(self) -> Intervals:
        return Intervals(self.record.x, self._backtest)

    def _table(
        self, x: Any, origins: Any, level: float | None, u: Any, u_known_ahead: bool
    ) -> xr.Dataset:
        timeline = Timeline.of(x)
        rows = checked_origins(origins, len(timeline.positions), len(self.leads))
        # A model counts time from its first training point.
        found, times = self._start_in(timeline), timeline.positions[rows]
        start = found or 0
        if times.min() < (last := start + len(self.record.x) - 1):
            raise ValueError(
                f"the origin {rows.min()} is before the last training point ({last}): "
                + placement.SEEN_FUTURE
                + ("" if found is not None else ", as x is taken to start when its data did")
            )
        if np.isnan(timeline.values[: times.min() + 1]).all():
            raise ValueError(f"x has no values up to the origin {rows.min()}")
        inputs = checked_input(self.model, timeline, u)
        if inputs is not None and self.record.u is not None:
            inputs = placement.from_start(inputs, start, self.record.u)
        series = placement.from_start(timeline.values, start, self.record.x)
        record = Record(series, inputs, u_known_ahead, self.record.seasons)
        values = self.forecasts(record, times - start, level)
        table = labelled(values, ("origin", "horizon"), x, level)
        return table.assign_coords(
            origin=("origin", rows, {"long_name": "position of the last value used"}),
            horizon=("horizon", self.leads, HORIZON),
            origin_time=("origin", timeline.times[times]),
        )

    def _start_in(self, timeline: Timeline) -> int | None:
        if self.dates is not None and placement.first_and_last_dates(timeline) is not None:
            return placement.start_by_dates(self.dates, len(self.record.x), timeline)
        start = placement.start_by_values(self.record.x, timeline.values)
        if start is None and self._reads_the_clock:
            raise ValueError(
                "this model follows a cycle or a trend, so it must know when x starts: pass a "
                "series that holds the training data, or fit and predict with dates"
            )
        return start

    @cached_property
    def _reads_the_clock(self) -> bool:
        # Only models of x alone fit cycles and trends.
        return self.record.u is None and placement.reads_the_clock(
            self.predictor, self.record, self.leads
        )


def load_model(path: str | PathLike[str]) -> FittedModel:
    """The model that `save` wrote. The file holds no pickle, so loading it runs no foreign code."""
    match saving.load(path):
        case FittedModel() as model, None:
            return model
        case FittedModel() as model, Backtest() as tested:
            model._backtest = tested
            return model
    raise ValueError(f"{path} is not a saved model")
