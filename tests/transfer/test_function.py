import numpy as np
import pytest
from driven import response
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.signal import dlsim

import chaoswf as cw
from chaoswf.transfer.filters import is_stable, stabilised
from chaoswf.transfer.gaps import Bridge

quick = settings(derandomize=True, deadline=None, max_examples=40)
seeds = st.integers(0, 10_000)


@quick
@given(seeds, st.integers(0, 4), st.integers(1, 4), st.integers(0, 3))
def test_response_and_state_space_agree_with_scipy(seed, na, nb, delay):
    random = np.random.default_rng(seed)
    a = np.atleast_1d(np.poly(random.uniform(-0.9, 0.9, na)))
    b, u = random.normal(size=nb), random.normal(size=50)
    model, expected = cw.TransferFunction(a, b, delay), response(u, a, b, delay)
    np.testing.assert_allclose(model.response(u), expected, atol=1e-10)
    np.testing.assert_allclose(dlsim((*model.state_space(), 1), u)[1][:, 0], expected, atol=1e-10)


def test_first_order_by_hand():
    model = cw.TransferFunction([1, -0.5], [2], delay=1)
    assert model.impulse_response(4).tolist() == [0, 2, 1, 0.5]
    assert model.gain == 4
    assert model.time_constants == pytest.approx([1 / np.log(2)])


@pytest.mark.parametrize("pole", [1.0, 1.1, -1.1])
def test_an_unstable_model_has_no_gain(pole):
    model = cw.TransferFunction([1, -pole], [1])
    assert not model.stable
    assert model.gain == model.time_constants[0] == np.inf


def test_an_overflowing_response_is_an_error():
    with pytest.raises(ValueError, match="unstable"):
        cw.TransferFunction([1, -3], [1]).response(np.ones(1000))


def test_a_must_be_monic():
    with pytest.raises(ValueError, match="start with 1"):
        cw.TransferFunction([2, 1], [1])


@quick
@given(seeds, st.integers(1, 6))
def test_stability_agrees_with_the_roots(seed, order):
    a = np.append(1, np.random.default_rng(seed).normal(0, 0.6, order))
    assert is_stable(a) == (np.abs(np.roots(a)).max() < 1)
    assert np.abs(np.roots(stabilised(a))).max() < 1


def test_a_bridge_is_the_gaussian_conditional_mean():
    x = np.array([np.nan, 3, np.nan, np.nan, -1, 2, np.nan])
    known, times = ~np.isnan(x), np.arange(len(x))
    covariance = 0.7 ** np.abs(times[:, None] - times)
    expected = 1 + covariance[:, known] @ np.linalg.solve(covariance[known][:, known], x[known] - 1)
    np.testing.assert_allclose(Bridge(1, 0.7).from_both_sides(x), expected)
    np.testing.assert_allclose(Bridge(1, 0.7).from_past(x), [1, 3, 2.4, 1.98, -1, 2, 1.7])
