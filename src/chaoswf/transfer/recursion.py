"""The one recursion behind the Kalman filter and the recursive estimators.

It is a factored information filter. What is known of the state s is a set of independent equations
`U s = c`, with U unit triangular, each with its own variance: the covariance is `U⁻¹ V U⁻ᵀ`. Every
update is a plane rotation of two equations, in Gentleman's form without square roots. Variances
are only added and multiplied, so none can turn negative, and a start from almost no knowledge
costs no accuracy.

`rows` holds `[U | c]`, and below it one spare equation. With instruments a row is `[U | M | c]`:
the instruments decide the rotations, the regressors ride along in M, and `M s = c` is the exact IV
solution. Indices are unsigned, which spares numba a test for negative ones.
"""

from typing import Any, NamedTuple

from numba import uint64

from chaoswf.arrays import Booleans, Floats, Integers
from chaoswf.compiled import bare_kernel, step


class Dynamics(NamedTuple):
    """Parameter k is the state `levels[k]`; if `memory[k] > 0`, the next state is its slope."""

    levels: Integers
    memory: Floats
    nvr: Floats
    priors: Floats  # Each state's variance at the start, which is also its bound.
    forgetting: float


class Knowledge(NamedTuple):
    rows: Floats
    variances: Floats


class Trace(NamedTuple):
    """What the filter records, by time. Empty `estimates` or `steps` are left out."""

    innovations: Floats
    spreads: Floats  # The innovations' variances.
    estimates: Floats
    variances: Floats
    steps: Floats


@step
def _rotate(known: Knowledge, kept: Any, other: Any, x: float, first: Any) -> None:
    """Remove from one equation an unknown that it has x times, and the kept equation once."""
    rows, variances = known
    of_kept, of_other = variances[kept], variances[other]
    total = of_other + x * x * of_kept
    reciprocal = 1 / total
    own, gain = of_other * reciprocal, x * of_kept * reciprocal
    variances[kept], variances[other] = of_kept * own, total
    for j in range(uint64(first), uint64(rows.shape[1])):
        old, new = rows[kept, j], rows[other, j]
        rows[kept, j] = own * old + gain * new
        rows[other, j] = new - x * old


@step
def _clear_spare(known: Knowledge, variance: float) -> Any:
    spare = uint64(len(known.rows) - 1)
    for j in range(uint64(known.rows.shape[1])):
        known.rows[spare, j] = 0.0
    known.variances[spare] = variance
    return spare


@step
def _absorb(known: Knowledge) -> None:
    """Merge the spare equation. What is left of it is its innovation, with that one's variance."""
    spare = uint64(len(known.rows) - 1)
    for i in range(spare):
        _rotate(known, i, spare, known.rows[spare, i], i + uint64(1))


@step
def _anchor(known: Knowledge, state: int, value: float, variance: float) -> None:
    """Merge the equation `s[state] = value`."""
    spare, last = _clear_spare(known, variance), known.rows.shape[1] - 1
    for j in range(state, last, len(known.rows) - 1):
        known.rows[spare, j] = 1.0
    known.rows[spare, last] = value
    _absorb(known)


@step
def _advance(known: Knowledge, model: Dynamics, steps: Floats, t: Any) -> None:
    """Move the state on by one time."""
    rows, variances = known
    for k in range(uint64(len(model.levels))):
        level, memory = uint64(model.levels[k]), model.memory[k]
        if memory > 0:  # Write the old level as (new level - slope) / memory.
            for i in range(level + uint64(1)):
                rows[i, level] /= memory
                rows[i, level + uint64(1)] -= rows[i, level]
            for j in range(level, uint64(rows.shape[1])):
                rows[level, j] *= memory
            variances[level] *= memory * memory
        if model.nvr[k] > 0:  # Eliminate the random step, bottom up to keep the triangle.
            state, spare = level + uint64(memory > 0), _clear_spare(known, model.nvr[k])
            for above in range(state + uint64(1)):
                i = state - above
                _rotate(known, spare, i, rows[i, state], i)
            if len(steps):
                for j in range(spare + uint64(1)):
                    steps[t, k, j] = rows[spare, j]
                steps[t, k, spare + uint64(1)] = variances[spare]


@step
def _back_substitute(rows: Floats, state: Floats) -> None:
    size, last = uint64(len(state)), uint64(rows.shape[1] - 1)
    for above in range(size):
        i = size - uint64(1) - above
        value = rows[i, last]
        for before in range(above):  # The newest unknown comes last, as it is ready last.
            j = size - uint64(1) - before
            value -= rows[i, j] * state[j]
        state[i] = value


@step
def _solve_instrumented(rows: Floats, square: Knowledge, priors: Floats, state: Floats) -> None:
    """Solve `M s = c`, by making it triangular in `square`."""
    size = len(state)
    for i in range(size):
        square.variances[i] = 1e30 * priors[i]
        for j in range(size + 1):
            square.rows[i, j] = i == j
    for i in range(size):
        square.variances[size] = priors[i]
        for j in range(size + 1):
            square.rows[size, j] = rows[i, size + j]
        _absorb(square)
    _back_substitute(square.rows, state)


@step
def _variance(known: Knowledge, state: Any, inverse: Floats) -> float:
    """A diagonal element of the covariance, from that row of U's inverse."""
    total = known.variances[state]
    for j in range(state + uint64(1), uint64(len(inverse))):
        value = -known.rows[state, j]
        for i in range(state + uint64(1), j):
            value -= inverse[i] * known.rows[i, j]
        inverse[j] = value
        total += value * value * known.variances[j]
    return total


@bare_kernel
def run(
    y: Floats,
    regressors: Floats,
    instruments: Floats,
    usable: Booleans,
    model: Dynamics,
    known: Knowledge,
    trace: Trace,
    square: Knowledge,
    work: Floats,
) -> None:
    """Filter `y[t] = regressors[t] · theta[t] + noise`, whose noise has variance 1."""
    count, size = uint64(len(model.levels)), uint64(len(model.priors))
    last = uint64(known.rows.shape[1] - 1)
    state, inverse = work[0], work[1]
    for t in range(uint64(len(y))):
        if t > 0:
            _advance(known, model, trace.steps, t)

        if usable[t]:
            if model.forgetting < 1:
                for i in range(size):
                    known.variances[i] /= model.forgetting
            _clear_spare(known, 1.0)
            known.rows[size, last] = y[t]
            for k in range(count):
                known.rows[size, uint64(model.levels[k])] = instruments[t, k]
                if last > size:
                    known.rows[size, size + k] = regressors[t, k]
            _absorb(known)
            trace.innovations[t], trace.spreads[t] = known.rows[size, last], known.variances[size]
            for j in range(size, last):
                trace.innovations[t] -= known.rows[size, j] * state[j - size]

        if len(trace.estimates):
            if last > size:
                _solve_instrumented(known.rows, square, model.priors, state)
            else:
                _back_substitute(known.rows, state)
            for k in range(count):
                trace.estimates[t, k] = state[uint64(model.levels[k])]
                trace.variances[t, k] = _variance(known, uint64(model.levels[k]), inverse)
            # Forgetting without new information would let a variance grow for ever. Holding the
            # parameter weakly where it stands bounds the variance, and moves no estimate.
            if model.forgetting < 1:
                for i in range(len(state)):
                    if trace.variances[t, i] > model.priors[i]:
                        _anchor(known, i, state[i], model.priors[i])
