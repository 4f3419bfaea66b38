import numpy as np
import pytest
from scipy.signal import lfilter
from statsmodels.tsa.ar_model import AutoReg

import chaoswf as cw
from chaoswf.models.ar import AR
from chaoswf.models.base import Record

LEADS = np.arange(1, 8)


def ar_forecasts(x, training, origins, horizon):
    """Forecasts (origin, 1..horizon) of the AR model fitted to the first `training` points."""
    leads = np.arange(1, horizon + 1)
    return AR().fit(Record(x[:training]), leads).predict(Record(x), origins, leads)


def ar2(n=3000):
    return 10 + lfilter([1], [1, -1.2, 0.5], np.random.default_rng(0).normal(size=n))


def test_fixed_order_matches_statsmodels():
    x = ar2(400)
    ours = AR(order=3).fit(Record(x), LEADS).predict(Record(x), np.array([399]), LEADS)
    np.testing.assert_allclose(ours[0], AutoReg(x, 3).fit().forecast(7), rtol=1e-10)


@pytest.mark.parametrize("gap_share", [0, 0.1])
def test_aic_finds_the_process(gap_share):
    x = ar2()
    x[np.random.default_rng(1).random(len(x)) < gap_share] = np.nan
    coefficients = AR().fit(Record(x), LEADS).coefficients
    assert len(coefficients) <= 6
    np.testing.assert_allclose(coefficients[:2], [1.2, -0.5], atol=0.1)


@pytest.mark.parametrize("dt", [0.01, 0.002])
def test_a_very_smooth_series_stays_in_range_far_ahead(dt):
    x, origins = cw.simulate("lorenz", 12_000, dt=dt), np.arange(10_000, 11_700, 10)
    errors = ar_forecasts(x, 10_000, origins, 300) - x[origins[:, None] + np.arange(1, 301)]
    nrmse = np.sqrt(np.mean(errors**2, axis=0)) / x.std()
    assert nrmse[0] < 1e-5
    assert nrmse.max() < 2


def test_a_final_gap_is_forecast_through():
    x = ar2(500)
    further = ar_forecasts(x, 400, np.array([496]), 10)
    x[497:] = np.nan
    np.testing.assert_allclose(ar_forecasts(x, 400, np.array([499]), 7), further[:, 3:])


@pytest.mark.parametrize(
    ("x", "expected"),
    [(np.arange(1.0, 201), [201, 202, 203]), (np.tile([3.0, 1, 4, 1, 5], 40), [3, 1, 4])],
)
def test_exact_recurrences_are_continued(x, expected):
    np.testing.assert_allclose(ar_forecasts(x, 200, np.array([199]), 3)[0], expected, atol=1e-8)


def test_explosive_growth_is_not_continued():
    x = 1.1 ** np.arange(60) * (1 + 0.01 * np.random.default_rng(0).normal(size=60))
    assert np.abs(ar_forecasts(x, 60, np.array([59]), 500)).max() < 1000 * x.max()
