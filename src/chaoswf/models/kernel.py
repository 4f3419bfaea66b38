"""Kernel ridge regression on delay vectors, iterated."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from scipy.linalg import LinAlgError, cho_solve, cholesky, solve_triangular

from chaoswf.arrays import Floats, Integers
from chaoswf.models.base import Model, Predictor, Record, TooFewPoints
from chaoswf.models.phases import shifted
from chaoswf.models.radial import SHAPES, Basis
from chaoswf.models.stepping import histories, iterate, plausible_range
from chaoswf.neighbours.embedding import complete_times, even_lags
from chaoswf.series.settings import check_choice, check_counts, check_number
from chaoswf.series.subsets import spread_out, thinned

_MIN_VECTORS = 5
_ROWS_AT_ONCE = 2048
_SHARED_REFITS = 48
_CANDIDATES_PER_CENTRE = 6
# Keeps the centres' own kernel matrix positive definite in spite of rounding.
_JITTER = 1e-13


@dataclass(frozen=True)
class Kernel(Model):
    """The next `stride` values as a sum of radial functions of the delay vector.

    The weights are `(K + ridge I)^-1 y`, which is also the mean of a Gaussian process. Distances
    are in units of `width` times the vectors' root-mean-square size, and coordinates shrink
    geometrically with the lag until the oldest counts `fade` times the newest.

    With `phases` above 1, the model also learns from copies of the series interpolated at that
    many phases of the sampling step, which helps with a smooth but short or coarse series.

    Up to `vectors` training vectors are used, taken evenly from the series. If they outnumber
    `centres`, only that many carry a function (the Nyström form), and the cost is linear in them.
    Each forecast is held within `plausible_range`.
    """

    m: int
    tau: int
    width: float
    ridge: float
    stride: int = 1
    shape: str = "matern"
    fade: float = 1.0
    phases: int = 1
    centres: int = 1200
    vectors: int = 20_000

    refits: ClassVar[int] = 1

    def __post_init__(self) -> None:
        check_counts(self, m=(1, 1000), tau=(1, 10**6), stride=(1, 1000), phases=(1, 8))
        check_counts(self, centres=(2, 10_000), vectors=(_MIN_VECTORS, 10**6))
        check_choice(self.shape, "shape", SHAPES)
        check_number(self.width, "width", 1e-3, 1e3)
        check_number(self.ridge, "ridge", 0, 1e6)
        check_number(self.fade, "fade", 1e-6, 1)

    def fit(self, record: Record, leads: Integers) -> "FittedKernel":
        frame = Frame.of(record.x, self)
        _, vectors, targets = self._examples(frame.standardise(record.x), frame)
        solve = self._solve_exactly if len(vectors) <= self.centres else self._solve_on_centres
        return FittedKernel(self, frame, *solve(vectors, targets))

    def rolling_forecasts(self, record: Record, origins: Integers, leads: Integers) -> Floats:
        """In the exact form, fit afresh up to 48 times for the price of one fit.

        With the vectors in order of time, the Cholesky factor for the data up to any origin is a
        leading block of the factor for all the data.
        """
        frame = Frame.of(record.x[: origins[0] + 1], self)
        z = frame.standardise(record.x)
        times, vectors, targets = self._examples(z, frame)
        if len(vectors) > self.centres:
            return super().rolling_forecasts(record, origins, leads)
        # Equal groups share a fit; the last is filled up by repeating its last origin.
        size = -(-len(origins) // _SHARED_REFITS)
        groups = np.pad(origins, (0, -len(origins) % size), "edge").reshape(-1, size)
        seen = times + self.stride <= groups[:, :1]
        _require_vectors(int(seen[0].sum()), self)
        basis = Basis(vectors, self.shape)
        factor = _factorise(basis(vectors), self.ridge)
        innovations = _divide(factor, targets).T
        masked = (seen[:, None, :] * innovations).reshape(-1, len(times))
        weights = _divide(factor, masked.T, "T").T.reshape(len(groups), self.stride, -1).mT

        def step(rows: Floats) -> Floats:
            values = basis(frame.embed(rows)).reshape(*groups.shape, -1)
            return frame.hold((values @ weights).reshape(len(rows), -1))

        def earliest_step(rows: Floats) -> Floats:
            return frame.hold(basis(frame.embed(rows)) @ weights[0])

        rows = histories(z, groups.ravel(), frame.length, earliest_step)
        return frame.restore(iterate(step, rows, leads)[: len(origins)])

    def _examples(self, z: Floats, frame: "Frame") -> tuple[Integers, Floats, Floats]:
        """The times, vectors and targets to learn from, in order of time."""
        lags = np.concatenate([frame.lags, -np.arange(1, self.stride + 1)])
        copies = np.array([z, *(shifted(z, i / self.phases) for i in range(1, self.phases))])
        usable = np.zeros(copies.shape, bool)
        for copy, row in zip(copies, usable, strict=True):
            row[complete_times(copy, lags, stop=len(z) - self.stride)] = True
        times, phases = np.nonzero(usable.T)
        _require_vectors(len(times), self)
        kept = thinned(len(times), self.vectors)
        values = copies[phases[kept, None], times[kept, None] - lags]
        return times[kept], values[:, : self.m] * frame.scales, values[:, self.m :]

    def _solve_exactly(self, vectors: Floats, targets: Floats) -> tuple[Basis, Floats]:
        basis = Basis(vectors, self.shape)
        return basis, cho_solve((_factorise(basis(vectors), self.ridge), True), targets)

    def _solve_on_centres(self, vectors: Floats, targets: Floats) -> tuple[Basis, Floats]:
        """Ridge regression on the basis made orthonormal, for well-scaled normal equations."""
        candidates = vectors[thinned(len(vectors), _CANDIDATES_PER_CENTRE * self.centres)]
        centres = candidates[spread_out(candidates, self.centres)]
        basis = Basis(centres, self.shape)
        factor = _factorise(basis(centres), _JITTER)
        gram, moments = np.zeros(factor.shape), np.zeros((len(centres), self.stride))
        for start in range(0, len(vectors), _ROWS_AT_ONCE):
            part = slice(start, start + _ROWS_AT_ONCE)
            features = _divide(factor, basis(vectors[part]).T)
            gram += features @ features.T
            moments += features @ targets[part]
        solution = cho_solve((_factorise(gram, self.ridge), True), moments)
        return basis, _divide(factor, solution, "T")


@dataclass(frozen=True, eq=False)
class Frame:
    """The units and the embedding in which a kernel model works."""

    centre: float
    spread: float
    limits: tuple[float, float]
    lags: Integers
    scales: Floats

    @classmethod
    def of(cls, x: Floats, model: Kernel) -> "Frame":
        centre, spread = float(np.nanmean(x)), float(np.nanstd(x)) or 1.0
        fading = np.geomspace(1, model.fade, model.m)
        scales = fading / (np.linalg.norm(fading) * model.width)
        limits = plausible_range((x - centre) / spread)
        return cls(centre, spread, limits, even_lags(model.m, model.tau), scales)

    @property
    def length(self) -> int:
        return int(self.lags[-1]) + 1

    def standardise(self, x: Floats) -> Floats:
        return (x - self.centre) / self.spread

    def restore(self, z: Floats) -> Floats:
        return z * self.spread + self.centre

    def embed(self, rows: Floats) -> Floats:
        return rows[:, -1 - self.lags] * self.scales

    def hold(self, z: Floats) -> Floats:
        return z.clip(*self.limits)


@dataclass(frozen=True, eq=False)
class FittedKernel(Predictor):
    model: Kernel
    frame: Frame
    basis: Basis
    weights: Floats

    def predict(self, record: Record, origins: Integers, leads: Integers) -> Floats:
        rows = histories(self.frame.standardise(record.x), origins, self.frame.length, self._step)
        return self.frame.restore(iterate(self._step, rows, leads))

    def describe(self) -> str:
        model = self.model
        phases = f", phases={model.phases}" * (model.phases > 1)
        return (
            f"kernel (m={model.m}, tau={model.tau}, stride={model.stride}, shape={model.shape}, "
            f"width={model.width:g}, ridge={model.ridge:g}, fade={model.fade:g}{phases})"
        )

    def _step(self, rows: Floats) -> Floats:
        return self.frame.hold(self.basis.combine(self.frame.embed(rows), self.weights))


def _require_vectors(count: int, model: Kernel) -> None:
    if count < _MIN_VECTORS:
        span = (model.m - 1) * model.tau + model.stride
        raise TooFewPoints(
            f"m={model.m}, tau={model.tau} and stride={model.stride} need {span + _MIN_VECTORS} "
            "points, and more if there are gaps"
        )


def _factorise(matrix: Floats, ridge: float) -> Floats:
    """The Cholesky factor of `matrix + ridge I`, with more ridge if rounding demands it."""
    diagonal = matrix.diagonal().copy()
    while True:
        np.fill_diagonal(matrix, diagonal + ridge)
        try:
            return cholesky(matrix.T, lower=True, check_finite=False)
        except LinAlgError:
            if not ridge < diagonal.sum():
                raise
            ridge = max(10 * ridge, _JITTER)


def _divide(factor: Floats, values: Floats, transpose: str = "N") -> Floats:
    return solve_triangular(factor, values, trans=transpose, lower=True, check_finite=False)
