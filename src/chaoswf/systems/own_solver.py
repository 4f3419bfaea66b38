"""Putting a user's function into a solver, and finding a step short enough for it."""

import inspect
import warnings
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

import numba
import numpy as np

from chaoswf.systems.catalogue import System
from chaoswf.systems.integrators import Equations, integrate_delay, integrate_flow, iterate
from chaoswf.systems.solving import solve

_METHODS = {"map": iterate, "flow": integrate_flow, "delay": integrate_delay}
_PILOT_SAMPLES = 500
_MAX_HALVINGS = 12
# A fifth difference is about h^5 times the fifth derivative, as the error of one step is.
_MAX_FIFTH_DIFFERENCE = 1e-6


def own_solver(function: Equations, system: System, scalar: bool) -> Equations:
    """The solver for this function: compiled if numba can, and otherwise the same in Python."""
    compiled = _compiled_solver(function, system.kind, scalar)
    interpreted = partial(_interpreted, function, system, scalar)
    return compiled if compiled and _agree(compiled, interpreted, system) else interpreted


def with_short_step(system: System, solver: Equations) -> System:
    """Halve the step until a pilot run is smooth from one step to the next."""
    start = np.mean(system.starts, axis=1)
    for halvings in range(_MAX_HALVINGS + 1):
        step = system.dt / 2**halvings
        pilot = replace(system, dt=step, step=step, transient=min(system.transient, system.delay))
        states = solve(pilot, solver, start, _PILOT_SAMPLES * 2**halvings)
        if states is not None and _is_smooth(states):
            return replace(system, step=step)
    fault = "escapes to infinity from start" if states is None else "is too stiff or too rough"
    raise ValueError(f"{system.name} {fault}, even with a step of {step:.3g}")


def _is_smooth(states: np.ndarray) -> bool:
    # A quantile, because the kinks of a piecewise equation would never pass.
    roughness = np.quantile(np.abs(np.diff(states, 5, axis=0)), 0.99, axis=0)
    rounding = 1e3 * np.spacing(np.abs(states).max(axis=0))
    return bool((roughness <= _MAX_FIFTH_DIFFERENCE * np.ptp(states, axis=0) + rounding).all())


def _compiled_solver(function: Equations, kind: str, scalar: bool) -> Equations | None:
    function = getattr(function, "py_func", function)
    if not inspect.isfunction(function) or function.__code__.co_kwonlyargcount:
        return None
    # numba freezes the globals and closure that it sees, so they are part of what is remembered.
    seen = inspect.getclosurevars(function)
    values = (*seen.nonlocals.values(), *seen.globals.values())
    frozen = tuple(v.tobytes() if isinstance(v, np.ndarray) else repr(v) for v in values)
    return _compile(function, kind, scalar, frozen)


@lru_cache(maxsize=16)
def _compile(function: Equations, kind: str, scalar: bool, frozen: tuple) -> Equations:
    jit = numba.njit(error_model="numpy", boundscheck=True)
    equations = jit(_on_arrays(jit(function), kind)) if scalar else jit(function)
    method = _METHODS[kind]
    return jit(lambda *arguments: method(equations, *arguments))


def _agree(compiled: Equations, interpreted: Equations, system: System) -> bool:
    """Whether numba can take a step, and takes Python's: to numba, `2 ** -1` is 0."""
    one_step = replace(system, transient=0, dt=system.step)
    start = np.mean(system.starts, axis=1)
    try:
        with warnings.catch_warnings(action="ignore"):
            found = solve(one_step, compiled, start, 2)
    except Exception:  # It compiles on the first call, and has many kinds of error.
        return False
    expected = solve(one_step, interpreted, start, 2)
    if found is None or expected is None:
        return found is expected
    return np.allclose(found, expected, rtol=1e-10, atol=0)


def _interpreted(
    function: Equations, system: System, scalar: bool, parameters: tuple, *arguments: Any
) -> bool:
    bound = partial(function, **dict(zip(system.parameters, parameters, strict=True)))
    equations = _on_arrays(bound, system.kind) if scalar else bound
    try:
        with np.errstate(all="ignore"):
            return _METHODS[system.kind](equations, (), *arguments)
    except (ArithmeticError, ValueError):  # Where compiled code would give infinity or NaN.
        return False


def _on_arrays(function: Equations, kind: str) -> Callable[..., tuple]:
    """Adapt a function of a lone number to the solvers, whose states are arrays."""
    if kind == "map":
        return lambda state, *rest: (function(state[0], *rest),)
    if kind == "flow":
        return lambda t, state, *rest: (function(t, state[0], *rest),)
    return lambda t, state, delayed, *rest: (function(t, state[0], delayed[0], *rest),)
