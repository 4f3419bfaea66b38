import numpy as np
import pytest

from chaoswf.models.adjusted import Detrended, Differenced, SquareRoot
from chaoswf.models.ar import AR
from chaoswf.models.base import Record
from chaoswf.models.baselines import Mean

LEADS = np.array([1, 2, 30])
T = np.arange(130.0)


@pytest.mark.parametrize(
    ("model", "x"),
    [
        (Differenced(Mean()), 5 - 3 * T),
        (Detrended(Mean()), 5 - 3 * T),
        (Detrended(Mean(), cycle=True), 0.1 * T + np.tile([3, 1, 4, 1, 5, 9, 2, 6, 5, 3], 13)),
    ],
)
def test_exact_patterns_are_continued_through_a_final_gap(model, x):
    known = Record(np.where((T < 98) & (T != 40), x, np.nan)[:100])
    forecasts = model.fit(known, LEADS).predict(known, np.array([99]), LEADS)
    np.testing.assert_allclose(forecasts[0], x[99 + LEADS])


def test_a_calendar_period_need_not_be_whole():
    x = np.sin(2 * np.pi * T / 12.25)
    known = Record(x[:100], seasons=(12.25,))
    fitted = Detrended(Mean(), line=False, cycle=True).fit(known, LEADS)
    np.testing.assert_allclose(fitted.predict(known, np.array([99]), LEADS)[0], x[99 + LEADS])


@pytest.mark.parametrize("adjust", [SquareRoot, Differenced, Detrended])
def test_a_backtest_begins_as_a_fit_and_sees_no_future(adjust):
    x = np.random.default_rng(0).exponential(size=130)
    model, origins = adjust(AR(2)), np.array([80, 90, 100, 110])
    first = model.fit(Record(x[:81]), LEADS).predict(Record(x[:81]), origins[:1], LEADS)
    x[81:] -= 10
    np.testing.assert_allclose(model.rolling_forecasts(Record(x), origins, LEADS)[:1], first)
