"""Running a system's solver from a given start."""

import numpy as np

from chaoswf.arrays import Floats
from chaoswf.systems.catalogue import System
from chaoswf.systems.integrators import Equations

MAX_STEPS = 2_000_000_000
MAX_STEPS_IN_DELAY = 10_000_000


def solve(system: System, solver: Equations, start: Floats, length: int) -> Floats | None:
    """The states (length, variables) after the transient, or None if they escape to infinity."""
    _require_affordable(system, length)
    timing: tuple[float, ...] = (float(system.transient), system.dt, system.step)
    if system.kind == "map":
        timing = (round(system.transient), round(system.dt))
    elif system.kind == "delay":
        timing = (system.delay, *timing)
    samples = np.empty((length, len(start)))
    finite = solver(tuple(system.parameters.values()), start.copy(), *timing, samples)
    return samples if finite else None


def _require_affordable(system: System, length: int) -> None:
    step = min(system.step, system.delay or system.step)
    steps = (system.transient + length * system.dt) / step
    if steps > MAX_STEPS:
        raise ValueError(
            f"{length:,} samples of {system.name} at dt = {system.dt:g} need {steps:.2g} steps "
            f"of {step:g}; the limit is {MAX_STEPS:.0e}"
        )
    if system.delay / step > MAX_STEPS_IN_DELAY:
        raise ValueError(
            f"a delay of {system.delay:g} spans over {MAX_STEPS_IN_DELAY:,} steps of {step:g}"
        )
