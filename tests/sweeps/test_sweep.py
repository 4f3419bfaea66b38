import numpy as np
import pandas as pd
import pytest
import xarray as xr

import chaoswf as cw

LORENZ = cw.simulate("lorenz", 3000, noise=0.02)
GRID = {"m": [2, 3, 5], "tau": [1, 8], "k": [4, 16], "q": [0, 2], "horizon": 20, "test": 400}


def test_layout_survives_netcdf(tmp_path):
    cube = cw.sweep(np.stack([LORENZ, LORENZ[::-1]]), **GRID)
    assert cube.nrmse.dims == ("m", "tau", "k", "q", "realisation", "horizon")
    assert cube.horizon.values.tolist() == list(range(1, 21))
    assert cube.window.sel(m=5, tau=8) == 32
    assert (cube.origins == 400 - cube.horizon).all()
    assert all({"long_name", "units"} <= set(v.attrs) for v in cube.variables.values())
    np.testing.assert_array_equal(cube.nrmse.sel(realisation=0), cw.sweep(LORENZ, **GRID).nrmse)
    cube.to_netcdf(tmp_path / "cube.nc")
    xr.testing.assert_equal(xr.load_dataset(tmp_path / "cube.nc"), cube)


def test_by_window():
    cube = cw.sweep(LORENZ, window=[0, 12], tau=[4, 5], horizon=3).squeeze()
    by_m = cw.sweep(LORENZ, m=4, tau=4, horizon=3).squeeze()
    np.testing.assert_allclose(cube.nrmse.sel(window=12, tau=4), by_m.nrmse)
    np.testing.assert_array_equal(cube.m, [[1, 1], [4, np.nan]])
    assert "does not divide" in cube.reason.sel(window=12, tau=5).item()


@pytest.mark.parametrize("x", [LORENZ, np.rint(LORENZ)], ids=["continuous", "quantised"])
@pytest.mark.parametrize(
    ("scale", "offset"), [(1e-9, 0), (1e9, 0), (1, 1e6), (0.1, 0.3), (1e-120, 0)]
)
def test_units_and_offset_change_nothing(x, scale, offset):
    grid = {**GRID, "k": [16]}
    np.testing.assert_allclose(
        cw.sweep(scale * x + offset, **grid).nrmse, cw.sweep(x, **grid).nrmse, rtol=1e-6
    )


@pytest.mark.parametrize("convert", [list, np.int8, np.float32, pd.Series, xr.DataArray])
def test_any_container_and_type(convert):
    x = np.rint(LORENZ)
    xr.testing.assert_identical(cw.sweep(convert(x), **GRID), cw.sweep(x, **GRID))


MONTHS = pd.date_range("1800-01-01", periods=len(LORENZ), freq="MS")


@pytest.mark.parametrize(
    "times",
    [MONTHS, 100 * MONTHS.year + MONTHS.month, pd.to_timedelta(np.arange(len(LORENZ)), "ms")],
    ids=["dates", "months as numbers", "durations"],
)
def test_skipped_times_are_gaps(times):
    gappy = pd.Series(LORENZ, times)
    gappy.iloc[50::97] = np.nan
    xr.testing.assert_identical(cw.sweep(gappy.dropna(), **GRID), cw.sweep(gappy.values, **GRID))


def test_threads_and_batching_change_nothing():
    grid = {**GRID, "test": 2100}
    whole = cw.sweep(LORENZ, **grid, threads=1).nrmse
    np.testing.assert_allclose(cw.sweep(LORENZ, **grid, threads=3).nrmse, whole, rtol=1e-12)
    alone = cw.sweep(LORENZ, 3, 8, 4, 2, horizon=20, test=2100, threads=2).nrmse.squeeze()
    np.testing.assert_allclose(alone, whole.sel(m=3, tau=8, k=4, q=2), rtol=1e-9)


@pytest.mark.parametrize("strategy", ["direct", "iterated"])
def test_exact_answers(strategy):
    periodic = np.tile([3.0, 1, 4, 1, 5], 40)
    assert cw.sweep(periodic, 3, 1, [1, 8], [0], horizon=7, strategy=strategy).nrmse.max() < 1e-14
    ramp = cw.sweep(np.arange(200), 2, 1, 5, [1, 2], horizon=3, strategy=strategy)
    assert ramp.nrmse.max() < 1e-10


def test_noise_cannot_be_predicted():
    # The mean of k unrelated values adds a variance of 1/k; a leak of the future would show here.
    cube = cw.sweep(cw.simulate("white_noise", 20000), 3, 1, [1, 4], horizon=2)
    np.testing.assert_allclose(cube.nrmse.squeeze().mean("horizon"), np.sqrt([2, 1.25]), rtol=0.03)


def test_baselines_have_the_errors_that_theory_gives():
    shocks, x = cw.simulate("white_noise", 40000), np.zeros(40000)
    for t in range(1, len(x)):
        x[t] = 0.8 * x[t - 1] + shocks[t]
    cube = cw.sweep(x, 1, horizon=5, baselines=True, blocks=2)
    lead = np.arange(1, 6)
    expected = np.sqrt([2 * (1 - 0.8**lead), 1 - 0.64**lead])
    np.testing.assert_allclose(
        cube.baseline_nrmse.sel(baseline=["persistence", "ar"]), expected, rtol=0.04
    )
    np.testing.assert_allclose(
        cube.block_baseline_nrmse.mean("block"), cube.baseline_nrmse, rtol=0.01
    )


def test_an_infeasible_cell_leaves_the_others():
    cube = cw.sweep(LORENZ[:300], [2, 100], 5, 4, horizon=2).squeeze()
    assert np.isfinite(cube.nrmse.sel(m=2)).all()
    assert np.isnan(cube.nrmse.sel(m=100)).all()
    assert "library holds 0 points" in cube.reason.sel(m=100).item()


def test_a_cell_lost_to_gaps_has_a_reason():
    x = LORENZ.copy()
    x[::5] = np.nan
    cube = cw.sweep(x, [2, 6], horizon=2).squeeze()
    assert cube.reason.sel(m=2) == ""
    assert "gaps" in cube.reason.sel(m=6).item()


def test_percentages_are_undefined_at_zero():
    x = LORENZ.copy()
    x[-399] = 0  # Only the first origin, one step ahead, has it as its true value.
    cube = cw.sweep(x, 2, horizon=2, test=400, measures="mape").squeeze()
    assert np.isnan(cube.mape).values.tolist() == [True, False]
    assert "true value is 0" in cube.reason.item()


@pytest.mark.parametrize(
    ("x", "options", "message"),
    [
        (np.ones(3000), {}, "constant"),
        (LORENZ[:10], {}, "has 10 points"),
        (np.append(LORENZ, np.inf), {}, "infinite at position 3000"),
        (["a"] * 3000, {}, "real numbers"),
        (LORENZ[:, None], {}, "transpose"),
        (LORENZ, {"tau": [1, 10**30]}, "limit is 50,000,000"),
        (LORENZ + 0j, {}, "real numbers"),
        (LORENZ, {"horizon": 400}, "less than test"),
        (LORENZ, {"m": 2, "q": 3}, "q = 3 exceeds m = 2"),
        (LORENZ, {"m": 2.5}, "m must be a whole number"),
        (LORENZ, {"tau": []}, "tau needs at least one"),
        (LORENZ, {"window": 4}, "either m or window"),
        (LORENZ, {"measures": ["r2"]}, "unknown measure 'r2'"),
        (LORENZ, {"neighbours": "fast"}, "one of exact, approximate"),
        (LORENZ, {"m": range(1, 2000), "tau": range(1, 2000)}, "limit is 1,000,000"),
        (LORENZ, {"m": range(1, 10**12)}, "limit is 1,000,000"),
        (np.broadcast_to(1.0, 50_000_001), {}, "limit is 50,000,000"),
    ],
)
def test_bad_input_is_named(x, options, message):
    with pytest.raises(ValueError, match=message):
        cw.sweep(x, **{**GRID, **options})
