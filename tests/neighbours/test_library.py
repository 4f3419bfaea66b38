import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial import cKDTree

import chaoswf as cw
from chaoswf.neighbours.embedding import delay_vectors, even_lags
from chaoswf.neighbours.repeats import without_surplus_repeats
from chaoswf.neighbours.tree import Library

SERIES = {
    "noise": lambda rng, n: rng.normal(size=n),
    "ties": lambda rng, n: rng.integers(0, 3, n).astype(float),
    "constant": lambda rng, n: np.ones(n),
    "ramp": lambda rng, n: np.arange(n, dtype=float),
    "offset": lambda rng, n: 1e9 + rng.normal(size=n),
    "tiny": lambda rng, n: 1e-60 * rng.normal(size=n),
    "below float32's precision": lambda rng, n: rng.integers(0, 2, n) + 1e-9 * rng.normal(size=n),
    "spike": lambda rng, n: np.where(np.arange(n) == n // 2, 1e30, rng.normal(size=n)),
    "gaps": lambda rng, n: np.where(rng.random(n) < 0.1, np.nan, rng.normal(size=n)),
}


def all_distances(x, lags, times, vector, scales=1.0):
    coordinates = np.where(times[:, None] >= lags, x[times[:, None] - lags], np.nan)
    distances = ((scales * (coordinates - vector)) ** 2).sum(axis=1)
    return np.nan_to_num(distances, nan=np.inf)


def plain_nearest(times, distances, k):
    order = np.argsort(distances, kind="stable")[:k]
    order = order[np.isfinite(distances[order])]
    missing = k - len(order)
    return np.append(times[order], [-1] * missing), np.append(distances[order], [np.inf] * missing)


@pytest.mark.parametrize("kind", SERIES)
@settings(derandomize=True, deadline=None, max_examples=30)
@given(
    n=st.integers(1, 700) | st.integers(4000, 5000),
    dimensions=st.sets(st.integers(1, 9), min_size=1).map(sorted),
    tau=st.integers(1, 4),
    k=st.integers(1, 70) | st.integers(500, 900),
    theiler=st.none() | st.integers(0, 30),
)
def test_search_equals_a_full_sort(kind, n, dimensions, tau, k, theiler):
    rng = np.random.default_rng([n, k])
    x, lags, times = SERIES[kind](rng, n + 40), even_lags(dimensions[-1], tau), np.arange(n)
    origins = rng.integers(lags[-1], len(x), 6)
    vectors = delay_vectors(x, origins, lags)
    exclusion = {} if theiler is None else {"around": origins, "theiler": theiler}
    found, distances = Library(x, lags, times).nearest_by_dimension(
        vectors, k, dimensions, **exclusion
    )
    for d, m in enumerate(dimensions):
        for i, origin in enumerate(origins):
            every = all_distances(x, lags[:m], times, vectors[i, :m])
            if theiler is not None:
                every[np.abs(times - origin) <= theiler] = np.inf
            expected_times, expected_distances = plain_nearest(times, every, k)
            np.testing.assert_array_equal(found[d, i], expected_times)
            np.testing.assert_allclose(distances[d, i], expected_distances, rtol=1e-13)


def test_a_deep_tree_agrees_with_scipy():
    x, lags = cw.simulate("lorenz", 90_000), even_lags(5, 7)
    times = np.arange(lags[-1], 88_000)
    vectors = delay_vectors(x, np.arange(88_000, 90_000), lags)
    expected = cKDTree(delay_vectors(x, times, lags)).query(vectors, 10)[1]
    np.testing.assert_array_equal(Library(x, lags, times).nearest(vectors, 10)[0], times[expected])


def test_uneven_lags_and_scales():
    x, lags, scales = cw.simulate("henon", 900), np.array([0, 1, 5]), np.array([3.0, 1.0, 0.01])
    times, vector = np.arange(5, 800), np.array([0.3, -0.2, 1.0])
    expected, distances = plain_nearest(times, all_distances(x, lags, times, vector, scales), 7)
    found = Library(x, lags, times, scales).nearest(vector[None], 7)
    np.testing.assert_array_equal(found[0][0], expected)
    np.testing.assert_allclose(found[1][0], distances)


def test_the_same_terms_in_another_order_are_a_tie():
    library = Library(np.array([0, 0, 0.041, 0, 0]), even_lags(3, 1), np.array([2, 4]))
    assert library.nearest(np.array([[0, 0.017, 0]]), 2)[0].tolist() == [[2, 4]]


def test_far_and_missing_queries():
    x = np.arange(100.0)
    queries = np.array([[1e8], [-1e8], [1e60], [np.inf], [np.nan]])
    found = Library(x, even_lags(1, 1), np.arange(100)).nearest(queries, 2)[0]
    # At 1e60 every distance rounds to the same double, which is a tie.
    assert found.tolist() == [[99, 98], [0, 1], [0, 1], [-1, -1], [-1, -1]]


def test_only_repeats_after_k_dependable_ones_are_dropped():
    x, times = np.tile([1.0, 2.0], 6), np.arange(12)
    dependable = times != 1
    kept = without_surplus_repeats(x, even_lags(2, 1), times, 2, dependable)
    assert kept.tolist() == [0, 1, 2, 3, 4, 5]
