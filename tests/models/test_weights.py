import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from plain_sweep import plain_forecast

from chaoswf.models.weights import regression_weights


@settings(derandomize=True, deadline=None, max_examples=80)
@given(
    k=st.integers(2, 40),
    m=st.integers(1, 24),
    rank=st.integers(0, 24),
    decades=st.integers(0, 5),
    size=st.sampled_from([1e-90, 1.0, 1e90]),
)
def test_weights_equal_those_from_lapack(k, m, rank, decades, size):
    rng, count, rank = np.random.default_rng([k, m, rank]), 19, min(rank, m)
    axes = rng.normal(size=(count, rank, m)) * np.logspace(0, -decades, rank)[:, None]
    points = size * (1 + rng.normal(size=(count, k + 1, rank)) @ axes)
    vectors, queries, futures = points[:, 1:], points[:, 0], rng.normal(size=(count, k))
    qs, threshold = range(min(m, k - 1) + 1), 1e-12 * size
    weights = regression_weights(vectors, queries, qs, threshold)
    np.testing.assert_allclose(weights.sum(axis=2), 1, atol=1e-10)
    for i in (0, 15, 18):
        expected = [plain_forecast(vectors[i], futures[i], queries[i], q, threshold) for q in qs]
        np.testing.assert_allclose(weights[i] @ futures[i], expected, rtol=1e-6, atol=1e-6)


@pytest.mark.parametrize("k", [4, 12])
def test_weighted_ridge_solves_its_normal_equations(k):
    rng = np.random.default_rng(k)
    vectors, query, futures = rng.normal(size=(k, 5)), rng.normal(size=5), rng.normal(size=k)
    importance = rng.random(k)
    importance /= importance.mean()
    design = np.column_stack([np.ones(k), vectors])
    normal = design.T @ (importance[:, None] * design) + np.diag([0] + [0.3] * 5)
    expected = np.append(1, query) @ np.linalg.solve(normal, design.T @ (importance * futures))
    weights = regression_weights(
        vectors[None], query[None], [5], 1e-12, ridge=0.3, importance=7 * importance[None]
    )
    assert weights[0, 0] @ futures == pytest.approx(expected)
