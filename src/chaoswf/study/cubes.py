"""A sweep's cube, filled from the store."""

import json
from pathlib import Path

import numpy as np
import xarray as xr

from chaoswf.study.cases import Case
from chaoswf.study.scoring import Request, Scorer, Scores
from chaoswf.study.series_files import SeriesFile
from chaoswf.study.series_settings import Measured, Simulated
from chaoswf.study.settings import check_fits, split_of
from chaoswf.study.store import Store
from chaoswf.study.sweep_settings import Sweep, Variant
from chaoswf.study.tables import CELLS
from chaoswf.sweeps.baselines import baseline_errors
from chaoswf.sweeps.cells import Cell
from chaoswf.sweeps.cube import build_cube, labelled

_LABELS = {
    "noise": ("observation noise, as a fraction of the series' standard deviation", "1"),
    "length": ("length of the series", "samples"),
    "strategy": ("prediction strategy", "1"),
}


def sweep_cube(
    series: Simulated | Measured, sweep: Sweep, file: SeriesFile, store: Path, threads: int = 1
) -> tuple[xr.Dataset, Scorer]:
    """The cube, and the count of cells behind it.

    A cell that the store lacks, or holds damaged, is computed here: a cube has no silent hole.
    """
    check_fits(sweep, file.length, *split_of(series))
    with Store(store / CELLS) as cells:
        scorer = Scorer(cells, threads)
        slabs = _slabs(series, sweep, file, scorer)
    cube = labelled(_joined(slabs, sweep))
    cube.origins.encoding = {"zlib": True, "complevel": 1}
    settings = {"series": json.loads(file.attrs["settings"]), "sweep": _recorded(sweep)}
    cube.attrs = file.attrs | {"sweep": sweep.name, "test": series.test}
    return cube.assign_attrs(settings=json.dumps(settings)), scorer


def lone_cell(cube: xr.Dataset) -> xr.Dataset:
    """The cube of a sweep with one cell, whose settings become scalar coordinates."""
    return cube.squeeze(cube.reason.dims)


def _slabs(
    series: Simulated | Measured, sweep: Sweep, file: SeriesFile, scorer: Scorer
) -> list[xr.Dataset]:
    """A cube for each variant."""
    rows = [file[realisation] for realisation in range(file.realisations)]
    seed, (test, horizon) = int(file.attrs["seed"]), split_of(series)
    slabs: dict[Variant, xr.Dataset] = {}
    scores: Scores = {}
    # Longest first: a length with no valid cell takes the shape of its scores from one that has.
    for variant in sorted(sweep.variants, key=lambda variant: -(variant.length or 0)):
        places = list(sweep.grid.places(variant.length or file.length, test, horizon))
        cases = (Case.of(series, x, variant, seed, index) for index, x in enumerate(rows))
        if cells := [place for place in places if isinstance(place, Cell)]:
            each = list(scorer.scores(Request(case, cells) for case in cases))
            scores = {name: np.stack([one[name] for one in each], axis=1) for name in each[0]}
        else:
            scores = {name: values[:0] for name, values in scores.items()}
        slabs[variant] = build_cube(sweep.grid, places, scores)
        if isinstance(series, Measured):
            lone = Case.of(series, rows[0], variant, seed, 0)
            errors = baseline_errors(lone.x[None], test=test, horizon=horizon, blocks=lone.blocks)
            slabs[variant].update(errors)
    return [slabs[variant] for variant in sweep.variants]


def _joined(slabs: list[xr.Dataset], sweep: Sweep) -> xr.Dataset:
    """Join the variants' cubes along the further axes, which go between q and realisation."""
    for name, values in reversed(sweep.further_axes.items()):
        long_name, units = _LABELS[name]
        axis = xr.DataArray(list(values), dims=name, attrs={"long_name": long_name, "units": units})
        runs = [slabs[start : start + len(values)] for start in range(0, len(slabs), len(values))]
        slabs = [xr.concat(run, name, data_vars="all").assign_coords({name: axis}) for run in runs]
    (cube,) = slabs
    first = [*sweep.axes, "baseline", *sweep.further_axes]
    return cube.transpose(*first, ..., missing_dims="ignore")


def _recorded(sweep: Sweep) -> dict[str, object]:
    return sweep.without_show().model_dump(mode="json", exclude_none=True)
