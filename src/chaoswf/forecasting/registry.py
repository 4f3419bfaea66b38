"""Models by name. Each is imported when it is asked for, since some need heavy libraries."""

from dataclasses import MISSING, fields
from pkgutil import resolve_name
from typing import Any

from chaoswf.models.base import Model
from chaoswf.series.checks import whole_number

MODELS = {
    "auto": "chaoswf.forecasting.auto:Auto",
    "local": "chaoswf.models.local:Local",
    "kernel": "chaoswf.models.kernel:Kernel",
    "arma": "chaoswf.models.arma:ARMA",
    "ar": "chaoswf.models.ar:AR",
    "mean": "chaoswf.models.baselines:Mean",
    "persistence": "chaoswf.models.baselines:Persistence",
    "seasonal": "chaoswf.models.baselines:Seasonal",
    "rnn": "chaoswf.models.neural.recurrent:RNN",
    "lstm": "chaoswf.models.neural.recurrent:LSTM",
    "hybrid": "chaoswf.models.hybrid:Hybrid",
    "transfer": "chaoswf.models.transfer:Transfer",
}


def make_model(name: str, seed: int = 0, **settings: Any) -> Model:
    """The named model with these settings. If one that it needs is missing, it is searched for."""
    seed = whole_number(seed, "seed", 0)
    if not isinstance(name, str) or name not in MODELS:
        raise ValueError(f"there is no model {name!r}; choose from {', '.join(MODELS)}")
    kind = resolve_name(MODELS[name])
    known = [field.name for field in fields(kind)]
    if unknown := [setting for setting in settings if setting not in known]:
        offered = f"its settings are {', '.join(known)}" if known else "it has none"
        raise ValueError(f"the model {name} has no setting {unknown[0]!r}; {offered}")
    if "seed" in known:
        settings["seed"] = seed
    for field in fields(kind):
        if field.metadata.get("model") and field.name in settings:
            settings[field.name] = _part(settings[field.name], seed)
    needed = [field.name for field in fields(kind) if field.default is MISSING]
    if name in ("local", "kernel") and not set(needed) <= set(settings):
        return resolve_name("chaoswf.forecasting.tuned:Tuned")(name, settings, seed)
    return kind(**settings)


def _part(given: Any, seed: int) -> Any:
    """A setting that is itself a model: a name, or a dict of `model` and that model's settings."""
    if isinstance(given, dict):
        settings = {"seed": seed, **given}
        return make_model(settings.pop("model", None), **settings)
    return make_model(given, seed) if isinstance(given, str) else given
