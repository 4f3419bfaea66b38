"""Sweeps whose grids are not written out in the configuration."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

from chaoswf.study.settings.study import Study
from chaoswf.study.settings.sweeps import Sweep
from chaoswf.sweeps.cells import Cell

CELL_PATTERN = re.compile(
    r"m(?P<m>\d+)_tau(?P<tau>\d+)_k(?P<k>\d+)_q(?P<q>\d+)"
    r"(?:_noise(?P<noise>\d+(?:\.\d+)?(?:e-?\d+)?))?(?:_length(?P<length>\d+))?"
    r"(?:_(?P<strategy>iterated))?(?:_(?P<neighbours>approximate))?"
)


def cell_sweep(study: Study, series: str, name: str) -> Sweep:
    """The sweep of the one cell that a file's name spells out."""
    if not (spelt := CELL_PATTERN.fullmatch(name)):
        raise ValueError(
            f"{name!r} names no cell; expected a name such as m5_tau17_k16_q2, and then any of "
            "_noise0.05, _length10000, _iterated and _approximate, in that order"
        )
    given = {key: value for key, value in spelt.groupdict().items() if value is not None}
    if zero := [key for key in (*Cell._fields[:3], "length") if int(given.get(key, 1)) == 0]:
        raise ValueError(f"{name}: {zero[0]} must be at least 1")
    sweep = Sweep.model_validate({"name": "cell", "series": series, **given})
    study.check_sweep(sweep)
    return sweep.model_copy(update={"name": name})


def with_suggestion(sweep: Sweep, suggestions: Sequence[str | Path]) -> Sweep:
    """The sweep with its grid complete. Only a sweep that needs it is given a suggestion's file."""
    if sweep.is_complete:
        return sweep
    return sweep.completed(json.loads(Path(suggestions[0]).read_text()))
