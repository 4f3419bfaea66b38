"""What a study's configuration asks of its store. Paths are relative to the study's folder."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from chaoswf.arrays import Floats
from chaoswf.study.jobs.measured import measured_dataset
from chaoswf.study.jobs.simulated import observations
from chaoswf.study.locations import STORE
from chaoswf.study.settings.chosen import with_suggestion
from chaoswf.study.settings.series import Measured, Simulated
from chaoswf.study.settings.study import Study
from chaoswf.study.settings.sweeps import Sweep
from chaoswf.study.store.cases import Case


class Observed(NamedTuple):
    """A series as its settings define it now, which its file in results/series may not show yet."""

    series: Simulated | Measured
    rows: Sequence[Floats]
    dt: float
    dt_unit: str


def observe(study: Study, series: Simulated | Measured) -> Observed:
    if isinstance(series, Simulated):
        rows = observations(series, study.seed, study.realisations, STORE)
        return Observed(series, rows, series.dt or 1.0, "")
    dataset = measured_dataset(series, series.file)
    return Observed(series, list(dataset.x.values), dataset.dt, dataset.dt_unit)


def cases_of(sweep: Sweep, observed: Observed, seed: int) -> Iterator[Case]:
    for variant in sweep.variants:
        for realisation, x in enumerate(observed.rows):
            yield Case.of(observed.series, x, variant, seed, realisation)


def as_last_run(sweep: Sweep) -> Sweep:
    """The sweep with the grid that was chosen for it, if it needs one and one has been."""
    suggestion = Path(STORE, "suggestions", f"{sweep.series}.json")
    return with_suggestion(sweep, [suggestion]) if suggestion.exists() else sweep
