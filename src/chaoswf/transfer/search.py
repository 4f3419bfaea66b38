"""Fitting every structure (na, nb, delay), and ranking the fits."""

import math
from typing import TYPE_CHECKING

from threadpoolctl import threadpool_limits

from chaoswf.arrays import Floats
from chaoswf.transfer.calibration import calibrate
from chaoswf.transfer.criteria import bic_without_input
from chaoswf.transfer.fit import Fit
from chaoswf.transfer.options import Search
from chaoswf.transfer.rainfall import STAGES, Stage
from chaoswf.transfer.record import Record, require_movement
from chaoswf.transfer.wording import NO_EVIDENCE

if TYPE_CHECKING:
    import pandas as pd

COLUMNS = ("na", "nb", "delay", "bic", "yic", "r2", "aic", "variance", "evn", "condition", "status")
MAX_CALIBRATIONS = 3
MAX_VALUES = 100_000_000  # In one matrix of regressors.


class Ranking(list[Fit]):
    """Fits, best first. Those that did not converge come after all that did."""

    @property
    def input_matters(self) -> bool:
        """Whether some fit beats y's own past by more than the best of so many would by chance.

        A high R² does not show that: a slow enough model follows any wandering output.
        """
        record = self[0].record
        # The initial transient can follow a trend without the input, so it is charged too.
        best = min(fit.bic + fit.na * math.log(record.count) / record.count for fit in self)
        return (bic_without_input(record) - best) * record.count > 2 * math.log(len(self))

    def table(self) -> "pd.DataFrame":
        """A row for each fit, indexed by its rank."""
        import pandas as pd

        rows = [[getattr(fit, name) for name in COLUMNS] for fit in self]
        return pd.DataFrame(rows, pd.RangeIndex(1, len(self) + 1, name="rank"), list(COLUMNS))

    def __repr__(self) -> str:
        shown = self.table().head(10).to_string(float_format="{:.5g}".format)
        more = f"\nand {len(self) - 10} more" if len(self) > 10 else ""
        return shown + more + ("" if self.input_matters else f"\n{NO_EVIDENCE}")


def rank(search: Search, y: Floats, u: Floats, temperature: Floats | None) -> Ranking:
    """The fits of every structure to checked series of one length, best first."""
    if temperature is not None and search.rainfall != "wetness":
        raise ValueError('a temperature is used only with rainfall="wetness"')
    require_movement(y, u)
    if (values := len(y) * (2 * max(search.na) + max(search.nb) + 1)) > MAX_VALUES:
        raise ValueError(f"points times (2 na + nb + 1) is {values:,}; the limit is {MAX_VALUES:,}")
    # The matrices are so small that threads only get in each other's way.
    with threadpool_limits(1):
        if search.rainfall is None:
            return _fit_all(search, y, u, None)
        return _fit_with_stage(search, y, u, temperature, STAGES[search.rainfall])


def _fit_with_stage(
    search: Search, y: Floats, rain: Floats, temperature: Floats | None, kind: type[Stage]
) -> Ranking:
    """Choose the structure for the stage and the stage for the structure, until they agree."""
    stage = kind.first_guess(y, rain, temperature)
    ranking = _fit_all(search, y, stage.effective(rain, temperature, y), stage)
    for _ in range(MAX_CALIBRATIONS):
        structure = ranking[0].structure
        stage = calibrate(stage, y, rain, temperature, structure)
        ranking = _fit_all(search, y, stage.effective(rain, temperature, y), stage)
        if ranking[0].structure == structure:
            break
    return ranking


def _fit_all(search: Search, y: Floats, u: Floats, stage: Stage | None) -> Ranking:
    structures = search.structures()
    record = Record(y, u, structures)
    fits = [Fit(record, shape, search.method, search.forgetting, stage) for shape in structures]

    def place(fit: Fit) -> tuple[bool, bool, float, int]:
        score = -fit.r2 if search.rank_by == "r2" else getattr(fit, search.rank_by)
        return not fit.converged, not fit.usable, score, fit.structure.size

    return Ranking(sorted(fits, key=place))
