"""Claim 5: for Mackey-Glass, short windows make the error oscillate and long ones steady it."""

from functools import partial

import numpy as np
from matplotlib.axes import Axes

from chaoswf.arrays import Floats
from chaoswf.report.analysis.cells import Cells
from chaoswf.report.analysis.scales import USEFUL
from chaoswf.report.drawing import curves, style
from chaoswf.report.findings.evidence import (
    Check,
    Claim,
    Evidence,
    Subject,
    ratio,
    split_log_errors,
)

OSCILLATES = 1.1
STEADY = 1.5


def examine(subject: Subject) -> Evidence | None:
    if subject.settings.get("system") != "mackey_glass":
        return None
    delay = subject.settings["delay"] / subject.settings["dt"]
    cells = subject.cells.along("window", "tau")
    windows, horizons = cells.table["window"].to_numpy(), cells.horizons
    if windows[0] > delay / 2 or not horizons[0] < delay <= horizons[-1]:
        return None
    choosing, scoring = split_log_errors(cells)
    early = choosing[:, horizons <= delay]
    longs = np.flatnonzero((windows >= delay) & (early.max(axis=1) < np.log(USEFUL)))
    if not len(longs):
        return None
    long = longs[np.ptp(early[longs], axis=1).argmin()]
    peak, trough = largest_fall(choosing[0])
    high, low = early[long].argmax(), early[long].argmin()
    checks = [
        Check(
            f"Oscillates: error of window {windows[0]} at T = {horizons[peak]}, "
            f"over its error later, at T = {horizons[trough]}",
            ratio(scoring[0, :, peak] - scoring[0, :, trough]),
            "above",
            OSCILLATES,
        ),
        Check(
            f"Steady: largest error of window {windows[long]} over its least, for T ≤ {delay:g}",
            ratio(scoring[long, :, high] - scoring[long, :, low]),
            "below",
            STEADY,
        ),
    ]
    return Evidence(subject, cells, checks, partial(_draw, cells=cells.rows([0, long]), at=delay))


def largest_fall(curve: Floats) -> tuple[int, int]:
    """Where a curve's largest fall starts and ends. They are equal if it never falls."""
    end = int((np.maximum.accumulate(curve) - curve).argmax())
    return int(curve[: end + 1].argmax()), end


def _draw(ax: Axes, cells: Cells, at: float) -> None:
    ax.axvline(at, color=style.GREY, linestyle=":", linewidth=0.9)
    curves.against_horizon(ax, cells, "window")


CLAIM = Claim(
    name="oscillation",
    statement=(
        "For Mackey-Glass, short windows make the error oscillate with the horizon; long enough "
        "windows keep it steady for about Δ steps."
    ),
    method=(
        "Half of the data finds the largest fall in the error of the shortest window, and the "
        "window of at least Δ whose error varies least over the first Δ steps. The other half "
        "measures the fall and the variation."
    ),
    needs="Mackey-Glass, horizons up to Δ, a window of at most Δ/2 and a useful one of at least Δ",
    caption="The error of the shortest window and of the steadiest long one. The dotted line is Δ.",
    examine=examine,
)
