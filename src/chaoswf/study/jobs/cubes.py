"""A sweep's cube, filled from the store."""

import json
from pathlib import Path

import numpy as np
import xarray as xr

from chaoswf.study.jobs.labels import label
from chaoswf.study.jobs.series_files import SeriesFile
from chaoswf.study.settings.series import Measured, Simulated
from chaoswf.study.settings.sweeps import Sweep
from chaoswf.study.store.cases import Case
from chaoswf.study.store.packs import Store
from chaoswf.study.store.scoring import Request, Scorer
from chaoswf.study.store.tables import CELLS
from chaoswf.sweeps.baselines import baseline_errors
from chaoswf.sweeps.cells import Cell
from chaoswf.sweeps.cube import build_cube, labelled

_LABELS = {
    "noise": label("observation noise, as a fraction of the series' standard deviation"),
    "length": label("length of the series", "samples"),
    "strategy": label("prediction strategy"),
}


def sweep_cube(
    series: Simulated | Measured, sweep: Sweep, file: SeriesFile, store: Path, threads: int = 1
) -> tuple[xr.Dataset, Scorer]:
    """The cube, and the count of cells behind it.

    A cell that the store lacks, or holds damaged, is computed here: a cube has no silent hole.
    """
    rows, seed, slabs = list(file), int(file.attrs["seed"]), []
    with Store(store / CELLS) as cells:
        scorer = Scorer(cells, threads)
        for variant in sweep.variants:
            cases = [Case.of(series, x, variant, seed, index) for index, x in enumerate(rows)]
            slabs.append(_slab(sweep, cases, scorer))
            if isinstance(series, Measured):
                slabs[-1].update(_baselines(cases[0]))
    cube = labelled(_joined(slabs, sweep))
    cube.origins.encoding = {"zlib": True, "complevel": 1}
    settings = {"series": json.loads(file.attrs["settings"]), "sweep": _recorded(sweep)}
    cube.attrs = file.attrs | {"sweep": sweep.name, "test": series.test}
    return cube.assign_attrs(settings=json.dumps(settings)), scorer


def lone_cell(cube: xr.Dataset) -> xr.Dataset:
    """The cube of a sweep with one cell, whose settings become scalar coordinates."""
    return cube.squeeze(cube.reason.dims)


def _slab(sweep: Sweep, cases: list[Case], scorer: Scorer) -> xr.Dataset:
    """The cube of one variant, from a case for each realisation."""
    first = cases[0]
    places = list(sweep.grid.places(len(first.x), first.test, first.horizon))
    cells = [place for place in places if isinstance(place, Cell)]
    each = list(scorer.scores(Request(case, cells) for case in cases))
    scores = {name: np.stack([one[name] for one in each], axis=1) for name in first.keys}
    return build_cube(sweep.grid, places, scores)


def _baselines(case: Case) -> xr.Dataset:
    return baseline_errors(case.x[None], test=case.test, horizon=case.horizon, blocks=case.blocks)


def _joined(slabs: list[xr.Dataset], sweep: Sweep) -> xr.Dataset:
    """Join the variants' cubes along the further axes, which go between q and realisation."""
    for name, values in reversed(sweep.further_axes.items()):
        axis = xr.DataArray(list(values), dims=name, attrs=_LABELS[name])
        runs = [slabs[start : start + len(values)] for start in range(0, len(slabs), len(values))]
        slabs = [xr.concat(run, name, data_vars="all").assign_coords({name: axis}) for run in runs]
    (cube,) = slabs
    first = [*sweep.axes, "baseline", *sweep.further_axes]
    return cube.transpose(*first, ..., missing_dims="ignore")


def _recorded(sweep: Sweep) -> dict[str, object]:
    return sweep.without_show().model_dump(mode="json", exclude_none=True)
