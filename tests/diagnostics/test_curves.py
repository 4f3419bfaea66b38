"""Each curve against a plain twin, another library or an exact answer."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import signal
from scipy.spatial.distance import pdist, squareform
from statsmodels.tsa.stattools import acf

import chaoswf as cw
from chaoswf.diagnostics.autocorrelation import autocorrelation, first_lag_below
from chaoswf.diagnostics.box_counting import BOX_SIZES, count_boxes
from chaoswf.diagnostics.correlation_sum import RADII, correlation_sum
from chaoswf.diagnostics.false_neighbours import false_neighbours
from chaoswf.diagnostics.information import bin_labels, first_minimum, mutual_information
from chaoswf.diagnostics.neighbour_divergence import neighbour_divergence
from chaoswf.diagnostics.observations import standardise
from chaoswf.diagnostics.peaks import peak_interval
from chaoswf.diagnostics.periodogram import dominant_period, periodogram
from chaoswf.diagnostics.smooth_model import fit_smooth_model
from chaoswf.diagnostics.surrogates import iaaft, with_matching_ends
from chaoswf.diagnostics.tangents import log_growth

quick = settings(derandomize=True, deadline=None, max_examples=12)
seeds, gap_shares = st.integers(0, 1000), st.sampled_from([0, 0.03])


def noisy_henon(seed, gap_share, length=300):
    x = cw.simulate("henon", length, seed=seed, noise=0.05)
    x[np.random.default_rng(seed).random(length) < gap_share] = np.nan
    return standardise(x)


def embed(x, m, tau):
    rows = {t: x[t - (m - 1) * tau : t + 1 : tau] for t in range((m - 1) * tau, len(x))}
    times = np.array([t for t, row in rows.items() if not np.isnan(row).any()])
    return times, np.array([rows[t] for t in times])


def test_autocorrelation_matches_statsmodels():
    x = cw.simulate("lorenz", 3000)
    assert autocorrelation(standardise(x).values, 300) == pytest.approx(acf(x, nlags=300))


def test_autocorrelation_pairs_values_by_their_times():
    x = noisy_henon(0, 0.2).values
    plain = [np.nanmean(x[lag:] * x[: len(x) - lag]) * (1 - lag / len(x)) for lag in range(20)]
    assert autocorrelation(x, 19) == pytest.approx(plain)


def test_a_level_that_is_never_reached_is_not_the_last_lag():
    assert first_lag_below(np.array([1, 0.6, 0.0, -0.2]), 0, 100).value == 2
    missed = first_lag_below(np.array([1, 0.8, 0.6, 0.4]), 0, 100)
    assert np.isnan(missed.value) and missed.reason.startswith("None found")


@pytest.mark.parametrize("length", [400, 401])
def test_periodogram_matches_scipy(length):
    x = standardise(cw.simulate("rossler", length)).values
    frequencies, power = signal.periodogram(x, fs=10)
    assert np.array(periodogram(x, 0.1)) == pytest.approx(np.array([frequencies, power])[:, 1:])


def test_a_gap_does_not_shift_the_period():
    x = np.sin(2 * np.pi * np.arange(2000) / 40)
    x[np.arange(2000) % 130 < 21] = np.nan
    assert dominant_period(*periodogram(standardise(x).values, 0.5)).value == pytest.approx(20)


def test_information_of_a_gaussian_process_is_known():
    x = signal.lfilter([1], [1, -0.8], np.random.default_rng(0).normal(size=40000))
    information = mutual_information(standardise(x), 10, 10)
    exact = -np.log(1 - 0.8 ** (2 * np.arange(1, 11))) / 2
    assert information.curve[1:] == pytest.approx(exact, abs=0.02)
    assert not first_minimum(information).found


@quick
@given(seeds, gap_shares)
def test_information_matches_a_plain_histogram(seed, gap_share):
    series = noisy_henon(seed, gap_share)
    first, second = series.values[:-2], series.values[2:]
    known = ~np.isnan(first + second)
    edges = np.linspace(np.nanmin(series.values), np.nanmax(series.values), 6)
    joint = np.histogram2d(first[known], second[known], [edges, edges])[0] / known.sum()
    marginals = np.outer(joint.sum(axis=1), joint.sum(axis=0))
    plain = sum(p * np.log(p / q) for p, q in zip(joint.flat, marginals.flat, strict=True) if p)
    assert mutual_information(series, 2, 2).curve[2] == pytest.approx(plain)


def test_the_maximum_falls_in_the_last_bin_and_the_last_box():
    ramp = standardise(np.arange(4097.0))
    assert bin_labels(ramp, 16)[[0, -1]].tolist() == [0, 15]
    assert count_boxes(ramp, 1, 1).occupied == pytest.approx(1 / BOX_SIZES)


@quick
@given(seeds, gap_shares, st.integers(1, 8), st.integers(1, 3), st.integers(0, 20))
def test_false_neighbours_match_a_plain_search(seed, gap_share, m, tau, theiler):
    series = noisy_henon(seed, gap_share)
    times, longer = embed(series.values, m + 1, tau)
    distances = squareform(pdist(longer[:, :-1]))
    distances[np.abs(times - times[:, None]) <= theiler] = np.inf
    added, before = np.abs(longer[:, -1] - longer[distances.argmin(1), -1]), distances.min(1)
    shares = false_neighbours(series, tau, theiler)
    assert shares.false[m - 1] == pytest.approx(np.mean(added > 15 * before))
    assert shares.distant[m - 1] == pytest.approx(np.mean(np.hypot(added, before) > 2))


@quick
@given(seeds, gap_shares, st.integers(1, 12), st.integers(1, 3), st.integers(0, 20))
def test_correlation_sum_matches_all_pairs(seed, gap_share, m, tau, theiler):
    series = noisy_henon(seed, gap_share)
    times, vectors = embed(series.values, m, tau)
    distances = pdist(vectors)[pdist(times[:, None]) > theiler]
    plain = [np.mean(distances < radius) for radius in RADII]
    assert np.nan_to_num(correlation_sum(series, tau, theiler).shares[m - 1]) == pytest.approx(
        plain
    )


def test_sampled_correlation_sum_of_uniform_noise_is_known():
    series = standardise(np.random.default_rng(0).random(50000))
    share = np.minimum(RADII / np.sqrt(12), 1)
    assert correlation_sum(series, 1, 0).shares[0] == pytest.approx(share * (2 - share), rel=0.03)


@quick
@given(seeds, gap_shares, st.integers(1, 9))
def test_box_counts_match_a_set_of_corners(seed, gap_share, m):
    series = noisy_henon(seed, gap_share)
    low, high = np.nanmin(series.values), np.nanmax(series.values)
    vectors = (embed(series.values, m, 2)[1] - low) / (high - low)
    plain = [
        len({tuple(row) for row in np.minimum(np.floor(vectors * n), n - 1)})
        for n in np.rint(1 / BOX_SIZES)
    ]
    assert count_boxes(series, m, 2).occupied.tolist() == plain


@quick
@given(seeds, gap_shares)
def test_neighbour_divergence_matches_a_plain_loop(seed, gap_share):
    x = noisy_henon(seed, gap_share).values
    times, vectors = embed(x[:-12], 3, 2)
    distances = squareform(pdist(vectors))
    distances[np.abs(times - times[:, None]) <= 5] = np.inf
    partners, lags = times[distances.argmin(1)], np.array([[0], [2], [4]])
    plain = [
        np.nanmean(np.log(np.mean((x[times + s - lags] - x[partners + s - lags]) ** 2, 0)) / 2)
        for s in range(0, 13, 2)
    ]
    assert neighbour_divergence(x, 1e-6, 3, 2, 5, 6).curve == pytest.approx(plain)


def test_a_smooth_model_learns_the_derivatives_of_the_henon_map():
    x = cw.simulate("henon", 3000)
    vectors = np.column_stack([x[1:-1], x[:-2]])
    values, gradients = fit_smooth_model(vectors, x[2:], 0.7).run(vectors[:200], 1)
    exact = np.column_stack([-2.8 * x[1:201], np.full(200, 0.3)])
    assert values[0] == pytest.approx(x[2:202], abs=2e-3)
    assert np.median(np.abs(gradients[0] - exact)) < 0.01


def test_perturbations_of_the_fibonacci_recurrence_grow_by_the_golden_ratio():
    growth = log_growth(np.ones((60, 5, 2)))
    assert growth[0] == 0 and growth[-1] - growth[-2] == pytest.approx(np.log((1 + 5**0.5) / 2))


@pytest.mark.parametrize("noise", [0, 0.2])
def test_the_peaks_of_a_sine_are_a_period_apart_whatever_the_noise_or_gaps(noise):
    x = cw.simulate("sine", 10000, period=83.3, noise=noise)
    x[3000:3120] = x[7000:7500] = np.nan
    assert peak_interval(standardise(x), 21).value == pytest.approx(83.3, abs=0.4)


def test_surrogates_keep_the_values_and_the_autocorrelation_but_not_the_order():
    x = with_matching_ends(cw.simulate("mackey_glass", 3000, delay=30)[::2], 1024)
    assert len(x) == 1024 and abs(x[-1] - x[0]) < 2 * np.abs(np.diff(x)).max()
    for row in iaaft(x, 3, np.random.default_rng(0)):
        assert np.array_equal(np.sort(row), np.sort(x))
        assert acf(row, nlags=30) == pytest.approx(acf(x, nlags=30), abs=0.06)
        assert np.abs(row - x).mean() > 0.2 * x.std()
