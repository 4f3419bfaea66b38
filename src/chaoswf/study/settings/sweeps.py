"""The settings of a sweep: a grid of cells, and the variants under which it is scored."""

from collections.abc import Mapping, Sequence
from itertools import product
from math import prod
from typing import Any, Literal, NamedTuple, Self

from pydantic import field_validator, model_validator

from chaoswf.series.measures import measure_names
from chaoswf.study.settings.values import (
    Counts,
    Levels,
    Name,
    Naturals,
    Settings,
    Words,
    require_one_of,
)
from chaoswf.sweeps.grid import Grid

# The dimensions that a sweep adds to its cube by naming them, in order.
FURTHER_AXES = ("noise", "length", "strategy")
STRATEGIES = ("direct", "iterated")


class Variant(NamedTuple):
    """All that decides a cell's scores on a realisation, apart from the cell and the series."""

    noise: float
    length: int | None  # None is the whole series.
    strategy: str
    neighbours: str
    measures: tuple[str, ...]


class Sweep(Settings):
    """Cells to score on a series. An axis that is left out is chosen from its diagnostics."""

    name: Name
    """Names the sweep's cube and figures."""
    series: Name
    """The name of a series of this study."""
    m: Counts | None = None
    """Embedding dimensions."""
    window: Naturals | None = None
    """Windows (m - 1) tau, in samples, in the place of m."""
    tau: Counts | None = None
    """Delays, in samples."""
    k: Counts | None = None
    """Numbers of neighbours."""
    q: Naturals | None = None
    """Numbers of principal components; 0 is the local average."""
    noise: Levels | None = None
    """Levels of observation noise to add, as fractions of the series' standard deviation."""
    length: Counts | None = None
    """Lengths; each is the end of the series."""
    strategy: Words | None = None
    """direct (the default), iterated, or both."""
    measures: Words = ("nrmse",)
    """Error measures besides nrmse: nmse, rmse, mse, mae, mape, mpe."""
    neighbours: Literal["exact", "approximate"] = "exact"
    """The search for neighbours."""
    show: Counts | None = None
    """The horizons to draw."""

    @field_validator("measures")
    @classmethod
    def _check_measures(cls, measures: tuple[str, ...]) -> tuple[str, ...]:
        return measure_names(measures)

    @field_validator("strategy")
    @classmethod
    def _check_strategy(cls, strategies: tuple[str, ...] | None) -> tuple[str, ...] | None:
        for strategy in strategies or ():
            require_one_of(strategy, STRATEGIES, "strategy")
        return strategies

    @model_validator(mode="after")
    def _check_size_axis(self) -> Self:
        if self.m and self.window:
            raise ValueError("give either m or window, not both")
        return self

    @property
    def axes(self) -> dict[str, Any]:
        """The grid's axes; None where one is left out."""
        size = "window" if self.window else "m"
        return {name: getattr(self, name) for name in (size, "tau", "k", "q")}

    @property
    def further_axes(self) -> dict[str, Any]:
        return {name: values for name in FURTHER_AXES if (values := getattr(self, name))}

    @property
    def is_complete(self) -> bool:
        return all(self.axes.values())

    @property
    def size(self) -> int:
        """The number of cells, valid or not, along the axes that are given."""
        return prod(len(values) for values in (self.axes | self.further_axes).values() if values)

    @property
    def grid(self) -> Grid:
        return Grid(**self.axes)

    @property
    def variants(self) -> list[Variant]:
        """Every combination of the further axes, in the order of the cube."""
        lengths: Sequence[int | None] = self.length or [None]
        combinations = product(self.noise or [0.0], lengths, self.strategy or STRATEGIES[:1])
        return [Variant(*values, self.neighbours, self.measures) for values in combinations]

    def completed(self, suggestion: Mapping[str, Sequence[int]]) -> Self:
        """This sweep, with the suggested values on the axes that it leaves out."""
        return self.model_copy(update=suggested_axes(self.axes, suggestion))

    def without_show(self) -> Self:
        """The settings that decide the cube; `show` only decides its figures."""
        return self.model_copy(update={"show": None})


def suggested_axes(
    axes: Mapping[str, Sequence[int] | None], suggestion: Mapping[str, Sequence[int]]
) -> dict[str, tuple[int, ...]]:
    """Values for the axes that are None. A delay is shortened until it divides a window."""
    filled = {name: tuple(suggestion[name]) for name, given in axes.items() if not given}
    if (windows := axes.get("window")) and "tau" in filled:
        filled["tau"] = tuple(sorted({_divisor(w, tau) for w in windows for tau in filled["tau"]}))
    return filled


def _divisor(window: int, at_most: int) -> int:
    return next(tau for tau in range(at_most, 0, -1) if window % tau == 0)
