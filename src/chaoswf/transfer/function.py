"""A transfer function and what follows from its coefficients."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from chaoswf.arrays import Floats
from chaoswf.series.checks import as_series, whole_number
from chaoswf.transfer.filters import divide, impulse, is_stable, multiply


class StateSpace(NamedTuple):
    """`s[t+1] = transition s[t] + input u[t]` and `x[t] = output s[t] + feedthrough u[t]`."""

    transition: Floats
    input: Floats
    output: Floats
    feedthrough: Floats


class TransferFunction:
    """`x[t] = B/A u[t - delay]`, with `A = 1 + a1 z⁻¹ + ...` and `B = b0 + b1 z⁻¹ + ...`."""

    def __init__(self, a: ArrayLike, b: ArrayLike, delay: int = 0) -> None:
        self.a = _complete(a, "a")
        self.b = _complete(b, "b")
        self.delay = whole_number(delay, "delay", minimum=0)
        if self.a[0] != 1:
            raise ValueError(f"a must start with 1, not {self.a[0]:g}")

    def __repr__(self) -> str:
        return f"TransferFunction(a={self.a.tolist()}, b={self.b.tolist()}, delay={self.delay})"

    @property
    def na(self) -> int:
        return len(self.a) - 1

    @property
    def nb(self) -> int:
        return len(self.b)

    @property
    def poles(self) -> NDArray[np.complex128]:
        """The roots of A, slowest first."""
        roots = np.roots(self.a).astype(complex)
        return roots[np.argsort(-np.abs(roots), kind="stable")]

    @property
    def stable(self) -> bool:
        return is_stable(self.a)

    @property
    def gain(self) -> float:
        """`B(1)/A(1)`: the lasting response to a unit step. Infinite if it is unstable."""
        return float(self.b.sum() / self.a.sum()) if self.stable else np.inf

    @property
    def time_constants(self) -> Floats:
        """`-1 / ln|pole|`, in samples: how long each mode takes to fall by a factor e.

        Infinite for a mode that never dies away.
        """
        with np.errstate(divide="ignore"):
            return 1 / np.abs(np.minimum(np.log(np.abs(self.poles)), 0))

    def response(self, u: ArrayLike) -> Floats:
        """`B/A u[t - delay]`, starting from rest."""
        x = divide(multiply(_complete(u, "u"), self.b, self.delay), self.a)
        if not np.isfinite(x).all():
            raise ValueError("the response overflows: the transfer function is unstable")
        return x

    def impulse_response(self, length: int) -> Floats:
        return self.response(impulse(whole_number(length, "length")))

    def state_space(self) -> StateSpace:
        """The observer canonical form, with the delay as further states."""
        order = max(self.na, self.delay + self.nb - 1, 1)
        a = np.pad(self.a, (0, order - self.na))
        b = np.pad(self.b, (self.delay, order + 1 - self.delay - self.nb))
        transition = np.eye(order, k=1)
        transition[:, 0] = -a[1:]
        drive = b[1:] - a[1:] * b[0]
        return StateSpace(transition, drive[:, None], np.eye(1, order), b[:1, None])


def _complete(values: ArrayLike, name: str) -> Floats:
    series = as_series(values, name)
    if np.isnan(series).any():
        raise ValueError(f"{name} has a gap at position {np.isnan(series).argmax()}")
    return series
