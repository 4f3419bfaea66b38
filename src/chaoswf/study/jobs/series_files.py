"""The files of results/series: writing one, and reading it back a realisation at a time."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import netCDF4

from chaoswf.arrays import Floats
from chaoswf.files import write_netcdf
from chaoswf.study.jobs.labels import label
from chaoswf.study.settings.series import Measured, Simulated

if TYPE_CHECKING:
    import xarray as xr

# What diagnostics and cubes repeat from their series.
_SHARED_ATTRIBUTES = ("series", "seed", "dt", "dt_unit", "settings")


def write_series(
    dataset: "xr.Dataset", series: Simulated | Measured, seed: int, path: str | Path
) -> None:
    """Store a dataset that has `x(realisation, time)` and the attributes `dt` and `dt_unit`."""
    dataset.coords["realisation"] = range(dataset.sizes["realisation"])
    dataset.realisation.attrs = label("realisation")
    # With a checksum, damage to the file is an error and never a wrong number.
    dataset.x.encoding = {"fletcher32": True, "chunksizes": (1, dataset.sizes["time"])}
    dataset.attrs.update(series=series.name, seed=seed, settings=series.model_dump_json())
    write_netcdf(dataset, path)


class SeriesFile:
    """Reads without xarray, whose import would add a third to the start-up of every shard."""

    def __init__(self, path: str | Path) -> None:
        self.path = path
        with netCDF4.Dataset(path) as file:
            self.realisations, self.length = file["x"].shape
            self.attrs: dict[str, Any] = {name: file.getncattr(name) for name in _SHARED_ATTRIBUTES}

    def __iter__(self) -> Iterator[Floats]:
        return (self[realisation] for realisation in range(self.realisations))

    def __getitem__(self, realisation: int) -> Floats:
        try:
            with netCDF4.Dataset(self.path) as file:
                file.set_auto_mask(False)
                return file["x"][realisation]
        except RuntimeError as error:
            raise ValueError(f"{self.path} is damaged ({error}); delete it and run again") from None
