"""Householder reflections and one-sided Jacobi rotations, on sixteen small matrices at once.

A matrix is an array (column, row, lane). Nothing here forms a Gram matrix: delay vectors of a
smooth flow have condition numbers near 1e10, and squaring that would leave no digits.
"""

from typing import Any

from chaoswf.arrays import Floats
from chaoswf.compiled import step
from chaoswf.lanes import LANES, bits, load, magnitude, spread, sqrt, store, where

# Convergence is quadratic, so a sweep that starts with cosines below this ends at rounding error.
_LAST_COSINE = 1e-6
_MAX_SWEEPS = 40


@step
def triangulate(
    a: Floats, vectors: int, length: int, apart: int, stride: int, steps: int, diagonal: Floats
) -> None:
    """Reflect so that vector j is zero past its element j, for the first `steps` vectors.

    Vectors start `apart` from one another and their elements lie `stride` apart, so that this
    serves for columns and for rows. Element j goes to `diagonal`; from there on the vector holds
    its reflection's normal, of squared length 2.
    """
    for j in range(steps):
        normal = j * (apart + stride)
        head = load(a, normal)
        norm = sqrt(_dot(a, normal, a, normal, length - j, stride))
        signed = where(head < 0, 0 - norm, norm)
        store(diagonal, j * LANES, 0 - signed)
        store(a, normal, head + signed)
        half_square = signed * (head + signed)
        scale = where(half_square > 0, 1 / sqrt(half_square), 0)
        for i in range(length - j):
            store(a, normal + i * stride, load(a, normal + i * stride) * scale)
        for later in range(1, vectors - j):
            reflect(a, normal, a, normal + later * apart, length - j, stride)


@step
def reflect(normals: Floats, normal: int, a: Floats, vector: int, length: int, stride: int) -> None:
    along = _dot(normals, normal, a, vector, length, stride)
    for i in range(length):
        at = i * stride
        store(a, vector + at, load(a, vector + at) - along * load(normals, normal + at))


@step
def _dot(a: Floats, first: int, b: Floats, second: int, length: int, stride: int) -> Any:
    # Two sums, so that each addition need not wait for the one before.
    even = odd = spread(0.0)
    for i in range(length >> 1):
        at = 2 * i * stride
        even += load(a, first + at) * load(b, second + at)
        odd += load(a, first + at + stride) * load(b, second + at + stride)
    if length & 1:
        at = (length - 1) * stride
        even += load(a, first + at) * load(b, second + at)
    return even + odd


@step
def orthogonalise(a: Floats, size: int, negligible: float, squares: Floats, angles: Floats) -> None:
    """Rotate pairs of the first `size` columns until their first `size` rows are orthogonal.

    One more row is carried along. `squares` gets the squared column norms: the singular values'
    squares. Columns with squares below `negligible` are rounding error and hold nothing up.
    """
    apart = a.shape[1] * LANES
    for c in range(size):
        store(squares, c * LANES, _dot(a, c * apart, a, c * apart, size, LANES))
    for _ in range(_MAX_SWEEPS):
        unsettled = 0
        # Pairs with one sum share no column, so their slow square roots can overlap. The order
        # is equivalent to the usual one, row by row.
        for total in range(1, 2 * size - 2):
            first, stop = max(0, total - size + 1), (total + 1) >> 1
            for i in range(first, stop):
                product = _dot(a, i * apart, a, (total - i) * apart, size, LANES)
                unsettled |= _find_angle(squares, i, total - i, product, negligible, angles)
            for i in range(first, stop):
                _rotate(a, size, i, total - i, angles, squares)
        if not unsettled:
            return


@step
def _find_angle(
    squares: Floats, i: int, j: int, product: Any, negligible: float, angles: Floats
) -> int:
    """Store the cosine and sine that make columns i and j orthogonal; flag lanes far from it."""
    first, second = load(squares, i * LANES), load(squares, j * LANES)
    difference, twice = first - second, 2 * product
    adjacent = magnitude(difference) + sqrt(difference * difference + twice * twice) + 1e-140
    scale = 1 / sqrt(adjacent * adjacent + twice * twice)
    # The longer column always ends up first, which speeds convergence.
    ordered = difference >= 0
    store(angles, 2 * i * LANES, where(ordered, adjacent, twice) * scale)
    store(angles, (2 * i + 1) * LANES, where(ordered, twice, adjacent) * scale)
    slanted = product * product > _LAST_COSINE**2 * first * second
    return bits(slanted & (min(first, second) > negligible))


@step
def _rotate(a: Floats, size: int, i: int, j: int, angles: Floats, squares: Floats) -> None:
    cosine, sine = load(angles, 2 * i * LANES), load(angles, (2 * i + 1) * LANES)
    left, right = i * a.shape[1] * LANES, j * a.shape[1] * LANES
    first = second = u = v = spread(0.0)
    for row in range(size + 1):
        # A row's squares are added one turn late, which leaves the carried row out.
        first, second = first + u * u, second + v * v
        x, y = load(a, left + row * LANES), load(a, right + row * LANES)
        u, v = cosine * x + sine * y, cosine * y - sine * x
        store(a, left + row * LANES, u)
        store(a, right + row * LANES, v)
    store(squares, i * LANES, first)
    store(squares, j * LANES, second)
