"""The one recursion behind the Kalman filter and the recursive estimators.

It is a square-root information filter. What is known of the state s is a triangular system
`R s = c`, kept as the rows `[R | c]`, and every update is a plane rotation of those rows. The
covariance `(R'R)⁻¹` therefore cannot lose its symmetry or turn negative, and a start from almost no
knowledge costs no accuracy. With instruments, a row is `[R | M | c]`: the instruments decide the
rotations, the regressors are carried along in M, and `M s = c` is the exact IV solution.
"""

import numpy as np

from chaoswf.arrays import Booleans, Floats, Integers
from chaoswf.compiled import kernel

# Of each state at the start, for regressors of unit size and as a multiple of the noise variance.
PRIOR_VARIANCE = 1e10


@kernel(inline="always")
def _rotate(rows: Floats, i: int, spare: int, pivot: float, other: float) -> float:
    """Turn rows `i` and `spare` so that (pivot, other) becomes (length, 0). Returns the length."""
    length = np.sqrt(pivot * pivot + other * other)
    cosine, sine = pivot / length, other / length
    for j in range(np.uint64(min(i, spare)), np.uint64(rows.shape[1])):
        kept, moved = rows[i, j], rows[spare, j]
        rows[i, j] = cosine * kept + sine * moved
        rows[spare, j] = cosine * moved - sine * kept
    return length


@kernel(inline="always")
def _absorb(rows: Floats) -> float:
    """Merge the equation in the last row. Returns its innovation's deviation over the noise's."""
    spare = len(rows) - 1
    growth = 1.0
    for i in range(spare):
        pivot, other = rows[i, i], rows[spare, i]
        if other != 0:
            growth *= _rotate(rows, i, spare, pivot, other) / pivot
    return growth


@kernel(inline="always")
def _add_noise(rows: Floats, state: int, precision: float) -> float:
    """Add a random step w to one state, and eliminate w, bottom up to keep the triangle.

    Leaves `weight w = row · s - c` in the last row, for the smoother, and returns the weight.
    """
    spare = len(rows) - 1
    for j in range(rows.shape[1]):
        rows[spare, j] = 0.0
    weight = precision
    for i in range(state, -1, -1):
        weight = _rotate(rows, spare, i, weight, rows[i, state])
    return weight


@kernel(inline="always")
def _add_slopes(rows: Floats, levels: Integers, memory: Floats) -> None:
    """`level = memory level + slope` for parameters with a slope, which is their next state."""
    for k in range(len(levels)):
        if memory[k] > 0:
            level = levels[k]
            for i in range(level + 1):
                rows[i, level] /= memory[k]
                rows[i, level + 1] -= rows[i, level]


@kernel(inline="always")
def _back_substitute(rows: Floats, reciprocals: Floats, state: Floats) -> None:
    size = len(state)
    for i in range(size - 1, -1, -1):
        value = rows[i, rows.shape[1] - 1]
        for j in range(np.uint64(i + 1), np.uint64(size)):
            value -= rows[i, j] * state[j]
        state[i] = value * reciprocals[i]


@kernel(inline="always")
def _variance(rows: Floats, reciprocals: Floats, state: int, work: Floats) -> float:
    """A diagonal element of `(R'R)⁻¹`: the squared length of that row of R's inverse."""
    work[state] = reciprocals[state]
    total = work[state] ** 2
    for j in range(state + 1, len(work)):
        value = 0.0
        for i in range(np.uint64(state), np.uint64(j)):
            value -= work[i] * rows[i, j]
        work[j] = value * reciprocals[j]
        total += work[j] ** 2
    return total


@kernel
def _solve_instrumented(rows: Floats, square: Floats, work: Floats, state: Floats) -> None:
    """Solve `M s = c` by making it triangular in `square`."""
    size = len(state)
    square.fill(0.0)
    for i in range(size):
        square[i, i] = 1 / PRIOR_VARIANCE**2
    for i in range(size):
        for j in range(size + 1):
            square[size, j] = rows[i, size + j]
        _absorb(square)
    for i in range(size):
        work[i] = 1 / square[i, i]
    _back_substitute(square, work, state)


@kernel
def _anchor(rows: Floats, state: int, value: float) -> None:
    """Merge the weak equation `s[state] = value`."""
    size = len(rows) - 1
    for j in range(rows.shape[1]):
        rows[size, j] = 0.0
    for j in range(state, rows.shape[1] - 1, size):
        rows[size, j] = PRIOR_VARIANCE**-0.5
    rows[size, rows.shape[1] - 1] = PRIOR_VARIANCE**-0.5 * value
    _absorb(rows)


@kernel
def run(
    equations: Floats,
    known: Booleans,
    levels: Integers,
    memory: Floats,
    nvr: Floats,
    forgetting: float,
    estimates: Floats,
    variances: Floats,
    steps: Floats,
    innovations: Floats,
    rows: Floats,
) -> None:
    """Filter `equations`, whose rows are `[regressors | y]` or `[instruments | regressors | y]`.

    Parameter k is state `levels[k]`; if `memory[k] > 0` the next state is its slope. Fills
    `innovations` with each one over its relative deviation, and that deviation. `estimates`,
    `variances` and the smoother's `steps` are filled unless they are empty. `rows` starts as zeros.
    """
    count, size, last = len(levels), len(rows) - 1, rows.shape[1] - 1
    instrumented = last > size
    state, work, reciprocals = np.zeros(size), np.zeros(size), np.zeros(size)
    square = np.zeros((size + 1, size + 1))
    precision, fade = 1 / np.sqrt(nvr), np.sqrt(forgetting)
    for i in range(size):
        _anchor(rows, i, 0.0)

    for t in range(len(equations)):
        if t > 0:
            _add_slopes(rows, levels, memory)
            for k in range(count):
                if nvr[k] > 0:
                    weight = _add_noise(rows, levels[k] + (memory[k] > 0), precision[k])
                    if len(steps):
                        for j in range(size + 1):
                            steps[t, k, j] = rows[size, j] / weight
                        steps[t, k, size + 1] = 1 / weight**2

        if known[t]:
            if forgetting < 1:
                for i in range(size):
                    for j in range(last + 1):
                        rows[i, j] *= fade
            for j in range(last):
                rows[size, j] = 0.0
            for k in range(count):
                rows[size, levels[k]] = equations[t, k]
                if instrumented:
                    rows[size, size + k] = equations[t, count + k]
            rows[size, last] = equations[t, equations.shape[1] - 1]
            innovations[t, 1] = _absorb(rows)
            innovations[t, 0] = rows[size, last]
            if instrumented:
                for k in range(count):
                    innovations[t, 0] -= rows[size, size + k] * state[k]

        if len(estimates):
            for i in range(size):
                reciprocals[i] = 1 / rows[i, i]
            if instrumented:
                _solve_instrumented(rows, square, work, state)
            else:
                _back_substitute(rows, reciprocals, state)
            for k in range(count):
                estimates[t, k] = state[levels[k]]
                variances[t, k] = _variance(rows, reciprocals, levels[k], work)
            # Forgetting without new information would let a variance grow for ever. Holding the
            # parameter weakly where it stands bounds the variance and moves no estimate.
            for k in range(count):
                if forgetting < 1 and variances[t, k] > PRIOR_VARIANCE:
                    _anchor(rows, levels[k], estimates[t, k])
