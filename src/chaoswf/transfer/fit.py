"""A transfer function fitted to data, with its status, criteria and uncertainty."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from chaoswf.arrays import Floats
from chaoswf.series.checks import as_series
from chaoswf.transfer import equations
from chaoswf.transfer.criteria import Criteria
from chaoswf.transfer.equations import Equations, polynomials
from chaoswf.transfer.filters import is_stable
from chaoswf.transfer.function import TransferFunction
from chaoswf.transfer.methods import METHODS
from chaoswf.transfer.options import RECURSIVE
from chaoswf.transfer.rainfall import Stage
from chaoswf.transfer.record import Record, Structure
from chaoswf.transfer.redundancy import has_idle_pair
from chaoswf.transfer.regression import Pass, Regression, Walks
from chaoswf.transfer.simulation import Simulator
from chaoswf.transfer.uncertainty import Noise, inverse
from chaoswf.transfer.wording import STATUSES

if TYPE_CHECKING:
    import xarray as xr


class Fit(TransferFunction):
    """`y[t] = offset + B/A u[t - delay] + noise`. With a `rainfall` stage, u is its output.

    Trust a fit only if it is `converged`; `status` says what went wrong otherwise.
    """

    def __init__(
        self,
        record: Record,
        structure: Structure,
        method: str = "sriv",
        forgetting: float = 1.0,
        rainfall: Stage | None = None,
    ) -> None:
        self.structure, self.method = structure, method
        self.forgetting, self.rainfall = forgetting, rainfall
        self.record, self._method = record, METHODS[RECURSIVE.get(method, method)]
        self._en_bloc, self.iterations, settled = self._method.solve(record, structure)
        system, size = self._equations(), structure.size
        self._p, self.condition = inverse(system.instruments @ system.instruments.T, record.count)
        self._theta = self._en_bloc[:size]
        if method in RECURSIVE:
            self._theta = self._recursion(system).filtered.estimates[-1, :size].copy()
        a, b = polynomials(self._theta * record.units(structure), structure)
        super().__init__(a, b, structure.delay)

        self.status = self._status(settled, system)
        criteria = Criteria()
        if self.stable:
            theta, errors = self._simulation()
            minimal = self.converged and self._method is METHODS["sriv"] and forgetting == 1
            slopes = system.instruments if minimal else None
            criteria = Criteria.of(record, self._theta, np.diag(self._p)[:size], errors, slopes)
            if self.converged and has_idle_pair(record, structure, theta, errors):
                self.status = "over-parameterised"
        self.variance, self.r2, self.evn, self.yic, self.aic, self.bic = criteria

    def __repr__(self) -> str:
        stage = f", after {self.rainfall}" if self.rainfall else ""
        return (
            f"Fit(a={np.round(self.a, 4).tolist()}, b=[{', '.join(f'{b:.4g}' for b in self.b)}], "
            f"delay={self.delay}, r2={self.r2:.4f}, {self.method} {self.status}{stage})"
        )

    @property
    def converged(self) -> bool:
        return self.status == "converged"

    @property
    def usable(self) -> bool:
        """Whether it can forecast, which a needless pole and zero do not prevent."""
        return self.status in ("converged", "over-parameterised")

    @property
    def offset(self) -> float:
        """The steady output under no input."""
        if not self.stable:
            return np.inf
        return self.simulator.level - self.gain * self.record.bridge.mean

    @property
    def parameters(self) -> Floats:
        """a1, a2, ..., b0, b1, ..., as `structure.names` lists them."""
        return np.concatenate((self.a[1:], self.b))

    @cached_property
    def covariance(self) -> Floats:
        """Of the `parameters`, fitted en bloc. Infinite if the fit is singular."""
        size, units = self.structure.size, self.record.units(self.structure)
        if self.status == "singular":
            return np.full((size, size), np.inf)
        system = self._equations()
        a, _ = polynomials(self._en_bloc, self.structure)
        if is_stable(a):
            _, errors = equations.simulation_errors(self.record, self.structure, self._en_bloc)
            noise = Noise.of(errors, self.record.scored[self.record.start :])
        else:  # There is no simulation to take the noise from.
            a, noise = np.ones(1), Noise.of(system.errors, system.used)
        scaled = self._method.covariance(system, self._p, a, noise)
        return scaled[:size, :size] * np.outer(units, units)

    @property
    def standard_errors(self) -> Floats:
        """Of the `parameters`."""
        if self.forgetting < 1:
            return self.path["standard_error"].values[-1]
        return np.sqrt(np.diag(self.covariance))

    @property
    def residuals(self) -> Floats:
        """y minus the simulated output, with the initial state fitted; NaN where not scored."""
        record, (_, errors) = self.record, self._simulation()
        return np.where(record.scored, np.pad(errors, (record.start, 0)) * record.y_scale, np.nan)

    def simulate(
        self, u: ArrayLike, *, temperature: ArrayLike | None = None, y: ArrayLike | None = None
    ) -> Floats:
        """The output that this input gives, from the steady state at the mean fitted input.

        A missing input is replaced by its expected value. `temperature` or `y` is needed if the
        rainfall stage uses it.
        """
        effective = self.simulator.effective(as_series(u, "u"), temperature, y)
        return self.simulator.from_steady_state(effective)

    @cached_property
    def simulator(self) -> Simulator:
        record = self.record
        terms = self._simulation()[0][self.structure.size :] * record.y_scale
        return Simulator(
            self.a,
            self.b,
            self.delay,
            self.rainfall,
            record.bridge,
            level=record.y_mean + float(terms[0]),
            start=record.start,
            initial=terms[1:],
        )

    @cached_property
    def path(self) -> "xr.Dataset":
        """A recursive method's `estimate` and `standard_error`, by time and parameter."""
        from chaoswf.transfer.tracking import labelled_paths

        if self.method not in RECURSIVE:
            raise ValueError(f"{self.method} has no path; these do: {', '.join(RECURSIVE)}")
        system, size = self._equations(), self.structure.size
        result = self._recursion(system)
        estimates, variances = (part[:, :size] for part in result.filtered)
        if self.status == "singular":
            variances = np.full_like(variances, np.inf)
        else:
            # P gives the variances' course in time, and the en bloc covariance their size.
            variances = variances * np.diag(self.covariance) / np.diag(self._p)[:size]
            if self.forgetting < 1:
                variances *= result.variance / self._recursion(system, forget=False).variance
        return labelled_paths(
            self.structure.names,
            self.record.start,
            estimate=estimates * self.record.units(self.structure),
            standard_error=np.sqrt(variances),
        )

    def track(self, **settings: Any) -> "xr.Dataset":
        """Let a and b drift, by Kalman filter and smoother. The settings are those of `cw.track`.

        After least squares the regression is the equation-error one, with its bias. Otherwise it
        is the simulated output, linearised about this fit, and whitened by an AR model of the
        noise: correlated noise would pass for drift.
        """
        from chaoswf.transfer.tracking import track_equations

        record, structure = self.record, self.structure
        if self._method.equations is equations.least_squares:
            theta, system, whitener = self._en_bloc, self._equations(), np.ones(1)
        else:
            theta, _ = self._simulation()
            system = equations.refined(record, structure, theta)
            whitener = Noise.of(system.errors, system.used).c
        y, regressors = _regression(system.instruments, system, theta, structure.size)
        table = np.column_stack([regressors / np.append(record.units(structure), 1), y])
        white = np.apply_along_axis(np.convolve, 0, table * record.y_scale, whitener, "valid")
        start = len(record.y) - len(white)
        return track_equations(white[:, -1], white[:, :-1], structure.names, start, **settings)

    def _equations(self) -> Equations:
        return self._method.equations(self.record, self.structure, self._en_bloc)

    def _recursion(self, system: Equations, forget: bool = True) -> Pass:
        """Solve the final equations again, one time after another."""
        size = self.structure.size
        y, regressors = _regression(system.regressors, system, self._en_bloc, size)
        own = system.instruments is system.regressors
        regression = Regression(y, regressors, None if own else system.instruments[: size + 1].T)
        return regression.filter(Walks.constant(size + 1), self.forgetting if forget else 1.0)

    def _status(self, settled: bool, system: Equations) -> str:
        if self.condition == np.inf or not system.determined():
            return "singular"
        if not self.stable:
            return "unstable"
        return "converged" if settled else "not converged"

    def _simulation(self) -> tuple[Floats, Floats]:
        if not self.stable:
            raise ValueError(f"the fit is unstable: {STATUSES['unstable']}")
        return equations.simulation_errors(self.record, self.structure, self._theta)


def _regression(
    columns: Floats, system: Equations, theta: Floats, size: int
) -> tuple[Floats, Floats]:
    """Targets and regressors for a, b and the constant; the initial transient stays as fitted."""
    regressors = columns[: size + 1].T
    return np.where(system.used, system.errors + regressors @ theta[: size + 1], np.nan), regressors
