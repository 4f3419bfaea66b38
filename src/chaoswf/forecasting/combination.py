"""Combining forecasts by horizon: linear models, nonlinear models, and then the two."""

import numpy as np

from chaoswf.arrays import Floats
from chaoswf.forecasting.backtest import known_mean
from chaoswf.forecasting.bands import Bands

# Bounds on how many independent errors a backtest is taken to hold at one lead.
_INDEPENDENT_ERRORS = (4, 30)
# The log of the prior odds on the first linear model against each of the others.
_HEAD_START = 2.0
# A nonlinear model's weight goes as its typical error to minus this power.
_SHARPNESS = 4
# The nonlinear forecasts are averaged without this share of the weight at each extreme.
_TRIMMED = 0.15
_NEGLIGIBLE_WEIGHT = 0.02
_SHARES = np.linspace(0, 1, 21)
# The final fit has more data than the backtest's fits had, which helps nonlinear models most.
_BOLDNESS = 1.2
_BLOCKS = 8
# The nonlinear part is phased in between these values of t: in one band, and then in all.
_CONVINCING_HERE, _CONVINCING_ANYWHERE = (1.5, 3.0), (3.0, 5.0)


def linear_weights(errors: Floats, bands: Bands, span: int) -> Floats:
    """Weights (model, band) by the likelihood of errors (model, origin, lead) over `span` points."""
    squared = bands.means(known_mean(errors**2, axis=1))
    independent = np.clip(span / np.exp(bands.log_centres), *_INDEPENDENT_ERRORS)
    surprise = independent / 2 * bands.smooth(np.log(squared + 1e-200))
    surprise[0] -= _HEAD_START
    return _weights(surprise)


def nonlinear_weights(errors: Floats, bands: Bands) -> Floats:
    """Weights (model, band) from errors (model, origin, lead)."""
    return _weights(_SHARPNESS * bands.smooth(np.array([bands.losses(e) for e in errors])))


def weighted_mean(forecasts: Floats, weights: Floats) -> Floats:
    """Of forecasts (model, origin, lead), with weights (model, lead)."""
    return np.einsum("mol,ml->ol", forecasts, weights)


def trimmed_mean(forecasts: Floats, weights: Floats) -> Floats:
    """As `weighted_mean`, without the extremes, so that one stray model does no harm."""
    order = np.argsort(forecasts, axis=0)
    ordered_weights = np.take_along_axis(weights[:, None, :], order, axis=0)
    cumulative = ordered_weights.cumsum(axis=0).clip(_TRIMMED, 1 - _TRIMMED)
    kept = np.diff(cumulative, axis=0, prepend=_TRIMMED) / (1 - 2 * _TRIMMED)
    return (kept * np.take_along_axis(forecasts, order, axis=0)).sum(axis=0)


def nonlinear_share(errors: Floats, change: Floats, bands: Bands) -> Floats:
    """How much of the `change` to make in each band to the linear forecast, which has `errors`.

    The share minimises the absolute error, which does not blur many good forecasts for the sake
    of a few failures. But it stays well under twice the least-squares share, where the mean
    squared error would be back at the linear model's.
    """
    change = np.where(np.isnan(errors), np.nan, change)
    absolute = [bands.means(known_mean(np.abs(errors - share * change))) for share in _SHARES]
    best = _SHARES[bands.smooth(np.log(np.array(absolute) + 1e-200)).argmin(axis=0)]
    least_squares = bands.means(known_mean(errors * change)) / (
        bands.means(known_mean(change**2)) + 1e-200
    )
    share = np.minimum(_BOLDNESS * best, 1.5 * bands.smooth(least_squares.clip(0, 1)))
    share = share.clip(0, 1) * _conviction(errors, errors - change / 2, bands)
    return np.where(share < _NEGLIGIBLE_WEIGHT, 0, share)


def _weights(losses: Floats) -> Floats:
    weights = np.exp(losses.min(axis=0) - losses)
    weights[weights < _NEGLIGIBLE_WEIGHT] = 0
    return weights / weights.sum(axis=0)


def _conviction(before: Floats, after: Floats, bands: Bands) -> Floats:
    """From 0 to 1: whether the errors fall all through the backtest, or by a wide search's luck."""
    blocks = np.array_split(np.arange(len(before)), min(_BLOCKS, len(before)))
    old, new = (
        np.array([bands.means(known_mean(np.abs(errors[block]))) for block in blocks])
        for errors in (before, after)
    )
    gains = (old - new) / (old + new + 1e-200)
    mean, count = known_mean(gains), np.count_nonzero(~np.isnan(gains), axis=0)
    t = mean * np.sqrt((count - 1) / (known_mean((gains - mean) ** 2) + 1e-12))
    t = bands.smooth(t.clip(-10, 10))
    anywhere = np.interp(t.max(), _CONVINCING_ANYWHERE, (0, 1))
    return np.maximum(np.interp(t, _CONVINCING_HERE, (0, 1)), anywhere)
