"""The built-in systems against SciPy, plain Python and known statistics."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.integrate import solve_ivp

import chaoswf as cw
from chaoswf.systems import equations, integrators
from chaoswf.systems.catalogue import SYSTEMS, resolve
from chaoswf.systems.realisations import trajectory, unit_noise
from chaoswf.systems.solving import solve

TIGHT = {"method": "DOP853", "rtol": 1e-13, "atol": 1e-13}
FLOWS = {
    "lorenz": lambda t, s: [
        10 * (s[1] - s[0]),
        28 * s[0] - s[1] - s[0] * s[2],
        s[0] * s[1] - 8 * s[2] / 3,
    ],
    "rossler": lambda t, s: [-s[1] - s[2], s[0] + 0.2 * s[1], 0.2 + s[2] * s[0] - 5.7 * s[2]],
}


def mackey_glass_by_steps(start, delay, times, exponent=10):
    """The method of steps: on each stretch of one delay, the delayed term is already known."""
    values, past, now, begin = np.empty(len(times)), lambda t: [start], start, 0.0
    while begin <= times[-1]:

        def rate(t, x, past=past):
            delayed = past(t - delay)[0]
            return 0.2 * delayed / (1 + delayed**exponent) - 0.1 * x

        past = solve_ivp(rate, (begin, begin + delay), [now], dense_output=True, **TIGHT).sol
        for i in np.flatnonzero((times >= begin) & (times < begin + delay)):
            values[i] = past(times[i])[0]
        begin += delay
        now = past(begin)[0]
    return values


def mackey_glass_from(start, length, dt=1.0, step=0.1, **parameters):
    system = replace(resolve("mackey_glass", dt, **parameters), transient=0, step=step)
    return solve(system, equations.SOLVERS["mackey_glass"], np.array([start]), length)[:, 0]


@pytest.mark.parametrize(
    ("name", "dt", "length"),
    [("lorenz", 0.01, 100), ("lorenz", 0.5, 3), ("lorenz", 0.0007, 500), ("rossler", 1.3, 15)],
)
def test_flows_follow_scipy_at_any_sampling_step(name, dt, length):
    states = trajectory(name, length, dt=dt)
    times = dt * np.arange(length)
    expected = solve_ivp(FLOWS[name], (0, times[-1]), states[0], t_eval=times, **TIGHT).y.T
    np.testing.assert_allclose(states, expected, atol=1e-5, rtol=0)


@pytest.mark.parametrize(
    ("delay", "dt", "exponent"), [(17, 1, 10), (30.037, 0.73, 10), (17, 6, 9.65), (0.07, 0.01, 10)]
)
def test_mackey_glass_follows_the_method_of_steps(delay, dt, exponent):
    length = int(5 * delay / dt)
    expected = mackey_glass_by_steps(1.2, delay, dt * np.arange(length), exponent)
    found = mackey_glass_from(1.2, length, dt, delay=delay, exponent=exponent)
    np.testing.assert_allclose(found, expected, atol=1e-8, rtol=0)


def test_mackey_glass_is_of_order_four_at_an_awkward_delay():
    delay = 17.317
    expected = mackey_glass_by_steps(1.2, delay, np.arange(90.0))
    errors = [
        np.abs(mackey_glass_from(1.2, 90, step=delay / steps, delay=delay) - expected).max()
        for steps in (40, 160)
    ]
    assert np.log2(errors[0] / errors[1]) / 2 == pytest.approx(4, abs=0.3)


def test_maps_obey_their_equations():
    x = cw.simulate("henon", 500, a=1.3)
    np.testing.assert_allclose(x[2:], 1 - 1.3 * x[1:-1] ** 2 + 0.3 * x[:-2], atol=1e-14)
    x = cw.simulate("logistic", 500, r=3.9)
    np.testing.assert_allclose(x[1:], 3.9 * x[:-1] * (1 - x[:-1]), atol=1e-15)
    np.testing.assert_array_equal(cw.simulate("logistic", 100, r=3.9, dt=5), x[::5])


@pytest.mark.parametrize(
    ("name", "mean", "deviation"),
    [
        ("logistic", 0.5, 8**-0.5),  # The arcsine law.
        ("henon", 0.257, 0.721),
        ("lorenz", 0.0, 7.92),
        ("mackey_glass", 0.93, 0.226),
        ("sine", 0.0, 2**-0.5),
        ("white_noise", 0.0, 1.0),
    ],
)
def test_known_statistics(name, mean, deviation):
    x = cw.simulate(name, 400_000)
    assert x.mean() == pytest.approx(mean, abs=0.05 * deviation)
    assert x.std() == pytest.approx(deviation, rel=0.01)


@pytest.mark.parametrize(
    ("name", "method"), [("lorenz", "integrate_flow"), ("mackey_glass", "integrate_delay")]
)
def test_compiled_code_rounds_as_the_interpreter_does(name, method):
    """The interpreter never fuses or reorders, so a match means the same bits on any machine."""
    system = replace(resolve(name), transient=0)
    start = np.mean(system.starts, axis=1) + 0.1

    def interpreted(*arguments):
        return getattr(integrators, method)(getattr(equations, name), *arguments)

    compiled = solve(system, equations.SOLVERS[name], start, 200)
    np.testing.assert_array_equal(compiled, solve(system, interpreted, start, 200))


@settings(derandomize=True, deadline=None)
@given(st.floats(0.01, 3), st.floats(0, 30))
def test_power_agrees_with_the_library(base, exponent):
    assert equations.power(base, exponent) == pytest.approx(base**exponent, rel=1e-12)


@pytest.mark.parametrize("name", SYSTEMS)
def test_a_realisation_depends_on_its_seed_and_index_alone(name):
    x = cw.simulate(name, 300, seed=1, realisation=2)
    np.testing.assert_array_equal(cw.simulate(name, 400, seed=1, realisation=2)[:300], x)
    for seed, realisation in [(1, 3), (2, 2), (2, 1)]:
        assert np.abs(cw.simulate(name, 300, seed=seed, realisation=realisation) - x).max() > 1e-3


def test_noise_levels_scale_one_draw_that_is_apart_from_the_signal():
    clean, draw = cw.simulate("white_noise", 5000, sigma=3), unit_noise(5000, seed=0, realisation=0)
    for level in (0.05, 0.1):
        noisy = cw.simulate("white_noise", 5000, sigma=3, noise=level)
        np.testing.assert_allclose(noisy - clean, level * clean.std() * draw, atol=1e-14)
    assert abs(np.corrcoef(clean, draw)[0, 1]) < 0.05


def test_starts_that_escape_are_drawn_again():
    # A few per cent of the starts lie outside the basin.
    largest = max(np.abs(cw.simulate("henon", 5, realisation=i)).max() for i in range(300))
    assert largest < 1.3


def test_the_logistic_map_is_not_left_stuck_at_zero():
    system = replace(resolve("logistic"), transient=0)
    assert solve(system, equations.SOLVERS["logistic"], np.array([0.5 + 1e-9]), 10) is None


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("lorentz", {}, "unknown system 'lorentz'.*lorenz"),
        ("lorenz", {"r": 28}, "no parameter 'r'.*rho"),
        ("lorenz", {"dt": 0}, "dt must be above zero"),
        ("lorenz", {"dt": 1e9}, "the limit is"),
        ("lorenz", {"rho": "28"}, "rho must be a finite number"),
        ("lorenz", {"noise": -0.1}, "noise must be at least 0"),
        ("lorenz", {"seed": -1}, "seed must be"),
        ("henon", {"dt": 0.5}, "whole number"),
        ("henon", {"a": 3}, "escaped to infinity.*a = 3"),
        ("mackey_glass", {"delay": -1}, "delay must be above zero"),
        ("mackey_glass", {"delay": 1e-9}, "the limit is"),
    ],
)
def test_bad_settings_are_named(name, options, message):
    with pytest.raises(ValueError, match=message):
        cw.simulate(name, 100, **options)


def test_the_catalogue_loads_without_numba():
    code = "import sys, chaoswf.systems.catalogue; assert 'numba' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
