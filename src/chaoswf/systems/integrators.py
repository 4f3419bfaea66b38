"""Fixed-step solvers for maps, flows and delay equations.

Each is plain Python that numba can also compile, so any function can be run by the same code. Each
fills `samples` (length, variables), and returns False if the state stops being finite. Only +, -,
* and / are used, without fast-math, so every machine rounds alike.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numba.extending import register_jitable

from chaoswf.arrays import Floats

Equations = Callable[..., Any]

# For each stage of the classical Runge-Kutta method: how far into the step it looks, its weight.
_NODES = (0.0, 0.5, 0.5, 1.0, 0.0)
_WEIGHTS = (1.0, 2.0, 2.0, 1.0)


@register_jitable
def iterate(
    advance: Equations, parameters: tuple, state: Floats, skip: int, stride: int, samples: Floats
) -> bool:
    """Apply a map `skip` times, and then `stride` times between samples."""
    argument = np.empty(len(state))
    for sample in range(len(samples)):
        for _ in range(stride if sample else skip):
            _copy(state, argument)
            following = advance(argument, *parameters)
            for i in range(len(state)):
                state[i] = following[i]
            if not _is_finite(state):
                return False
        _copy(state, samples[sample])
    return True


@register_jitable
def integrate_flow(
    rate: Equations,
    parameters: tuple,
    state: Floats,
    transient: float,
    dt: float,
    step: float,
    samples: Floats,
) -> bool:
    """Runge-Kutta of order four, in equal steps of at most `step` that end on every sample."""
    trial, total = np.empty(len(state)), np.empty(len(state))
    for sample in range(len(samples)):
        begin, span = (transient + (sample - 1) * dt, dt) if sample else (0.0, transient)
        steps = steps_in(span, step)
        h = span / steps
        for n in range(steps):
            _copy(state, trial)
            for stage in range(4):
                slope = rate(begin + (n + _NODES[stage]) * h, trial, *parameters)
                _take_stage(stage, slope, h, state, trial, total)
            if not _is_finite(state):
                return False
        _copy(state, samples[sample])
    return True


@register_jitable
def integrate_delay(
    rate: Equations,
    parameters: tuple,
    state: Floats,
    delay: float,
    transient: float,
    dt: float,
    step: float,
    samples: Floats,
) -> bool:
    """Runge-Kutta of order four, from a past that is constant at `state`.

    The step divides the delay, whatever `dt` is. The kinks that the constant past sends forward
    then fall on the ends of steps, where they cost no accuracy. Delayed values in mid-step, and
    the samples, come from the cubic through a step's ends and slopes, which is of order four too.
    """
    size, steps = len(state), steps_in(delay, step)
    h = delay / steps
    past = np.empty((2 * steps + 1, size))  # A ring of half steps; row 2n is the start of step n.
    for row in range(len(past)):
        _copy(state, past[row])
    ends = np.zeros((4, size))  # The value and slope at each end of the last step.
    trial, total, delayed = np.empty(size), np.empty(size), np.empty(size)
    sample, n = 0, 0
    while sample < len(samples):
        _copy(state, trial)
        for stage in range(4):
            _copy(past[(2 * n + 1 + (stage + 1) // 2) % len(past)], delayed)
            slope = rate((n + _NODES[stage]) * h, trial, delayed, *parameters)
            if stage == 0:  # This slope completes the cubic of the step before.
                _shift_ends(ends, state, slope, h)
                if n > 0:
                    _interpolate(ends, 0.5, past[(2 * n - 1) % len(past)])
                    _copy(state, past[2 * n % len(past)])
            _take_stage(stage, slope, h, state, trial, total)
        while n > 0 and sample < len(samples) and transient + sample * dt <= n * h:
            _interpolate(ends, (transient + sample * dt) / h - (n - 1), samples[sample])
            sample += 1
        if not _is_finite(state):
            return False
        n += 1
    return True


@register_jitable
def steps_in(span: float, step: float) -> int:
    """The fewest equal steps of at most `step` in `span`, forgiving the rounding of decimals."""
    return max(1, math.ceil(span / step * (1 - 1e-12)))


@register_jitable
def _take_stage(
    stage: int, slope: Any, h: float, state: Floats, trial: Floats, total: Floats
) -> None:
    """Add a stage's slope to the total and set the next trial point; the last stage moves on."""
    for i in range(len(state)):
        total[i] = total[i] + _WEIGHTS[stage] * slope[i] if stage else slope[i]
        trial[i] = state[i] + _NODES[stage + 1] * h * slope[i]
        if stage == 3:
            state[i] += h / 6 * total[i]


@register_jitable
def _shift_ends(ends: Floats, state: Floats, slope: Any, h: float) -> None:
    for i in range(len(state)):
        ends[0, i], ends[1, i] = ends[2, i], ends[3, i]
        ends[2, i], ends[3, i] = state[i], h * slope[i]


@register_jitable
def _interpolate(ends: Floats, s: float, target: Floats) -> None:
    """Hermite's cubic, at the fraction `s` of a step."""
    for i in range(len(target)):
        rise = ends[2, i] - ends[0, i]
        bend = (1 - s) * (ends[1, i] - rise) - s * (ends[3, i] - rise)
        target[i] = ends[0, i] + s * (rise + (1 - s) * bend)


@register_jitable
def _copy(source: Floats, target: Floats) -> None:
    for i in range(len(source)):  # A slice assignment takes seconds to compile.
        target[i] = source[i]


@register_jitable
def _is_finite(state: Floats) -> bool:
    total = 0.0
    for value in state:
        total += value
    return math.isfinite(total)
