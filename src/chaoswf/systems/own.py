"""Describing a system that a user has written as a Python function.

    kind="map"      def advance(state, a=1.4): ...           the next state
    kind="flow"     def rate(t, state, a=1.4): ...           the state's derivative
    kind="delay"    def rate(t, state, delayed, a=1.4): ...  the same, given the state at t - delay

The state is a number if `start` is one, and otherwise an array.
"""

import inspect
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from chaoswf.arrays import Floats
from chaoswf.systems.catalogue import TRANSIENT_DELAYS, System, number, require_known, sampling_step

_ARGUMENTS = {"map": ("state",), "flow": ("t", "state"), "delay": ("t", "state", "delayed")}
_TRANSIENT_SAMPLES = 5000
# Realisations start within this fraction of `start`, so that they stay in its basin.
_START_SPREAD = 0.01


def describe(
    function: Callable[..., Any], dt: float | None, settings: dict[str, Any]
) -> tuple[System, bool]:
    """The system with its settings checked, and whether its state is a lone number."""
    name = getattr(function, "__name__", "the system")
    given = dict(settings)
    kind, start = given.pop("kind", None), given.pop("start", None)
    if not isinstance(kind, str) or kind not in _ARGUMENTS:
        raise ValueError(f"{name} needs kind: map, flow or delay")
    if kind == "flow" and dt is None:
        raise ValueError(f"{name} is a flow and needs dt, the time between samples")
    values = _start_values(start, name)
    system = System(
        name,
        kind,  # type: ignore[arg-type]
        parameters={},
        variables=tuple(f"x{i + 1}" for i in range(len(values))) if np.ndim(start) else ("x",),
        starts=tuple(_around(value) for value in values),
    )
    system = _with_timing(replace(system, dt=sampling_step(system, dt)), given)
    system = replace(system, parameters=_parameters(function, system, given))
    _try_out(function, system, values if np.ndim(start) else values[0])
    return system, np.ndim(start) == 0


def _start_values(start: Any, name: str) -> Floats:
    if start is None or np.size(start) == 0:
        raise ValueError(f"{name} needs start: a number, or a list with one for each variable")
    return np.array([number(value, "start") for value in np.ravel(np.array(start, dtype=object))])


def _around(value: float) -> tuple[float, float]:
    if value == 0:  # Upwards only, since a concentration or a population cannot be negative.
        return 0.0, _START_SPREAD
    return value * (1 - _START_SPREAD), value * (1 + _START_SPREAD)


def _with_timing(system: System, given: dict[str, Any]) -> System:
    """Take `delay`, `transient` and `step` out of the settings, where the kind has them."""
    delay, step = 0.0, 1.0
    if system.kind == "delay":
        if "delay" not in given:
            raise ValueError(f"{system.name} is a delay equation and needs delay")
        delay = number(given.pop("delay"), "delay")
    if system.kind != "map":
        step = number(given.pop("step", system.dt), "step")
    usual = max(_TRANSIENT_SAMPLES * system.dt, TRANSIENT_DELAYS * delay)
    transient = number(given.pop("transient", usual), "transient")
    if transient < 0:
        raise ValueError(f"transient must be at least 0, not {transient:g}")
    return replace(system, delay=delay, step=step, transient=transient)


def _parameters(
    function: Callable[..., Any], system: System, given: dict[str, Any]
) -> dict[str, Any]:
    """The function's arguments after the state, in order, each given or at its default."""
    leading = _ARGUMENTS[system.kind]
    arguments = [
        argument
        for argument in inspect.signature(function).parameters.values()
        if argument.kind not in (argument.VAR_POSITIONAL, argument.VAR_KEYWORD)
    ]
    if (
        len(arguments) < len(leading)
        or arguments[len(leading) - 1].default is not inspect.Parameter.empty
    ):
        raise ValueError(f"as a {system.kind}, {system.name} must take ({', '.join(leading)}, ...)")
    defaults = {argument.name: argument.default for argument in arguments[len(leading) :]}
    require_known(given, defaults, system.name)
    # A function may ask for these by name, and must then see the values in use.
    shared = {"dt": system.dt} if system.kind != "map" else {}
    shared |= {"delay": system.delay} if system.kind == "delay" else {}
    values = {key: (shared | given).get(key, default) for key, default in defaults.items()}
    for key, value in values.items():
        if value is inspect.Parameter.empty:
            raise ValueError(f"{system.name} needs a value for its parameter {key!r}")
    return values


def _try_out(function: Callable[..., Any], system: System, start: Any) -> None:
    """Call the function in Python, where a mistake has a readable message."""

    def call() -> Floats:
        leading = [0.0 if name == "t" else start.copy() for name in _ARGUMENTS[system.kind]]
        return np.array(function(*leading, **system.parameters), dtype=float)

    try:
        with np.errstate(all="ignore"):
            first, second = call(), call()
    except Exception as error:
        raise ValueError(
            f"{system.name} raised {type(error).__name__} at the start: {error}"
        ) from error
    if first.shape != np.shape(start):
        raise ValueError(
            f"{system.name} returns shape {first.shape}, but start has shape {np.shape(start)}"
        )
    if not np.isfinite(first).all():
        raise ValueError(f"{system.name} does not return finite numbers at the start")
    if not np.array_equal(first, second):
        raise ValueError(f"{system.name} gives two results for one state, so no seed can repeat it")
