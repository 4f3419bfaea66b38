"""The realisations of a simulated series."""

from pathlib import Path

import numpy as np
import xarray as xr

from chaoswf.arrays import Floats
from chaoswf.digest import source_digest
from chaoswf.study.jobs.labels import label
from chaoswf.study.keys import key_of
from chaoswf.study.settings.own_systems import own_code_key
from chaoswf.study.settings.series import Simulated
from chaoswf.study.store.packs import Store, array_from, bytes_of, remembered
from chaoswf.systems.catalogue import SYSTEMS
from chaoswf.systems.realisations import add_noise, trajectory

TRAJECTORIES = "trajectories"


def simulated_dataset(series: Simulated, seed: int, count: int, store: Path) -> xr.Dataset:
    """`count` realisations, of which only those that the store lacks are integrated."""
    keys = trajectory_keys(series, seed, count)
    contents, new = remembered(
        store / TRAJECTORIES, keys, lambda index: bytes_of(_integrate(series, seed, index))
    )
    print(f"simulated {new} realisations, reused {count - new}")
    x = np.array([_observed(series, seed, i, array_from(c)) for i, c in enumerate(contents)])
    first = array_from(contents[0])
    times = np.arange(series.length) * float(series.dt or 1)
    return xr.Dataset(
        {
            "x": (("realisation", "time"), x, label("observed variable")),
            "state": (("time", "variable"), first, label("clean state of the first realisation")),
        },
        coords={
            "time": ("time", times, label("time")),
            "variable": ("variable", _variables(series, first.shape[1]), label("state variable")),
        },
        attrs={"dt": series.dt, "dt_unit": ""},
    )


def observations(series: Simulated, seed: int, count: int, store: Path) -> list[Floats]:
    """The same realisations, with nothing added to the store."""
    stored, rows = Store(store / TRAJECTORIES), []
    for index, key in enumerate(trajectory_keys(series, seed, count)):
        content = next(stored.read(key), None)
        states = array_from(content) if content else _integrate(series, seed, index)
        rows.append(_observed(series, seed, index, states))
    return rows


def trajectory_keys(series: Simulated, seed: int, count: int) -> list[str]:
    code = source_digest("chaoswf.systems.realisations"), own_code_key(series.system)
    settings = series.system, series.length, series.dt, sorted(series.parameters.items())
    return [key_of(code, settings, seed, index) for index in range(count)]


def _integrate(series: Simulated, seed: int, index: int) -> Floats:
    return trajectory(
        series.system,
        series.length,
        seed=seed,
        realisation=index,
        dt=series.dt,
        **series.parameters,
    )


def _observed(series: Simulated, seed: int, index: int, states: Floats) -> Floats:
    clean = np.ascontiguousarray(states[:, 0])
    return add_noise(clean, series.noise, seed=seed, realisation=index)


def _variables(series: Simulated, count: int) -> list[str]:
    if series.system in SYSTEMS:
        return list(SYSTEMS[series.system].variables)
    return [f"x{i + 1}" for i in range(count)]
