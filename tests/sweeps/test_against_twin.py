import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from plain_sweep import plain_errors, plain_iterated_nrmse, plain_nrmse

import chaoswf as cw

NOISY = cw.simulate("lorenz", 2000, noise=0.05)
TIMES = np.arange(len(NOISY))
SPLIT = {"horizon": 18, "test": 50}


def with_gaps(x, share, seed=0):
    gappy = np.where(np.random.default_rng(seed).random(len(x)) < share, np.nan, x)
    gappy[len(x) // 3 : len(x) // 3 + 60] = np.nan
    return gappy


@pytest.mark.parametrize(
    ("x", "cell"),
    [
        pytest.param(NOISY, (4, 3, 12, 0), id="local average"),
        pytest.param(NOISY, (4, 3, 12, 2), id="principal components"),
        pytest.param(NOISY, (4, 3, 12, 4), id="least squares"),
        pytest.param(NOISY + 1e6, (4, 3, 12, 4), id="large offset"),
        pytest.param(NOISY, (3, 1, 1, 0), id="k = 1"),
        pytest.param(NOISY, (1, 1, 5, 1), id="m = 1"),
        pytest.param(NOISY, (20, 2, 6, 5), id="m > k"),
        pytest.param(np.rint(NOISY), (2, 3, 9, 0), id="ties"),
        pytest.param(np.rint(NOISY), (2, 3, 9, 2), id="ties, least squares"),
        pytest.param(np.sign(NOISY), (3, 9, 20, 0), id="two levels"),
        pytest.param(with_gaps(NOISY, 0.02), (3, 2, 8, 2), id="gaps"),
        pytest.param(with_gaps(np.sign(NOISY), 0.3), (2, 2, 8, 0), id="many gaps and ties"),
        pytest.param(np.where(TIMES == 5, 1e14, NOISY), (3, 2, 8, 0), id="one huge value"),
    ],
)
def test_one_cell(x, cell):
    ours = cw.sweep(x, *cell, **SPLIT).nrmse.squeeze()
    np.testing.assert_allclose(ours, plain_nrmse(x, *cell, **SPLIT), rtol=1e-6)


def test_futures_that_few_neighbours_have():
    x = np.where((TIMES % 2 == 1) & (TIMES > 30) & (TIMES < 1940), np.nan, NOISY)
    ours = cw.sweep(x, 2, 2, 8, 1, horizon=3, test=50).nrmse.squeeze()
    np.testing.assert_allclose(ours, plain_nrmse(x, 2, 2, 8, 1, horizon=3, test=50), rtol=1e-6)


def test_repeats_that_only_the_smaller_dimensions_have():
    x = np.where(np.random.default_rng(0).random(len(NOISY)) < 0.8, 0, np.rint(NOISY))
    cube = cw.sweep(x, [4, 7, 10], 1, 8, horizon=2, test=50).squeeze()
    for m in cube.m.values:
        expected = plain_nrmse(x, m, 1, 8, 0, horizon=2, test=50)
        np.testing.assert_allclose(cube.nrmse.sel(m=m), expected, rtol=1e-6)


def test_nearly_collinear_least_squares_keeps_its_digits():
    x, cell = cw.simulate("lorenz", 8000), (8, 1, 16, 8)
    expected = plain_nrmse(x, *cell, horizon=5, test=150)
    assert expected[0] < 1e-7
    ours = cw.sweep(x, *cell, horizon=5, test=150).nrmse.squeeze()
    np.testing.assert_allclose(ours, expected, rtol=1e-3)


@settings(derandomize=True, deadline=None, max_examples=25)
@given(
    ms=st.lists(st.integers(1, 7), min_size=1, max_size=3, unique=True),
    tau=st.integers(1, 5),
    ks=st.lists(st.integers(1, 20), min_size=1, max_size=2, unique=True),
    gaps=st.sampled_from([0, 0.03]),
    seed=st.integers(0, 99),
)
def test_every_cell_of_a_grid(ms, tau, ks, gaps, seed):
    x = cw.simulate("henon", 400, noise=0.05, seed=seed)
    x = with_gaps(x, gaps, seed) if gaps else x
    cube = cw.sweep(x, ms, tau, ks, range(6), horizon=2, test=25).sel(tau=tau)
    for m, k, q in ((m, k, q) for m in ms for k in ks for q in range(6)):
        cell = cube.sel(m=m, k=k, q=q)
        if q > min(m, k - 1):
            assert np.isnan(cell.nrmse).all()
            assert f"q = {q}" in cell.reason.item()
        else:
            errors, _ = plain_errors(x, m, tau, k, q, horizon=2, test=25)
            np.testing.assert_array_equal(cell.origins, np.isfinite(errors).sum(axis=0))
            expected = np.sqrt(np.nanmean(errors**2, axis=0)) / np.nanstd(x)
            np.testing.assert_allclose(cell.nrmse, expected, rtol=1e-6)


def test_other_measures_and_blocks():
    x, cell = 3 * NOISY + 7, (3, 4, 10, 2)
    measures = ["mse", "rmse", "nmse", "mae", "mape", "mpe"]
    cube = cw.sweep(x, *cell, **SPLIT, measures=measures, blocks=2).squeeze()
    errors, truth = plain_errors(x, *cell, **SPLIT)
    mse = np.nanmean(errors**2, axis=0)
    expected = {
        "mse": mse,
        "rmse": np.sqrt(mse),
        "nmse": mse / x.var(),
        "mae": np.nanmean(np.abs(errors), axis=0),
        "mape": 100 * np.nanmean(np.abs(errors / truth), axis=0),
        "mpe": 100 * np.nanmean(errors / truth, axis=0),
        "block_nrmse": [
            np.sqrt(np.nanmean(e**2, axis=0)) / x.std() for e in np.split(errors, [16])
        ],
    }
    for name, values in expected.items():
        np.testing.assert_allclose(cube[name], values, rtol=1e-9, err_msg=name)


@pytest.mark.parametrize("x", [NOISY, with_gaps(NOISY, 0.02)], ids=["whole", "gaps"])
def test_iterated(x):
    cube = cw.sweep(x, [2, 3], 2, 12, [0, 2], horizon=6, test=40, strategy="iterated").squeeze()
    for m, q in [(2, 0), (3, 0), (3, 2)]:
        expected = plain_iterated_nrmse(x, m, 2, 12, q, horizon=6, test=40)
        np.testing.assert_allclose(cube.nrmse.sel(m=m, q=q), expected, rtol=1e-6)
