"""Combining forecasts by horizon: linear models, nonlinear models, and then the two."""

import numpy as np

from chaoswf.arrays import Floats
from chaoswf.forecasting.bands import Bands
from chaoswf.series.gaps import known_mean

# Bounds on how many independent errors a backtest is taken to hold at one lead.
_INDEPENDENT_ERRORS = (4, 30)
# The log of the prior odds on the first linear model against each of the others.
_HEAD_START = 2.0
# A nonlinear model's weight goes as its typical error to minus this power.
_SHARPNESS = 4
# The nonlinear forecasts are averaged without this share of the weight at each extreme.
_TRIMMED = 0.2
# Where they lie this many standard deviations of the series apart, they count half.
_LOST = 1.5
_NEGLIGIBLE_WEIGHT = 0.02
_SHARES = np.linspace(0, 1, 21)
# The final fit has more data than the backtest's fits had, which helps nonlinear models most.
_BOLDNESS = 1.2
# The nonlinear part is phased in between these log-likelihood ratios. The best of a few hundred
# models reaches about the log of their number by luck alone.
_DOUBTFUL, _CONVINCING = 5.0, 10.0
# Where the log of the error falls only slightly, half of each family is safer than either.
_SLIGHT_GAIN, _LARGE_GAIN = 0.1, 0.5


def linear_weights(errors: Floats, bands: Bands, span: int) -> Floats:
    """Weights (model, band) from errors (model, origin, lead) that cover `span` points."""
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


def agreement(deviations: Floats, weights: Floats) -> Floats:
    """From 1 down to 0, as forecasts (model, origin, lead) part, in units of the series' spread.

    Models that have once lost track of the state do not find it again, even if they later meet.
    """
    variance = np.maximum.accumulate(weighted_mean(deviations**2, weights), axis=1)
    return 1 / (1 + variance / _LOST**2)


def nonlinear_share(errors: Floats, change: Floats, bands: Bands, span: int) -> Floats:
    """How much of the `change` to make in each band to the linear forecast, which has `errors`.

    The share minimises the absolute error, which does not blur many good forecasts for the sake
    of a few failures. But it stays well under twice the least-squares share, where the mean
    squared error would be back at the linear model's.
    """
    change = np.where(np.isnan(errors), np.nan, change)
    sizes = [bands.means(known_mean(np.abs(errors - share * change))) for share in _SHARES]
    log_sizes = np.log(np.array(sizes) + 1e-200)
    best = _SHARES[bands.smooth(log_sizes).argmin(axis=0)]
    least_squares = bands.means(known_mean(errors * change)) / (
        bands.means(known_mean(change**2)) + 1e-200
    )
    share = np.minimum(_BOLDNESS * best, 1.5 * bands.smooth(least_squares.clip(0, 1)))
    gains = log_sizes[0] - log_sizes.min(axis=0)
    # For Laplace errors, the log-likelihood ratio is their number times the gain.
    evidence = np.max(gains * np.minimum(len(errors), span / np.exp(bands.log_centres)))
    share = np.minimum(share, np.interp(gains.max(), (_SLIGHT_GAIN, _LARGE_GAIN), (0.5, 1)))
    share *= np.interp(evidence, (_DOUBTFUL, _CONVINCING), (0, 1))
    return np.where(share < _NEGLIGIBLE_WEIGHT, 0, share)


def _weights(losses: Floats) -> Floats:
    weights = np.exp(losses.min(axis=0) - losses)
    weights[weights < _NEGLIGIBLE_WEIGHT] = 0
    return weights / weights.sum(axis=0)
