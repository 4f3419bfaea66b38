"""The work of a prediction job."""

from collections.abc import Iterator
from pathlib import Path

from chaoswf.study.jobs.series_files import SeriesFile
from chaoswf.study.planning.plan import Shard
from chaoswf.study.settings.study import check_fits, split_of
from chaoswf.study.settings.sweeps import Sweep
from chaoswf.study.store.cases import Case
from chaoswf.study.store.packs import Store
from chaoswf.study.store.scoring import Request, Scorer
from chaoswf.study.store.tables import CELLS


def run_shard(shard: Shard, sweep: Sweep, file: SeriesFile, store: Path, threads: int) -> Scorer:
    """Put the shard's cells in the store. `sweep` is the shard's, with its grid complete."""
    check_fits(sweep, file.length, *split_of(shard.series))
    with Store(store / CELLS) as cells:
        scorer = Scorer(cells, threads)
        for _ in scorer.scores(_requests(shard, sweep, file)):
            pass
    return scorer


def _requests(shard: Shard, sweep: Sweep, file: SeriesFile) -> Iterator[Request]:
    seed = int(file.attrs["seed"])
    for batch, realisation in shard.tasks:
        case = Case.of(shard.series, file[realisation], batch.variant, seed, realisation)
        cells = batch.cells or case.cells_of(sweep)
        yield Request(case, [cell for cell in cells if case.allows(cell)])
