# The checked study, its plan, and the functions that give each rule its inputs and resources.

import os
from pathlib import Path

from snakemake.exceptions import WorkflowError

from chaoswf.study import stamps
from chaoswf.study.chosen import cell_sweep
from chaoswf.study.costs import megabytes_to_hold, minutes_to_allow
from chaoswf.study.keys import key_of_file
from chaoswf.study.loading import parse_study
from chaoswf.study.locations import SOURCE
from chaoswf.study.plan import TYPICAL_GRID, Plan, likely_length
from chaoswf.study.series_settings import Measured
from chaoswf.study.values import NAME_PATTERN
from chaoswf.systems.catalogue import SYSTEMS

try:
    study = parse_study(config)
except ValueError as error:
    raise WorkflowError(str(error)) from None
plan = Plan(study)

# A conda environment holds only the libraries; its jobs run this copy of the package.
os.environ.update(CHAOSWF_SOURCE=str(SOURCE))


wildcard_constraints:
    series=NAME_PATTERN,
    sweep=NAME_PATTERN,
    shard=r"[0-9a-f]+",
    cell=r"[^/]+",


def series_of(wildcards):
    name = wildcards.get("series") or sweep_of(wildcards).series
    return study.series_named(name)


def sweep_of(wildcards):
    if wildcards.get("cell"):
        return cell_sweep(study, wildcards.series, wildcards.cell)
    return study.sweep_named(wildcards.sweep)


def shard_of(wildcards):
    return plan.shard_named(f"{wildcards.sweep}/{wildcards.shard}")


def series_file(wildcards):
    return f"results/series/{series_of(wildcards).name}.nc"


def series_stamp(wildcards):
    return stamps.series_stamp(study, series_of(wildcards))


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


def series_memory(wildcards, attempt):
    series = series_of(wildcards)
    values = likely_length(series) * (study.realisations_of(series) + 10)
    return attempt * megabytes_to_hold(values, copies=5)


def series_minutes(wildcards, attempt):
    series = series_of(wildcards)
    points = likely_length(series) * study.realisations_of(series)
    return attempt * minutes_to_allow(points / 5000)


def shard_memory(wildcards, threads, attempt):
    shard = shard_of(wildcards)
    errors = shard.size * shard.series.horizon * len(shard.sweep.measures)
    return attempt * megabytes_to_hold(errors + 10 * threads * likely_length(shard.series), 3)


def cube_memory(wildcards, attempt):
    series, sweep = series_of(wildcards), sweep_of(wildcards).completed(TYPICAL_GRID)
    errors = sweep.size * series.horizon * len(sweep.measures)
    values = (errors + likely_length(series)) * study.realisations_of(series)
    return attempt * megabytes_to_hold(values, copies=5)


def page_memory(wildcards, attempt):
    sizes = [sweep.size * study.series_named(sweep.series).horizon for sweep in study.sweeps]
    return attempt * megabytes_to_hold(max(sizes, default=0) * study.realisations, copies=5)


def half_an_hour(wildcards, attempt):
    return attempt * 30
