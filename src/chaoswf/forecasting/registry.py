"""Models by name. Each is imported when it is asked for, since some need heavy libraries."""

from dataclasses import fields
from pkgutil import resolve_name
from typing import Any

from chaoswf.models.base import Model

MODELS = {
    "ar": "chaoswf.models.ar:AR",
    "mean": "chaoswf.models.baselines:Mean",
    "persistence": "chaoswf.models.baselines:Persistence",
    "seasonal": "chaoswf.models.baselines:Seasonal",
}


def make_model(name: str, **settings: Any) -> Model:
    """The named model with these settings."""
    if not isinstance(name, str) or name not in MODELS:
        raise ValueError(f"there is no model {name!r}; choose from {', '.join(MODELS)}")
    kind = resolve_name(MODELS[name])
    known = [field.name for field in fields(kind)]
    if unknown := [setting for setting in settings if setting not in known]:
        offered = f"its settings are {', '.join(known)}" if known else "it has none"
        raise ValueError(f"the model {name} has no setting {unknown[0]!r}; {offered}")
    return kind(**settings)
