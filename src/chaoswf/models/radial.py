"""Radial basis functions."""

from collections.abc import Callable

import numpy as np

from chaoswf.arrays import Floats

# Each takes squared distances and overwrites them: these matrices are most of a fit's memory.


def _gaussian(squares: Floats) -> Floats:
    """`exp(-r^2 / 2)`, held above the subnormal numbers, which are slow."""
    squares *= -0.5
    return np.exp(np.maximum(squares, -100, out=squares), out=squares)


def _cauchy(squares: Floats) -> Floats:
    """`1 / (1 + r^2 / 2)`."""
    squares += 2
    return np.divide(2, squares, out=squares)


def _matern(squares: Floats) -> Floats:
    """`(1 + s + s^2 / 3) exp(-s)` with `s = sqrt(5) r`."""
    minus_s = np.sqrt(np.abs(squares, out=squares))
    minus_s *= -np.sqrt(5)
    squares *= 5 / 3
    squares -= minus_s
    squares += 1
    squares *= np.exp(minus_s, out=minus_s)
    return squares


SHAPES: dict[str, Callable[[Floats], Floats]] = {
    "gaussian": _gaussian,
    "cauchy": _cauchy,
    "matern": _matern,
}
_ENTRIES_IN_CACHE = 32_768


class Basis:
    """One radial function around each centre."""

    def __init__(self, centres: Floats, shape: str) -> None:
        self.centres, self.shape = centres, shape
        self._shape = SHAPES[shape]
        # With these two extra coordinates, one matrix product gives the squared distances.
        self._extended = np.vstack([-2 * centres.T, np.ones(len(centres)), _squares(centres)])

    def __call__(self, vectors: Floats) -> Floats:
        """The value of every function (columns) at every vector (rows)."""
        return self._shaped(_extend(vectors) @ self._extended)

    def combine(self, vectors: Floats, weights: Floats) -> Floats:
        """`self(vectors) @ weights`, with each row rounded as it would be alone.

        Large weights and then chaos magnify rounding, and a forecast should not depend on which
        other origins were asked for.
        """
        values = self._shaped((_extend(vectors)[:, None, :] @ self._extended)[:, 0])
        return (values[:, None, :] @ weights)[:, 0]

    def _shaped(self, values: Floats) -> Floats:
        rows = max(1, _ENTRIES_IN_CACHE // values.shape[1])
        for start in range(0, len(values), rows):
            self._shape(values[start : start + rows])
        return values


def _extend(vectors: Floats) -> Floats:
    extended = np.ones((len(vectors), vectors.shape[1] + 2))
    extended[:, :-2] = vectors
    extended[:, -2] = _squares(extended[:, :-2])
    return extended


def _squares(vectors: Floats) -> Floats:
    return np.einsum("ij,ij->i", vectors, vectors)
