# The jobs and resources of the two studies of networks.

from chaoswf.study import network_stamps


def two_hours(wildcards, attempt):
    return attempt * 120


def network_memory(wildcards, attempt):
    task = study.networks
    return attempt * (1000 + megabytes_to_hold((task.training + task.validation) * task.m, 10))


def hybrid_memory(wildcards, attempt):
    settings = study.hybrid
    length = likely_length(series_of(wildcards)) if wildcards.get("series") else settings.length
    inputs = (settings.context + 2) * settings.residual_m
    return attempt * (1000 + megabytes_to_hold(length * inputs, copies=10))
