"""Checks on what a caller asks a forecast for."""

from typing import Any

import numpy as np

from chaoswf.arrays import Floats, Integers
from chaoswf.models.base import Model
from chaoswf.series.checks import whole_numbers
from chaoswf.series.settings import bounded_count
from chaoswf.series.timeline import Timeline

MAX_HORIZON = 100_000
MAX_FORECASTS = 100_000_000


def checked_leads(horizon: Any) -> Integers:
    """Every lead up to a horizon, or the listed ones in rising order."""
    leads = sorted(whole_numbers(horizon, "horizon"))
    last = bounded_count(leads[-1], "horizon", 1, MAX_HORIZON)
    return np.array(leads if np.iterable(horizon) else range(1, last + 1), dtype=np.int64)


def checked_origins(origins: Any, length: int, leads: int) -> Integers:
    """Positions in a series of this length; for None, its end."""
    given = np.atleast_1d(np.asarray(length - 1 if origins is None else origins))
    whole = given.dtype.kind in "iuf" and np.isfinite(given).all() and not (given % 1).any()
    if given.ndim != 1 or given.size == 0 or not whole:
        raise ValueError("origins must be one or more whole numbers: positions in x")
    if given.size * leads > MAX_FORECASTS:
        raise ValueError(f"that is over {MAX_FORECASTS:,} forecasts; ask for fewer origins")
    if given.min() < 0 or given.max() >= length:
        stray = given.min() if given.min() < 0 else given.max()
        raise ValueError(f"the origin {stray} is outside x, which runs from 0 to {length - 1}")
    return given.astype(np.int64)


def checked_level(level: Any) -> float:
    if isinstance(level, bool) or not isinstance(level, float | np.floating) or not 0 < level < 1:
        raise ValueError(f"level must lie between 0 and 1, such as 0.9, not {level!r}")
    return float(level)


def checked_input(model: Model, timeline: Timeline, u: Any) -> Floats | None:
    if model.takes_input and u is None and not model.input_is_optional:
        raise ValueError("this model needs an input series, u")
    if u is not None and not model.takes_input:
        raise ValueError('this model takes no input series, u; "transfer", "rnn" and "lstm" do')
    return None if u is None else timeline.aligned(u, "u")
