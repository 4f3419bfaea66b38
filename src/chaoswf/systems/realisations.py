"""Seeded trajectories of a system, and noisy observations of them."""

from typing import Any

import numpy as np

from chaoswf.arrays import Floats
from chaoswf.series.checks import whole_number
from chaoswf.series.limits import MAX_POINTS
from chaoswf.series.settings import bounded_count
from chaoswf.systems.catalogue import System, number, resolve
from chaoswf.systems.equations import SOLVERS
from chaoswf.systems.integrators import Equations
from chaoswf.systems.own import describe
from chaoswf.systems.own_solver import own_solver, with_short_step
from chaoswf.systems.solving import solve
from chaoswf.systems.sources import load_function, source_file

_MAX_STARTS = 100
_STATE_STREAM, _NOISE_STREAM = range(2)


def simulate(
    system: str | Equations,
    length: int,
    *,
    seed: int = 0,
    noise: float = 0.0,
    realisation: int = 0,
    dt: float | None = None,
    **settings: Any,
) -> Floats:
    """`length` observations of a system's first variable, `dt` apart and past the transient.

    `system` is henon, logistic, lorenz, rossler, mackey_glass, sine or white_noise, and further
    keywords are its parameters. It may also be a function, or "file.py:function", with the
    keywords `kind` ("map", "flow" or "delay") and `start`.

    `noise` is the standard deviation of Gaussian observation noise, as a fraction of the clean
    series'. Each `realisation` of a `seed` has its own random start and its own noise.
    """
    if number(noise, "noise") < 0:
        raise ValueError(f"noise must be at least 0, not {noise}")
    states = trajectory(system, length, seed=seed, realisation=realisation, dt=dt, **settings)
    clean = np.ascontiguousarray(states[:, 0])
    return add_noise(clean, noise, seed=seed, realisation=realisation)


def trajectory(
    system: str | Equations,
    length: int,
    *,
    seed: int = 0,
    realisation: int = 0,
    dt: float | None = None,
    **settings: Any,
) -> Floats:
    """The clean states (length, variables) of one realisation. `simulate` observes column 0."""
    length = bounded_count(length, "length", 1, MAX_POINTS)
    random = _generator(seed, realisation, _STATE_STREAM)
    if isinstance(system, str) and source_file(system):
        system = load_function(system)
    if callable(system):
        return _from_random_start(*_prepare_own(system, dt, settings), length, random)
    resolved = resolve(system, dt, **settings)
    if resolved.kind == "signal":
        return _signal(resolved, length, random)[:, None]
    return _from_random_start(resolved, SOLVERS[resolved.name], length, random)


def unit_noise(length: int, *, seed: int, realisation: int) -> Floats:
    """The one standard normal draw that every noise level of a realisation scales."""
    return _generator(seed, realisation, _NOISE_STREAM).standard_normal(length)


def add_noise(clean: Floats, level: float, *, seed: int, realisation: int) -> Floats:
    """`clean` plus the realisation's unit noise, times `level` standard deviations of `clean`."""
    if level == 0:
        return clean
    noise = unit_noise(len(clean), seed=seed, realisation=realisation)
    return clean + level * np.nanstd(clean) * noise


def _generator(seed: int, realisation: int, stream: int) -> np.random.Generator:
    key = (whole_number(realisation, "realisation", 0), stream)
    sequence = np.random.SeedSequence(whole_number(seed, "seed", 0), spawn_key=key)
    return np.random.Generator(np.random.PCG64(sequence))


def _prepare_own(
    function: Equations, dt: float | None, settings: dict[str, Any]
) -> tuple[System, Equations]:
    system, scalar = describe(function, dt, settings)
    solver = own_solver(function, system, scalar)
    if system.kind != "map" and "step" not in settings:
        system = with_short_step(system, solver)
    return system, solver


def _signal(system: System, length: int, random: np.random.Generator) -> Floats:
    if system.name == "white_noise":
        return system.parameters["sigma"] * random.standard_normal(length)
    period = system.parameters["period"]
    # Whole turns are taken off first, so that a whole period repeats exactly.
    turns = np.arange(length) * system.dt % period / period + random.random()
    return system.parameters["amplitude"] * np.sin(2 * np.pi * turns)


def _from_random_start(
    system: System, solver: Equations, length: int, random: np.random.Generator
) -> Floats:
    low, high = np.transpose(system.starts)
    for _ in range(_MAX_STARTS):
        # Not `random.uniform`, whose multiply and add a C compiler is free to fuse.
        start = low + (high - low) * random.random(len(low))
        if (states := solve(system, solver, start, length)) is not None:
            return states
    settings = ", ".join(f"{key} = {value}" for key, value in system.parameters.items())
    raise ValueError(
        f"{system.name} escaped to infinity from all of {_MAX_STARTS} starts"
        + (f", with {settings}" if settings else "")
    )
