"""The runs that the two studies of networks consist of, named as their files are."""

from itertools import product

from chaoswf.study.settings.series import Measured
from chaoswf.study.settings.study import Study

RIVALS = ("local", "kernel")
HYBRID_SYSTEMS = ("mackey_glass", "lorenz")


def trainings(study: Study) -> list[str]:
    settings = study.networks
    every = product(settings.models, settings.optimisers, range(settings.seeds))
    return list(dict.fromkeys(f"{model}_{optimiser}_seed{i}" for model, optimiser, i in every))


def hybrid_runs(study: Study) -> list[str]:
    files = [f"files/{series.name}" for series in study.series if isinstance(series, Measured)]
    sources = [*(f"systems/{name}" for name in HYBRID_SYSTEMS), *files]
    return [f"{source}/seed{i}" for source in sources for i in range(study.hybrid.seeds)]
