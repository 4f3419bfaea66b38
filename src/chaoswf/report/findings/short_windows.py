"""Claim 3: for the Hénon map, short windows are always best."""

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
from chaoswf.report.wording import settings_text

SHORT = 3  # The window of m = 4 and tau = 1, the shortest with m > 2D + 1.
MARGIN = 0.95


def examine(subject: Subject) -> Evidence | None:
    if subject.settings.get("system") != "henon":
        return None
    cells = subject.cells
    choosing, scoring = split_log_errors(cells)
    is_short = cells.table["window"].to_numpy() <= SHORT
    contests = []
    for rows in cells.table.groupby(["k", "q"]).indices.values():
        shorts, longs = rows[is_short[rows]], rows[~is_short[rows]]
        if len(shorts) and len(longs):
            for column in np.flatnonzero(choosing[rows].min(axis=0) < np.log(USEFUL)):
                short, long = (side[choosing[side, column].argmin()] for side in (shorts, longs))
                lead = choosing[long, column] - choosing[short, column]
                contests.append((lead, short, long, column))
    if not contests:
        return None
    _, short, long, column = min(contests)
    windows = cells.table["window"].to_numpy()
    model = {axis: cells.table[axis].iloc[long] for axis in ("k", "q")}
    statistic = (
        f"Error of the best long window, {windows[long]}, over that of the best short one, "
        f"{windows[short]}, at {settings_text({'horizon': cells.horizons[column], **model})}"
    )
    lead = ratio(scoring[long, :, column] - scoring[short, :, column])
    draw = partial(curves.against_horizon, cells=cells.where(**model).along("window"), by="window")
    return Evidence(subject, cells, [Check(statistic, lead, "above", MARGIN)], draw)


CLAIM = Claim(
    name="short_windows",
    statement="For the Hénon map, short windows are always best.",
    method=(
        f"A short window is at most {SHORT} samples. Half of the data finds the model and the "
        "useful horizon at which long windows do best against short ones. The other half compares "
        "them there. Windows compete at equal k and q: a q that only a long window allows is "
        "left out, though it may win in the table of best cells."
    ),
    needs=f"the Hénon map, with windows up to {SHORT} and beyond",
    caption="Error against horizon, for the model that favours long windows most.",
    examine=examine,
)
