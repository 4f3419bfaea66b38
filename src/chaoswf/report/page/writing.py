"""The report: one page that holds its own pictures, styles and script, and so works offline."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote

import jinja2
import xarray as xr

from chaoswf.files import replacing
from chaoswf.report import wording
from chaoswf.report.analysis.best import best_cells, textbook_embedding
from chaoswf.report.analysis.cells import AXES, CONDITIONS, Cells
from chaoswf.report.analysis.published import references
from chaoswf.report.figures.gallery import Location, save_figures, saved_figures
from chaoswf.report.findings.evidence import Subject
from chaoswf.report.findings.summary import examine_claims
from chaoswf.report.page import provenance, tables
from chaoswf.report.page.inputs import Section, SeriesFiles, SweepFiles, Table
from chaoswf.report.page.sliders import slider_maps
from chaoswf.report.statistics import median

# The sweeps share this many pictures in the page. Their other figures are links.
_MOST_SWEEP_PICTURES = 120


@dataclass(frozen=True)
class _Series:
    """A series' open files."""

    name: str
    settings: dict[str, Any]
    diagnostics: xr.Dataset
    cubes: list[xr.Dataset]
    textbook: list[xr.Dataset]


def write_page(
    path: Location,
    *,
    series: Mapping[str, SeriesFiles],
    sweeps: Mapping[str, SweepFiles],
    findings_folder: Location | None,
    config: str,
    run_times: Mapping[str, Sequence[float]],
    extra: Sequence[Section] = (),
) -> None:
    """Write the page, and the figures of its findings. `extra` sections follow the sweeps."""
    with ExitStack() as stack:
        cubes = {name: _open(stack, files.cube) for name, files in sweeps.items()}
        opened = [
            _open_series(stack, name, files, cubes.values()) for name, files in series.items()
        ]
        cells = {name: Cells.of(cube) for name, cube in cubes.items()}
        figures = {name: _figures_in(files.figures, path) for name, files in sweeps.items()}
        subjects = {one.name: subject for one in opened if (subject := _subject(one))}
        findings = examine_claims(list(subjects.values()))
        if findings_folder:
            save_figures(findings_folder, (item.picture() for item in findings if item.evidence))
        text = _template().render(
            findings=findings,
            findings_folder=findings_folder,
            best={o.name: _best(o, subjects[o.name]) for o in opened if o.name in subjects},
            series=[_portraits(one, series[one.name]) for one in opened],
            sliders=slider_maps(cells),
            sweeps=[_sweep(name, cells[name], figures[name]) for name in sweeps],
            pictures_a_sweep=_fair_share([len(found) for found in figures.values()]),
            extra=extra,
            config=config,
            versions=provenance.versions([*cubes.values(), *(o.diagnostics for o in opened)]),
            run_times=provenance.run_times(run_times),
            figures_in=partial(_figures_in, page=path),
        )
    with replacing(path) as partial_page:
        partial_page.write_text(text, encoding="utf-8")


def _open(stack: ExitStack, path: Location) -> xr.Dataset:
    return stack.enter_context(xr.open_dataset(path, cache=False))


def _open_series(
    stack: ExitStack, name: str, files: SeriesFiles, cubes: Iterable[xr.Dataset]
) -> _Series:
    return _Series(
        name,
        json.loads(_open(stack, files.data).attrs["settings"]),
        _open(stack, files.diagnostics),
        [cube for cube in cubes if cube.attrs["series"] == name],
        [_open(stack, files.textbook)] if files.textbook else [],
    )


def _subject(series: _Series) -> Subject | None:
    """The cells at the series' own noise, if any are. D is the published one, or else measured."""
    if not series.cubes or not len(cells := Cells.of(*series.cubes)):
        return None
    own = cells.where(noise=series.settings.get("noise") or 0)
    published = references(series.settings).get("box_dimension")
    dimension = published.value if published else median(series.diagnostics.correlation_dimension)
    return Subject(series.name, series.settings, dimension, (own or cells).plainest())


def _best(series: _Series, subject: Subject) -> Table:
    if subject.cells.sample_count < 2:
        return Table("One realisation cannot both choose a cell and score it.", [], [])
    conditions = {axis: subject.cells.values(axis)[0] for axis in CONDITIONS}
    cells = Cells.of(*series.cubes, *series.textbook).where(**conditions)
    named = {axis: value for axis, value in cells.settings().items() if axis in CONDITIONS}
    textbook = textbook_embedding(series.diagnostics)
    best = best_cells(cells, None, textbook)
    return tables.best_table(best, textbook, wording.settings_text(named))


def _portraits(series: _Series, files: SeriesFiles) -> dict[str, Any]:
    chaotic, reason = tables.chaos_verdict(series.diagnostics)
    return {
        "name": series.name,
        "about": wording.series_text(series.settings),
        "chaotic": chaotic,
        "reason": reason,
        "table": tables.characteristic_values(series.diagnostics, series.settings),
        "folder": files.figures,
    }


def _sweep(name: str, cells: Cells, figures: list[dict[str, Any]]) -> dict[str, Any]:
    cube = cells.cubes[0]
    axes = {axis: cube[axis].values.tolist() for axis in cube.nrmse.dims if axis in AXES}
    return {
        "name": name,
        "about": f"{cube.attrs['series']}: {wording.grid_text(axes)}",
        "cells": len(cells),
        "figures": figures,
    }


def _fair_share(counts: Sequence[int]) -> int:
    """The most pictures of any one sweep that keeps their total within bounds; at least one."""
    share = max(counts, default=1)
    while share > 1 and sum(min(count, share) for count in counts) > _MOST_SWEEP_PICTURES:
        share -= 1
    return share


def _figures_in(folder: Location, page: Location) -> list[dict[str, Any]]:
    """A folder's figures, each with the address of its files as seen from the page."""
    relative = Path(os.path.relpath(folder, Path(page).parent))
    return [
        {**figure, "address": quote((relative / figure["name"]).as_posix())}
        for figure in saved_figures(folder)
    ]


def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("chaoswf.report.page", "assets"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals["wording"] = wording
    return environment.get_template("page.html")
