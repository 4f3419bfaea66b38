"""Fitting every structure (na, nb, delay), and ranking the fits."""

from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike
from threadpoolctl import threadpool_limits

from chaoswf.arrays import Floats
from chaoswf.series.checks import as_series
from chaoswf.transfer.calibration import calibrate
from chaoswf.transfer.fit import Fit
from chaoswf.transfer.options import Search
from chaoswf.transfer.rainfall import STAGES, Stage
from chaoswf.transfer.record import Record, alongside, require_movement

if TYPE_CHECKING:
    import pandas as pd

COLUMNS = ("na", "nb", "delay", "bic", "yic", "r2", "aic", "variance", "evn", "condition", "status")
MAX_CALIBRATIONS = 3


class Ranking(list[Fit]):
    """Fits, best first. Those that did not converge come after all that did."""

    def table(self) -> "pd.DataFrame":
        """A row for each fit, indexed by its rank."""
        import pandas as pd

        rows = [[getattr(fit, name) for name in COLUMNS] for fit in self]
        return pd.DataFrame(rows, pd.RangeIndex(1, len(self) + 1, name="rank"), list(COLUMNS))

    def __repr__(self) -> str:
        shown = self.table().head(10).to_string(float_format="{:.5g}".format)
        return shown + (f"\nand {len(self) - 10} more" if len(self) > 10 else "")


def identify(
    y: ArrayLike,
    u: ArrayLike,
    na: Any = Search.na,
    nb: Any = Search.nb,
    delay: Any = Search.delay,
    method: str = Search.method,
    *,
    forgetting: float = Search.forgetting,
    rainfall: str | None = None,
    temperature: ArrayLike | None = None,
    rank_by: str = Search.rank_by,
) -> Ranking:
    """Fit `y[t] = offset + B/A u[t - delay] + noise` in every structure, and rank the fits.

    `na` is the order of A and `nb` the number of coefficients in B; they and `delay` are each a
    number or several. All structures are scored on the same times. NaN marks a gap.

    `method` is "sriv", "iv" or "ls", or one of "recursive_sriv", "recursive_iv" and "rls", which
    give parameter paths and take a `forgetting` factor. `rainfall` puts a nonlinear stage first:
    "wetness", which uses `temperature` if it is given, or "flow". `rank_by` is "bic", "aic", "yic"
    or "r2".
    """
    search = Search(na, nb, delay, method, forgetting, rainfall, rank_by)
    output = as_series(y, "y")
    warmth = None if temperature is None else alongside(output, temperature, "temperature")
    return rank(search, output, alongside(output, u, "u"), warmth)


def rank(search: Search, y: Floats, u: Floats, temperature: Floats | None) -> Ranking:
    """`identify`, on checked series."""
    if temperature is not None and search.rainfall != "wetness":
        raise ValueError('a temperature is used only with rainfall="wetness"')
    require_movement(y, u)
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
