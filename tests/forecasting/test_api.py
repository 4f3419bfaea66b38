import numpy as np
import pandas as pd
import pytest
import xarray as xr
from hypothesis import given, settings
from hypothesis import strategies as st

import chaoswf as cw
from chaoswf.files import write_netcdf
from chaoswf.forecasting.placement import start_by_values

X = np.random.default_rng(0).normal(size=60)


@pytest.mark.parametrize(
    ("frequency", "zone"),
    [("D", None), ("B", None), ("ME", None), ("QS", None), ("YS", None), ("D", "Europe/Athens")],
)
def test_dates_continue_as_pandas_would(frequency, zone):
    dates = pd.date_range("1990-01-23", periods=65, freq=frequency, tz=zone)
    result = cw.forecast(pd.Series(X, pd.DatetimeIndex(list(dates[:60]))), [1, 5], model="ar")
    assert list(result.time.to_index()) == [dates[60], dates[64]]


@pytest.mark.parametrize(
    ("index", "expected"),
    [
        (pd.period_range("2000-01", periods=60, freq="M"), np.datetime64("2005-01-01")),
        (np.arange(60) * 0.25, 15.0),
        (range(1900, 1960), 1960),
        ([f"row {i}" for i in range(60)], 60),
    ],
)
def test_other_indexes(index, expected):
    assert cw.forecast(pd.Series(X, index), 1, model="mean").time.values[0] == expected


def test_skipped_dates_are_gaps_and_origins_count_rows():
    full = pd.Series(np.arange(60.0), pd.date_range("2020-01-01", periods=60))
    x = full.drop(full.index[[10, 11, 52]])
    forecasts = cw.fit(x[:40], 2, "ar").predict(x, [45, 56])
    np.testing.assert_allclose(forecasts, [[48, 49], [60, 61]])
    assert list(forecasts.origin_time.values) == list(x.index[[45, 56]])


def test_training_data_from_the_middle_of_x_are_found_there():
    x = cw.simulate("white_noise", 120, sigma=0.01) + np.tile([3.0, 1, 4, 1, 5], 24)
    x[50] = np.nan
    model = cw.fit(x[32:70], 3)
    with pytest.raises(ValueError, match=r"last training point \(69\)"):
        model.predict(x, [68])
    np.testing.assert_array_equal(model.predict(x, [69, 99]), model.predict(x[32:], [37, 67]))
    np.testing.assert_allclose(model.predict(x, [99]), [[3, 1, 4]], atol=0.05)


def seasonal(frequency, zone=None):
    clean = 10 * np.sin(2 * np.pi * np.arange(306) / 12)
    dates = pd.date_range("2000-01-03", periods=300, freq=frequency, tz=zone)
    return pd.Series(clean[:300] + cw.simulate("white_noise", 300), dates), clean[300:]


@pytest.mark.parametrize("steps", [("MS",), ("B",), ("h", "Europe/Athens")], ids=str)
def test_dates_place_the_latest_values_in_a_cycle(steps, tmp_path):
    x, future = seasonal(*steps)
    cw.fit(x[:39], 6).save(tmp_path / "model.npz")
    model = cw.load_model(tmp_path / "model.npz")
    whole = model.predict(x).values
    np.testing.assert_allclose(whole[0], future, atol=2.5)
    for start in (6, 39, 126, 270):
        np.testing.assert_allclose(model.predict(x[start:]), whole, atol=0.01)
    if steps == ("MS",):
        np.testing.assert_allclose(model.predict(x[126:].drop(x.index[130])), whole, atol=0.01)


def test_dates_guard_against_a_leak_and_another_step():
    x, _ = seasonal("D")
    model = cw.fit(x[120:240], 1, "ar")
    for origins, part in [(None, x[:200]), ([10], x[200:])]:
        with pytest.raises(ValueError, match="seen its future"):
            model.predict(part, origins)
    with pytest.raises(ValueError, match="same step"):
        model.predict(x[::2])
    with pytest.raises(ValueError, match="one dated value"):
        model.predict(x[-1:])


def test_a_cycle_refuses_values_that_nothing_places():
    x = seasonal("D")[0].values
    with pytest.raises(ValueError, match="must know when x starts"):
        cw.fit(x[:39], 6).predict(x[126:])
    ar = cw.fit(x[:39], 6, "ar")
    np.testing.assert_allclose(ar.predict(x[126:]), ar.predict(x))


def test_training_data_are_known_cut_short_or_rounded_but_not_by_their_zeros():
    x = np.maximum(seasonal("D")[0].values - 6, 0)
    with pytest.raises(ValueError, match=r"last training point \(199\)"):
        cw.fit(x[100:200], 1, "ar").predict(x[:190], [150])
    assert start_by_values(x[:100], x.round(5)) == 0
    assert start_by_values(x[:100], x[121:]) is None


def test_a_horizon_beyond_the_backtest_is_named():
    assert "later intervals are extrapolated" in cw.fit(X, 200, "ar").summary


def test_an_input_with_other_dates_is_refused():
    x = pd.Series(X, pd.date_range("2020-01-01", periods=60))
    with pytest.raises(ValueError, match="different dates"):
        cw.fit(x, 1, "transfer", u=x.shift(3, "D"))


def test_a_file_gives_dates_units_and_a_result_that_can_be_stored(tmp_path):
    dates = pd.date_range("2000-01-01", periods=60, freq="MS")
    pd.DataFrame({"date": dates, "flow": X}).to_csv(tmp_path / "in.csv", index=False)
    series = cw.read_series(tmp_path / "in.csv").assign_attrs(units="m³/s")
    result = cw.forecast(series, 3, model="ar")
    write_netcdf(result, tmp_path / "out.nc")
    stored = xr.load_dataset(tmp_path / "out.nc")
    xr.testing.assert_equal(stored, result)
    assert stored.time[-1] == np.datetime64("2005-03-01")
    assert stored.upper.units == "m³/s"


def test_forecast_is_a_fit_and_its_last_prediction():
    result = cw.forecast(X.astype(np.float32), 4, 0.8, "ar", order=2)
    fitted = cw.fit(X.astype(np.float32), 4, "ar", order=2)
    expected = fitted.predict_interval(X.astype(np.float32), level=0.8)
    for name in ("forecast", "lower", "upper"):
        np.testing.assert_array_equal(result[name], expected[name][0])
    np.testing.assert_array_equal(result.backtest_rmse, fitted.evidence.backtest_rmse)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"x": [2] * 50}, "constant"),
        ({"x": X[:10]}, "needs 12 values"),
        ({"x": pd.Series(X, np.exp(X).cumsum())}, "uneven"),
        ({"x": pd.Series(X, pd.date_range("2000", periods=60)[::-1])}, "out of order"),
        ({"x": 1e150 * X}, "rescale"),
        ({"horizon": 0}, "horizon must be"),
        ({"horizon": 10**12}, "the limit is"),
        ({"level": 90}, "between 0 and 1"),
        ({"model": "best"}, "no model 'best'"),
        ({"model": "ar", "m": 3}, "no setting 'm'; its settings are order"),
        ({"model": "kernel", "shape": "round"}, "shape must be one of"),
        ({"model": "local", "k": 0}, "k must be"),
        ({"model": "local", "m": "two"}, "m must be"),
        ({"model": "local", "m": 30, "tau": 5}, "no local model with m=30, tau=5"),
        ({"u": X}, "takes no input"),
        ({"u_future": X}, "there is none"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        cw.forecast(**{"x": X, "horizon": 3} | arguments)


@pytest.mark.parametrize("origins", [[60], [-1], [59.5], [], [[59]], ["59"]])
def test_bad_origins_are_refused(origins):
    with pytest.raises(ValueError, match="origin"):
        cw.fit(X, 2, "mean").predict(X, origins)


@settings(derandomize=True, deadline=None, max_examples=120)
@given(
    st.lists(st.sampled_from([0.0, 0.0, 1.0, 2.5, -40.0, 1e6, np.nan]), min_size=12, max_size=38),
    st.sampled_from([1, 3, 50, [7]]),
)
def test_any_short_series_gives_a_finite_forecast_or_says_why_not(x, horizon):
    try:
        result = cw.forecast(x, horizon)
    except ValueError as error:
        assert any(cause in str(error) for cause in ("constant", "backtest", "no values"))
    else:
        assert np.isfinite(result[["forecast", "lower", "upper"]].to_dataarray()).all()
        assert ((result.lower <= result.forecast) & (result.forecast <= result.upper)).all()
