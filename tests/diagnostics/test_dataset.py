"""The Dataset's layout, the options, odd input, and the suggested grid."""

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from hypothesis import given, settings
from hypothesis import strategies as st

import chaoswf as cw
from chaoswf.diagnostics.layout import ESTIMATES
from chaoswf.diagnostics.observations import library_of
from chaoswf.diagnostics.suggestion import suggest_grid
from chaoswf.files import write_netcdf
from chaoswf.neighbours.tree import Library

LORENZ = cw.simulate("lorenz", 10000, dt=0.04)
HENON = cw.simulate("henon", 3000)
RANDOM = np.random.default_rng(0)
ODD_SERIES = {
    "ramp": np.arange(200.0),
    "one spike": np.arange(700) == 7,
    "one step": np.arange(700) > 300,
    "coin": RANDOM.random(700) < 0.5,
    "every other value missing": np.where(np.arange(3000) % 2, HENON, np.nan),
    "values far apart in time": np.where(np.arange(3000) % 50, np.nan, HENON),
    "mostly a gap": np.r_[HENON[:50], np.full(5000, np.nan)],
    "flat beside a gap": np.r_[np.zeros(900), np.nan, 1.0],
    "huge": 1e300 * HENON[:700],
    "tiny": 1e-300 * HENON[:700],
    "one outlier": np.r_[HENON[:700], 1e12, HENON[700:900]],
    "fifty points": HENON[:50],
}


def assert_well_formed(result):
    for name in ESTIMATES:
        value, reason = result[name].item(), result[f"{name}_reason"].item()
        assert np.isfinite(value) != bool(reason), name
        assert np.isnan(value) or 0 <= result[f"{name}_uncertainty"] < np.inf, name
    assert result.chaotic.item() in {"yes", "no", "undetermined"} and result.chaotic_reason.item()


def test_results_of_different_series_stack_and_survive_netcdf(tmp_path):
    series = [HENON, LORENZ[:3000], RANDOM.normal(size=3000)]
    results = [cw.diagnose(x, 0.5, time_unit="day") for x in series]
    stack = xr.concat(results, "realisation", join="exact")
    write_netcdf(stack, tmp_path / "stack.nc")
    with xr.open_dataset(tmp_path / "stack.nc") as stored:
        xr.testing.assert_equal(stored, stack)
        assert all(v.attrs["long_name"] and v.attrs["units"] for v in stored.variables.values())
        assert stored.lyapunov.attrs["units"] == "nats per day"


@pytest.mark.parametrize("x", [LORENZ, np.rint(8 * LORENZ)], ids=["continuous", "quantised"])
def test_units_and_offset_change_nothing(x):
    expected = cw.diagnose(x, 0.04)
    assert expected.chaotic == "yes" and np.isfinite(expected.correlation_dimension)
    for changed in (1e-9 * x, 1e9 * x, x + 1e6):
        result = cw.diagnose(changed, 0.04)
        xr.testing.assert_allclose(result[list(ESTIMATES)], expected[list(ESTIMATES)], rtol=1e-6)


def test_small_integers_give_the_same_as_their_float_copy():
    whole = np.rint(LORENZ)
    result = cw.diagnose(whole.astype(np.int8), 0.04)
    xr.testing.assert_identical(result, cw.diagnose(whole, 0.04))
    assert_well_formed(result)


def test_dt_scales_the_exponent_and_leaves_lags_in_samples():
    slow, fast = cw.diagnose(HENON, 1), cw.diagnose(HENON, 0.01)
    assert fast.lyapunov.item() == pytest.approx(100 * slow.lyapunov.item())
    assert fast.tau_acf_e == slow.tau_acf_e and fast.peak_interval == slow.peak_interval


def test_a_given_embedding_is_used():
    result = cw.diagnose(LORENZ, 0.04, tau=3, m=5, theiler=40, surrogates=39)
    assert (result.tau_used, result.m_used, result.theiler) == (3, 5, 40)
    for name, published in (("lyapunov", 0.906), ("correlation_dimension", 2.05)):
        assert (result[f"{name}_m"], result[f"{name}_tau"]) == (5, 3)
        assert result[name].item() == pytest.approx(published, rel=0.1)
    assert result.surrogate_p == 1 / 40


def test_given_ranges_are_used():
    ranges = {
        "correlation_range": (0.25, 2),
        "box_range": (1 / 16, 0.5),
        "lyapunov_range": (20, 50),
    }
    result = cw.diagnose(HENON, **ranges)
    names = ("correlation_dimension", "box_dimension", "lyapunov")
    fitted = [(result[f"{name}_fit_start"], result[f"{name}_fit_stop"]) for name in names]
    assert fitted == list(ranges.values())


def test_a_range_beyond_its_curve_gives_a_reason():
    far = (1e4, 1e5)
    result = cw.diagnose(HENON, correlation_range=far, box_range=far, lyapunov_range=far)
    for name in ("correlation_dimension", "box_dimension", "lyapunov"):
        assert "given" in result[f"{name}_reason"].item()


@pytest.mark.parametrize(
    ("x", "options", "message"),
    [
        (np.ones(100), {}, "constant"),
        (np.arange(10), {}, "10 values.*at least 50"),
        (np.ones((2, 100)), {}, "shape"),
        (HENON, {"dt": 0}, "dt must be a positive number"),
        (HENON, {"dt": "1"}, "dt must be a positive number"),
        (HENON, {"tau": 1.5}, "tau must be a whole number"),
        (HENON, {"tau": 3000}, "the limit is 750"),
        (HENON, {"m": 13}, "the limit is 12"),
        (HENON, {"theiler": -1}, "theiler"),
        (HENON, {"surrogates": 5}, "at least 19"),
        (HENON, {"box_range": (0.5, 0.1)}, "box_range must be two rising"),
        (HENON, {"lyapunov_range": 3}, "lyapunov_range must be two rising"),
    ],
)
def test_bad_input_names_its_cause(x, options, message):
    with pytest.raises(ValueError, match=message):
        cw.diagnose(x, **options)


@pytest.mark.parametrize("name", ODD_SERIES)
def test_an_odd_series_gets_estimates_or_reasons(name):
    assert_well_formed(cw.diagnose(ODD_SERIES[name]))


@settings(derandomize=True, deadline=None, max_examples=40)
@given(
    st.integers(100, 900),
    st.sampled_from([0, 0.02, 0.3]),
    st.sampled_from([0.3, 5, 1e4]),
    st.sampled_from([None, 1, 7, 25]),
    st.sampled_from([None, 1, 3, 12]),
    st.sampled_from([None, 0, 50]),
)
def test_any_options_give_estimates_or_reasons(length, gap_share, levels, tau, m, theiler):
    gaps = np.random.default_rng(length).random(length) < gap_share
    x = np.where(gaps, np.nan, np.rint(levels * LORENZ[:length]))
    assert_well_formed(cw.diagnose(x, tau=tau, m=m, theiler=theiler))


def test_the_suggested_grid_surrounds_the_textbook_embedding():
    grid = suggest_grid(cw.simulate("mackey_glass", 5000, delay=30))
    assert {18, 19, 20} & set(grid["tau"]) and {3, 4, 9} <= set(grid["m"])
    assert suggest_grid(HENON)["tau"] == [1, 2, 3]


@pytest.mark.parametrize("name", ["ramp", "coin", "fifty points", "one step"])
def test_the_suggested_grid_fits_in_any_series(name):
    grid = suggest_grid(ODD_SERIES[name])
    assert all(values and values == sorted(set(values)) for values in grid.values())
    assert min(grid["tau"]) == 1
    assert (max(grid["m"]) - 1) * max(grid["tau"]) <= len(ODD_SERIES[name]) / 4


def test_skipped_dates_are_gaps():
    dated = pd.Series(HENON[:700], pd.date_range("2020-01-01", periods=700))
    dated.iloc[[200, 201, 450]] = np.nan
    xr.testing.assert_identical(cw.diagnose(dated.dropna()), cw.diagnose(dated.to_numpy()))


@pytest.mark.parametrize(("k", "theiler"), [(1, 0), (1, 7), (4, 30)])
def test_repeats_leave_the_library_and_the_neighbours_stay_the_same(k, theiler):
    x = np.where(np.random.default_rng(1).random(3000) < 0.01, HENON, 0)
    x[[300, 1500]] = np.nan
    lags, times = np.arange(4), np.arange(3, 3000)
    lean, full = library_of(x, lags, times, k, theiler), Library(x, lags, times)
    assert len(lean) < 250
    found, expected = (
        library.nearest_by_dimension(
            x[times[:, None] - lags], k, [2, 3, 4], around=times, theiler=theiler
        )
        for library in (lean, full)
    )
    np.testing.assert_array_equal(found, expected)
