"""The tables that say how a study was run."""

import platform
from collections.abc import Iterable, Mapping, Sequence
from importlib.metadata import distributions

import xarray as xr

from chaoswf.report.page.inputs import Table
from chaoswf.version import __version__

_PACKAGES = ("matplotlib", "netCDF4", "numba", "numpy", "pandas", "scipy", "snakemake", "xarray")


def versions(datasets: Iterable[xr.Dataset]) -> Table:
    """The versions that built the page, and those of chaoswf that wrote the results."""
    writers = ", ".join(sorted({dataset.attrs["chaoswf_version"] for dataset in datasets}))
    rows = [
        *([["chaoswf, for the results", writers]] if writers else []),
        ["chaoswf, for this page", __version__],
        ["Python", platform.python_version()],
        *([name, found.version] for name in _PACKAGES for found in [*distributions(name=name)][:1]),
    ]
    return Table("Versions.", ["Software", "Version"], rows)


def run_times(seconds: Mapping[str, Sequence[float]]) -> Table:
    """The jobs of each stage, from the time that each took."""
    stages = {**seconds, "all": [time for times in seconds.values() for time in times]}
    rows = [
        [stage, f"{len(times):,}", _duration(sum(times)), _duration(max(times))]
        for stage, times in stages.items()
        if times
    ]
    caption = "Run times, added up over jobs, each from its latest run."
    return Table(caption, ["Stage", "Jobs", "Total", "Longest job"], rows)


def _duration(seconds: float) -> str:
    if seconds < 120:
        return f"{seconds:.1f} s"
    return f"{seconds / 60:.1f} min" if seconds < 7200 else f"{seconds / 3600:.1f} h"
