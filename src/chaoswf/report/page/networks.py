"""The report on the study of optimisers: our errors beside the published ones."""

import json
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import xarray as xr

from chaoswf.report.analysis.networks import PUBLISHED, Runs, median_mae, name_of
from chaoswf.report.figures.gallery import Location
from chaoswf.report.page.inputs import Section, Table
from chaoswf.report.wording import number_text

# A median within this factor of a published figure reproduces it.
_AGREEMENT = 2


def networks_section(
    runs: Runs, rivals: Sequence[xr.Dataset], as_published: bool, figures: Location
) -> Section:
    """`as_published` says that the task and the epochs are the paper's, so that it compares."""
    task = json.loads(rivals[0].attrs["settings"])
    paragraphs = [
        f"From {task['m']} values of the Lorenz system's x, {task['tau']} samples apart, each "
        f"model predicts the value {task['tau']} samples on. In order of time, "
        f"{task['training']:,} rows train, {task['validation']:,} validate and {task['test']:,} "
        "test. The range of the training part is scaled to [0, 1], and errors are on that scale.",
        *_findings(runs, rivals),
        _against_the_paper(runs)
        if as_published
        else "These settings are not those of Lazutov and Savelyev, so their figures are left out.",
    ]
    tables = [_networks_table(runs, as_published), _rivals_table(rivals)]
    return Section("Networks and optimisers", paragraphs, tables, figures)


def _findings(runs: Runs, rivals: Sequence[xr.Dataset]) -> list[str]:
    best = min(runs, key=lambda key: median_mae(runs[key]))
    if np.isinf(median_mae(runs[best])):
        return ["Every network diverged from at least half of its seeds."]
    others = " and ".join(f"{_mae_text(r.mae.item())} ({r.attrs['model']})" for r in rivals)
    return [
        f"The least median test MAE of a network is {_mae_text(median_mae(runs[best]))} "
        f"({name_of(*best)}). On the same inputs, the other models reach {others}."
    ]


def _against_the_paper(runs: Runs) -> str:
    verdicts = defaultdict(list)
    for key, seeds in runs.items():
        verdicts[_verdict(_ratio(key, seeds))].append(name_of(*key))
    sentences = [
        f"{verdict.capitalize()}: {'; '.join(names)}." for verdict, names in verdicts.items()
    ]
    return " ".join(
        [f"A median within a factor of {_AGREEMENT} reproduces Lazutov and Savelyev's.", *sentences]
    )


def _ratio(key: tuple[str, str], seeds: Sequence[xr.Dataset]) -> float:
    return median_mae(seeds) / PUBLISHED[key[0]][key[1]]


def _verdict(ratio: float) -> str:
    if ratio > _AGREEMENT:
        return "worse than published"
    return "reproduced" if ratio >= 1 / _AGREEMENT else "better than published"


def _networks_table(runs: Runs, as_published: bool) -> Table:
    rows = []
    for key, seeds in runs.items():
        errors = ", ".join(_mae_text(run.mae.item()) for run in seeds)
        row = [name_of(*key), _mae_text(median_mae(seeds)), errors]
        if as_published:
            row += [_mae_text(PUBLISHED[key[0]][key[1]]), f"{_ratio(key, seeds):.2f}"]
        kept = np.median([run.attrs["kept_epoch"] for run in seeds])
        epochs = np.median([run.sizes["epoch"] for run in seeds])
        seconds = np.median([run.cpu_seconds.max(skipna=False) for run in seeds])
        rows.append([*row, f"{kept:.0f} of {epochs:.0f}", number_text(seconds)])
    published = ["Paper", "Ours / paper"] if as_published else []
    return Table(
        "Test errors of the weights that validated best. Epochs and times are medians over the "
        "seeds, and times include compiling.",
        ["Network", "Median MAE", "By seed", *published, "Epoch kept", "CPU (s)"],
        rows,
    )


def _rivals_table(rivals: Sequence[xr.Dataset]) -> Table:
    return Table(
        "These read the same values. A backtest before the test part chose their other settings, "
        "and they were then fitted to all of that part. The time includes the search.",
        ["Model", "MAE", "CPU (s)"],
        [
            [
                run.attrs["description"],
                _mae_text(run.mae.item()),
                number_text(run.cpu_seconds.item()),
            ]
            for run in rivals
        ],
    )


def _mae_text(value: float) -> str:
    if not np.isfinite(value):
        return "diverged"
    return np.format_float_positional(value, precision=2, fractional=False, unique=False)
