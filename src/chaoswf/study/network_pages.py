"""The pages of the two studies of networks."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import xarray as xr

from chaoswf.report.gallery import save_figures
from chaoswf.report.hybrid_section import by_series, hybrid_pictures, hybrid_section
from chaoswf.report.networks_figures import networks_pictures
from chaoswf.report.networks_section import grouped, networks_section
from chaoswf.study.loading import as_yaml
from chaoswf.study.network_settings import Networks
from chaoswf.study.overview import write_sections
from chaoswf.study.settings import Study

Files = Mapping[str, Sequence[str]]


def write_networks_page(study: Study, files: Files, logs: Path, page: str, figures: str) -> None:
    runs = grouped(map(xr.load_dataset, files["trainings"]))
    rivals = list(map(xr.load_dataset, files["rivals"]))
    as_published = study.networks.task == Networks().task and study.networks.epochs is None
    save_figures(figures, networks_pictures(runs, rivals, as_published))
    section = networks_section(runs, rivals, as_published, figures)
    config = as_yaml(study, only={"seed", "networks"})
    write_sections(page, [section], config, logs, ["training", "rival"])


def write_hybrid_page(study: Study, files: Files, logs: Path, page: str, figures: str) -> None:
    results = by_series(list(map(xr.load_dataset, files["runs"])))
    save_figures(figures, hybrid_pictures(results))
    config = as_yaml(study, only={"seed", "hybrid"})
    write_sections(page, [hybrid_section(results, figures)], config, logs, ["hybrid"])
