"""Published characteristic values of the built-in systems, at their usual parameters."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

from chaoswf.systems.catalogue import SYSTEMS

THESIS = "Mountrakis (2009)"
SPROTT = "Sprott, Common Chaotic Systems (2004)"
TANGENT = "the tangent equation; unpublished"
EXACT = "exact"
_LAGS = ("tau_acf_zero", "tau_acf_e", "tau_ami")


class Reference(NamedTuple):
    value: float
    source: str


def _from(source: str, **values: float) -> dict[str, Reference]:
    return {name: Reference(value, source) for name, value in values.items()}


def _thesis(*values: float) -> dict[str, Reference]:
    names = (*_LAGS, "m_fnn", "correlation_dimension", "box_dimension")
    return _from(THESIS, **dict(zip(names, values, strict=True)))


# By system and delay. Lags are in units of time. A "box_dimension" is the fractal dimension.
_REFERENCES: dict[tuple[str, float | None], dict[str, Reference]] = {
    ("logistic", None): _from(SPROTT, lyapunov=math.log(2), correlation_dimension=1)
    | _from(EXACT, box_dimension=1),
    ("henon", None): _from(THESIS, m_fnn=2, box_dimension=1.26)
    | _from(SPROTT, lyapunov=0.419, correlation_dimension=1.22),
    ("lorenz", None): _from(THESIS, tau_acf_e=0.31, tau_ami=0.17, m_fnn=3)
    | _from(THESIS, correlation_dimension=2.05, box_dimension=2.06)
    | _from(SPROTT, lyapunov=0.906),
    ("rossler", None): _from(SPROTT, lyapunov=0.0714, correlation_dimension=1.99),
    ("mackey_glass", 17): _thesis(12, 9, 11, 3, 1.95, 2.10) | _from(THESIS, lyapunov=0.00525),
    ("mackey_glass", 30): _thesis(20, 14, 19, 4, 3.15, 3.58) | _from(TANGENT, lyapunov=0.0071),
    ("mackey_glass", 100): _thesis(75, 20, 30, 5, 7.5, 10) | _from(TANGENT, lyapunov=0.0036),
}


def references(settings: Mapping[str, Any]) -> dict[str, Reference]:
    """The known values for a series with these settings, in the units that `diagnose` uses."""
    system = settings.get("system", "")
    if system not in SYSTEMS:
        return {}
    parameters = {name: settings[name] for name in SYSTEMS[system].parameters}
    if system == "sine":
        return _sine(parameters["period"], settings["dt"])
    delay = parameters.pop("delay", None)
    if any(value != SYSTEMS[system].parameters[name] for name, value in parameters.items()):
        return {}
    return {
        name: known._replace(value=known.value / settings["dt"]) if name in _LAGS else known
        for name, known in _REFERENCES.get((system, delay), {}).items()
    }


def _sine(period: float, dt: float) -> dict[str, Reference]:
    """A sine's autocorrelation is a cosine, and its attractor a loop."""
    samples = period / dt
    lags = _from(
        EXACT, tau_acf_zero=samples / 4, tau_acf_e=samples * math.acos(1 / math.e) / math.tau
    )
    times = _from(EXACT, period=period, peak_interval=samples)
    return lags | times | _from(EXACT, box_dimension=1, correlation_dimension=1, lyapunov=0)
