"""The automatic forecaster: the best linear and nonlinear models, combined by horizon."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from chaoswf.arrays import Booleans, Floats, Integers
from chaoswf.forecasting import combination
from chaoswf.forecasting.backtest import Backtest, Backtested, backtest, full_plan, span_of
from chaoswf.forecasting.bands import Bands
from chaoswf.forecasting.finalists import best_kernels, best_locals
from chaoswf.forecasting.traits import has_trend, line_share, lower_limit
from chaoswf.models.adjusted import Detrended, Differenced
from chaoswf.models.ar import AR
from chaoswf.models.base import Model, Predictor, Record, TooFewPoints
from chaoswf.models.baselines import Mean, Persistence, Seasonal
from chaoswf.models.stepping import plausible_range
from chaoswf.series.gaps import last_known

LATEST_POINTS = 100_000
# With fewer values, the best of many nonlinear models is sure to look good by chance.
_MIN_FOR_NONLINEAR = 40
# A linear error this small, beside the series' own spread, leaves nothing to search for.
_EXACT = 1e-9
# A series that a line explains this much of is expected to leave its range.
_STRONG_TREND = 0.5

Candidate = tuple[Model, Backtest]


@dataclass(frozen=True)
class Auto(Model):
    """Chooses and combines models by backtests on the latest 100,000 points."""

    seed: int = 0

    def fit(self, record: Record, leads: Integers) -> "FittedAuto":
        skipped = max(0, int(last_known(record.x)[-1]) + 1 - LATEST_POINTS)
        record = replace(record, x=record.x[skipped:])
        origins, checked = full_plan(record.x, leads)
        bands, span = Bands(checked), span_of(origins)
        linear = Family.fit(
            _linear_candidates(record, origins, checked), record, leads,
            lambda errors: combination.linear_weights(errors, bands, span),
        )  # fmt: skip
        plain = combination.weighted_mean(linear.tested, bands.at(linear.weights, checked))
        test = replace(linear.backtests[0], origins=origins + skipped, forecasts=plain)
        fitted = FittedAuto(
            skipped=skipped,
            bands=bands,
            plausible=plausible_range(record.x),
            deviation=float(np.nanstd(record.x)),
            lower_limit=lower_limit(record.x),
            trending=line_share(record.x) > _STRONG_TREND,
            linear=linear,
            nonlinear=None,
            share=np.zeros(len(bands.slices)),
            backtest=test,
        )
        if _worth_searching(record.x, test):
            fitted = self._add_nonlinear(fitted, record, leads)
        return fitted

    def _add_nonlinear(self, fitted: "FittedAuto", record: Record, leads: Integers) -> "FittedAuto":
        bands, test = fitted.bands, fitted.backtest
        trials = best_kernels(record, leads, self.seed, {}, adjust=True)
        # Kernel models iterate better than local ones; direct forecasts are what these add.
        trials += best_locals(record, leads, self.seed, {"strategy": "direct"})
        try:
            family = Family.fit(
                [(trial.model, trial.backtest) for trial in trials], record, leads,
                lambda errors: combination.nonlinear_weights(errors, bands),
            )  # fmt: skip
        except TooFewPoints:
            return fitted
        joined = replace(fitted, nonlinear=family)
        change, spread = joined.nonlinear_change(family.tested, test.forecasts, test.leads)
        share = combination.nonlinear_share(test.errors, change, bands, span_of(test.origins))
        if not share.any():
            return fitted
        forecasts = test.forecasts + bands.at(share, test.leads) * change
        return replace(
            joined, share=share, backtest=replace(test, forecasts=forecasts, spread=spread)
        )


@dataclass(frozen=True, eq=False)
class Family:
    """Fitted models of one kind, with their backtests and their weights (model, band)."""

    predictors: list[Predictor]
    backtests: list[Backtest]
    weights: Floats

    @classmethod
    def fit(
        cls,
        candidates: list[Candidate],
        record: Record,
        leads: Integers,
        weigh: Callable[[Floats], Floats],
    ) -> "Family":
        """Fit the candidates that earn any weight to the whole record."""
        predictors, backtests = [], []
        if candidates:
            weights = weigh(np.array([test.errors for _, test in candidates]))
            for model, test in (candidates[i] for i in np.flatnonzero(weights.any(axis=1))):
                with suppress(TooFewPoints):  # A direct model cannot reach every horizon.
                    predictors.append(model.fit(record, leads))
                    backtests.append(test)
        if not predictors:
            raise TooFewPoints("no model could be fitted to so few points")
        return cls(predictors, backtests, weigh(np.array([test.errors for test in backtests])))

    @property
    def tested(self) -> Floats:
        return np.array([test.forecasts for test in self.backtests])

    def predict(self, record: Record, origins: Integers, leads: Integers) -> Floats:
        return np.array([one.predict(record, origins, leads) for one in self.predictors])


@dataclass(frozen=True, eq=False)
class FittedAuto(Backtested):
    """`linear + share * (nonlinear - linear)`, where every weight depends on the lead."""

    skipped: int
    bands: Bands
    plausible: tuple[float, float]
    deviation: float
    lower_limit: float
    trending: bool
    linear: Family
    nonlinear: Family | None
    share: Floats
    backtest: Backtest

    def predict(self, record: Record, origins: Integers, leads: Integers) -> Floats:
        return self.predict_with_spread(record, origins, leads)[0]

    def predict_with_spread(
        self, record: Record, origins: Integers, leads: Integers
    ) -> tuple[Floats, Floats | None]:
        record, origins = replace(record, x=record.x[self.skipped :]), origins - self.skipped
        weights = self.bands.at(self.linear.weights, leads)
        forecasts = combination.weighted_mean(self.linear.predict(record, origins, leads), weights)
        spread = None
        if self.nonlinear is not None:
            members = self.nonlinear.predict(record, origins, leads)
            change, spread = self.nonlinear_change(members, forecasts, leads)
            familiar = self._familiar(record.x, origins)[:, None]
            forecasts += familiar * self.bands.at(self.share, leads) * change
        return np.maximum(forecasts, self.lower_limit), spread

    def nonlinear_change(
        self, members: Floats, linear: Floats, leads: Integers
    ) -> tuple[Floats, Floats]:
        """What the nonlinear models would add to the linear forecast, and how far apart they lie.

        Each is held within the plausible range, which moves with a linear forecast that leaves it.
        """
        assert self.nonlinear is not None
        low, high = self.plausible
        margin = (high - low) / 6
        beyond = linear - linear.clip(low + margin, high - margin)
        members = members.clip(low + beyond, high + beyond)
        weights = self.bands.at(self.nonlinear.weights, leads)
        centre = combination.trimmed_mean(members, weights)
        trust = combination.agreement((members - centre) / self.deviation, weights)
        return trust * (centre - linear), np.sqrt(np.abs(members - centre)).mean(axis=0) ** 2

    def _familiar(self, x: Floats, origins: Integers) -> Booleans:
        """Nonlinear models know nothing of a level far outside their training data."""
        latest, (low, high) = x[last_known(x)[origins]], self.plausible
        return self.trending | ((low <= latest) & (latest <= high))

    def describe(self) -> str:
        if self.nonlinear is None:
            return "auto: nothing beats a linear model here"
        return "auto: nonlinear models improve on the linear ones"

    def members(self, leads: Integers) -> dict[str, Floats]:
        share = self.bands.at(self.share, leads)
        weights: dict[str, Floats] = {}
        for family, part in ((self.linear, 1 - share), (self.nonlinear, share)):
            if family is not None and part.any():
                rows = self.bands.at(family.weights, leads) * part
                for predictor, row in zip(family.predictors, rows, strict=True):
                    weights[predictor.describe()] = weights.get(predictor.describe(), 0) + row
        return dict(sorted(weights.items(), key=lambda item: -item[1].sum()))


def _linear_candidates(record: Record, origins: Integers, leads: Integers) -> list[Candidate]:
    """AR comes first, since it is the one that the others must beat."""
    models = [AR(), Mean(), Persistence(), Seasonal(), Detrended(AR(), line=False, cycle=True)]
    if has_trend(record.x):
        models += [Differenced(AR()), Detrended(AR(), cycle=True)]
    candidates = []
    for model in models:
        with suppress(TooFewPoints):
            candidates.append((model, backtest(model, record, origins, leads)))
    return candidates


def _worth_searching(x: Floats, linear: Backtest) -> bool:
    enough = np.count_nonzero(~np.isnan(x)) >= _MIN_FOR_NONLINEAR
    return bool(enough and np.nanmax(np.abs(linear.errors)) > _EXACT * np.nanstd(x))
