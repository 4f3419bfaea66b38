"""The runs of the two studies of networks, grouped and named for their figures and tables."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
import xarray as xr

Runs = dict[tuple[str, str], list[xr.Dataset]]

OPTIMISER_NAMES = {"adam": "Adam", "nadam": "Nadam", "sgd": "SGD", "lm": "Levenberg–Marquardt"}
# Test MAE in table 2 of Lazutov and Savelyev, "A study of neural network training algorithms for
# forecasting chaotic time series".
PUBLISHED = {
    "rnn": {"adam": 0.0035, "nadam": 0.0024, "sgd": 0.0023, "lm": 0.0014},
    "lstm": {"adam": 0.0008958, "nadam": 0.0016, "sgd": 0.0053, "lm": 0.0015},
}
# Each variant of the hybrid: its name in a table, and in a figure.
VARIANT_NAMES = {
    "linear": ("Linear part alone", "Linear"),
    "sgd": ("+ Elman by gradient descent", "Descent"),
    "swarm": ("+ Elman by the swarm", "Swarm"),
    "swarm+lm": ("+ Elman by the swarm, then LM", "Swarm + LM"),
}


def grouped(trainings: Iterable[xr.Dataset]) -> Runs:
    """The seeds of each model and optimiser."""
    runs = defaultdict(list)
    for run in trainings:
        runs[run.attrs["model"], run.attrs["optimiser"]].append(run)
    return dict(runs)


def name_of(model: str, optimiser: str) -> str:
    return f"{model.upper()}, {OPTIMISER_NAMES[optimiser]}"


def median_mae(seeds: Sequence[xr.Dataset]) -> float:
    """A diverged training counts as the worst of all."""
    return float(np.median([np.nan_to_num(run.mae.item(), nan=np.inf) for run in seeds]))


def by_series(runs: Sequence[xr.Dataset]) -> dict[str, xr.Dataset]:
    """The runs of each series, joined along `run`."""
    seeds: dict[str, list[xr.Dataset]] = {}
    for run in runs:
        source = f" ({run.attrs['file']})" if "file" in run.attrs else ""
        seeds.setdefault(run.attrs["series"] + source, []).append(run)
    return {name: xr.concat(group, "run") for name, group in seeds.items()}
