import numpy as np
import pytest
from scipy.signal import lfilter

import chaoswf as cw
from chaoswf.forecasting import auto


def rmse(model, x, origins):
    forecasts = model.predict(x, origins)
    errors = forecasts.values - x[np.add.outer(origins, forecasts.horizon.values)]
    return np.sqrt(np.nanmean(errors**2, axis=0))


@pytest.mark.parametrize(
    ("x", "expected"),
    [
        (np.arange(1, 201), [201, 202, 203]),
        (np.arange(200, 0, -1), [0, -1, -2]),
        ([3, 1, 4, 1, 5] * 40, [3, 1, 4, 1, 5, 3, 1]),
        (np.sin(np.arange(100) / 3), np.sin(np.arange(100, 140) / 3)),
    ],
)
def test_exact_patterns_are_continued(x, expected):
    result = cw.forecast(x, len(expected))
    for name in ("forecast", "lower", "upper"):
        np.testing.assert_allclose(result[name], expected, atol=1e-6)


def test_chaos_is_forecast_closely_and_then_no_worse_than_by_the_mean():
    x = cw.simulate("henon", 700)
    model = cw.fit(x[:250], 60)
    errors = rmse(model, x, np.arange(249, 640)) / x.std()
    assert errors[:5].max() < 0.01
    assert errors[-10:].mean() < 1.1
    assert 10 < model.evidence.attrs["skill_horizon"] < 60
    assert "kernel" in model.summary and "Skill ends" in model.summary
    np.testing.assert_allclose(model.evidence.weight.sum("member"), 1)


def test_it_says_when_nothing_beats_a_linear_model():
    x = lfilter([1], [1, -0.7], np.random.default_rng(0).normal(size=600))
    model, origins = cw.fit(x[:200], 5), np.arange(199, 590)
    assert "nothing beats a linear model" in model.summary
    assert (rmse(model, x, origins) < 1.05 * rmse(cw.fit(x[:200], 5, "ar"), x, origins)).all()


def test_fifty_points_with_a_trend_a_season_and_a_final_gap():
    t = np.arange(62)
    clean = 20 + 0.5 * t + 4 * np.sin(2 * np.pi * t / 7)
    x = (clean + 0.3 * np.random.default_rng(0).normal(size=62))[:50]
    x[[20, 47, 49]] = np.nan
    np.testing.assert_allclose(cw.forecast(x, 12).forecast, clean[50:], atol=1)


def test_chaos_on_a_trend_is_followed_beyond_the_training_range():
    x = cw.simulate("henon", 500) + 0.02 * np.arange(500)
    assert rmse(cw.fit(x[:250], 2), x, np.arange(400, 495))[0] < 0.2


def test_an_unfamiliar_level_gets_the_linear_forecast():
    x = cw.simulate("lorenz", 300, dt=0.05, noise=0.02)
    fitted = cw.fit(x[:250], 1)
    assert "nonlinear models improve" in fitted.summary
    low, middle, high = (fitted.predict(x + shift).item() for shift in (200, 300, 400))
    assert low > 100
    assert middle == pytest.approx((low + high) / 2)


def test_a_horizon_longer_than_the_series_stays_in_range():
    x = cw.simulate("lorenz", 120, dt=0.1, noise=0.02)
    result = cw.forecast(x, 400)
    assert np.abs(result.forecast).max() < 1.5 * np.abs(x).max()
    assert np.isfinite(result.upper).all()
    assert np.isnan(result.backtest_rmse[-1])


def test_only_the_latest_points_of_a_long_series_count(monkeypatch):
    monkeypatch.setattr(auto, "LATEST_POINTS", 35)
    x = np.random.default_rng(0).normal(size=100) + np.tile([5, 0, 0, -5], 25)
    np.testing.assert_array_equal(cw.forecast(x, 3).forecast, cw.forecast(x[-35:], 3).forecast)


@pytest.mark.parametrize("name", ["kernel", "local"])
def test_settings_that_are_left_out_are_searched(name):
    x = cw.simulate("henon", 400)
    model = cw.fit(x[:200], 2, name, tau=1)
    assert model.predictor.describe().startswith(f"{name} (m=")
    assert "tau=1," in model.predictor.describe()
    assert rmse(model, x, np.arange(199, 395)).max() < 0.05
