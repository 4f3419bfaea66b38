"""The options of `diagnose`, checked when they are built."""

from dataclasses import dataclass
from math import inf
from numbers import Real
from typing import Any

import numpy as np

from chaoswf.diagnostics.estimate import Range
from chaoswf.diagnostics.false_neighbours import MAX_M
from chaoswf.series.checks import whole_number
from chaoswf.series.settings import bounded_count

MIN_SURROGATES = 19  # Fewer could never reach p = 0.05.
_MAX_SURROGATES = 999


@dataclass
class Options:
    """None leaves a choice to the data. `length` is the series', which sets some limits."""

    length: int
    dt: float
    tau: int | None
    m: int | None
    theiler: int | None
    correlation_range: Range | None
    box_range: Range | None
    lyapunov_range: Range | None
    surrogates: int
    seed: int

    def __post_init__(self) -> None:
        if isinstance(self.dt, bool) or not isinstance(self.dt, Real) or not 0 < self.dt < inf:
            raise ValueError(f"dt must be a positive number, not {self.dt!r}")
        self.dt = float(self.dt)
        if self.tau is not None:
            self.tau = bounded_count(self.tau, "tau", 1, self.length // 4)
        if self.m is not None:
            self.m = bounded_count(self.m, "m", 1, MAX_M)
        if self.theiler is not None:
            self.theiler = bounded_count(self.theiler, "theiler", 0, self.length // 2)
        self.correlation_range = _range(self.correlation_range, "correlation_range")
        self.box_range = _range(self.box_range, "box_range")
        self.lyapunov_range = _range(self.lyapunov_range, "lyapunov_range")
        self.surrogates = bounded_count(
            self.surrogates, "surrogates", MIN_SURROGATES, _MAX_SURROGATES
        )
        self.seed = whole_number(self.seed, "seed", 0)


def _range(pair: Any, name: str) -> Range | None:
    if pair is None:
        return None
    ends = np.asarray(pair, dtype=object)
    is_pair = ends.shape == (2,) and all(isinstance(end, Real) for end in ends)
    if not is_pair or not 0 <= ends[0] < ends[1]:
        raise ValueError(f"{name} must be two rising numbers of at least 0, not {pair!r}")
    return float(ends[0]), float(ends[1])
