"""Handing a study's files to the report's pages.

Each writer takes a rule's inputs and outputs by name, and the folder of the logs.
"""

from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from pathlib import Path

import xarray as xr

from chaoswf.report.analysis.networks import by_series, grouped
from chaoswf.report.figures.gallery import save_figures
from chaoswf.report.figures.hybrid import hybrid_pictures
from chaoswf.report.figures.networks import networks_pictures
from chaoswf.report.page.hybrid import hybrid_section
from chaoswf.report.page.inputs import Section, SeriesFiles, SweepFiles
from chaoswf.report.page.networks import networks_section
from chaoswf.report.page.transfer import transfer_section
from chaoswf.report.page.writing import write_page
from chaoswf.study.jobs.running import logged_cost
from chaoswf.study.planning.plan import Plan
from chaoswf.study.settings.loading import as_yaml
from chaoswf.study.settings.networks import Networks
from chaoswf.study.settings.study import Study

Files = Mapping[str, Sequence[str]]
Outputs = Mapping[str, str]


def write_index(study: Study, files: Files, outputs: Outputs, logs: Path) -> None:
    """`files` lists each kind of input in the order of the study's series or sweeps."""
    textbook = {Path(path).stem: path for path in files["textbook"]}
    of_series = zip(
        study.series, files["series"], files["diagnostics"], files["portraits"], strict=True
    )
    of_sweeps = zip(study.sweeps, files["cubes"], files["figures"], strict=True)
    write_page(
        outputs["page"],
        series={
            series.name: SeriesFiles(data, diagnostics, figures, textbook.get(series.name))
            for series, data, diagnostics, figures in of_series
        },
        sweeps={sweep.name: SweepFiles(*paths) for sweep, *paths in of_sweeps},
        findings_folder=outputs["figures"],
        config=as_yaml(study, only=set(Study.model_fields) - {"networks", "hybrid"}),
        run_times=_run_times(logs, Plan(study).shards),
        extra=_transfer_sections(files),
    )


def write_transfer(study: Study, files: Files, outputs: Outputs, logs: Path) -> None:
    config = as_yaml(Study(seed=study.seed, transfer=study.pairs), only={"seed", "transfer"})
    stages = ["identify", "transfer_figures"]
    _write_sections(outputs["page"], _transfer_sections(files), config, logs, stages)


def write_networks(study: Study, files: Files, outputs: Outputs, logs: Path) -> None:
    runs = grouped(map(xr.load_dataset, files["trainings"]))
    rivals = list(map(xr.load_dataset, files["rivals"]))
    as_published = study.networks.task == Networks().task and study.networks.epochs is None
    save_figures(outputs["figures"], networks_pictures(runs, rivals, as_published))
    section = networks_section(runs, rivals, as_published, outputs["figures"])
    config = as_yaml(study, only={"seed", "networks"})
    _write_sections(outputs["page"], [section], config, logs, ["training", "rival"])


def write_hybrid(study: Study, files: Files, outputs: Outputs, logs: Path) -> None:
    results = by_series(list(map(xr.load_dataset, files["runs"])))
    save_figures(outputs["figures"], hybrid_pictures(results))
    section = hybrid_section(results, outputs["figures"])
    config = as_yaml(study, only={"seed", "hybrid"})
    _write_sections(outputs["page"], [section], config, logs, ["hybrid"])


WRITERS = {
    "index": write_index,
    "transfer": write_transfer,
    "networks": write_networks,
    "hybrid": write_hybrid,
}


def _write_sections(
    page: str, sections: Sequence[Section], config: str, logs: Path, stages: Sequence[str]
) -> None:
    """A page of these sections alone, with the run times of the stages that made them."""
    times = _run_times(logs)
    write_page(
        page,
        series={},
        sweeps={},
        findings_folder=None,
        config=config,
        run_times={stage: times.get(stage, []) for stage in stages},
        extra=sections,
    )


def _transfer_sections(files: Files) -> list[Section]:
    return list(map(transfer_section, files["transfer"], files["transfer_figures"]))


def _run_times(logs: Path, shards: Container[str] = ()) -> dict[str, list[float]]:
    """The seconds that each job took, by stage. Shards of earlier plans leave logs too."""
    times = defaultdict(list)
    for log in sorted(logs.glob("*/**/*.log"), key=lambda log: log.stat().st_mtime):
        stage, _, name = log.relative_to(logs).with_suffix("").as_posix().partition("/")
        if (stage != "predictions" or name in shards) and (cost := logged_cost(log)):
            times[stage].append(cost.seconds)
    return dict(times)
