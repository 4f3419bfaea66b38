import numpy as np
import pytest
import statsmodels.api as sm
from driven import DELAY, STRUCTURE, TRUTH, driven, response
from scipy.optimize import least_squares

import chaoswf as cw

METHODS = ["ls", "rls", "iv", "recursive_iv", "sriv", "recursive_sriv"]


def fit(y, u, method="sriv", **settings):
    return cw.identify(y, u, method=method, **STRUCTURE | settings)[0]


@pytest.mark.parametrize("method", METHODS)
def test_exact_without_noise_whatever_the_offsets(method):
    y, u = driven(300, noise=0)
    found = fit(y + 50, u + 3, method)
    assert found.status == "converged"
    np.testing.assert_allclose(found.parameters, TRUTH, atol=1e-8)
    assert found.offset == pytest.approx(50 - 3 * 5)
    assert found.r2 == pytest.approx(1)
    np.testing.assert_allclose(found.simulate(u + 3)[100:], y[100:] + 50, atol=1e-6)


def test_least_squares_agrees_with_statsmodels():
    y, u = driven(500)
    columns = [-y[4:-1], -y[3:-2], u[1:-4], u[:-5], np.ones(495)]
    expected, found = sm.OLS(y[5:], np.transpose(columns)).fit(), fit(y, u, "ls")
    np.testing.assert_allclose(found.parameters, expected.params[:4])
    np.testing.assert_allclose(found.standard_errors, expected.bse[:4])


def test_sriv_minimises_the_simulation_error_and_its_table_follows_the_formulas():
    y, u = driven(1000)
    start = DELAY + 1

    def errors(theta):
        a = [1, *theta[:2]]
        transient = response(np.eye(1, len(y))[0], a, theta[5:], start)
        return (y - theta[4] - response(u, a, theta[2:4]) - transient)[start:]

    best = least_squares(errors, [*TRUTH, 0, 0, 0], xtol=1e-12, ftol=1e-12)
    found, variance = fit(y, u), np.var(best.fun)
    p = np.diag(np.linalg.inv(best.jac.T @ best.jac))[:4]
    evn = np.log(np.mean(variance * p / best.x[:4] ** 2))
    np.testing.assert_allclose(found.parameters, best.x[:4], atol=1e-4)
    np.testing.assert_allclose(found.standard_errors, np.sqrt(variance * p), rtol=0.01)
    np.testing.assert_allclose(found.residuals[start:], best.fun, atol=1e-3)
    assert found.variance == pytest.approx(variance)
    assert found.r2 == pytest.approx(1 - variance / y[start:].var())
    assert found.evn == pytest.approx(evn, abs=1e-3)
    assert found.yic == pytest.approx(np.log(variance / y[start:].var()) + evn, abs=1e-3)
    assert found.aic == pytest.approx(np.log(variance) + 8 / len(best.fun))


def test_least_squares_is_biased_by_output_noise():
    found = fit(*driven(), "ls")
    assert abs(found.a[1] - TRUTH[0]) > 0.4


@pytest.mark.parametrize("colour", [0, 0.8])
@pytest.mark.parametrize("method", ["iv", "sriv"])
def test_instruments_remove_the_bias_and_intervals_cover(method, colour):
    fits = [fit(*driven(seed=seed, colour=colour), method) for seed in range(150)]
    scores = np.array([(found.parameters - TRUTH) / found.standard_errors for found in fits])
    assert np.abs(scores.mean(axis=0)).max() < 0.3
    assert 0.91 < (np.abs(scores) < 1.96).mean() < 0.98


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("scale", "shift"), [(1e-9, 0), (1e9, 0), (1, 1e6)])
def test_units_and_offsets_change_nothing(method, scale, shift):
    y, u = driven(500)
    plain, moved = fit(y, u, method), fit(scale * y + shift, u / scale - shift, method)
    units = np.array([1, 1, scale**2, scale**2])
    np.testing.assert_allclose(moved.parameters / units, plain.parameters, rtol=1e-6)
    np.testing.assert_allclose(moved.standard_errors / units, plain.standard_errors, rtol=1e-6)
    assert (moved.r2, moved.yic) == pytest.approx((plain.r2, plain.yic))


@pytest.mark.parametrize(
    ("recursive", "en_bloc"), [("rls", "ls"), ("recursive_iv", "iv"), ("recursive_sriv", "sriv")]
)
def test_a_path_ends_at_the_en_bloc_solution(recursive, en_bloc):
    y, u = driven(1000)
    y[400:420] = np.nan
    path, whole = fit(y, u, recursive).path, fit(y, u, en_bloc)
    np.testing.assert_allclose(path.estimate[-1], whole.parameters, atol=1e-4)
    np.testing.assert_allclose(path.standard_error[-1], whole.standard_errors, rtol=0.01)
    assert np.isfinite(path.to_array()).all()
    assert (path.standard_error.sel(time=100) > 2 * whole.standard_errors).all()


def test_forgetting_follows_a_change_of_gain():
    y, u = driven(noise=0.1)
    y[2000:] *= 2
    path = fit(y, u, "recursive_sriv", forgetting=0.995).path.estimate.sel(parameter="b0")
    assert path.sel(time=[1999, 3999]).values == pytest.approx([1, 2], rel=0.15)


@pytest.mark.parametrize("method", ["rls", "recursive_iv", "recursive_sriv"])
def test_years_without_input_leave_a_finite_path(method):
    random = np.random.default_rng(0)
    u = random.normal(size=30_000)
    u[1000:29_000] = 0
    found = fit(response(u) + 0.01 * random.normal(size=len(u)), u, method, forgetting=0.95)
    assert np.isfinite(found.path.to_array()).all()
    np.testing.assert_allclose(found.parameters, TRUTH, atol=0.02)


@pytest.mark.parametrize("method", METHODS)
def test_gaps_in_the_output_are_never_joined(method):
    y, u = driven(600, noise=0)
    y[:7] = y[100:150] = y[300::11] = np.nan
    np.testing.assert_allclose(fit(y, u, method).parameters, TRUTH, atol=1e-7)


def test_sriv_needs_no_two_outputs_in_a_row():
    y, u = driven(noise=0.1)
    y[::2] = np.nan
    np.testing.assert_allclose(fit(y, u).parameters, TRUTH, atol=0.03)
    assert fit(y, u, "ls").status == "singular"


def test_gaps_in_the_input():
    y, u = driven(noise=0.1)
    u[1000:1500] = u[::37] = np.nan
    found = fit(y, u)
    np.testing.assert_allclose(found.parameters, TRUTH, atol=0.03)
    assert np.isnan(found.residuals[1004:1505]).all()
    assert np.isfinite(found.simulate(u)).all()


@pytest.mark.parametrize("method", METHODS)
def test_an_input_of_one_frequency_is_singular(method):
    u = np.sin(0.3 * np.arange(500))
    found = fit(response(u) + driven(500)[1], u, method, nb=4)
    assert found.status == "singular"
    assert np.isfinite(found.parameters).all()
    assert np.isinf(found.standard_errors).all()


@pytest.mark.parametrize("method", METHODS)
def test_an_explosive_system_is_not_passed_as_converged(method):
    u = np.random.default_rng(0).normal(size=200)
    found = cw.identify(response(u, [1, -1.05], [1], 1), u, 1, 1, 1, method)[0]
    assert not found.converged
    assert not np.isnan([*found.parameters, *found.standard_errors, found.r2, found.yic]).any()
