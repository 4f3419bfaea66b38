"""Stamps: empty files whose names stand for all that a product is made from.

A product has its stamp as an input, so other settings or other code make it out of date. Unlike
Snakemake's own record of `params`, this survives the loss of .snakemake/ and `--rerun-triggers
mtime`. A cluster job that reads a config edited since the run began finds no stamp, and stops.
"""

from pathlib import Path

from chaoswf.digest import source_digest
from chaoswf.study.keys import key_of, key_of_file
from chaoswf.study.locations import SOURCE, STORE
from chaoswf.study.settings.own_systems import own_code_key
from chaoswf.study.settings.series import Measured, Simulated
from chaoswf.study.settings.study import Study
from chaoswf.study.settings.sweeps import Sweep
from chaoswf.study.settings.transfer import MeasuredPair, SimulatedPair
from chaoswf.systems.catalogue import SYSTEMS

# The code behind each stage whose products depend on nothing else but their input files.
_CODE = {
    "diagnostics": ("chaoswf.study.jobs.diagnostics",),
    "suggestions": ("chaoswf.study.jobs.suggestion",),
    "portraits": ("chaoswf.report.figures.series",),
    "cells": ("chaoswf.study.jobs.cubes", "chaoswf.study.settings.chosen"),
    "transfer_figures": ("chaoswf.report.figures.transfer",),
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
    code = source_digest(f"chaoswf.study.jobs.{module}", "chaoswf.study.jobs.series_files")
    own_code = isinstance(series, Simulated) and own_code_key(series.system)
    count = study.realisations_of(series)
    return stamp("series", series.name, code, series, study.seed, count, own_code)


def cube_stamp(sweep: Sweep) -> str:
    return stamp("cubes", sweep.name, source_digest(*_CODE["cells"]), sweep.without_show())


def textbook_stamp(study: Study, series: str) -> str:
    code = source_digest(*_CODE["cells"], "chaoswf.study.jobs.textbook")
    return stamp("textbook", series, code, [(s.k, s.q) for s in study.sweeps_of(series)])


def figures_stamp(sweep: Sweep) -> str:
    return stamp("figures", sweep.name, source_digest("chaoswf.report.figures.sweep"), sweep.show)


def pair_stamp(study: Study, pair: SimulatedPair | MeasuredPair) -> str:
    """A file counts by its content, since its date may not show a change."""
    data: object = study.seed
    if isinstance(pair, MeasuredPair):
        data = Path(pair.file).is_file() and key_of_file(pair.file)
    return stamp("transfer", pair.name, source_digest("chaoswf.study.jobs.transfer"), pair, data)


def training_stamp(study: Study) -> str:
    """More seeds, models or optimisers leave the trainings that exist as they are."""
    code, settings = source_digest("chaoswf.study.jobs.training"), study.networks
    return stamp("networks", "trainings", code, study.seed, settings.task, settings.epochs)


def rival_stamp(study: Study) -> str:
    code = source_digest("chaoswf.study.jobs.rivals")
    return stamp("networks", "rivals", code, study.seed, study.networks.task)


def hybrid_stamp(study: Study) -> str:
    code, settings = source_digest("chaoswf.study.jobs.hybrid"), study.hybrid
    return stamp("hybrid", "runs", code, study.seed, settings.model_dump(exclude={"seeds"}))


def page_stamp(study: Study, page: str) -> str:
    assets = sorted((SOURCE / "chaoswf" / "report" / "page" / "assets").glob("*.*"))
    code = source_digest("chaoswf.study.jobs.pages"), [key_of_file(file) for file in assets]
    return stamp("pages", page, code, study)


def stamps_behind(study: Study, page: str) -> list[str]:
    """Snakemake makes a missing file only on request, so a page's target asks for all of these."""
    return [*_BEHIND[page](study), page_stamp(study, page)]


def _behind_index(study: Study) -> list[str]:
    return [
        *map(code_stamp, ("diagnostics", "suggestions", "portraits", "cells")),
        *(series_stamp(study, series) for series in study.series),
        *(textbook_stamp(study, series) for series in study.swept_series),
        *map(cube_stamp, study.sweeps),
        *map(figures_stamp, study.sweeps),
        *(_behind_transfer(study) if study.transfer else []),
    ]


def _behind_transfer(study: Study) -> list[str]:
    return [*(pair_stamp(study, pair) for pair in study.pairs), code_stamp("transfer_figures")]


def _behind_networks(study: Study) -> list[str]:
    return [training_stamp(study), rival_stamp(study)]


def _behind_hybrid(study: Study) -> list[str]:
    files = [series_stamp(study, one) for one in study.series if isinstance(one, Measured)]
    return [*files, hybrid_stamp(study)]


_BEHIND = {
    "index": _behind_index,
    "transfer": _behind_transfer,
    "networks": _behind_networks,
    "hybrid": _behind_hybrid,
}
