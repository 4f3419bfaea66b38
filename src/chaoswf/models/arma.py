"""The autoregressive moving-average model, estimated by statsmodels."""

import warnings
from dataclasses import dataclass
from itertools import product
from typing import Any, ClassVar

import numpy as np
from statsmodels.tools.sm_exceptions import ModelWarning
from statsmodels.tsa.arima.model import ARIMA

from chaoswf.arrays import Floats, Integers
from chaoswf.models.base import Model, Predictor, Record, TooFewPoints
from chaoswf.series.settings import check_counts

_ORDERS_TRIED = range(4)
# The likelihood is costly, and a few coefficients are well known from this many points.
_LATEST_POINTS = 5000


@dataclass(frozen=True)
class ARMA(Model):
    """`x[t] = c + a_1 x[t-1] + ... + a_p x[t-p] + e[t] + b_1 e[t-1] + ... + b_q e[t-q]`.

    `p=0` is the moving-average model. An order that is left out is chosen from 0 to 3 by AIC.
    The fit is by exact maximum likelihood on the latest 5,000 points, and a Kalman filter carries
    the state through gaps.
    """

    p: int | None = None
    q: int | None = None

    refits: ClassVar[int] = 1

    def __post_init__(self) -> None:
        check_counts(self, **{name: (0, 30) for name in "pq" if getattr(self, name) is not None})

    def fit(self, record: Record, leads: Integers) -> "FittedARMA":
        centre, spread = float(np.nanmean(record.x)), float(np.nanstd(record.x)) or 1.0
        z = (record.x[-_LATEST_POINTS:] - centre) / spread
        known = np.count_nonzero(~np.isnan(z))
        choices = [_ORDERS_TRIED if order is None else [order] for order in (self.p, self.q)]
        orders = [(p, q) for p, q in product(*choices) if known >= 2 * (p + q + 2)]
        fits = [fit for p, q in orders if (fit := _estimate(z, p, q)) is not None]
        if not fits:
            raise TooFewPoints(f"no ARMA model of these orders could be fitted to {known} points")
        _, order, parameters = min(fits, key=lambda fit: fit[0])
        return FittedARMA(centre, spread, order, parameters)


@dataclass(frozen=True, eq=False)
class FittedARMA(Predictor):
    centre: float
    spread: float
    order: tuple[int, int]
    parameters: Floats

    def predict(self, record: Record, origins: Integers, leads: Integers) -> Floats:
        start = max(0, origins.min() - _LATEST_POINTS)
        z = (record.x[start : origins.max() + 1] - self.centre) / self.spread
        filtered = _state_space(z, *self.order).filter(self.parameters, return_ssm=True)
        transition, reading = filtered.transition[:, :, 0], filtered.design[0, :, 0]
        readings = np.empty((leads[-1], len(reading)))
        for lead in range(leads[-1]):
            readings[lead] = reading = reading @ transition
        states = filtered.filtered_state[:, origins - start].T
        return self.centre + self.spread * (states @ readings[leads - 1].T)

    def describe(self) -> str:
        return "ARMA({}, {})".format(*self.order)


def _state_space(z: Floats, p: int, q: int) -> Any:
    return ARIMA(z, order=(p, 0, q), trend="n")


def _estimate(z: Floats, p: int, q: int) -> tuple[float, tuple[int, int], Floats] | None:
    """The AIC, orders and parameters of one fit, or None if it broke down."""
    with warnings.catch_warnings():
        # Too high an order converges badly, as expected; its AIC then tells against it.
        for expected in (ModelWarning, UserWarning, RuntimeWarning):
            warnings.simplefilter("ignore", expected)
        try:
            fit = _state_space(z, p, q).fit(cov_type="none", low_memory=True)
        except np.linalg.LinAlgError:
            return None
    return (fit.aic, (p, q), fit.params) if np.isfinite(fit.aic) and fit.llf != 0 else None
