import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from driven import STRUCTURE, driven, response
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.linalg import block_diag
from statsmodels.tsa.statespace.mlemodel import MLEModel

import chaoswf as cw
from chaoswf.transfer.regression import Regression, Walks

BLOCKS = {
    "constant": [[1]],
    "random": [[1]],
    "integrated": [[1, 1], [0, 1]],
    "smoothed": [[0.9, 1], [0, 1]],
}


def regression(length=200, count=3, seed=0, nvr=0.0):
    random = np.random.default_rng(seed)
    x = random.normal(size=(length, count))
    theta = 1 + np.cumsum(np.sqrt(nvr) * random.normal(size=x.shape), axis=0)
    return (x * theta).sum(axis=1) + random.normal(size=length), x, theta


def statsmodels_smoother(y, x, walks, nvr):
    ends = np.cumsum([len(BLOCKS[walk]) for walk in walks])
    levels = np.append(0, ends[:-1])
    model = MLEModel(y, k_states=ends[-1], k_posdef=len(walks), initialization="diffuse")
    design = np.zeros((1, ends[-1], len(y)))
    design[0, levels] = x.T
    model["design"], model["obs_cov"] = design, [[1.0]]
    model["transition"] = block_diag(*(BLOCKS[walk] for walk in walks))
    model["selection"] = np.eye(ends[-1])[:, ends - 1]
    model["state_cov"] = np.diag(np.where(np.array(walks) == "constant", 0, nvr))
    return model.ssm.smooth(), levels


def test_rls_agrees_with_statsmodels():
    y, x, _ = regression()
    found, expected, whole = cw.rls(y, x), sm.RecursiveLS(y, x).fit(), sm.OLS(y, x).fit()
    np.testing.assert_allclose(found.estimate[3:], expected.filtered_state.T[3:], atol=1e-7)
    np.testing.assert_allclose(found.innovation[4:], expected.forecasts_error[0, 4:], atol=1e-6)
    np.testing.assert_allclose(found.estimate[-1], whole.params, rtol=1e-10)
    np.testing.assert_allclose(found.standard_error[-1], whole.bse, rtol=1e-8)


@settings(derandomize=True, deadline=None, max_examples=20)
@given(st.integers(0, 1000), st.integers(1, 5), st.floats(0.8, 1), st.integers(20, 199))
def test_forgetting_is_weighted_least_squares_on_the_known_rows(seed, count, forgetting, time):
    y, x, _ = regression(count=count, seed=seed)
    y[15], x[17, 0] = np.nan, np.nan
    rows = np.setdiff1d(np.arange(time + 1), [15, 17])
    weights = np.sqrt(forgetting) ** np.arange(len(rows))[::-1]
    expected = np.linalg.lstsq(x[rows] * weights[:, None], y[rows] * weights)[0]
    np.testing.assert_allclose(cw.rls(y, x, forgetting).estimate[time], expected, atol=1e-8)


def test_instruments_give_the_iv_solution_at_every_time():
    y, x, _ = regression()
    w = x + np.random.default_rng(1).normal(size=x.shape)
    found = Regression(y, x, w).filter(Walks.constant(3)).filtered.estimates
    for t in (10, 50, 200):
        expected = np.linalg.solve(w[:t].T @ x[:t], w[:t].T @ y[:t])
        np.testing.assert_allclose(found[t - 1], expected, atol=1e-7)


@pytest.mark.parametrize(
    "walks",
    [["random"] * 3, ["integrated"] * 3, ["smoothed"] * 3, ["smoothed", "constant", "integrated"]],
)
def test_filter_and_smoother_agree_with_statsmodels(walks):
    y, x, _ = regression(nvr=0.01)
    y[60:80] = np.nan
    nvr, late = np.array([1e-2, 1e-4, 1e-3]), slice(12, None)
    found = cw.track(y, x, walks, nvr)
    expected, levels = statsmodels_smoother(y, x, walks, nvr)
    for name in ("filtered", "smoothed"):
        state = getattr(expected, f"{name}_state")[levels].T
        variance = getattr(expected, f"{name}_state_cov")[levels, levels].T
        np.testing.assert_allclose(found[name][late], state[late], atol=1e-6)
        relative = found[f"{name}_error"] ** 2 / found.variance
        np.testing.assert_allclose(relative[late], variance[late], rtol=1e-5)
    np.testing.assert_allclose(found.smoothed, expected.smoothed_state[levels].T, atol=1e-5)


def test_the_estimated_ratio_is_statsmodels_local_level():
    random = np.random.default_rng(0)
    y = np.cumsum(0.2 * random.normal(size=500)) + random.normal(size=500)
    noise, step = (
        sm.tsa.UnobservedComponents(y, "llevel", use_exact_diffuse=True).fit(disp=0).params
    )
    found = cw.track(y, np.ones(500))
    assert found.status == "converged"
    assert (found.variance, found.nvr[0]) == pytest.approx((noise, step / noise), rel=0.01)


def test_likelihood_finds_which_parameter_moves():
    y, x, theta = regression(3000, 2, nvr=np.array([1e-3, 0]))
    found = cw.track(y, pd.DataFrame(x, columns=["moving", "still"]))
    assert 4e-4 < found.nvr.sel(parameter="moving") < 2.5e-3
    assert found.nvr.sel(parameter="still") < 1e-5
    assert 0.85 < (abs(found.smoothed - theta) < 1.96 * found.smoothed_error)[:, 0].mean() < 1


def test_the_filter_never_looks_ahead():
    y, x, _ = regression()
    before = cw.track(y, x, nvr=0.01).filtered[:100]
    y[100:], x[100:] = 1e6, 1e3 * x[100:]
    np.testing.assert_array_equal(cw.track(y, x, nvr=0.01).filtered[:100], before)


def test_units_change_nothing():
    y, x, _ = regression(nvr=0.01)
    units = np.array([1e-9, 1, 1e9])
    plain, scaled = cw.track(y, x), cw.track(1e5 * y, x * units)
    np.testing.assert_allclose(scaled.smoothed * units / 1e5, plain.smoothed, atol=1e-3)


def test_long_silence_with_forgetting_keeps_estimates_and_bounds_variances():
    y, x, _ = regression(50_000)
    x[300:], y[300:] = 0, 0
    found = cw.rls(y, x, forgetting=0.9)
    np.testing.assert_allclose(found.estimate[-1], found.estimate[299], rtol=1e-8)
    assert found.standard_error.max() < 1e6
    assert found.status == "singular"


@pytest.mark.parametrize("forgetting", [1, 0.95])
def test_collinear_rows_do_not_depend_on_column_order(forgetting):
    y, x, _ = regression(2000)
    x[:1000, 2] = 2 * x[:1000, 0]
    first, second = cw.rls(y, x, forgetting), cw.rls(y, x[:, ::-1], forgetting)
    np.testing.assert_allclose(first.estimate, second.estimate[:, ::-1], atol=1e-3)
    assert first.status == "converged"
    assert cw.rls(y[:1000], x[:1000], forgetting).status == "singular"


def test_a_fit_tracks_a_drifting_gain_under_output_noise():
    y, u = driven(noise=0.3)
    b0 = 1 + 0.5 * np.sin(np.arange(4000) / 400)
    y += response((b0 - 1) * u, b=[1])
    paths = cw.identify(100 * y, u, **STRUCTURE)[0].track(walk={"b0": "integrated"})
    assert np.std(paths.smoothed.sel(parameter="b0") / 100 - b0[paths.time]) < 0.05
    np.testing.assert_allclose(paths.smoothed.sel(parameter="a1"), -1.2, atol=0.03)


def test_correlated_noise_is_not_taken_for_drift():
    paths = cw.identify(*driven(colour=0.9), **STRUCTURE)[0].track()
    assert paths.smoothed.std("time").max() < 0.01


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"y": np.ones(199)}, "same length"),
        ({"walk": "drunken"}, "walk must be one of"),
        ({"nvr": -1}, "at least 0"),
        ({"nvr": [1, 2]}, "one for each"),
        ({"nvr": {"x9": 1}}, "the parameters are x1, x2, x3"),
        ({"alpha": 1}, "less than 1"),
        ({"y": np.append([1, 2], np.full(198, np.nan))}, "need more than 2 points"),
    ],
)
def test_bad_input_names_its_cause(changes, message):
    y, x, _ = regression()
    with pytest.raises(ValueError, match=message):
        cw.track(**{"y": y, "regressors": x} | changes)
