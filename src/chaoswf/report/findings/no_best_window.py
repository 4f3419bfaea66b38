"""Claim 2: no window is best at all horizons."""

from functools import partial

import numpy as np

from chaoswf.report.analysis.scales import USEFUL
from chaoswf.report.drawing import curves
from chaoswf.report.findings.evidence import (
    Check,
    Claim,
    Evidence,
    Subject,
    ratio,
    split_log_errors,
)

COST = 1.05


def examine(subject: Subject) -> Evidence | None:
    cells = subject.cells.along("window", "tau")
    if cells.count("window") < 3:
        return None
    choosing, scoring = split_log_errors(cells)
    useful = np.flatnonzero(choosing.min(axis=0) < np.log(USEFUL))
    if len(useful) < 2:
        return None
    choosing, scoring = choosing[:, useful], scoring[..., useful]
    windows = cells.table["window"].to_numpy()
    regrets = choosing - choosing.min(axis=0)
    # A window may use its best delay at each horizon, so that it is not blamed for a poor one.
    regret_of = {window: regrets[windows == window].min(axis=0) for window in np.unique(windows)}
    safest = min(regret_of, key=lambda window: regret_of[window].max())
    worst = regret_of[safest].argmax()
    own = np.where(windows == safest, regrets[:, worst], np.inf).argmin()
    rival = regrets[:, worst].argmin()
    statistic = (
        f"Error of the best all-round window, {safest}, over that of window {windows[rival]} "
        f"at T = {cells.horizons[useful[worst]]}"
        if own != rival
        else f"Error of window {safest} over the least: it is best at every useful horizon"
    )
    cost = ratio(scoring[own, :, worst] - scoring[rival, :, worst])
    draw = partial(curves.best_window, cells=cells)
    return Evidence(subject, cells, [Check(statistic, cost, "above", COST)], draw)


CLAIM = Claim(
    name="no_best_window",
    statement="No window is best at all horizons.",
    method=(
        "Half of the data finds the window whose worst loss to any other is least, and the horizon "
        "of that loss. The other half measures the loss. Horizons at which no forecast is useful "
        "are left out."
    ),
    needs="three or more windows, and useful forecasts at two or more horizons",
    caption="The window of the embedding with the least error, against horizon.",
    examine=examine,
    add_key=partial(curves.add_key, centre=curves.BEST_OVERALL),
)
