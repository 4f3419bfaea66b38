"""Systems that users write, compiled or not."""

import math
import random
from fractions import Fraction

import numpy as np
import pytest
from scipy.integrate import solve_ivp

import chaoswf as cw
from chaoswf.systems.realisations import trajectory


def duffing(t, state, damping=0.3, force=0.5):
    x, v = state
    return np.array([v, x - x**3 - damping * v + force * math.cos(1.2 * t)])


def ricker(x, r=3.0):
    return x * math.exp(r * (1 - x))


def ricker_beyond_numba(x, *, r=3.0):
    return x * math.exp(float(Fraction(r)) * (1 - x))


def test_a_forced_flow_follows_scipy_though_dt_is_coarse():
    states = trajectory(duffing, 8, kind="flow", start=[1, 0], dt=2.0, transient=50, damping=0.25)
    times = 50 + 2.0 * np.arange(8)
    expected = solve_ivp(
        duffing, (50, 64), states[0], "DOP853", times, args=(0.25,), rtol=1e-12, atol=1e-12
    )
    np.testing.assert_allclose(states, expected.y.T, atol=1e-4)


@pytest.mark.parametrize("function", [ricker, ricker_beyond_numba])
def test_a_map_of_one_number(function):
    x = cw.simulate(function, 200, kind="map", start=0.5, r=2.9)
    np.testing.assert_allclose(x[1:], x[:-1] * np.exp(2.9 * (1 - x[:-1])), rtol=1e-13)
    assert x.std() > 0.5


@pytest.mark.parametrize("convert", [float, lambda value: float(Fraction(value))])
def test_a_delay_equation_with_a_known_solution(convert):
    def decay(t, x, delayed, delay):
        return -convert(delayed) / delay

    x = cw.simulate(decay, 21, kind="delay", start=1, delay=0.7, dt=0.07, transient=0, step=0.1)
    s = np.arange(21) / 10  # Time in delays.
    np.testing.assert_allclose(x / x[0], 1 - s + np.maximum(s - 1, 0) ** 2 / 2, atol=1e-12)


def test_whole_numbers_keep_their_python_meaning():
    x = cw.simulate(lambda x, n: x / 2 + n**-1, 1, kind="map", start=0, n=4)
    assert x[0] == pytest.approx(0.5)


def test_a_file_is_read_as_it_is_now(tmp_path):
    file = tmp_path / "my system.py"
    for level in (2, 3):
        file.write_text(f"def level(): return {level}\ndef settle(x): return (x + level()) / 2\n")
        assert cw.simulate(f"{file}:settle", 1, kind="map", start=0)[0] == pytest.approx(level)


def test_a_changed_closure_is_not_served_by_old_compiled_code():
    def settle(x):
        return (x + level) / 2

    for level in (2.0, 3.0):
        assert cw.simulate(settle, 1, kind="map", start=0)[0] == pytest.approx(level)


@pytest.mark.parametrize(
    ("function", "options", "message"),
    [
        (ricker, {"start": 1}, "needs kind"),
        (ricker, {"kind": "map"}, "needs start"),
        (ricker, {"kind": "map", "start": 1, "s": 1}, "no parameter 's'"),
        (ricker, {"kind": "flow", "start": 1, "dt": 1}, r"must take \(t, state"),
        (duffing, {"kind": "flow", "start": [1, 0]}, "needs dt"),
        (duffing, {"kind": "flow", "start": [1], "dt": 1}, "raised ValueError at the start"),
        (lambda t, x, y: y, {"kind": "delay", "start": 1}, "needs delay"),
        (lambda x, r: x, {"kind": "map", "start": 1}, "value for its parameter 'r'"),
        (lambda x: x[:1], {"kind": "map", "start": [1, 2]}, "returns shape"),
        (lambda x: x + random.random(), {"kind": "map", "start": 1}, "two results"),
        (lambda x, *, r=2: x**r, {"kind": "map", "start": 2}, "escaped to infinity"),
        ("absent.py:f", {}, "cannot read"),
    ],
)
def test_mistakes_are_named(function, options, message):
    with pytest.raises(ValueError, match=message):
        cw.simulate(function, 10, **options)
