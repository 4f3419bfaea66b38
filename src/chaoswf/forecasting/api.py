"""`fit` and `forecast`."""

from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike

from chaoswf.arrays import Integers
from chaoswf.forecasting.arguments import checked_input, checked_leads, checked_level
from chaoswf.forecasting.fitted import FittedModel, one_thread
from chaoswf.forecasting.labelling import labelled
from chaoswf.forecasting.placement import first_and_last_dates
from chaoswf.forecasting.registry import make_model
from chaoswf.models.base import Model, Record
from chaoswf.series.checks import as_series, require_variation
from chaoswf.series.timeline import Timeline

# Powers of the values are formed, which must neither overflow nor vanish.
MAX_RANGE = 1e60


def fit(
    x: ArrayLike,
    horizon: int | ArrayLike,
    model: str = "auto",
    *,
    seed: int = 0,
    u: ArrayLike | None = None,
    u_known_ahead: bool = False,
    **settings: Any,
) -> FittedModel:
    """Fit a model to all of x, to forecast 1 to `horizon` steps on, or a list of leads.

    Further keywords are the model's own settings. `seed` fixes any random search. `u` is the input
    of a model that takes one; `u_known_ahead` says that its forecasts will be given future input.
    """
    leads, chosen = checked_leads(horizon), make_model(model, seed, **settings)
    timeline = Timeline.of(x)
    inputs = checked_input(chosen, timeline, u)
    record = Record(timeline.values, inputs, u_known_ahead, timeline.seasons())
    return _fit(chosen, record, leads, first_and_last_dates(timeline))


def forecast(
    x: ArrayLike,
    horizon: int | ArrayLike,
    level: float = 0.9,
    model: str = "auto",
    *,
    seed: int = 0,
    u: ArrayLike | None = None,
    u_future: ArrayLike | None = None,
    **settings: Any,
) -> xr.Dataset:
    """Forecast past the end of x, with intervals that hold a share `level` of the outcomes.

    The result has `forecast`, `lower` and `upper` by `horizon`, with the coordinate `time`, and
    the evidence for them: `backtest_rmse`, `baseline_rmse`, `weight` and `attrs["summary"]`.
    `u_future` continues the input `u` past the end. The other arguments are those of `fit`.
    """
    leads, chosen = checked_leads(horizon), make_model(model, seed, **settings)
    timeline = Timeline.of(x)
    level, inputs = checked_level(level), checked_input(chosen, timeline, u)
    if inputs is not None and len(inputs) > len(timeline.values):
        raise ValueError("u is longer than x; give the input after the end of x as u_future")
    if u_future is not None:
        if inputs is None:
            raise ValueError("u_future continues an input series, u, and there is none")
        inputs = np.concatenate([inputs, as_series(u_future, "u_future")])
    record = Record(timeline.values, inputs, u_future is not None, timeline.seasons())
    fitted = _fit(chosen, record, leads)
    values = fitted.forecasts(record, np.array([len(record.x) - 1]), level)[:, 0]
    result = labelled(values, ("horizon",), x, level).assign(fitted.evidence.data_vars)
    result = result.assign_coords(time=("horizon", timeline.after(leads)))
    name = getattr(x, "name", None)
    return result.assign_attrs(fitted.evidence.attrs, seed=seed, series=str(name or "x"))


def _fit(
    model: Model, record: Record, leads: Integers, dates: np.ndarray | None = None
) -> FittedModel:
    require_variation(record.x)
    span = float(np.nanmax(record.x)) - float(np.nanmin(record.x))
    if not 1 / MAX_RANGE < span < MAX_RANGE:
        raise ValueError(f"the range of x is {span:.3g}; rescale it to between 1e-60 and 1e60")
    with one_thread():
        return FittedModel(model, model.fit(record, leads), record, leads, dates)
