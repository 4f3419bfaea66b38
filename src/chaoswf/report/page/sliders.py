"""The numbers behind the page's m-tau maps, packed small enough to carry every horizon."""

import base64
import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from chaoswf.arrays import Floats
from chaoswf.report.analysis.cells import Cells
from chaoswf.report.analysis.choices import map_slices, spaced
from chaoswf.report.analysis.scales import FLOOR, colour_range
from chaoswf.report.drawing.style import COLOUR_MAP
from chaoswf.report.wording import settings_text

# Each value takes 2.7 bytes of the page. Beyond this many, the sliders skip some horizons.
_MOST_VALUES = 1_500_000
_FEWEST_HORIZONS = 12
# A value is a whole number of steps above the floor, in logarithms; 0 is a cell without a score.
_STEP = 1e-3
_LAST_CODE = np.iinfo(np.uint16).max


def slider_maps(sweeps: Mapping[str, Cells]) -> dict[str, Any]:
    """What the page's script needs to draw the maps of every sweep that has any."""
    slices = {name: map_slices(cells) for name, cells in sweeps.items() if len(cells)}
    squares = sum(
        part.count("m") * part.count("tau") for parts in slices.values() for part in parts
    )
    most = max(_MOST_VALUES // max(squares, 1), _FEWEST_HORIZONS)
    colours = COLOUR_MAP(np.arange(COLOUR_MAP.N), bytes=True)[:, :3]
    return {
        "floor": FLOOR,
        "step": _STEP,
        "colours": [f"#{bytes(colour).hex()}" for colour in colours],
        "sweeps": [_sweep(name, parts, most) for name, parts in slices.items() if parts],
    }


def _sweep(name: str, slices: Sequence[Cells], most_horizons: int) -> dict[str, Any]:
    horizons = spaced(slices[0].horizons.tolist(), most_horizons)
    return {"name": name, "horizons": horizons, "maps": [_map(part, horizons) for part in slices]}


def _map(cells: Cells, horizons: Sequence[int]) -> dict[str, Any]:
    ms, taus = cells.values("m"), cells.values("tau")
    errors = np.full((len(horizons), len(ms), len(taus)), np.nan)
    rows, columns = np.searchsorted(ms, cells.table["m"]), np.searchsorted(taus, cells.table["tau"])
    errors[:, rows, columns] = cells.spread(horizons).mean.T
    return {
        "label": settings_text(cells.settings()),
        "m": ms,
        "tau": taus,
        "errors": _packed(errors),
        "ranges": _packed(np.array([colour_range(plane) for plane in errors])),
    }


def _packed(errors: Floats) -> str:
    steps = (np.log(np.maximum(errors, FLOOR)) - math.log(FLOOR)) / _STEP
    codes = np.nan_to_num(np.minimum(1 + steps.round(), _LAST_CODE))
    return base64.b64encode(codes.astype("<u2").tobytes()).decode()
