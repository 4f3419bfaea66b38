"""The grid that a series' diagnostics suggest, for sweeps that leave axes out."""

import json
from pathlib import Path

from chaoswf.diagnostics.suggestion import suggest_grid
from chaoswf.files import replacing
from chaoswf.study.jobs.series_files import SeriesFile


def write_suggestion(file: SeriesFile, test: int, path: str | Path) -> None:
    """Only the training part is looked at, so that the test part plays no part in the choice."""
    with replacing(path) as partial:
        partial.write_text(json.dumps(suggest_grid(file[0][:-test])))
