"""What the embedding that the diagnostics suggest scores, to set beside a study's best cell."""

from collections.abc import Sequence
from pathlib import Path

import xarray as xr

from chaoswf.report.analysis.best import textbook_embedding
from chaoswf.study.settings.sweeps import Sweep


def textbook_sweep(sweeps: Sequence[Sweep], diagnostics: str | Path) -> Sweep:
    """That one (m, tau), at every k and q of a series' sweeps, whose grids are complete."""
    with xr.open_dataset(diagnostics) as dataset:
        m, tau = textbook_embedding(dataset)
    k = {k for sweep in sweeps for k in sweep.k or ()}
    q = {0} | {q for sweep in sweeps for q in sweep.q or () if q <= m}
    grid = {"m": int(m), "tau": int(tau), "k": list(k), "q": list(q)}
    return Sweep.model_validate({"name": "textbook", "series": sweeps[0].series, **grid})
