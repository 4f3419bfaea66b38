"""A search for a model's settings: random trials, then small changes to the best so far."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from chaoswf.arrays import Floats, Integers
from chaoswf.forecasting.backtest import Backtest, backtest
from chaoswf.forecasting.bands import Bands
from chaoswf.models.base import Model, Record, TooFewPoints

Settings = dict[str, Any]

_RANDOM_SHARE = 0.5
_ELITE_SHARE = 0.3
_DIFFERENCES_WANTED = 4
# Proposals that repeat a trial or do not fit the series cost nothing, but must come to an end.
_PROPOSALS_PER_TRIAL = 20


@dataclass(frozen=True)
class Ladder:
    """The values that a setting may take, in order, and those to start from."""

    values: Sequence[Any]
    starts: Sequence[Any] = ()


@dataclass(frozen=True)
class Space:
    """The settings to search, and how they make a model: None if they make no sense together."""

    ladders: Mapping[str, Ladder]
    build: Callable[[Settings], Model | None]


@dataclass(frozen=True, eq=False)
class Trial:
    settings: Settings
    model: Model
    backtest: Backtest
    # By band of leads, and over all of them.
    losses: Floats
    loss: float


class Search:
    """Backtests settings from one space, all on the same origins and leads."""

    def __init__(
        self, space: Space, record: Record, origins: Integers, leads: Integers, seed: int
    ) -> None:
        self._space, self._record, self._origins, self._leads = space, record, origins, leads
        self._bands = Bands(leads)
        self._random = np.random.default_rng(seed)
        self._seen: set[Model | None] = {None}
        self.trials: list[Trial] = []

    def run(self, count: int) -> None:
        """Make about `count` trials."""
        self._repeat(self._random_settings, max(1, round(_RANDOM_SHARE * count)))
        self.improve(count - len(self.trials))

    def improve(self, count: int) -> None:
        if self.trials:
            self._repeat(self._changed_settings, count)

    def attempt(self, proposals: Iterable[Settings]) -> None:
        for settings in proposals:
            model = self._space.build(settings)
            if model is None or model in self._seen:
                continue
            self._seen.add(model)
            try:
                result = backtest(model, self._record, self._origins, self._leads)
            except TooFewPoints:
                continue
            losses = self._bands.losses(result.errors)
            loss = float(self._bands.overall(losses))
            self.trials.append(Trial(settings, model, result, losses, loss))

    def best(self, count: int) -> list[Trial]:
        """The best trials, among which are the best at the shortest and at the longest leads."""
        ranked = sorted(self.trials, key=lambda trial: trial.loss)
        if count < 3 or not ranked:
            return ranked[:count]
        specialists = [min(ranked, key=lambda trial: trial.losses[band]) for band in (-1, 0)]
        return list(dict.fromkeys([ranked[0], *specialists, *ranked]))[:count]

    def varied(self, count: int) -> list[Trial]:
        """The very best trials, then good ones unlike them: an ensemble gains from disagreement."""
        ranked = self.best(len(self.trials))
        kept = ranked[: max(1, round(_ELITE_SHARE * count))]
        for trial in ranked[: len(ranked) // 2]:
            if all(_differences(trial, other) >= _DIFFERENCES_WANTED for other in kept):
                kept.append(trial)
        return list(dict.fromkeys(kept + ranked))[:count]

    def _repeat(self, propose: Callable[[], Settings], count: int) -> None:
        goal = len(self.trials) + count
        for _ in range(_PROPOSALS_PER_TRIAL * count):
            if len(self.trials) < goal:
                self.attempt([propose()])

    def _random_settings(self) -> Settings:
        ladders = self._space.ladders
        return {name: self._pick(one.starts or one.values) for name, one in ladders.items()}

    def _changed_settings(self) -> Settings:
        """One of the best trials, with about a third of its settings moved a rung or two."""
        settings = dict(self._pick(self.best(max(2, len(self.trials) // 12))).settings)
        for name, ladder in self._space.ladders.items():
            if self._random.random() < 0.35:
                rung = ladder.values.index(settings[name]) + self._pick([-2, -1, -1, 1, 1, 2])
                settings[name] = ladder.values[min(max(rung, 0), len(ladder.values) - 1)]
        return settings

    def _pick(self, options: Sequence[Any]) -> Any:
        return options[int(self._random.integers(len(options)))]


def _differences(one: Trial, other: Trial) -> int:
    return sum(value != other.settings[name] for name, value in one.settings.items())
