"""What a claim is tested on, what a test gives, and the rule that turns tests into verdicts."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from chaoswf.arrays import Floats
from chaoswf.report.analysis.cells import Cells
from chaoswf.report.analysis.scales import FLOOR
from chaoswf.report.drawing import curves
from chaoswf.report.statistics import Interval, halves, mean_interval
from chaoswf.series.gaps import known_mean

HOLDS, FAILS, FAILS_IN_PART, UNDECIDED = "holds", "fails", "fails in part", "undecided"


@dataclass(frozen=True)
class Subject:
    """A series: its settings, its attractor's dimension or NaN, and the cells of all its sweeps."""

    name: str
    settings: Mapping[str, Any]
    dimension: float
    cells: Cells


@dataclass(frozen=True)
class Check:
    """A statistic, and the side of a threshold on which the claim says that it lies."""

    statistic: str
    interval: Interval
    side: Literal["above", "below"]
    threshold: float

    @property
    def verdict(self) -> str:
        """Undecided unless the whole confidence interval is on one side of the threshold."""
        if self.interval.low > self.threshold:
            return HOLDS if self.side == "above" else FAILS
        if self.interval.high < self.threshold:
            return HOLDS if self.side == "below" else FAILS
        return UNDECIDED


@dataclass(frozen=True)
class Evidence:
    """What one series says about a claim: the cells used, the checks, and a panel's drawing."""

    subject: Subject
    cells: Cells
    checks: Sequence[Check]
    draw: Callable[[Axes], None]

    @property
    def verdict(self) -> str:
        """A claim of several parts fails with any of them."""
        verdict = combined(check.verdict for check in self.checks)
        return FAILS if verdict == FAILS_IN_PART else verdict


@dataclass(frozen=True)
class Claim:
    """`examine` gives None for a series whose sweeps lack what the claim `needs`."""

    name: str
    statement: str
    method: str
    needs: str
    caption: str
    examine: Callable[[Subject], Evidence | None]
    add_key: Callable[[Figure, Sequence[Cells]], None] | None = curves.add_key


def combined(verdicts: Iterable[str]) -> str:
    """One verdict from those of several series."""
    found = set(verdicts)
    if FAILS in found:
        return FAILS if found == {FAILS} else FAILS_IN_PART
    return HOLDS if found == {HOLDS} else UNDECIDED


def log_errors(cells: Cells) -> Floats:
    """log NRMSE by (cell, sample, horizon). On this scale, no one diverged fit owns a mean."""
    return np.log(np.maximum(cells.samples(), FLOOR))


def split_log_errors(cells: Cells) -> tuple[Floats, Floats]:
    """The mean (cell, horizon) of the samples that choose, and the others (cell, sample, horizon).

    A cell that gaps have left without a score is given a useless error, so that it is not chosen.
    """
    errors = log_errors(cells)
    choosing, scoring = halves(cells.sample_count)
    return np.nan_to_num(known_mean(errors[:, choosing], 1), nan=-np.log(FLOOR)), errors[:, scoring]


def ratio(log_differences: Floats) -> Interval:
    """The geometric mean of a ratio of errors over samples, and its confidence interval."""
    return Interval(*np.exp(np.clip(mean_interval(log_differences), -700, 700)).tolist())
