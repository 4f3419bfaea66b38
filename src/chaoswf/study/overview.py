"""Handing a study's files to the report's page."""

from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from pathlib import Path

from chaoswf.report.inputs import Section, SeriesFiles, SweepFiles
from chaoswf.report.page import write_page
from chaoswf.report.transfer_section import transfer_section
from chaoswf.study.jobs import logged_cost
from chaoswf.study.loading import as_yaml
from chaoswf.study.plan import Plan
from chaoswf.study.settings import Study


def write_overview(
    study: Study, files: Mapping[str, Sequence[str]], logs: Path, page: str, findings: str
) -> None:
    """`files` lists each kind of input in the order of the study's series or sweeps."""
    textbook = {Path(path).stem: path for path in files["textbook"]}
    of_series = zip(
        study.series, files["series"], files["diagnostics"], files["portraits"], strict=True
    )
    of_sweeps = zip(study.sweeps, files["cubes"], files["figures"], strict=True)
    write_page(
        page,
        series={
            series.name: SeriesFiles(data, diagnostics, figures, textbook.get(series.name))
            for series, data, diagnostics, figures in of_series
        },
        sweeps={sweep.name: SweepFiles(*paths) for sweep, *paths in of_sweeps},
        findings_folder=findings,
        config=as_yaml(study, only=set(Study.model_fields) - {"networks", "hybrid"}),
        run_times=_run_times(logs, Plan(study).shards),
        extra=_transfer_sections(files),
    )


def write_transfer_page(
    study: Study, files: Mapping[str, Sequence[str]], logs: Path, page: str
) -> None:
    """A page of the transfer functions alone."""
    config = as_yaml(Study(seed=study.seed, transfer=study.pairs), only={"seed", "transfer"})
    write_sections(page, _transfer_sections(files), config, logs, ["identify", "transfer_figures"])


def write_sections(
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


def _transfer_sections(files: Mapping[str, Sequence[str]]) -> list[Section]:
    return list(map(transfer_section, files["transfer"], files["transfer_figures"]))


def _run_times(logs: Path, shards: Container[str] = ()) -> dict[str, list[float]]:
    """The seconds that each job took, by stage. Shards of earlier plans leave logs too."""
    times = defaultdict(list)
    for log in sorted(logs.glob("*/**/*.log"), key=lambda log: log.stat().st_mtime):
        stage, _, name = log.relative_to(logs).with_suffix("").as_posix().partition("/")
        if (stage != "predictions" or name in shards) and (cost := logged_cost(log)):
            times[stage].append(cost.seconds)
    return dict(times)
