"""A new study folder, in which plain `snakemake` runs the installed workflow."""

import re
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from chaoswf.study.locations import CONFIG, WORKFLOW
from chaoswf.study.settings.loading import parse_study

_SNAKEFILE = '''"""Runs the workflow of the installed chaoswf on config/config.yaml."""

from chaoswf.study.locations import SNAKEFILE


include: SNAKEFILE


# An included rule cannot be the default target.
use rule all as study
'''
_ADVICE = """\
# yaml-language-server: $schema=../workflow/schemas/config.schema.json
# config/README.md describes every key. A sweep that leaves out m, tau, k or q, as this one does,
# takes them from the series' diagnostics.
"""


def create_study(directory: str | Path, series: Mapping[str, Any] | None = None) -> Path:
    """Write a study's files, and return the path of its configuration.

    `series` holds `file` and any options of `read_series`; the file is copied into the study.
    Without it, the study is the default one. No file that exists is ever overwritten.
    """
    root, configs = Path(directory), "config/*" if series is None else "config/README.md"
    copies = {
        root / file.relative_to(WORKFLOW): file
        for pattern in (configs, "profiles/*/*", "workflow/schemas/*")
        for file in WORKFLOW.glob(pattern)
    }
    texts = {root / "Snakefile": _SNAKEFILE}
    if series is not None:
        source = Path(series["file"])
        copied = Path("data", re.sub("[{}]", "_", source.name))  # Braces would be wildcards.
        texts[root / CONFIG] = _ADVICE + _measured_config(series, copied)
        if (root / copied).resolve() != source.resolve():
            copies[root / copied] = source
    if taken := [path for path in (*texts, *copies) if path.exists()]:
        raise ValueError(f"{taken[0]} exists already; choose another folder")
    for path in (*texts, *copies):
        path.parent.mkdir(parents=True, exist_ok=True)
    for path, file in copies.items():
        shutil.copyfile(file, path)
    for path, text in texts.items():
        path.write_text(text, encoding="utf-8")
    return root / CONFIG


def _measured_config(series: Mapping[str, Any], copied: Path) -> str:
    """The file is read here, so that a fault in it shows before anything is written."""
    from chaoswf.series.checks import require_variation
    from chaoswf.series.holding_out import default_split
    from chaoswf.series.reading.read import read_series
    from chaoswf.study.jobs.measured import without_closing_gap

    options = {key: value for key, value in series.items() if key != "file" and value is not None}
    x = without_closing_gap(read_series(series["file"], **options)).values
    require_variation(x, str(series["file"]))
    split = dict(zip(("test", "horizon"), default_split(x), strict=True))
    name = re.sub(r"\W+", "_", copied.stem)[:48]
    config = {
        "series": [{"name": name, "file": copied.as_posix(), **options, **split}],
        "sweeps": [{"name": f"{name}_map", "series": name}],
    }
    parse_study(config)
    return yaml.safe_dump(config, sort_keys=False, allow_unicode=True)
