import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from chaoswf.report.statistics import mean_interval, spread
from chaoswf.report.wording import number_text, uncertain_text


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.integers(1, 12), st.integers(0, 2), st.integers(0, 1000))
def test_spread_is_numpys(count, axis, seed):
    rng = np.random.default_rng(seed)
    samples = rng.lognormal(size=(3, 4, count))
    samples[..., 1:][rng.random((3, 4, count - 1)) < 0.3] = np.nan
    samples = np.moveaxis(samples, -1, axis)
    expected = [np.nanmean(samples, axis), *np.nanquantile(samples, [0.5, 0.1, 0.9], axis)]
    np.testing.assert_allclose(spread(samples, axis), expected)


def test_spread_of_nothing_is_nan_without_a_warning():
    assert np.isnan(spread(np.full((2, 3), np.nan), 1)).all()


def test_interval_is_students():
    samples = np.random.default_rng(0).normal(size=7)
    expected = stats.ttest_1samp(samples, 0).confidence_interval(0.95)
    assert mean_interval(np.append(samples, np.nan)) == pytest.approx((samples.mean(), *expected))


def test_one_sample_has_no_interval():
    value, low, high = mean_interval(np.array([2.0]))
    assert value == 2
    assert np.isnan([low, high]).all()


@pytest.mark.parametrize(
    ("value", "text"),
    [(0.5, "0.500"), (99.97, "100"), (12345, "12,345"), (-5.951e-6, "−5.95×10⁻⁶"), (np.nan, "–")],
)
def test_numbers_have_three_digits(value, text):
    assert number_text(value) == text


def test_estimates_are_rounded_as_their_uncertainty_is():
    assert uncertain_text(2.10342, 0.0931) == "2.103 ± 0.093"
