"""Claim 1: the window governs the error."""

import math
from functools import partial

import numpy as np

from chaoswf.arrays import Floats, Integers
from chaoswf.report.analysis.choices import telling_horizons
from chaoswf.report.drawing import curves
from chaoswf.report.findings.evidence import Check, Claim, Evidence, Subject, log_errors
from chaoswf.report.statistics import mean_interval
from chaoswf.report.wording import band_text
from chaoswf.series.gaps import known_mean

# Equal windows then differ by under half as much, in standard deviations, as embeddings at large.
SHARE = 0.75
FEWEST_WINDOWS = 3
FEWEST_REPEATS = 3


def examine(subject: Subject) -> Evidence | None:
    if math.isnan(subject.dimension):
        return None
    unfolded = subject.cells.rows(subject.cells.table["m"] > 2 * subject.dimension + 1)
    cells = unfolded.along("window", "tau")
    windows = cells.count("window")
    if windows < FEWEST_WINDOWS or len(cells) - windows < FEWEST_REPEATS:
        return None
    shares = explained_share(log_errors(cells), cells.table["window"].to_numpy())
    statistic = (
        f"Share of the variance that the window explains, in {len(cells)} embeddings "
        f"with m ≥ {cells.values('m')[0]} (D = {subject.dimension:.3g})"
    )
    check = Check(statistic, mean_interval(shares), "above", SHARE)
    horizons = telling_horizons(cells, 5)
    draw = partial(curves.window_collapse, cells=cells, horizon=horizons[len(horizons) // 3])
    return Evidence(subject, cells, [check], draw)


def explained_share(errors: Floats, groups: Integers) -> Floats:
    """For each sample of errors (cell, sample, horizon): 1 - variance within groups / in all.

    Both variances are unbiased and summed over horizons. So a group of one cell explains nothing,
    and groups that have no bearing on the error score zero on average, however many there are.
    """
    labels = np.unique(groups)
    within = sum(_squares(errors[groups == label]) for label in labels)
    with np.errstate(invalid="ignore"):
        return 1 - (within / (len(groups) - len(labels))) / (_squares(errors) / (len(groups) - 1))


def _squares(errors: Floats) -> Floats:
    return np.nansum((errors - known_mean(errors, 0)) ** 2, axis=(0, 2))


CLAIM = Claim(
    name="equal_windows",
    statement="The window governs the error: equal windows forecast alike once m > 2D + 1.",
    method=(
        "Among embeddings with m > 2D + 1, the variance of log NRMSE between those of equal window "
        "is compared with the variance between all of them, over all horizons."
    ),
    needs="a known dimension D, and three or more windows with m > 2D + 1, some at several delays",
    caption=f"The error of each embedding with m > 2D + 1. Bars span {band_text()} of samples.",
    examine=examine,
    add_key=None,
)
