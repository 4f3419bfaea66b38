"""Claim 4: local linear models win at short horizons, and with a small k diverge at long ones."""

from functools import partial

from chaoswf.report.analysis.cells import Cells
from chaoswf.report.drawing import curves
from chaoswf.report.drawing.style import COLOURS
from chaoswf.report.findings.evidence import (
    Check,
    Claim,
    Evidence,
    Subject,
    ratio,
    split_log_errors,
)
from chaoswf.series.gaps import known_mean

SMALL_K, LARGE_K = 16, 32
TYPICAL_SMALL_K = 8
DIVERGED = 1.25
# Blues for the average and oranges for the linear model, the darker for the small k.
_COLOURS = [COLOURS[index] for index in (0, 3, 9, 1)]


def examine(subject: Subject) -> Evidence | None:
    candidates = _comparable(subject.cells)
    if not len(candidates):
        return None
    embedding = candidates.along("k", "q")
    ks = embedding.values("k")
    small = min((k for k in ks if k <= SMALL_K), key=lambda k: abs(k - TYPICAL_SMALL_K))
    large = ks[-1]
    qs = set(embedding.where(k=small).values("q")) & set(embedding.where(k=large).values("q"))
    linear = embedding.where(k=small, q=list(qs - {0}))
    if not len(linear):
        return None
    q = linear.table["q"].iloc[split_log_errors(linear)[0][:, 0].argmin()]
    cells = embedding.where(k=[small, large], q=[0, q])
    scoring = split_log_errors(cells)[1]
    few, many = scoring[1] - scoring[0], scoring[3] - scoring[2]
    late = 3 * len(cells.horizons) // 4
    first, long = f"T = {cells.horizons[0]}", f"T = {cells.horizons[late]}–{cells.horizons[-1]}"
    error = f"error of q = {q} over that of q = 0"
    checks = [
        Check(f"Wins: {error}, at k = {small}, {first}", ratio(few[:, 0]), "below", 1),
        Check(
            f"Diverges: the same at k = {small}, {long}",
            ratio(known_mean(few[:, late:], 1)),
            "above",
            DIVERGED,
        ),
        Check(
            f"Unless k is large: the same at k = {large}, {long}",
            ratio(known_mean(many[:, late:], 1)),
            "below",
            DIVERGED,
        ),
    ]
    labels = [f"{k}, {order}" for k in (small, large) for order in (0, q)]
    draw = partial(
        curves.labelled_curves, cells=cells, heading="k, q", labels=labels, colours=_COLOURS
    )
    return Evidence(subject, cells, checks, draw)


def _comparable(cells: Cells) -> Cells:
    """The embeddings that have both kinds of model, at both a small and a large k."""
    qs = cells.table.groupby(["m", "tau", "k"])["q"]
    paired = cells.rows((qs.transform("min") == 0) & (qs.transform("max") > 0))
    ks = paired.table.groupby(["m", "tau"])["k"]
    return paired.rows((ks.transform("min") <= SMALL_K) & (ks.transform("max") >= LARGE_K))


CLAIM = Claim(
    name="local_linear",
    statement=(
        "Local linear models win at short horizons and diverge at long ones unless k is large."
    ),
    method=(
        "Half of the data picks the q > 0 that is best one step ahead at a small k. The other half "
        "compares it with the local average: one step ahead, and over the last quarter of the "
        "horizons at the small and at the largest k."
    ),
    needs=f"q = 0 and q > 0 at one embedding, with both a k ≤ {SMALL_K} and a k ≥ {LARGE_K}",
    caption="The local average and a local linear model, with few neighbours and with many.",
    examine=examine,
)
