# The memory and time that each rule asks of a cluster. Both grow with the attempt.

from pathlib import Path

from chaoswf.study.planning.costs import megabytes_to_hold, minutes_to_allow
from chaoswf.study.planning.plan import TYPICAL_GRID, likely_length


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


def pair_memory(wildcards, attempt):
    pair = pair_of(wildcards)
    if isinstance(pair, MeasuredPair):  # A row takes ten bytes or more.
        length = Path(pair.file).is_file() and Path(pair.file).stat().st_size // 10
    else:
        length = pair.system.length
    return attempt * megabytes_to_hold(length * (pair.horizon + 40), copies=5)


def network_memory(wildcards, attempt):
    task = study.networks
    return attempt * (1000 + megabytes_to_hold((task.training + task.validation) * task.m, 10))


def hybrid_memory(wildcards, attempt):
    settings = study.hybrid
    length = likely_length(series_of(wildcards)) if wildcards.get("series") else settings.length
    inputs = (settings.context + 2) * settings.residual_m
    return attempt * (1000 + megabytes_to_hold(length * inputs, copies=10))


def half_an_hour(wildcards, attempt):
    return attempt * 30


def two_hours(wildcards, attempt):
    return attempt * 120
