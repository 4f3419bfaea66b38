"""A slow twin of the sweep, written straight from the definitions. It shares no code with it."""

import numpy as np


def plain_forecast(vectors, futures, query, q, threshold):
    mean_vector, mean_future = vectors.mean(axis=0), futures.mean(axis=0)
    if q == 0:
        return mean_future
    u, s, vt = np.linalg.svd(vectors - mean_vector, full_matrices=False)
    kept = np.flatnonzero(s[:q] > threshold)
    # In this order no huge intermediate is formed, as the pseudo-inverse would be.
    slopes = u[:, kept].T @ (futures - mean_future) / s[kept]
    return mean_future + (vt[kept] @ (query - mean_vector)) @ slopes


def plain_errors(x, m, tau, k, q, horizon, test):
    """True value minus forecast, and the true value, as (origin, horizon); NaN where unscored."""
    n, lags = len(x) - test, tau * np.arange(m)
    library = np.arange(lags[-1], n - horizon)
    library = library[~np.isnan(x[library[:, None] - lags]).any(axis=1)]
    vectors, threshold = x[library[:, None] - lags], 1e-12 * np.nanmax(np.abs(x[:n]))
    errors, truth = np.full((2, test, horizon), np.nan)
    for t in range(n, len(x)):
        if np.isnan(query := x[t - lags]).any():
            continue
        order = np.argsort(((vectors - query) ** 2).sum(axis=1), kind="stable")
        for lead in range(1, min(horizon, len(x) - 1 - t) + 1):
            near = order[~np.isnan(x[library[order] + lead])][:k]
            if len(near) == k:
                forecast = plain_forecast(
                    vectors[near], x[library[near] + lead], query, q, threshold
                )
                errors[t - n, lead - 1], truth[t - n, lead - 1] = (
                    x[t + lead] - forecast,
                    x[t + lead],
                )
    return errors, truth


def plain_nrmse(x, m, tau, k, q, horizon, test):
    errors, _ = plain_errors(x, m, tau, k, q, horizon, test)
    return np.sqrt(np.nanmean(errors**2, axis=0)) / np.nanstd(x)


def plain_iterated_nrmse(x, m, tau, k, q, horizon, test):
    """For forecasts that stay within range."""
    n, lags = len(x) - test, tau * np.arange(m)
    library = np.arange(lags[-1], n - horizon)
    library = library[~np.isnan(x[library[:, None] - np.append(lags, -1)]).any(axis=1)]
    vectors, errors = x[library[:, None] - lags], np.full((test, horizon), np.nan)
    for t in range(n, len(x)):
        path = x[t - lags[-1] : t + 1]
        if np.isnan(path).any():
            continue
        for lead in range(1, min(horizon, len(x) - 1 - t) + 1):
            query = path[-1 - lags]
            near = np.argsort(((vectors - query) ** 2).sum(axis=1), kind="stable")[:k]
            path = np.append(path, plain_forecast(vectors[near], x[library[near] + 1], query, q, 0))
            errors[t - n, lead - 1] = x[t + lead] - path[-1]
    return np.sqrt(np.nanmean(errors**2, axis=0)) / np.nanstd(x)
