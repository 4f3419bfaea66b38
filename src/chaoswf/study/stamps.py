"""Stamps: empty files whose names stand for all that a product is made from.

A product has its stamp as an input, so other settings or other code make it out of date. Unlike
Snakemake's own record of `params`, this survives the loss of .snakemake/ and `--rerun-triggers
mtime`. A cluster job that reads a config edited since the run began finds no stamp, and stops.
"""

from pathlib import Path

from chaoswf.digest import source_digest
from chaoswf.study.keys import key_of, key_of_file
from chaoswf.study.locations import SOURCE, STORE
from chaoswf.study.series_settings import Measured, Simulated
from chaoswf.study.settings import Study
from chaoswf.study.sweep_settings import Sweep
from chaoswf.study.transfer_settings import MeasuredPair, SimulatedPair
from chaoswf.systems.catalogue import SYSTEMS
from chaoswf.systems.sources import source_file

# The code behind each stage whose products depend on nothing else but their input files.
_CODE = {
    "diagnostics": ("chaoswf.study.diagnosed",),
    "suggestions": ("chaoswf.study.suggested",),
    "portraits": ("chaoswf.report.series_figures",),
    "cells": ("chaoswf.study.cubes", "chaoswf.study.chosen"),
}
_KERNELS = {
    "engine": "chaoswf.sweeps.engine",
    "diagnostics": "chaoswf.diagnostics.dataset",
    **dict.fromkeys(SYSTEMS, "chaoswf.systems.realisations"),
}


def stamp(stage: str, name: str, *made_from: object) -> str:
    return str(STORE / "stamps" / stage / name / key_of(*made_from))


def code_stamp(stage: str) -> str:
    return stamp("code", stage, source_digest(*_CODE[stage]))


def kernels_stamp(part: str) -> str:
    return stamp("kernels", part, source_digest(_KERNELS[part]))


def series_stamp(study: Study, series: Simulated | Measured) -> str:
    module = "simulated" if isinstance(series, Simulated) else "measured"
    code = source_digest(f"chaoswf.study.{module}", "chaoswf.study.series_files")
    file = isinstance(series, Simulated) and source_file(series.system)
    count = study.realisations_of(series)
    return stamp("series", series.name, code, series, study.seed, count, file and key_of_file(file))


def cube_stamp(sweep: Sweep) -> str:
    return stamp("cubes", sweep.name, source_digest(*_CODE["cells"]), sweep.without_show())


def textbook_stamp(study: Study, series: str) -> str:
    code = source_digest(*_CODE["cells"], "chaoswf.study.textbook")
    return stamp("textbook", series, code, [(s.k, s.q) for s in study.sweeps_of(series)])


def figures_stamp(sweep: Sweep) -> str:
    return stamp("figures", sweep.name, source_digest("chaoswf.report.sweep_figures"), sweep.show)


def pair_stamp(study: Study, pair: SimulatedPair | MeasuredPair) -> str:
    """A file counts by its content, since its date may not show a change."""
    data: object = study.seed
    if isinstance(pair, MeasuredPair):
        data = Path(pair.file).is_file() and key_of_file(pair.file)
    return stamp("transfer", pair.name, source_digest("chaoswf.study.transfer_job"), pair, data)


def transfer_figures_stamp() -> str:
    return stamp("code", "transfer_figures", source_digest("chaoswf.report.transfer_figures"))


def transfer_stamps(study: Study, pairs: list[SimulatedPair | MeasuredPair]) -> list[str]:
    return [*(pair_stamp(study, pair) for pair in pairs), transfer_figures_stamp()] if pairs else []


def page_stamp(study: Study, page: str = "page") -> str:
    assets = sorted((SOURCE / "chaoswf" / "report" / "assets").glob("*.*"))
    code = source_digest("chaoswf.study.overview"), [key_of_file(file) for file in assets]
    return stamp("code", page, code, study)


def study_stamps(study: Study) -> list[str]:
    """Snakemake makes a missing file only on request, so the default target asks for them all."""
    return [
        *map(code_stamp, _CODE),
        *(series_stamp(study, series) for series in study.series),
        *(textbook_stamp(study, series) for series in study.swept_series),
        *map(cube_stamp, study.sweeps),
        *map(figures_stamp, study.sweeps),
        *transfer_stamps(study, study.transfer),
        page_stamp(study),
    ]
