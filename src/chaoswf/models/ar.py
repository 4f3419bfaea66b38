"""The autoregressive model, fitted by least squares with its order chosen by AIC."""

from dataclasses import dataclass

import numpy as np

from chaoswf.arrays import Floats, Integers
from chaoswf.models.base import Model, Predictor, Record, TooFewPoints
from chaoswf.models.stepping import histories, iterate
from chaoswf.neighbours.embedding import complete_times, delay_vectors
from chaoswf.series.gaps import run_lengths
from chaoswf.series.settings import check_counts

MAX_ORDER = 1000
_ROWS_AT_ONCE = 8192
# A lag that adds less than this share of the series' size to those before it is rounding error.
_RANK_THRESHOLD = 1e-11
# On a very smooth series AIC favours huge coefficients that cancel, which iterate badly.
_LARGEST_GAIN = 30_000


@dataclass(frozen=True)
class AR(Model):
    """`x[t] = c + a_1 x[t-1] + ... + a_p x[t-p]`, iterated.

    Without `order`, p minimises the small-sample AIC among 0 to `10 log10(n)`, all scored on the
    same rows; it is lowered while `sum(abs(a))` exceeds 30,000. Rows that touch a gap are left
    out. A root outside the unit circle is moved onto it, so that no forecast grows exponentially.
    """

    order: int | None = None

    def __post_init__(self) -> None:
        if self.order is not None:
            check_counts(self, order=(0, MAX_ORDER))

    def fit(self, record: Record, leads: Integers) -> "FittedAR":
        centre = float(np.nanmean(record.x))
        x = record.x - centre
        largest = _largest_order(x) if self.order is None else self.order
        times = complete_times(x, np.arange(largest + 1))
        if len(times) < largest + 1:
            raise TooFewPoints(
                f"AR({largest}) needs {largest + 1} runs of {largest + 1} points without a gap; "
                f"the series has {len(times)}"
            )
        triangle = _lag_triangle(x, times, largest)
        rounding = _RANK_THRESHOLD * np.nanmax(np.abs(x)) + np.spacing(abs(centre))
        order = _independent_lags(triangle, rounding * np.sqrt(len(times)))
        if self.order is None:
            order = _order_by_aic(triangle, len(times), order)
            while np.abs(_coefficients(triangle, order)).sum() > _LARGEST_GAIN:
                order -= 1
        coefficients = _without_explosive_roots(_coefficients(triangle, order))
        # The first row of the triangle holds the columns' means, up to a common factor.
        means = triangle[0] / triangle[0, 0]
        return FittedAR(centre, means[-1] - means[1 : order + 1] @ coefficients, coefficients)


@dataclass(frozen=True, eq=False)
class FittedAR(Predictor):
    """`x[t] - centre = intercept + sum(coefficients[i - 1] * (x[t - i] - centre))`."""

    centre: float
    intercept: float
    coefficients: Floats

    def predict(self, record: Record, origins: Integers, leads: Integers) -> Floats:
        order = len(self.coefficients)
        rows = histories(record.x - self.centre, origins, order, self._step)
        return self.centre + iterate(self._step, rows, leads)

    def describe(self) -> str:
        return f"AR({len(self.coefficients)})"

    def _step(self, rows: Floats) -> Floats:
        return self.intercept + np.vecdot(rows, self.coefficients[::-1].copy())[:, None]


def _largest_order(x: Floats) -> int:
    """The usual bound, lowered until gaps leave a fair share of the rows."""
    runs = run_lengths(x)
    known = int(np.count_nonzero(runs))
    order = int(10 * np.log10(known))
    while order > 0 and np.count_nonzero(runs > order) < max(2 * order + 2, known // 4):
        order -= 1
    return order


def _lag_triangle(x: Floats, times: Integers, order: int) -> Floats:
    """R of the QR factorisation of the columns 1, x[t-1], ..., x[t-order], x[t].

    Its leading blocks solve every lower order. Normal equations would not do: the lags of a
    smooth series are nearly collinear.
    """
    lags = np.roll(np.arange(order + 1), -1)
    triangle = np.zeros((order + 2, order + 2))
    for start in range(0, len(times), _ROWS_AT_ONCE):
        rows = delay_vectors(x, times[start : start + _ROWS_AT_ONCE], lags)
        block = np.column_stack([np.ones(len(rows)), rows])
        triangle = np.asarray(np.linalg.qr(np.vstack([triangle, block]), mode="r"))
    return triangle


def _coefficients(triangle: Floats, order: int) -> Floats:
    size = order + 1
    return np.linalg.solve(triangle[:size, :size], triangle[:size, -1])[1:].astype(float)


def _independent_lags(triangle: Floats, threshold: float) -> int:
    independent = np.abs(np.diag(triangle))[1:-1] > threshold
    return int(np.cumprod(independent).sum())


def _order_by_aic(triangle: Floats, rows: int, largest: int) -> int:
    squared_errors = np.cumsum(triangle[::-1, -1] ** 2)[::-1][1 : largest + 2]
    parameters = np.arange(largest + 1) + 2
    penalty = 2 * parameters * rows / np.maximum(rows - parameters - 1, 1e-9)
    return int(np.argmin(rows * np.log(squared_errors + np.finfo(float).tiny) + penalty))


def _without_explosive_roots(coefficients: Floats) -> Floats:
    """Divide each explosive root out, and multiply its image on the unit circle back in."""
    polynomial = np.concatenate([[1], -coefficients]).astype(complex)
    roots = np.roots(polynomial.real)
    for root in roots[np.abs(roots) > 1 + 1e-6]:
        # From the constant term up, which is the stable direction for a large root.
        quotient = np.polydiv(polynomial[::-1], [-root, 1])[0][::-1]
        polynomial = np.convolve(quotient / quotient[0], [1, -root / abs(root)])
    return -polynomial[1:].real
