"""The sweep as a practised SciPy user would write it: the baseline for the engine's speed.

One cKDTree search for each (m, tau) at the largest k, one batched SVD for each k, and one matrix
product for all q and horizons. It takes series without gaps, and breaks ties as cKDTree does.
"""

from itertools import product

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.spatial import cKDTree

# Futures are gathered for this many bytes at a time, which keeps them in the processor's cache.
BATCH_BYTES = 1 << 19


def scipy_sweep(x, m, tau, k, q, horizon, test):
    """NRMSE as an array (m, tau, k, q, horizon)."""
    n = len(x) - test
    threshold = 1e-12 * np.abs(x[:n]).max()
    x = x - x[:n].mean()
    futures = sliding_window_view(np.append(x[1:], np.full(horizon, np.nan)), horizon)
    origins = np.arange(n, len(x) - 1)
    truth = futures[origins]
    counts = np.isfinite(truth).sum(axis=0)
    nrmse = np.full((len(m), len(tau), len(k), len(q), horizon), np.nan)
    for (a, dimension), (b, delay) in product(enumerate(m), enumerate(tau)):
        lags = delay * np.arange(dimension)
        library = np.arange(lags[-1], n - horizon)
        vectors, queries = x[library[:, None] - lags], x[origins[:, None] - lags]
        tree = cKDTree(vectors, balanced_tree=False)
        nearest = tree.query(queries, max(k))[1].reshape(len(origins), -1)
        for c, size in enumerate(k):
            valid = [i for i, value in enumerate(q) if value <= min(dimension, size - 1)]
            near = nearest[:, :size]
            weights = _weights(vectors, near, queries, [q[i] for i in valid], threshold)
            squares = _squared_errors(weights, futures, library[near], truth)
            nrmse[a, b, c, valid] = np.sqrt(squares / counts) / x.std()
    return nrmse


def _weights(vectors, near, queries, qs, threshold):
    count, k = near.shape
    if qs == [0]:
        return np.full((count, 1, k), 1 / k)
    neighbours = vectors[near]
    mean = neighbours.mean(axis=1)
    u, s, vt = np.linalg.svd(neighbours - mean[:, None], full_matrices=False)
    along = (vt @ (queries - mean)[..., None])[..., 0] / np.where(s > threshold, s, np.inf)
    kept = np.arange(s.shape[1]) < np.array(qs)[:, None]
    weights = (along[:, None] * kept) @ u.swapaxes(1, 2)
    return weights + (1 - weights.sum(axis=2, keepdims=True)) / k


def _squared_errors(weights, futures, times, truth):
    squares = np.zeros((weights.shape[1], truth.shape[1]))
    size = max(BATCH_BYTES // (8 * times.shape[1] * truth.shape[1]), 1)
    for start in range(0, len(times), size):
        batch = slice(start, start + size)
        errors = weights[batch] @ futures[times[batch]]
        errors -= truth[batch, None]
        if np.isnan(truth[batch][-1, -1]):
            errors[np.isnan(errors)] = 0
        squares += np.einsum("oqh,oqh->qh", errors, errors)
    return squares
