"""The jobs of the two studies of networks, and their stamps."""

from itertools import product

from chaoswf.digest import source_digest
from chaoswf.study.series_settings import Measured
from chaoswf.study.settings import Study
from chaoswf.study.stamps import page_stamp, series_stamp, stamp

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


def training_stamp(study: Study) -> str:
    """More seeds, models or optimisers leave the trainings that exist as they are."""
    code, settings = source_digest("chaoswf.study.network_job"), study.networks
    return stamp("networks", "trainings", code, study.seed, settings.task, settings.epochs)


def rival_stamp(study: Study) -> str:
    code = source_digest("chaoswf.study.network_rivals")
    return stamp("networks", "rivals", code, study.seed, study.networks.task)


def hybrid_stamp(study: Study) -> str:
    code, settings = source_digest("chaoswf.study.hybrid_job"), study.hybrid
    return stamp("hybrid", "runs", code, study.seed, settings.model_dump(exclude={"seeds"}))


def section_stamp(study: Study, name: str) -> str:
    return stamp(name, "page", page_stamp(study), source_digest("chaoswf.study.network_pages"))


def networks_stamps(study: Study) -> list[str]:
    return [training_stamp(study), rival_stamp(study), section_stamp(study, "networks")]


def hybrid_stamps(study: Study) -> list[str]:
    files = [series_stamp(study, one) for one in study.series if isinstance(one, Measured)]
    return [*files, hybrid_stamp(study), section_stamp(study, "hybrid")]
