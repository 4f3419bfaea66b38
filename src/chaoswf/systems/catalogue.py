"""The built-in systems and their settings. Quick to import, for checking a configuration."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any, Literal

Kind = Literal["map", "flow", "delay", "signal"]


@dataclass(frozen=True)
class System:
    """All that decides a system's realisations, apart from its equations."""

    name: str
    kind: Kind
    parameters: Mapping[str, Any]  # In the order that the equations take them.
    variables: tuple[str, ...] = ("x",)  # The first is the one observed.
    dt: float = 1.0
    starts: tuple[tuple[float, float], ...] = ()  # The range of each variable's random start.
    transient: float = 0.0  # The time dropped before the first sample.
    step: float = 1.0  # The longest integration step.
    delay: float = 0.0


# A delay equation forgets its start more slowly, the longer the delay.
TRANSIENT_DELAYS = 50

SYSTEMS = {
    system.name: system
    for system in (
        System(
            "henon",
            "map",
            {"a": 1.4, "b": 0.3},
            variables=("x", "y"),
            starts=((-1.0, 1.0), (-0.3, 0.3)),
            transient=1000,
        ),
        System("logistic", "map", {"r": 4.0}, starts=((0.05, 0.95),), transient=1000),
        System(
            "lorenz",
            "flow",
            {"sigma": 10.0, "rho": 28.0, "beta": 8 / 3},
            variables=("x", "y", "z"),
            dt=0.01,
            starts=((-15.0, 15.0), (-20.0, 20.0), (5.0, 40.0)),
            transient=100,
            step=0.002,
        ),
        System(
            "rossler",
            "flow",
            {"a": 0.2, "b": 0.2, "c": 5.7},
            variables=("x", "y", "z"),
            dt=0.1,
            starts=((-8.0, 8.0), (-8.0, 8.0), (0.0, 1.0)),
            transient=500,
            step=0.01,
        ),
        System(
            "mackey_glass",
            "delay",
            {"delay": 17.0, "beta": 0.2, "gamma": 0.1, "exponent": 10.0},
            starts=((0.4, 1.4),),
            transient=5000,
            step=0.1,
        ),
        System("sine", "signal", {"period": 50.0, "amplitude": 1.0}),
        System("white_noise", "signal", {"sigma": 1.0}),
    )
}

_POSITIVE = {"dt", "delay", "exponent", "period", "sigma", "step"}


def resolve(name: str, dt: float | None = None, /, **parameters: Any) -> System:
    """The built-in system `name`, with these settings checked and the others at their defaults."""
    if not isinstance(name, str) or name not in SYSTEMS:
        raise ValueError(f"unknown system {name!r}; expected one of {', '.join(SYSTEMS)}")
    system = SYSTEMS[name]
    require_known(parameters, system.parameters, name)
    values = {key: number(value, key) for key, value in {**system.parameters, **parameters}.items()}
    system = replace(system, parameters=values, dt=sampling_step(system, dt))
    if system.kind != "delay":
        return system
    # The rates set the time scale, so faster ones need a shorter step.
    speed = max(1.0, abs(values["beta"]) / 0.2, abs(values["gamma"]) / 0.1)
    transient = max(system.transient / speed, TRANSIENT_DELAYS * values["delay"])
    return replace(system, delay=values["delay"], step=system.step / speed, transient=transient)


def require_known(given: Mapping[str, Any], known: Mapping[str, Any], name: str) -> None:
    """Refuse a parameter that the system does not have."""
    for key in given:
        if key not in known:
            expected = ", ".join(known) or "none"
            raise ValueError(f"{name} has no parameter {key!r}; it has {expected}")


def sampling_step(system: System, dt: float | None) -> float:
    """`dt`, or the system's own. A map can only be sampled at whole iterations."""
    step = system.dt if dt is None else number(dt, "dt")
    if system.kind == "map" and not step.is_integer():
        raise ValueError(f"{system.name} is a map, so dt must be a whole number, not {dt}")
    return step


def number(value: Any, name: str) -> float:
    """`value` as a finite float, above zero if the setting called `name` needs that."""
    if isinstance(value, bool) or not isinstance(value, Real) or not math.isfinite(value):
        raise ValueError(f"{name} must be a finite number, not {value!r}")
    if name in _POSITIVE and value <= 0:
        raise ValueError(f"{name} must be above zero, not {value}")
    return float(value)
