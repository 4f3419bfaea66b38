# The checked study, its plan, and the functions that give each rule its inputs.

import os
import sys
from pathlib import Path

from snakemake.exceptions import WorkflowError

from chaoswf.study.keys import key_of_file
from chaoswf.study.locations import SOURCE
from chaoswf.study.planning import network_runs, stamps
from chaoswf.study.planning.plan import Plan
from chaoswf.study.settings.chosen import cell_sweep
from chaoswf.study.settings.loading import parse_study
from chaoswf.study.settings.series import Measured
from chaoswf.study.settings.transfer import MeasuredPair
from chaoswf.study.settings.values import NAME_PATTERN
from chaoswf.systems.catalogue import SYSTEMS

TRANSFER_RESULTS = "results/transfer/{pair}.nc"
TRANSFER_FIGURES = "reports/figures/transfer/{pair}"

try:
    study = parse_study(config)
except ValueError as error:
    raise WorkflowError(str(error)) from None
plan = Plan(study)
series_stamps = {series.name: stamps.series_stamp(study, series) for series in study.series}

# A conda environment holds only the libraries; its jobs run this copy of the package.
os.environ.update(CHAOSWF_SOURCE=str(SOURCE))


wildcard_constraints:
    series=NAME_PATTERN,
    sweep=NAME_PATTERN,
    pair=NAME_PATTERN,
    shard=r"[0-9a-f]+",
    cell=r"[^/]+",


def asked_for(find, *names):
    """What a target names. Snakemake would bury any exception here in a traceback."""
    try:
        return find(*names)
    except ValueError as error:
        sys.exit(f"error: {error}")


def series_of(wildcards):
    is_swept = wildcards.get("sweep") or wildcards.get("cell")
    name = sweep_of(wildcards).series if is_swept else wildcards.series
    return asked_for(study.series_named, name)


def sweep_of(wildcards):
    if wildcards.get("cell"):
        return asked_for(cell_sweep, study, wildcards.series, wildcards.cell)
    return asked_for(study.sweep_named, wildcards.sweep)


def shard_of(wildcards):
    return plan.shard_named(f"{wildcards.sweep}/{wildcards.shard}")


def series_file(wildcards):
    return f"results/series/{series_of(wildcards).name}.nc"


def series_stamp(wildcards):
    return series_stamps[series_of(wildcards).name]


def shard_files(names):
    return [f"results/store/shards/{name}" for name in names]


def series_source(wildcards):
    series = series_of(wildcards)
    if isinstance(series, Measured):
        return series.file
    return f"results/store/solvers/{series.system}" if series.system in SYSTEMS else []


def data_key(wildcards):
    """Shows that a data file has changed even where its date does not, as after `cp -p`."""
    series = series_of(wildcards)
    return isinstance(series, Measured) and Path(series.file).is_file() and key_of_file(series.file)


def suggestion_for(sweeps):
    names = {sweep.series for sweep in sweeps if not sweep.is_complete}
    return [f"results/store/suggestions/{name}.json" for name in names]


def pair_of(wildcards):
    return asked_for(study.pair_named, wildcards.pair)


def pair_file(wildcards):
    pair = pair_of(wildcards)
    return pair.file if isinstance(pair, MeasuredPair) else []


def transfer_files(pairs):
    """The inputs of a page that shows these studies."""
    names = [pair.name for pair in pairs]
    return {
        "transfer": expand(TRANSFER_RESULTS, pair=names),
        "transfer_figures": expand(TRANSFER_FIGURES, pair=names),
    }


def page_target(page):
    """The inputs of a target that brings this page up to date."""
    return [f"reports/{page}.html", *stamps.stamps_behind(study, page)]
