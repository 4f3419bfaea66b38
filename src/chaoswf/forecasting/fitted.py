"""A fitted model as a caller sees it: labelled forecasts, intervals and the evidence for them."""

from functools import cached_property
from os import PathLike
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike
from threadpoolctl import threadpool_limits

from chaoswf.arrays import Floats, Integers
from chaoswf.forecasting import saving
from chaoswf.forecasting.backtest import Backtest, Backtested, backtest, full_plan
from chaoswf.forecasting.evidence import evidence
from chaoswf.forecasting.intervals import Intervals
from chaoswf.forecasting.timeline import Timeline
from chaoswf.models.base import Model, Predictor, Record

MAX_FORECASTS = 100_000_000
_STEPS_AT_ONCE, _ORIGINS_AT_ONCE = 200_000, 2000
_HORIZON = {"long_name": "horizon", "units": "samples"}


def one_thread() -> Any:
    """The matrices are too small to gain from threads, which would also change their rounding."""
    return threadpool_limits(1, user_api="blas")


class FittedModel:
    """What `fit` returns."""

    def __init__(self, model: Model, predictor: Predictor, record: Record, leads: Integers) -> None:
        self.model, self.predictor, self.record, self.leads = model, predictor, record, leads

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

        `x` starts where the training data did. `origins` are positions in it, from the last
        training point on; the default is its end. With `u_known_ahead`, a model that takes an
        input `u` may read it after the origin.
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
        if isinstance(self.predictor, Backtested):
            values, spread = self.predictor.predict_with_spread(record, origins, self.leads)
        else:
            values, spread = self.predictor.predict(record, origins, self.leads), None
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
        rows = self._checked_origins(origins, timeline)
        times = timeline.positions[rows]
        inputs = checked_input(self.model, timeline, u)
        record = Record(timeline.values, inputs, u_known_ahead, self.record.seasons)
        table = labelled(self.forecasts(record, times, level), ("origin", "horizon"), x, level)
        return table.assign_coords(
            origin=("origin", rows, {"long_name": "position of the last value used"}),
            horizon=("horizon", self.leads, _HORIZON),
            origin_time=("origin", timeline.times[times]),
        )

    def _checked_origins(self, origins: Any, timeline: Timeline) -> Integers:
        count = len(timeline.positions)
        given = np.atleast_1d(np.asarray(count - 1 if origins is None else origins))
        whole = given.dtype.kind in "iuf" and np.isfinite(given).all() and not (given % 1).any()
        if given.ndim != 1 or given.size == 0 or not whole:
            raise ValueError("origins must be one or more whole numbers: positions in x")
        if given.size * len(self.leads) > MAX_FORECASTS:
            raise ValueError(f"that is over {MAX_FORECASTS:,} forecasts; ask for fewer origins")
        if given.min() < 0 or given.max() >= count:
            stray = given.min() if given.min() < 0 else given.max()
            raise ValueError(f"the origin {stray} is outside x, which runs from 0 to {count - 1}")
        rows = given.astype(np.int64)
        first = timeline.positions[rows.min()]
        if first < len(self.record.x) - 1:
            raise ValueError(
                f"the origin {rows.min()} is before the last training point "
                f"({len(self.record.x) - 1}): the model has seen its future"
            )
        if np.isnan(timeline.values[: first + 1]).all():
            raise ValueError(f"x has no values up to the origin {rows.min()}")
        return rows


def load_model(path: str | PathLike[str]) -> FittedModel:
    """The model that `save` wrote. The file holds no pickle, so loading it runs no foreign code."""
    match saving.load(path):
        case FittedModel() as model, None:
            return model
        case FittedModel() as model, Backtest() as tested:
            model._backtest = tested
            return model
    raise ValueError(f"{path} is not a saved model")


def checked_level(level: Any) -> float:
    if isinstance(level, bool) or not isinstance(level, float | np.floating) or not 0 < level < 1:
        raise ValueError(f"level must lie between 0 and 1, such as 0.9, not {level!r}")
    return float(level)


def checked_input(model: Model, timeline: Timeline, u: Any) -> Floats | None:
    if model.takes_input and u is None and not model.input_is_optional:
        raise ValueError("this model needs an input series, u")
    if u is not None and not model.takes_input:
        raise ValueError('this model takes no input series, u; "transfer", "rnn" and "lstm" do')
    return None if u is None else timeline.aligned(u, "u")


def labelled(values: Floats, dims: tuple[str, ...], x: Any, level: float | None) -> xr.Dataset:
    """Name the forecast and the ends of its interval, in the units of x."""
    units = {key: value for key, value in getattr(x, "attrs", {}).items() if key == "units"}
    names = {"forecast": "forecast"}
    if level is not None:
        names |= {end: f"{end} end of the {100 * level:g} % interval" for end in ("lower", "upper")}
    variables = {
        name: (dims, array, {"long_name": long_name, **units})
        for (name, long_name), array in zip(names.items(), values, strict=True)
    }
    return xr.Dataset(variables, attrs={} if level is None else {"level": level})
