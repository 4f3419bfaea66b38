"""Prediction intervals from a backtest's errors, wider where the state is harder to predict.

An error is taken to be `size(lead) * exp(signs . slopes) * z`. The signs of difficulty are known at
the origin, their slopes are fitted to the backtest, and the quantiles of z are those seen there.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri, stdtrit

from chaoswf.arrays import Floats, Integers
from chaoswf.forecasting.backtest import Backtest, span_of
from chaoswf.forecasting.bands import Bands
from chaoswf.forecasting.traits import lower_limit
from chaoswf.series.gaps import known_mean, last_known
from chaoswf.series.subsets import thinned

_KNOTS = 48
# Errors are smoothed over leads that differ by about this much in their logarithm.
_SMOOTHING = 0.25
_LEADS_PER_BAND = 24
_RECENT_STEPS = (2, 16)
# The prior that slopes are zero counts for as much as this many independent errors.
_PRIOR_ERRORS = 12
# With this many independent errors, a band is half-way from symmetric to its observed skew.
_ERRORS_FOR_SKEW = 40
# Beyond what a backtest can show, tails fall off as Student's t with these degrees of freedom.
_TAIL_FREEDOM = 5


class Intervals:
    """What a backtest on the training series x says about the errors to come."""

    def __init__(self, x: Floats, test: Backtest) -> None:
        self._lowest, self._mean, self._spread = np.nanmin(x), np.nanmean(x), np.nanstd(x)
        self._limit = lower_limit(x)
        self._typical_change = np.nan_to_num(known_mean(np.abs(np.diff(x)))) or self._spread
        self._largest_change = np.fmax.reduce(np.abs(np.diff(x[: test.origins[-1] + 1])))
        self._bands = Bands(test.leads)
        self._knots, self._log_sizes = _error_curve(test, np.spacing(np.nanmax(np.abs(x))))
        size = self._size(test.leads)
        signs = self._signs(x, test.origins, test.forecasts, test.spread, size)
        span = span_of(test.origins)
        self._fits = []
        for log_lead in self._bands.log_centres:
            near = np.flatnonzero(np.abs(np.log(test.leads) - log_lead) <= np.log(2.1))
            near = near[thinned(len(near), _LEADS_PER_BAND)]
            # Forecasts that overlap by more than half tell little more than one of them.
            independent = min(len(test.origins), 2 + 2 * span / np.exp(log_lead))
            errors = test.errors[:, near] / size[near]
            self._fits.append(_BandFit.of(errors, signs[:, near], independent))

    def bounds(
        self,
        x: Floats,
        origins: Integers,
        leads: Integers,
        forecasts: Floats,
        spread: Floats | None,
        level: float,
    ) -> list[Floats]:
        """The forecasts (origin, lead) and the ends of their central intervals.

        None is left below the series' `lower_limit`.
        """
        # After a gap, the forecast really starts from the last known value.
        size = self._size((origins - last_known(x)[origins])[:, None] + leads)
        signs = self._signs(x, origins, forecasts, spread, size)
        below, above = np.zeros((2, *forecasts.shape)) + self._shock(x, origins)
        mixing = self._bands.at(np.eye(len(self._fits)), leads)
        for fit, share in zip(self._fits, mixing, strict=True):
            used = share > 0
            scale = share[used] * size[:, used] * fit.difficulty(signs[:, used])
            down, up = fit.quantiles(level)
            below[:, used] += down * scale
            above[:, used] += up * scale
        forecasts = np.maximum(forecasts, self._limit)
        return [forecasts, np.maximum(forecasts - below, self._limit), forecasts + above]

    def _size(self, leads: Integers) -> Floats:
        """The usual error. Past the backtest's reach it keeps its last rate of growth.

        Growth that was faster than linear is taken to be chaos: exponential, up to the error of
        the mean.
        """
        knots, sizes, logs = self._knots, self._log_sizes, np.log(leads)
        earlier = max(knots[0], knots[-1] - np.log(3))
        rise, run = sizes[-1] - np.interp(earlier, knots, sizes), knots[-1] - earlier
        growth = rise / run if run > 0 else 0.5
        size = np.interp(logs, knots, sizes) + np.clip(growth, 0, 1) * (logs - knots[-1]).clip(0)
        if growth > 1:
            rate = rise / (np.exp(knots[-1]) - np.exp(earlier))
            chaotic = np.minimum(
                sizes[-1] + rate * (leads - np.exp(knots[-1])), np.log(self._spread)
            )
            size = np.where(logs > knots[-1], np.maximum(size, chaotic), size)
        return np.exp(size)

    def _shock(self, x: Floats, origins: Integers) -> Floats:
        """By how much the latest change exceeds twice the largest that the backtest met."""
        change = np.abs(x[origins] - x[np.maximum(origins - 1, 0)])
        return np.fmax(change - 2 * self._largest_change, 0)[:, None]

    def _signs(
        self, x: Floats, origins: Integers, forecasts: Floats, spread: Floats | None, size: Floats
    ) -> Floats:
        """(origin, lead, sign): a high or unusual forecast, recent unrest, and disagreement."""
        signs = [
            0.1 + np.maximum(forecasts - self._lowest, 0) / (self._mean - self._lowest),
            0.5 + np.abs(forecasts - self._mean) / self._spread,
        ]
        for steps in _RECENT_STEPS:
            recent = x[np.maximum(origins[:, None] - np.arange(steps + 1), 0)]
            unrest = known_mean(np.abs(np.diff(recent)), axis=1) / self._typical_change
            signs.append(0.1 + np.nan_to_num(unrest, nan=1.0)[:, None])
        if spread is not None:
            signs.append(0.02 + spread / size)
        return np.log(np.stack(np.broadcast_arrays(*signs), axis=-1))


@dataclass(frozen=True, eq=False)
class _BandFit:
    """The slopes, and the errors that are left once they are allowed for, in one band of leads."""

    seen: tuple[Floats, Floats]
    centre: Floats
    slopes: Floats
    z: Floats
    independent: float

    @classmethod
    def of(cls, errors: Floats, signs: Floats, independent: float) -> "_BandFit":
        known = ~np.isnan(errors)
        errors, signs = errors[known], signs[known]
        centre, scale = signs.mean(axis=0), signs.std(axis=0) + 0.05
        slopes = _gamma_slopes((signs - centre) / scale, np.abs(errors), independent) / scale
        # An exact backtest still leaves rounding to allow for.
        z = errors / np.exp((signs - centre) @ slopes) if errors.any() else np.array([-1.0, 1.0])
        return cls((signs.min(axis=0), signs.max(axis=0)), centre, slopes, z, independent)

    def difficulty(self, signs: Floats) -> Floats:
        return np.exp((signs.clip(*self.seen) - self.centre) @ self.slopes)

    def quantiles(self, level: float) -> Floats:
        """How far z reaches below and above zero."""
        tail = (1 - level) / 2
        shown = max(tail, min(0.05, 4 / self.independent))
        skewed = np.maximum(np.quantile(self.z, [shown, 1 - shown]) * [-1, 1], 0)
        even = np.quantile(np.abs(self.z), 1 - 2 * shown)
        trust = self.independent / (self.independent + _ERRORS_FOR_SKEW)
        reach = even + trust * (skewed - even)
        # Few errors give a poor idea of their own size, for which Student's t allows.
        doubt = stdtrit(max(self.independent - 2, 3), shown) / ndtri(shown)
        return reach * doubt * stdtrit(_TAIL_FREEDOM, tail) / stdtrit(_TAIL_FREEDOM, shown)


def _error_curve(test: Backtest, rounding: float) -> tuple[Floats, Floats]:
    """The log of the mean absolute error against the log of the lead, smoothed by local lines."""
    leads = np.log(test.leads)
    errors = np.log(known_mean(np.abs(test.errors)) + rounding)
    counts = np.count_nonzero(~np.isnan(test.errors), axis=0)
    knots = leads if len(leads) <= _KNOTS else np.linspace(leads[0], leads[-1], _KNOTS)
    sizes = np.empty(len(knots))
    for i, knot in enumerate(knots):
        closeness = -0.5 * ((leads - knot) / _SMOOTHING) ** 2
        weights = counts * np.exp(closeness - closeness.max())
        weights /= weights.sum()
        offsets = leads - weights @ leads
        slope = weights @ (offsets * errors) / (weights @ offsets**2 + 1e-3)
        sizes[i] = weights @ errors + slope * (knot - weights @ leads)
    return knots, sizes


def _gamma_slopes(signs: Floats, sizes: Floats, independent: float) -> Floats:
    """Ridge slopes of `log E[size]` on centred signs, by Fisher scoring of a gamma regression."""
    penalty, slopes = _PRIOR_ERRORS / independent, np.zeros(signs.shape[1])
    information = signs.T @ signs / len(signs) + penalty * np.eye(len(slopes))
    for _ in range(20):
        ratios = sizes / np.exp(signs @ slopes)
        # No single wild error may decide the slopes.
        ratios = np.minimum(ratios / (ratios.mean() + 1e-200), 8)
        score = signs.T @ ratios / len(signs) - penalty * slopes
        slopes += 0.6 * np.linalg.solve(information, score)
    return slopes
