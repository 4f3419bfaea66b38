"""Estimates and verdicts against published values, with regular and random series as controls."""

from functools import cache

import numpy as np
import pytest
from scipy.signal import lfilter

import chaoswf as cw
from chaoswf.diagnostics.nonlinearity import p_value, surrogate_test

# name: (system, parameters, dt, exponent, its relative margin, dimension, its margin)
SYSTEMS = {
    "henon": ("henon", {}, 1, 0.419, 0.1, 1.22, 0.1),
    "logistic": ("logistic", {}, 1, np.log(2), 0.1, 1, 0.1),
    "lorenz": ("lorenz", {}, 0.01, 0.906, 0.1, 2.05, 0.1),
    "rossler": ("rossler", {}, 0.1, 0.0714, 0.2, None, None),
    "mg17": ("mackey_glass", {"delay": 17}, 1, 0.0052, 0.2, 1.95, 0.2),
    "mg30": ("mackey_glass", {"delay": 30}, 1, 0.0071, 0.2, None, None),
    "mg100": ("mackey_glass", {"delay": 100}, 1, 0.0036, 0.2, None, None),
}
TIMES = np.arange(6000)


def series(name, length=20000, noise=0.0):
    return cw.simulate(SYSTEMS[name][0], length, seed=7, noise=noise, **SYSTEMS[name][1])


@cache
def diagnosed(name):
    return cw.diagnose(series(name), SYSTEMS[name][2])


def eight_bits(x):
    return np.rint(255 * (x - x.min()) / np.ptp(x))


def assert_published(result, name, slack=1):
    exponent, relative, dimension, margin = SYSTEMS[name][3:]
    assert result.lyapunov.item() == pytest.approx(exponent, rel=slack * relative)
    if dimension:
        assert result.correlation_dimension.item() == pytest.approx(dimension, abs=slack * margin)
    assert result.chaotic == "yes"


def ar1(length, seed=0):
    return lfilter([1], [1, -0.95], np.random.default_rng(seed).normal(size=length))


def iterate(step, state, length, seed=0):
    values = []
    for shock in np.random.default_rng(seed).normal(size=length + 100):
        state = step(*state, shock)
        values.append(state[0])
    return np.array(values[100:])


def ricker(length, r=2.6, seed=0):
    return iterate(lambda x, e: (x * np.exp(r * (1 - x) + 0.08 * e),), (0.5,), length, seed)


def van_der_pol(x, v, shock):
    v += 0.1 * ((1 - x * x) * v - x) + 0.03 * shock
    return x + 0.1 * v, v


def river():
    rain = np.random.default_rng(0).exponential(size=len(TIMES)) ** 3
    return lfilter([1], [1, -0.9], rain * (1.5 + np.sin(2 * np.pi * TIMES / 365)))


@pytest.mark.parametrize("name", list(SYSTEMS)[:-1])
def test_clean_systems_give_their_published_values(name):
    assert_published(diagnosed(name), name)


@pytest.mark.parametrize("name", ["henon", "lorenz"])
def test_noise_and_eight_bits_cost_at_most_twice_the_margin(name):
    for x in (series(name, noise=0.01), eight_bits(series(name))):
        assert_published(cw.diagnose(x, SYSTEMS[name][2]), name, slack=2)


def test_more_quantised_data_stay_right_and_above_the_step():
    x = eight_bits(series("lorenz", 200_000))
    result = cw.diagnose(x, 0.01)
    assert_published(result, "lorenz")
    assert result.correlation_dimension_fit_start > 1 / x.std()
    assert result.correlation_sum.sel(radius=slice(0.99 / x.std())).isnull().all()


def test_many_dimensions_get_no_wrong_number():
    result = diagnosed("mg100")
    assert np.isnan(result.correlation_dimension) and np.isnan(result.box_dimension)
    assert np.isnan(result.lyapunov) or result.lyapunov.item() == pytest.approx(0.0036, rel=0.2)
    assert result.chaotic != "no"


@pytest.mark.parametrize(
    ("name", "zero", "decay", "minimum"),
    [("lorenz", None, 31, 17), ("mg17", 12, 9, 11), ("mg30", 20, 14, 19)],
)
def test_delays_are_the_published_ones(name, zero, decay, minimum):
    result = diagnosed(name)
    assert abs(result.tau_acf_e - decay) <= 1 and abs(result.tau_ami - minimum) <= 1
    assert zero is None or abs(result.tau_acf_zero - zero) <= 1


@pytest.mark.parametrize(
    ("name", "tau", "m"),
    [("henon", 1, 2), ("lorenz", 17, 3), ("mg17", 11, 3), ("mg30", 19, 4), ("mg100", 20, 5)],
)
def test_false_neighbours_give_the_published_dimension(name, tau, m):
    assert cw.diagnose(series(name), tau=tau).m_fnn == m


def test_henon_has_a_box_dimension_but_no_minimum_of_information():
    result = diagnosed("henon")
    assert result.box_dimension.item() == pytest.approx(1.26, abs=0.04)
    assert np.isnan(result.tau_ami) and result.tau_ami_reason.item().startswith("None found")
    assert result.tau_used == 1


def test_a_box_count_that_has_not_converged_is_refused():
    assert "Too few points" in diagnosed("lorenz").box_dimension_reason.item()


def test_the_exponent_is_the_slope_of_its_curve_over_its_range():
    result = diagnosed("lorenz")
    times = result.divergence_time
    inside = (times >= result.lyapunov_fit_start) & (times <= result.lyapunov_fit_stop)
    slope = np.polyfit(times[inside], result.divergence[inside], 1)[0]
    assert slope == pytest.approx(result.lyapunov.item())


def test_a_map_with_a_kink_gets_its_exact_exponent():
    tent = iterate(lambda x, _: (1 - 1.8 * abs(x),), (0.3,), 5000)
    assert cw.diagnose(tent).lyapunov.item() == pytest.approx(np.log(1.8), rel=0.05)


def test_a_map_that_lingers_on_each_side_is_still_read_sample_by_sample():
    cubic = iterate(lambda x, y, _: (2.77 * x - x**3 - 0.2 * y, x), (0.1, 0.1), 5000)
    result = cw.diagnose(cubic)
    assert result.tau_acf_e > 2 and result.tau_used == 1 and result.chaotic == "yes"


def test_gaps_leave_the_estimates_right():
    x = series("lorenz")
    x[np.random.default_rng(0).random(len(x)) < 0.005] = np.nan
    x[9000:10000] = np.nan
    result = cw.diagnose(x, 0.01)
    assert_published(result, "lorenz", slack=1.5)
    assert abs(result.tau_ami - 17) <= 1 and result.m_fnn == 3
    whole = diagnosed("lorenz").peak_interval.item()
    assert result.peak_interval.item() == pytest.approx(whole, rel=0.05)


def test_the_sides_of_a_gap_are_never_joined():
    pieces = [np.append(cw.simulate("henon", 60, seed=seed), np.nan) for seed in range(80)]
    x = np.concatenate(pieces)
    gapped, joined = cw.diagnose(x, tau=1, m=2), cw.diagnose(x[~np.isnan(x)], tau=1, m=2)
    assert gapped.false_neighbours.sel(m=2) == 0 < joined.false_neighbours.sel(m=2)
    assert gapped.prediction_error < joined.prediction_error / 3
    assert gapped.lyapunov.item() == pytest.approx(0.419, rel=0.1)


@pytest.mark.parametrize(
    "x",
    [
        np.sin(2 * np.pi * TIMES / 50),
        np.sin(0.1 * TIMES) + np.sin(0.1 * 2**0.5 * TIMES),
        np.sin(0.17 * TIMES) + 0.05 * np.random.default_rng(0).normal(size=len(TIMES)),
        np.tile([3, 1, 4, 1, 5], 40),
        np.tile([0, 1], 300),
    ],
    ids=["sine", "two sines", "noisy sine", "period 5", "period 2"],
)
def test_regular_motion_is_not_chaotic(x):
    result = cw.diagnose(x)
    assert result.chaotic == "no" and abs(result.lyapunov) < result.lyapunov_uncertainty


@pytest.mark.parametrize(
    "x",
    [np.random.default_rng(0).normal(size=6000), ar1(20000), np.exp(ar1(20000) / 3)],
    ids=["white", "AR(1)", "monotone transform"],
)
def test_linear_noise_is_not_chaotic_and_has_no_dimension(x):
    result = cw.diagnose(x)
    assert result.chaotic == "no"
    for name in ("m_fnn", "correlation_dimension", "box_dimension", "lyapunov", "period"):
        assert np.isnan(result[name]), name


@pytest.mark.parametrize(
    "x",
    [iterate(van_der_pol, (2, 0), 20000), ricker(20000, r=2.3), ricker(1000), river()],
    ids=["limit cycle", "long Ricker", "Ricker", "river"],
)
def test_nonlinear_series_driven_by_noise_stay_undetermined(x):
    result = cw.diagnose(x)
    assert result.chaotic == "undetermined" and np.isnan(result.lyapunov)


@pytest.mark.parametrize("seed", range(5))
def test_a_short_noisy_cycle_says_what_is_lacking(seed):
    result = cw.diagnose(ricker(150, seed=seed))
    assert result.chaotic == "undetermined" and "500 values" in result.chaotic_reason.item()


def test_the_surrogate_test_rejects_its_null_about_as_often_as_it_says():
    ps = [
        p_value(surrogate_test(np.exp(ar1(400, seed) / 6), 2, 1, 20, 19, seed)).value
        for seed in range(40)
    ]
    assert np.count_nonzero(np.array(ps) <= 0.05) <= 6 and 0.3 < np.mean(ps) < 0.7
