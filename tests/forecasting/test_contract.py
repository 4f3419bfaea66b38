"""What every model promises. A new name in the registry is tested here with no further ado."""

from functools import cache

import numpy as np
import pytest
from scipy.signal import lfilter

import chaoswf as cw
from chaoswf.forecasting.registry import MODELS, make_model
from chaoswf.models.base import Record

TRAINING, HORIZON = 160, 4
ORIGINS = np.array([159, 170, 185])
# Settings that keep a model's fit quick.
SETTINGS = {
    "arma": {"p": 2, "q": 1},
    "kernel": {"m": 3, "tau": 2, "width": 1, "ridge": 1e-3, "stride": 2, "phases": 2},
    "local": {"m": 3, "tau": 2, "k": 12, "q": 2},
    "rnn": {"m": 2, "units": 3, "epochs": 3},
    "lstm": {"m": 2, "units": 2, "layers": 1, "epochs": 3},
    "hybrid": {"units": 2, "context": 1, "particles": 5, "iterations": 2, "epochs": 2},
    "transfer": {"na": 1, "nb": 1, "delay": 1, "future_input": "expected"},
}

every_model = pytest.mark.parametrize("name", MODELS)


def series():
    random = np.random.default_rng(0)
    u = cw.simulate("henon", 200, seed=0)
    return lfilter([0, 1], [1, -0.3], u) + 0.01 * random.normal(size=200), u


def inputs(name, u):
    return {"u": u} if make_model(name).takes_input else {}


def fit(name, x, u, horizon=HORIZON):
    return cw.fit(
        x[:TRAINING], horizon, name, **inputs(name, u[:TRAINING]), **SETTINGS.get(name, {})
    )


@cache
def fitted(name):
    return fit(name, *series())


@every_model
def test_forecasts_are_labelled_and_inside_their_intervals(name):
    x, u = series()
    result = fitted(name).predict_interval(x, ORIGINS, **inputs(name, u))
    assert result.forecast.dims == ("origin", "horizon")
    assert result.origin.values.tolist() == ORIGINS.tolist()
    assert result.horizon.values.tolist() == [1, 2, 3, 4]
    assert np.isfinite(result.to_dataarray()).all()
    assert ((result.lower < result.forecast) & (result.forecast < result.upper)).all()
    np.testing.assert_array_equal(
        fitted(name).predict(x, ORIGINS, **inputs(name, u)), result.forecast
    )


@every_model
@pytest.mark.parametrize("gaps", [[], [168, 170], list(range(161, 171))])
def test_nothing_after_an_origin_matters(name, gaps):
    x, u = series()
    x[gaps] = np.nan
    before = fitted(name).predict_interval(x, [170, 190], **inputs(name, u)).to_dataarray()
    x[171:], u[171:] = 50 - 3 * x[171:], -u[171:]
    after = fitted(name).predict_interval(x, [170, 190], **inputs(name, u)).to_dataarray()
    cut = fitted(name).predict_interval(x[:171], **inputs(name, u[:171])).to_dataarray()
    assert np.isfinite(after).all()
    np.testing.assert_allclose(after[:, 0], before[:, 0], atol=1e-7)
    np.testing.assert_allclose(cut[:, 0], before[:, 0], atol=1e-7)


@pytest.mark.parametrize("name", [name for name in MODELS if name != "auto"])
def test_a_backtest_sees_nothing_after_an_origin(name):
    model, (x, u) = make_model(name, **SETTINGS.get(name, {})), series()
    origins, leads = np.array([140, 150, 160, 170]), np.array([1, 3])
    before = model.rolling_forecasts(Record(x, u), origins, leads)
    x[151:], u[151:] = 2 - x[151:], -u[151:]
    after = model.rolling_forecasts(Record(x, u), origins, leads)
    np.testing.assert_allclose(after[:2], before[:2], atol=1e-9)
    assert not np.allclose(after[2:], before[2:])


@every_model
def test_an_origin_inside_the_training_data_is_refused(name):
    x, u = series()
    with pytest.raises(ValueError, match="seen its future"):
        fitted(name).predict(x, [TRAINING - 2], **inputs(name, u))


@every_model
def test_origins_may_come_in_any_order(name):
    x, u = series()
    rows = fitted(name).predict(x, ORIGINS, **inputs(name, u))
    mixed = fitted(name).predict(x, ORIGINS[[2, 0, 2]], **inputs(name, u))
    np.testing.assert_allclose(mixed, rows[[2, 0, 2]], atol=1e-7)


@every_model
def test_the_same_seed_gives_the_same_forecast_and_the_input_is_untouched(name):
    x, u = series()
    again = fit(name, x, u).predict(x, ORIGINS, **inputs(name, u))
    np.testing.assert_array_equal(again, fitted(name).predict(x, ORIGINS, **inputs(name, u)))
    np.testing.assert_array_equal(x, series()[0])


@every_model
@pytest.mark.parametrize(("scale", "offset"), [(1e-9, 0), (1e9, -1e13)])
def test_units_and_offset_do_not_matter(name, scale, offset):
    x, u = series()
    moved = fit(name, scale * x + offset, u).predict(scale * x + offset, ORIGINS, **inputs(name, u))
    expected = fitted(name).predict(x, ORIGINS, **inputs(name, u))
    np.testing.assert_allclose((moved - offset) / scale, expected, atol=1e-3)


@every_model
def test_gaps_in_training_and_a_list_of_leads(name):
    x, u = series()
    x[[0, 1, 50, 90, 91, 157, 159]] = np.nan
    forecasts = fit(name, x, u, horizon=[5, 2]).predict(x, ORIGINS, **inputs(name, u))
    assert forecasts.horizon.values.tolist() == [2, 5]
    assert (np.abs(forecasts) < 2 * np.nanmax(np.abs(x))).all()


@every_model
def test_a_saved_model_forecasts_as_it_did(name, tmp_path):
    x, u = series()
    fitted(name).save(tmp_path / "model.npz")
    loaded = cw.load_model(tmp_path / "model.npz")
    expected = fitted(name).predict_interval(x, ORIGINS, **inputs(name, u))
    assert loaded.predict_interval(x, ORIGINS, **inputs(name, u)).identical(expected)
    assert loaded.summary == fitted(name).summary
