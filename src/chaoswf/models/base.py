"""The interface of every model: settings, which `fit` turns into a predictor."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from chaoswf.arrays import Floats, Integers


class TooFewPoints(ValueError):
    """The series is too short, or has too many gaps, for these settings."""


@dataclass(frozen=True, eq=False)
class Record:
    """What a model learns from and forecasts from. NaN marks a gap."""

    x: Floats
    # An input that drives x, on the same times.
    u: Floats | None = None
    # Whether a forecast may read u after its origin. If so, u may run past the end of x.
    u_known_ahead: bool = False
    # Periods that the dates suggest, in samples: 12 for monthly values.
    seasons: tuple[float, ...] = ()

    def first(self, count: int) -> "Record":
        """The record as it stood after `count` points."""
        return replace(self, x=self.x[:count], u=None if self.u is None else self.u[:count])


class Predictor(ABC):
    """A fitted model."""

    @abstractmethod
    def predict(self, record: Record, origins: Integers, leads: Integers) -> Floats:
        """Finite forecasts of `x[origin + lead]`, one row an origin.

        A row uses x up to and including its origin, which may itself be a gap. The leads are
        those given to `fit`.
        """

    @abstractmethod
    def describe(self) -> str:
        """The model and what the fit chose, in a few words."""

    def predict_with_spread(
        self, record: Record, origins: Integers, leads: Integers
    ) -> tuple[Floats, Floats | None]:
        """The forecasts, and how far apart the members of an ensemble lie."""
        return self.predict(record, origins, leads), None

    def members(self, leads: Integers) -> dict[str, Floats]:
        """The weight at each lead of each model that is combined, heaviest first."""
        return {self.describe(): np.ones(len(leads))}


class Model(ABC):
    """A model's settings: a frozen dataclass, checked when built, that holds no data."""

    takes_input: ClassVar[bool] = False
    input_is_optional: ClassVar[bool] = False
    # How many times a backtest fits the model afresh; fewer for one that is slow to fit.
    refits: ClassVar[int] = 4

    @abstractmethod
    def fit(self, record: Record, leads: Integers) -> Predictor:
        """Learn from the whole record to forecast these leads, which rise from 1 or more."""

    def refit(self, record: Record, leads: Integers) -> Predictor:
        """`fit`, as a backtest does it."""
        return self.fit(record, leads)

    def rolling_forecasts(self, record: Record, origins: Integers, leads: Integers) -> Floats:
        """Forecasts from rising origins, each by a fit that saw nothing after that origin."""
        groups = np.array_split(origins, min(self.refits, len(origins)))
        return np.concatenate(
            [
                self.refit(record.first(group[0] + 1), leads).predict(record, group, leads)
                for group in groups
            ]
        )
