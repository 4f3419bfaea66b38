"""What is done, and what is left."""

from contextlib import chdir
from dataclasses import dataclass
from pathlib import Path

from chaoswf.study.locations import STORE
from chaoswf.study.settings.study import Study
from chaoswf.study.settings.sweeps import Sweep
from chaoswf.study.store.packs import Store
from chaoswf.study.store.tables import CELLS, missing_cells, stored_rows
from chaoswf.study.upkeep.inventory import Observed, as_last_run, cases_of, observe


@dataclass(frozen=True)
class Progress:
    """A sweep's valid cells, counted once for each realisation."""

    sweep: str
    done: int
    total: int | None  # None until the diagnostics have chosen the axes that the sweep leaves out.


def survey(study: Study, directory: str | Path = ".") -> list[Progress]:
    """Each sweep's progress, from the store itself. This changes nothing, so a run may be live."""
    found = {}
    with chdir(directory):
        store = Store(STORE / CELLS)
        for name in study.swept_series:
            observed = observe(study, study.series_named(name))
            for sweep in study.sweeps_of(name):
                found[sweep.name] = _progress(as_last_run(sweep), observed, study.seed, store)
    return [found[sweep.name] for sweep in study.sweeps]


def _progress(sweep: Sweep, observed: Observed, seed: int, store: Store) -> Progress:
    if not sweep.is_complete:
        return Progress(sweep.name, 0, None)
    total = left = 0
    for case in cases_of(sweep, observed, seed):
        cells = case.cells_of(sweep)
        total += len(cells)
        left += len(missing_cells(stored_rows(store, case), cells))
    return Progress(sweep.name, total - left, total)
