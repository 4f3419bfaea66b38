"""Searching each family of models, with an effort that follows from the length of the series."""

import numpy as np

from chaoswf.arrays import Integers
from chaoswf.forecasting.backtest import full_plan, plan
from chaoswf.forecasting.search import Search, Settings, Space, Trial
from chaoswf.forecasting.spaces import kernel_space, local_space
from chaoswf.models.base import Record

# Effort is counted in trials, never in seconds, so that it does not depend on the machine.
_LENGTHS = (200, 1000, 3000, 20_000)
_KERNEL_TRIALS = (400, 90, 140, 160)
_KERNEL_FINALISTS = (28, 20, 8, 6)
_PHASED_FINALISTS = (28, 8, 0, 0)
_PHASED_VECTORS = 2200
_WORTHWHILE_GAIN = 0.04
_FINAL_CHANGES = (0, 0, 8, 3)
_LOCAL_TRIALS = (20, 14, 24, 40)
_LOCAL_FINALISTS = 2
# A first round learns from this many vectors and looks this far ahead.
_TRIAL_VECTORS = 1000
_TRIAL_LEAD = 256


def best_kernels(
    record: Record, leads: Integers, seed: int, given: Settings, *, adjust: bool = False
) -> list[Trial]:
    """The best kernel models that have the `given` settings, backtested on the full plan."""
    quick = kernel_space(record.x, given | {"vectors": _TRIAL_VECTORS}, adjust=adjust)
    first = _first_round(quick, record, leads, seed, _effort(record, _KERNEL_TRIALS))
    space = kernel_space(record.x, given, adjust=adjust)
    final = Search(space, record, *full_plan(record.x, leads), seed)
    count = _effort(record, _KERNEL_FINALISTS)
    final.attempt(trial.settings for trial in first.varied(count))
    final.improve(_effort(record, _FINAL_CHANGES))
    if "phases" not in given:
        _try_phases(final, len(record.x), _effort(record, _PHASED_FINALISTS))
    return final.best(count)


def best_locals(
    record: Record, leads: Integers, seed: int, given: Settings, *, effort: int = 1
) -> list[Trial]:
    """The best local models that have the `given` settings, backtested on the full plan."""
    space = local_space(record.x, given)
    first = _first_round(space, record, leads, seed, effort * _effort(record, _LOCAL_TRIALS))
    final = Search(space, record, *full_plan(record.x, leads), seed)
    final.attempt(trial.settings for trial in first.best(_LOCAL_FINALISTS))
    return final.best(_LOCAL_FINALISTS)


def _try_phases(search: Search, length: int, count: int) -> None:
    """Add interpolated training data to the best models, if it helps the first two of them."""
    phases = min(3, _PHASED_VECTORS // length)
    plain, before = search.best(count), len(search.trials)
    if phases < 2 or not plain:
        return
    proposals = [t.settings | {"phases": phases, "centres": _PHASED_VECTORS} for t in plain]
    search.attempt(proposals[:2])
    pairs = zip(plain, search.trials[before:], strict=False)
    if sum(old.loss - new.loss for old, new in pairs) > _WORTHWHILE_GAIN:
        search.attempt(proposals[2:])


def _first_round(space: Space, record: Record, leads: Integers, seed: int, trials: int) -> Search:
    leads = np.unique(np.minimum(leads, _TRIAL_LEAD))
    steps = _effort(record, (3000, 3000, 5000, 10_000))
    count = int(np.clip(steps // leads[-1], 24, steps // 20))
    search = Search(space, record, *plan(record.x, leads, count), seed)
    search.run(trials)
    return search


def _effort(record: Record, amounts: tuple[int, ...]) -> int:
    return round(float(np.interp(np.log(len(record.x)), np.log(_LENGTHS), amounts)))
