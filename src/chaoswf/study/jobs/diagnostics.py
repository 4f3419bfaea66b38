"""The diagnostics of every realisation of a series."""

import json
from pathlib import Path

import xarray as xr

from chaoswf.arrays import Floats
from chaoswf.diagnostics.dataset import diagnose
from chaoswf.digest import source_digest
from chaoswf.study.jobs.labels import label
from chaoswf.study.jobs.series_files import SeriesFile
from chaoswf.study.keys import key_of, key_of_bytes
from chaoswf.study.store.packs import remembered

DIAGNOSTICS = "diagnostics"


def diagnostics_dataset(file: SeriesFile, store: Path, threads: int = 1) -> xr.Dataset:
    """Only the realisations that the store lacks are diagnosed."""
    dt, unit = float(file.attrs["dt"]), file.attrs["dt_unit"]
    rows = list(file)

    def compute(index: int) -> bytes:
        # JSON keeps every digit, and unlike NetCDF it can be written from several threads.
        return json.dumps(diagnose(rows[index], dt, time_unit=unit).to_dict()).encode()

    keys = [diagnostics_key(x, dt, unit) for x in rows]
    contents, new = remembered(store / DIAGNOSTICS, keys, compute, threads)
    print(f"diagnosed {new} realisations, reused {len(keys) - new}")
    each = [xr.Dataset.from_dict(json.loads(content)) for content in contents]
    dataset = xr.concat(each, "realisation", data_vars="all", join="exact")
    dataset.coords["realisation"] = "realisation", range(len(rows)), label("realisation")
    return dataset.assign_attrs(file.attrs)


def diagnostics_key(x: Floats, dt: float, unit: str) -> str:
    code = source_digest("chaoswf.diagnostics.dataset")
    return key_of(code, key_of_bytes(x.tobytes()), float(dt), unit)
